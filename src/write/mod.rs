//! The output formats.

mod encoder;
mod npy;
mod writer;

pub use encoder::Target;
pub use writer::{Writer, Written};
