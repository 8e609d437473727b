//! The game, its players and the notation of one record. Nothing here knows of files or devices.
//!
//! This is a part of [`tictally`](https://docs.rs/tictally), which re-exports what is meant for users. The hidden modules
//! serve its other parts, and any release may change them.

#[doc(hidden)]
pub mod errors;
#[doc(hidden)]
pub mod game;
mod named;
#[doc(hidden)]
pub mod notation;
#[doc(hidden)]
pub mod play;
#[doc(hidden)]
pub mod syntax;

pub use errors::{Diagnosis, Error, Problem, RecordError, Remedy, Result, Setting, SettingValue, Warning};
pub use game::solver::Solution;
pub use game::{
    Board, Game, Grade, Graded, IllegalMove, Illegality, Move, Outcome, Player, Position, Reason, Record, Rules, Tally,
    cells_of,
};
pub use play::{Play, Policy, PolicyTable, Rating, Set, Shares, Strength, Unseen, Weakness};
