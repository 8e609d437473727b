//! Dividing records into a training and a test set.

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Board, Move, symmetry};
use tictally_rules::named_enum;
use tictally_rules::play::threefry::{threefry, words};

named_enum! {
    /// A side of a [`Split`].
    #[non_exhaustive]
    pub enum Part as "side" {
        /// All that is not held out.
        Train = "train",
        /// The holdout.
        Test = "test",
        /// What [`Split::validation`] takes out of the training side.
        Validation = "validation",
    }
}

/// One side of a division in which a record's symmetry class alone decides where it goes, in every release.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Split {
    part: Part,
    holdout: f64,
    validation: f64,
    seed: u64,
}

impl Split {
    pub(crate) const USUAL_HOLDOUT: f64 = 0.1;

    /// That `part` of a split that holds out a tenth of the classes.
    pub fn new(part: Part) -> Self {
        Self { part, holdout: Self::USUAL_HOLDOUT, validation: 0.0, seed: 0 }
    }

    /// Sets the share of the classes that go to the test side.
    pub fn holdout(self, holdout: f64) -> Self {
        Self { holdout, ..self }
    }

    /// Sets the share of all classes that go to the validation side, in place of the training side.
    pub fn validation(self, validation: f64) -> Self {
        Self { validation, ..self }
    }

    /// Picks another split than that of seed 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn check(self) -> Result<()> {
        let problem = if !(self.holdout >= 0.0 && self.validation >= 0.0 && self.holdout + self.validation <= 1.0) {
            "the holdout and the validation share must be from 0 to 1, and together at most 1"
        } else if self.part == Part::Validation && self.validation == 0.0 {
            "the validation side is empty: give a validation share, and the same one for the training side"
        } else {
            return Ok(());
        };
        Err(Error::options(problem))
    }

    /// Whether a record is on this side: a game if its `moves` are given, else a board.
    pub fn contains(self, board: Board, moves: Option<&[Move]>) -> bool {
        self.side_of(board, moves) == self.part
    }

    // `docs/reference.md` defines this hash, and it is kept for good.
    pub(super) fn side_of(self, board: Board, moves: Option<&[Move]>) -> Part {
        let with_digit = |class: u64, next: Move| class.wrapping_mul(10).wrapping_add(u64::from(next.cell()) + 1);
        let class = moves
            .map_or_else(|| board.canonical().key() as u64, |moves| symmetry::least_moves(moves).fold(0, with_digit));
        let [low, high] = words(self.seed);
        let [hash, _] = threefry([u32::from(moves.is_some()) ^ high, low], words(class));
        let place = f64::from(hash) / 2f64.powi(32);
        match place {
            _ if place < self.holdout => Part::Test,
            _ if place < self.holdout + self.validation => Part::Validation,
            _ => Part::Train,
        }
    }
}
