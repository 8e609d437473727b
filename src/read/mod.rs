//! From bytes to boards, in three layers: `source` gives plain bytes, a `framing` finds each
//! record in them, and a `notation` says what the record means.
//!
//! `detect` chooses the last two from a sample. A [`Reader`] then cuts the input into chunks of
//! whole records, which any number of [`Parser`]s read at once. `fast` speeds the parser up but
//! decides nothing: it only repeats what the plain code has done to a record of the same shape.

mod array;
mod batch;
mod brackets;
mod chunk_summary;
mod detect;
mod fast;
mod fault;
mod findings;
mod flaw;
mod framing;
mod input;
mod json;
mod layout;
mod limits;
mod notation;
mod options;
mod parser;
mod reader;
mod remark;
mod sniff;
mod source;
mod text;
mod text_layout;
mod unnest;

pub use batch::Records;
pub use chunk_summary::{ChunkSummary, EXAMPLES};
pub use fault::Place;
pub use input::Input;
pub use layout::Layout;
pub use options::{Format, Malformed, Notation, ReadOptions};
pub use parser::Parser;
pub use reader::{Chunk, Reader};
pub use sniff::Sniffed;
pub use source::outer_layer;
pub use text::plural;
