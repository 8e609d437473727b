pub mod cpu;
pub mod error;
pub mod game;
pub mod named;
pub mod simd;
pub mod sync;
pub mod play;
pub mod gpu;
pub mod read;
pub mod write;

pub use error::{Error, RecordError, Result};
