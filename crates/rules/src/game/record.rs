//! A board, with the moves that led to it if those are known.

use super::board::{Board, Player};
use super::moves::{Move, play_out};
use super::rules::{Reason, Rules};
use super::solver::{Solution, solve_for};

/// One record of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<'a> {
    /// Its board. That of an illegal move list has a cell that both players hold.
    pub board: Board,
    /// Its moves, if it is a move list.
    pub moves: Option<&'a [Move]>,
    /// The line of a text on which it starts, or its row in an array or a table, from 1. It is 0 if there is no input.
    pub line: u64,
    /// Whose turn it is, if its marks are level and an option has said so.
    pub(crate) mover: Option<Player>,
}

/// Why a record is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Illegality {
    /// What is wrong.
    pub reason: Reason,
    /// The number from 1 of the move at fault, if one is.
    pub at_move: Option<u8>,
}

impl<'a> Record<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn new(board: Board, moves: Option<&'a [Move]>, mover: Option<Player>, line: u64) -> Self {
        Self { board, moves, line, mover }
    }

    /// The record of any `moves`, legal or not.
    pub fn of_moves(moves: &'a [Move]) -> Self {
        Self { board: play_out(moves).0, moves: Some(moves), line: 0, mover: None }
    }

    /// Whose turn it is, if the game goes on.
    #[inline]
    pub fn to_move(self) -> Option<Player> {
        self.board.to_move_after(
            self.moves.and_then(<[Move]>::last).map(|last| last.player()).or(self.mover.map(Player::opponent)),
        )
    }

    /// The result of perfect play, if it is somebody's turn.
    pub fn solve(self) -> Option<Solution> {
        self.to_move().map(|mover| solve_for(self.board, mover))
    }

    /// Why it is invalid, if it is.
    pub fn why_invalid(self, rules: Rules) -> Option<Illegality> {
        let (reason, at) = match (self.board.why_invalid(rules)?, self.moves.and_then(|moves| play_out(moves).1)) {
            _ if self.board == Board::MALFORMED => (Reason::Malformed, None),
            (_, Some((reason, at))) => (reason, Some(at)),
            (reason, None) => (reason, None),
        };
        // A tenth move is always at fault, so its number fits.
        Some(Illegality { reason, at_move: at.map(|at| at as u8 + 1) })
    }
}
