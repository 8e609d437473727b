//! Files that follow each other, as one source.
//!
//! Only the first is detected. A later one is read in the same way, by the same decoders, if its start fits that reading.
//! The first that does not fit ends the source, and gets a reader of its own.

mod fit;
mod path_columns;
mod source;

pub use source::open;
