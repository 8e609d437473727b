//! Choosing how to read an input from its first records: sure, or ask.
//!
//! 1. `search` lists the candidates, and parses the sample with each. A candidate is one of the `framings`, some of its
//!    `columns`, and one of the `codings`. Options narrow the list, or ask for candidates that are never tried unasked.
//! 2. `gate` drops those that the sample could fit by chance.
//! 3. `score` ranks the rest.
//! 4. `choice` takes the best, or stops with the settings that would settle a doubt.
//!
//! No reading has to fit every record. A damaged one must come out as an error with its place, and must not tip the choice.

mod advice;
mod board_check;
mod candidate;
mod choice;
mod codings;
mod columns;
mod detected;
pub mod findings;
mod framings;
mod gate;
pub mod larger;
mod preamble;
mod proposals;
mod sample;
mod score;
mod search;

pub use candidate::coding_settings;
pub use columns::spec::no_player;
#[cfg(feature = "arrow")]
pub use detected::detect_columns;
pub use detected::{Detected, detect_rows, detect_text};
pub use framings::json::named_collection;
#[cfg(feature = "arrow")]
pub use framings::typed::TypedSample;
