//! The vectorised kernels. Each runs on one thread; `engine` spreads the work.
//!
//! They are generic over the instruction set and marked `#[inline(always)]`, so that `dispatch!`
//! compiles a copy of each with that set enabled.

mod judge;
mod outcomes;
mod planes;
mod play;
mod policy_play;
mod random_outcomes;
mod random_play;
mod random_words;

pub use judge::{checksum, tally, verdicts};
pub use play::{generate, simulate};
