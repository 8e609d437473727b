//! Comparing every kernel, or [your own evaluator](CrossCheck), with a naive reference that shares no logic with them.
//!
//! ```no_run
//! use tictally::verify::{Verification, Verifier};
//! use tictally::{Engine, Input, Reader, Rules};
//!
//! let engine = Engine::new();
//! assert_eq!(Verification::of_machine(&engine, Rules::ALL, false)?.disagreements, 0);
//!
//! let mut verifier = Verifier::new(&engine, Rules::Lines)?;
//! verifier.add(Reader::open(Input::path("samples/games.txt"))?)?;
//! assert_eq!(verifier.finish().disagreements, 0);
//! # Ok::<(), tictally::Error>(())
//! ```

mod agreement;
mod compare;
mod cross_check;
mod findings;
mod load;
mod placement;
mod reporter;
mod round;
mod samples;
mod self_test;
mod soak;
mod speed;
mod verifier;

pub use agreement::{Agreement, Disagreement};
pub use cross_check::CrossCheck;
pub use findings::Verification;
pub use soak::Soak;
pub use speed::{AdapterSpeed, Interval};
pub use verifier::Verifier;
