//! Logs with a row for each move.
//!
//! Another source reads each row as a list of one move. A game's rows may stand anywhere, so all are gathered before the
//! first game is given.

mod game;
mod ids;
mod log;
mod row;
mod source;

pub use source::gather;
