//! Text, in any framing.

mod chunk;
mod source;

pub use source::open;
