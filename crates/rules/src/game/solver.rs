//! Perfect play, solved once by negamax over every board.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::{Board, Outcome, Player, cells_of, has_line};

/// What the player to move can force, and the moves that force it.
#[derive(Clone, Copy, Default)]
struct SolvedPosition {
    /// 1 loses, 2 draws, 3 wins; 0 is not solved yet.
    score: u8,
    best: u16,
}

/// Indexed by the key of a board that has the mover's cells as X's.
static TABLE: LazyLock<Vec<SolvedPosition>> = LazyLock::new(|| {
    let mut table = vec![SolvedPosition::default(); Board::KEYS];
    for board in (0..Board::KEYS).map(Board::from_key).filter(|board| board.is_drawable()) {
        negamax(board, &mut table);
    }
    table
});

/// The best moves alone, as the kernels look them up.
pub static BEST_MOVES: LazyLock<Vec<u32>> = LazyLock::new(|| TABLE.iter().map(|entry| entry.best.into()).collect());

fn negamax(board: Board, table: &mut [SolvedPosition]) -> u8 {
    let mut entry = table[board.key()];
    if entry.score != 0 {
        return entry.score;
    }
    if board.is_over() {
        entry.score = if has_line(board.o) { 1 } else { 2 };
    } else {
        for cell in cells_of(board.empty_cells()) {
            let score = 4 - negamax(board.with(Player::X, cell).swapped(), table);
            match score.cmp(&entry.score) {
                Ordering::Greater => entry = SolvedPosition { score, best: 1 << cell },
                Ordering::Equal => entry.best |= 1 << cell,
                Ordering::Less => {}
            }
        }
    }
    table[board.key()] = entry;
    entry.score
}

/// The mask of the moves that keep the value of `board` for `mover`; 0 if the game is over.
#[inline]
pub fn best_moves(board: Board, mover: Player) -> u16 {
    TABLE[if mover == Player::X { board } else { board.swapped() }.key()].best
}

/// The result of perfect play from a pending board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whose turn it is.
    pub to_move: Player,
    /// X, O or a draw.
    pub value: Outcome,
    /// The mask of the moves that keep the value.
    pub best: u16,
}

impl Board {
    /// The result of perfect play, if it is [somebody's turn](Board::to_move).
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::{Board, Outcome, cells_of};
    ///
    /// let board: Board = "
    ///     X . .
    ///     . . .
    ///     . . .".parse()?;
    /// let solution = board.solve().unwrap();
    /// assert_eq!((solution.value, cells_of(solution.best).collect()), (Outcome::Draw, vec![4]));
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn solve(self) -> Option<Solution> {
        self.to_move().map(|mover| solve_for(self, mover))
    }
}

/// Solves a pending board on which it is the turn of `to_move`.
#[inline]
pub fn solve_for(board: Board, to_move: Player) -> Solution {
    let (view, by_score) = match to_move {
        Player::X => (board, [Outcome::O, Outcome::Draw, Outcome::X]),
        Player::O => (board.swapped(), [Outcome::X, Outcome::Draw, Outcome::O]),
    };
    let SolvedPosition { score, best } = TABLE[view.key()];
    Solution { to_move, value: by_score[usize::from(score) - 1], best }
}
