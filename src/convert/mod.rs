//! Writing an input's records again: in another format, as training positions, or as the rows that they came in.

mod chunk_filter;
mod filter;
mod job;
mod seen;
mod sides;
mod source;
mod split;

pub use filter::{Filter, LeftOut};
pub use job::{collect, positions, write, write_games};
pub use sides::write_sides;
pub use source::RecordSource;
pub use split::{Part, Split};
