//! The game itself: boards, moves, rules and verdicts. Nothing here knows of files or devices.

mod board;
mod grade;
mod key;
mod lanes;
mod moves;
mod outcome;
mod position;
mod record;
pub mod reference;
mod rules;
pub mod solver;
pub mod symmetry;
mod tally;
mod turn;

pub use board::{ALL_CELLS, Board, LINES, Player, cells_of, has_line};
pub use grade::{Grade, Graded, graded_moves};
pub use key::RecordKey;
pub use lanes::lines_in_lanes;
pub use moves::{Game, InTurn, Move, MoveLists, play_out};
pub use outcome::Outcome;
pub use position::Position;
pub use record::{Illegality, Record};
pub use rules::{Reason, Rules};
pub use tally::Tally;
pub use turn::IllegalMove;
