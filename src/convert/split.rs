//! Dividing records into a training and a test set.

use crate::game::{Board, Move, symmetry};
use crate::named::named_enum;
use crate::play::threefry::{threefry, words};

named_enum! {
    /// A side of a [`Split`].
    #[non_exhaustive]
    pub enum Part as "side" {
        /// All that is not held out.
        Train = "train",
        /// The holdout.
        Test = "test",
    }
}

/// One side of a division in which a record's symmetry class alone decides where it goes, in every release.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Split {
    part: Part,
    holdout: f64,
}

impl Split {
    /// That `part` of a split that holds out a tenth of the classes.
    pub fn new(part: Part) -> Self {
        Self { part, holdout: 0.1 }
    }

    /// Sets the share of the classes that go to the test side.
    pub fn holdout(self, holdout: f64) -> Self {
        Self { holdout, ..self }
    }

    /// Whether a record is on this side: a game if its `moves` are given, else a board.
    // `docs/auditing.md` defines this hash, and it is kept for good.
    pub fn contains(self, board: Board, moves: Option<&[Move]>) -> bool {
        let with_digit = |class: u64, next: Move| class.wrapping_mul(10).wrapping_add(u64::from(next.cell()) + 1);
        let class = moves
            .map_or_else(|| board.canonical().key() as u64, |moves| symmetry::least_moves(moves).fold(0, with_digit));
        let [hash, _] = threefry([u32::from(moves.is_some()), 0], words(class));
        (f64::from(hash) < self.holdout * 2f64.powi(32)) == (self.part == Part::Test)
    }
}
