//! From bytes to boards.
//!
//! | folder | job |
//! |---|---|
//! | `files` | lists folders and globs |
//! | `bytes` | undoes compression and encoding, and cuts the result into chunks |
//! | `records` | finds each record in a text, and the fields that hold it |
//! | `sources` | puts those and the notations of `tictally_rules` together for text, arrays, typed columns, folders and logs of moves |
//! | `detect` | chooses a reading from a sample |
//! | `fast` | speeds a source up, and decides nothing |
//!
//! A [`Reader`] holds one source, whose chunks any number of [`Parser`]s take in turn and read at once.

mod batch;
mod bytes;
mod detect;
mod fast;
mod files;
mod flags;
mod input;
mod input_state;
mod layout;
mod options;
mod parser;
mod reader;
mod records;
mod side_values;
mod sniff;
mod source;
mod sources;
mod span;
mod summary;
mod turns;
mod verdict_list;
mod wants;

pub use batch::{Batch, Records, RowSpan};
pub use detect::findings::Alternative;
pub use fast::FastPaths;
pub use fast::memo::Memo;
pub use files::{Files, folder_of, manifest};
pub use flags::ReadFlag;
pub use input::Input;
pub use input_state::InputState;
pub use layout::{Layout, Pace, Partition};
pub use options::{Empty, Format, Malformed, Notation, Quoting, ReadOptions};
pub use parser::Parser;
pub use reader::Reader;
pub use records::RowStyle;
pub use sniff::Sniffed;
#[cfg(feature = "arrow")]
pub use sources::columns::{ParquetFile, Stored, checksums};
pub use span::Span;
pub use summary::EXAMPLES;
pub use verdict_list::VerdictList;
pub use wants::{Role, Wants};
