//! The output formats.

#[cfg(feature = "arrow")]
pub mod columns;
mod encoder;
mod npy;
#[cfg(feature = "arrow")]
pub mod parquet;
mod positions;

pub use encoder::{Encoder, Target};
