//! A proposed move against perfect play.

use super::board::{Board, Player, cells_of, has_line};
use super::moves::Move;
use super::solver::best_moves;
use crate::named_enum;

named_enum! {
    /// How good a proposed move is. `grade as u8` is its code, 0 to 3.
    #[derive(PartialOrd, Ord)]
    pub enum Grade as "grade" {
        /// It keeps the position's value.
        Best = "best",
        /// It turns a win into a draw or a loss, or a draw into a loss.
        Mistake = "mistake",
        /// Its cell is taken or off the board, or the board is finished or invalid.
        Illegal = "illegal",
        /// It, or its record, could not be read.
        Malformed = "malformed",
    }
}

/// What is said of a proposed move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graded {
    /// How good it is.
    pub grade: Grade,
    /// It is legal, and passes up a move that wins on the spot. It may be a best move all the same.
    pub missed_win: bool,
    /// The cell that was graded, from 0, if it is on the board.
    pub proposed: Option<u8>,
}

impl Graded {
    #[doc(hidden)]
    pub const MALFORMED: Self = Self { grade: Grade::Malformed, missed_win: false, proposed: None };

    /// Grades `cell` on a board on which it is the turn of `mover`, if of anybody.
    #[inline]
    #[doc(hidden)]
    pub fn of(board: Board, mover: Option<Player>, cell: u8) -> Self {
        let proposed = (cell < 9).then_some(cell);
        let Some(mover) = mover.filter(|_| cell < 9 && board.empty_cells() >> cell & 1 == 1) else {
            return Self { grade: Grade::Illegal, missed_win: false, proposed };
        };
        let best = best_moves(board, mover);
        let wins = |cell: u8| has_line(board.mask(mover) | 1 << cell);
        let grade = if best >> cell & 1 == 1 { Grade::Best } else { Grade::Mistake };
        Self { grade, missed_win: !wins(cell) && cells_of(best).any(wins), proposed }
    }
}

/// Who makes each of `moves`, and how good it is. To move twice running is illegal too.
#[inline]
pub fn graded_moves(moves: &[Move]) -> impl Iterator<Item = (Player, Grade)> {
    moves.iter().scan((Board::EMPTY, None), |(board, last), played| {
        let mover = played.player();
        let cell = played.cell();
        let is_legal = !board.is_over() && *last != Some(mover) && board.empty_cells() >> cell & 1 == 1;
        let grade = match is_legal.then(|| best_moves(*board, mover) >> cell & 1 == 1) {
            Some(true) => Grade::Best,
            Some(false) => Grade::Mistake,
            None => Grade::Illegal,
        };
        *board = board.with(mover, cell);
        *last = Some(mover);
        Some((mover, grade))
    })
}

impl Board {
    /// Grades the move on `cell` by the player [whose turn it is](Board::to_move).
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::{Board, Grade};
    ///
    /// let board: Board = "
    ///     X X .
    ///     O O .
    ///     . . .".parse()?;
    /// assert_eq!([2, 8, 0].map(|cell| board.grade(cell).grade), [Grade::Best, Grade::Mistake, Grade::Illegal]);
    /// assert!(board.grade(8).missed_win);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn grade(self, cell: u8) -> Graded {
        Graded::of(self, self.to_move(), cell)
    }
}
