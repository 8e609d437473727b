//! Comparing every kernel with the reference.

mod compare;
mod findings;
mod samples;
mod self_test;
mod soak;

pub use findings::Verification;
pub use soak::Interval;
