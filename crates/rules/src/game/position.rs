//! The rows that a model is trained on.

use super::board::{Board, Player};
use super::moves::Move;
use super::outcome::Outcome;
use super::solver::solve_for;
use super::symmetry::Symmetry;

/// One move of a game, with the board before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The number of its game: from 0 among the records read, or that of a generated game.
    pub game: u64,
    /// The number of moves before it.
    pub ply: u8,
    /// The board before it.
    pub board: Board,
    /// Who makes it.
    pub to_move: Player,
    /// The cell played.
    pub action: u8,
    /// The outcome from `board` under perfect play.
    pub value: Outcome,
    /// The mask of the moves that keep that value.
    pub best: u16,
    /// The outcome of the game as it was played.
    pub result: Outcome,
}

impl Position {
    /// Those of a list of `moves` that are all legal.
    #[inline]
    #[doc(hidden)]
    pub fn all_of(game: u64, moves: &[Move], result: Outcome) -> impl Iterator<Item = Self> {
        (0..).zip(moves).scan(Board::EMPTY, move |next, (ply, played)| {
            let board = *next;
            let to_move = played.player();
            let action = played.cell();
            let solution = solve_for(board, to_move);
            *next = board.with(to_move, action);
            Some(Self { game, ply, board, to_move, action, value: solution.value, best: solution.best, result })
        })
    }

    /// Its image, with the move and the best cells turned as the board is.
    #[inline]
    #[doc(hidden)]
    pub fn under(self, symmetry: Symmetry) -> Self {
        Self {
            board: symmetry.board(self.board),
            action: symmetry.cell(self.action),
            best: symmetry.mask(self.best),
            ..self
        }
    }
}
