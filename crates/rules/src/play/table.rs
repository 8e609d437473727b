//! A player as a table of weights.

use std::sync::OnceLock;

use super::alias::{self, AliasColumns};
use crate::errors::{Diagnosis, Error, Problem, Result};
use crate::game::{Board, Outcome, Player, Rules};

/// 3^9: a board's row is its number in base 3.
pub const ROWS: usize = 19_683;
/// No sum of such weights overflows.
pub const MOST_WEIGHT: f64 = 1e100;

/// Any player at all: a weight for each cell of each position.
///
/// `Job::read_player` fills one from a file, and [`Policy::Table`](crate::Policy::Table) plays it.
///
/// ```
/// # use tictally_rules as tictally;
/// use tictally::{Board, Policy, PolicyTable, Unseen};
///
/// let mut table = PolicyTable::new().unseen(Unseen::Perfect);
/// table.add(Board::EMPTY, [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0])?;
/// assert_eq!(Policy::Table(&table).rate()?.exploitability, 0.0);
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct PolicyTable {
    /// Those of the empty cells.
    weights: Vec<[f64; 9]>,
    /// The sum of all weights that were given, and of those on taken cells.
    given: f64,
    illegal: f64,
    unseen: Option<Unseen>,
    /// What the kernels read, which is made when first needed.
    columns: OnceLock<Vec<AliasColumns>>,
}

crate::named_enum! {
    /// How a [`PolicyTable`] plays where it has no weight.
    #[non_exhaustive]
    pub enum Unseen as "way to play unseen positions" {
        /// Uniformly among the empty cells.
        Random = "random",
        /// Uniformly among the moves that keep the position's value.
        Perfect = "perfect",
    }
}

/// The number of `board` in base 3: cell 0 is the lowest digit, which is 1 for X and 2 for O.
#[inline]
pub fn row_of(board: Board) -> usize {
    /// The bits of each mask as digits in base 3.
    static DIGITS: [u16; 512] = {
        let mut digits = [0; 512];
        let mut mask = 1;
        while mask < 512 {
            digits[mask] = 3 * digits[mask / 2] + mask as u16 % 2;
            mask += 1;
        }
        digits
    };
    usize::from(DIGITS[usize::from(board.x % 512)] + 2 * DIGITS[usize::from(board.o % 512)])
}

/// 1 for each cell in `mask`.
pub fn evenly(mask: u16) -> [f64; 9] {
    std::array::from_fn(|cell| f64::from(mask >> cell & 1))
}

impl PolicyTable {
    /// A table with no weight yet.
    pub fn new() -> Self {
        Self { weights: vec![[0.0; 9]; ROWS], given: 0.0, illegal: 0.0, unseen: None, columns: OnceLock::new() }
    }

    /// Sets how it plays where it has no weight. Without this, such a position that play can reach is an error.
    pub fn unseen(self, unseen: Unseen) -> Self {
        Self { unseen: Some(unseen), columns: OnceLock::new(), ..self }
    }

    /// Adds `weights` to those of `board`. Weight on a taken cell is dropped, and a finished board is passed over.
    pub fn add(&mut self, board: Board, weights: [f64; 9]) -> Result<()> {
        Self::check_board(board, None)
            .and_then(|()| Self::check_weights(weights))
            .map_err(|fault| Error::Options(fault.into()))?;
        self.add_checked(board, weights);
        Ok(())
    }

    #[doc(hidden)]
    pub fn check_board(board: Board, mover: Option<Player>) -> Result<(), Diagnosis> {
        let turn = match mover.filter(|&mover| board.to_move() == Some(mover.opponent())) {
            Some(mover) => format!(" with {mover} to move"),
            None if board.outcome(Rules::XFirst) == Outcome::Invalid => String::new(),
            None => return Ok(()),
        };
        Err(Diagnosis::new(Problem::BadRow, format!("no game that X opens reaches the board {board}{turn}"))
            .advise("correct or remove its row"))
    }

    pub(crate) fn check_weights(weights: [f64; 9]) -> Result<(), Diagnosis> {
        let Some(cell) = weights.iter().position(|weight| !(0.0..=MOST_WEIGHT).contains(weight)) else { return Ok(()) };
        let cause = format!("the weight of cell {cell} is {:?}", weights[cell]);
        Err(Diagnosis::new(Problem::BadRow, cause)
            .advise("give numbers from 0 to 1e100, such as the softmax of logits"))
    }

    #[doc(hidden)]
    pub fn add_checked(&mut self, board: Board, weights: [f64; 9]) {
        self.columns.take();
        let row = &mut self.weights[row_of(board)];
        for (cell, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0 && !board.is_over()) {
            *if board.empty_cells() >> cell & 1 == 1 { &mut row[cell] } else { &mut self.illegal } += weight;
            self.given += weight;
        }
    }

    /// The share of all its weight that was on taken cells.
    pub fn illegal_share(&self) -> f64 {
        if self.given > 0.0 { self.illegal / self.given } else { 0.0 }
    }

    /// Whether it has a weight of its own on an empty cell of `board`.
    pub(super) fn has(&self, board: Board) -> bool {
        self.weights[row_of(board)] != [0.0; 9]
    }

    /// The weights that it plays by in the open position `board`, unless it has none.
    #[doc(hidden)]
    pub fn weights(&self, board: Board) -> Option<[f64; 9]> {
        if self.has(board) {
            return Some(self.weights[row_of(board)]);
        }
        match self.unseen? {
            Unseen::Random => Some(evenly(board.empty_cells())),
            Unseen::Perfect => Some(evenly(board.solve()?.best)),
        }
    }

    /// The columns of each row. Those of a row with no weight pick cell 0, and no game reads them before it has ended.
    pub(super) fn columns(&self) -> &[AliasColumns] {
        self.columns.get_or_init(|| {
            let mut all = vec![AliasColumns::default(); ROWS];
            for board in super::enumerate::open_positions() {
                all[row_of(board)] = self.weights(board).map(alias::columns).unwrap_or_default();
            }
            all
        })
    }
}

impl Default for PolicyTable {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether both have the same weights, and play alike where they have none.
impl PartialEq for PolicyTable {
    fn eq(&self, other: &Self) -> bool {
        (&self.weights, self.unseen) == (&other.weights, other.unseen)
    }
}

impl std::fmt::Debug for PolicyTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PolicyTable").field("unseen", &self.unseen).finish_non_exhaustive()
    }
}
