//! Reading and writing corpora of games. Nothing here knows of wgpu, or judges a board.
//!
//! This is a part of [`tictally`](https://docs.rs/tictally), which re-exports what is meant for users. The hidden modules
//! serve its other parts, and any release may change them.

#[cfg(feature = "arrow")]
mod hybrid;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
pub mod write;

pub use read::{
    Alternative, Batch, Empty, Files, Format, Input, Malformed, Notation, Quoting, ReadFlag, ReadOptions, Reader,
    Sniffed, Wants,
};
pub use report::{Class, Details, Device, DeviceLimits, RanOn, Report, Verdicts};
pub use simd::SimdLevel;
pub use write::{Array, Arrays, Target, Writer, Written};
