//! From bytes to boards.
//!
//! | folder | job |
//! |---|---|
//! | `files` | lists folders and globs |
//! | `bytes` | undoes compression and encoding, and cuts the result into chunks |
//! | `records` | finds each record in a text, and the fields that hold it |
//! | `boards` | says what those fields mean |
//! | `sources` | puts those together for text, arrays, typed columns, folders and logs of moves |
//! | `detect` | chooses a reading from a sample |
//! | `fast` | speeds a source up, and decides nothing |
//! | `syntax` | has the small scanners and the faults that all of them share |
//!
//! A [`Reader`] holds one source, whose chunks any number of [`Parser`]s take in turn and read at once.

mod batch;
mod boards;
mod bytes;
mod detect;
mod fast;
mod files;
mod flags;
mod from_str;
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
mod summary;
mod syntax;
mod turns;
mod wants;

pub use batch::{Batch, Records, RowSpan};
pub use detect::findings::Alternative;
pub use fast::memo::Memo;
pub use fast::{FastPaths, Span};
pub use files::Files;
pub use flags::ReadFlag;
pub use input::Input;
pub use input_state::InputState;
pub use layout::{Layout, Pace};
pub use options::{Empty, Format, Malformed, Notation, Quoting, ReadOptions};
pub use parser::Parser;
pub use reader::Reader;
pub use records::RowStyle;
pub use sniff::Sniffed;
#[cfg(feature = "arrow")]
pub use sources::columns::{ParquetFile, Stored, checksums};
pub use summary::EXAMPLES;
pub use syntax::escapes::Escapes;
pub use wants::{Role, Wants};
