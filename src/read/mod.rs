//! From bytes to boards, in three layers: `source` gives plain bytes, a `framing` finds each
//! record in them, and a `notation` says what the record means.
//!
//! `detect` chooses the last two from a sample. A [`Reader`] then cuts the input into chunks of
//! whole records, which any number of [`Parser`]s read at once. `fast` speeds the parser up but
//! decides nothing: it only repeats what the plain code has done to a record of the same shape.

mod array;
mod batch;
mod detect;
mod fast;
mod fault;
mod framing;
mod input;
mod layout;
mod notation;
mod parser;
mod reader;
mod source;
mod text;

pub use batch::Records;
pub use fault::Place;
pub use input::{Format, Input, Malformed, Notation, ReadOptions};
pub use layout::Layout;
pub use parser::{ChunkSummary, EXAMPLES, Parser};
pub use reader::{Chunk, Reader};
pub use source::outer_layer;
pub use text::plural;

/// A longer record is refused, so that input with no record ends cannot fill the memory.
const MAX_RECORD_BYTES: usize = 1 << 20;
/// How deep brackets may nest.
const MAX_DEPTH: usize = 32;
