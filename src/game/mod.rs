//! The game itself: boards, moves, rules and verdicts. Nothing here knows of files or devices.

mod board;
mod key;
mod lanes;
mod moves;
mod outcome;
pub mod reference;
mod rules;
pub mod solver;
pub mod symmetry;
mod tally;
mod turn;

pub use board::{ALL_CELLS, Board, LINES, Player, cells_of, has_line};
pub use key::RecordKey;
pub use lanes::lines_in_lanes;
pub use moves::{Game, InTurn, Move, MoveLists, play_out};
pub use outcome::Outcome;
pub use rules::{Reason, Rules};
pub use tally::Tally;
pub use turn::IllegalMove;
