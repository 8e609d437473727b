//! Which records to write.

use super::seen::Seen;
use super::split::Split;
use crate::game::{Board, Move, Outcome};

/// How many records a [`Filter`] left out. A record counts for the first test that refuses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Those with an outcome that is not wanted.
    pub other_outcome: u64,
    /// Those on another side of the split.
    pub other_side: u64,
    /// Those that repeat an earlier one.
    pub repeats: u64,
}

impl LeftOut {
    pub(super) fn add(&mut self, other: Self) {
        self.other_outcome += other.other_outcome;
        self.other_side += other.other_side;
        self.repeats += other.repeats;
    }
}

/// Which records [`Job::convert`](crate::Job::convert) writes. One filter may serve several inputs.
///
/// A split and repeats go by games where moves are written, and else by boards.
#[derive(Debug, Default)]
#[must_use]
pub struct Filter {
    pub(super) tests: Tests,
    pub(super) seen: Option<Seen>,
    pub(super) left_out: LeftOut,
}

/// The tests that need to know of no other record.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tests {
    /// A bit for each outcome that is not wanted.
    pub refused_outcomes: u8,
    pub split: Option<Split>,
}

impl Filter {
    /// Keeps every record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the records with one of these outcomes.
    pub fn only(mut self, outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        self.tests.refused_outcomes = outcomes.into_iter().fold(!0, |refused, outcome| refused & !(1 << outcome as u8));
        self
    }

    /// Keeps only one side of a split.
    pub fn split(mut self, split: Split) -> Self {
        self.tests.split = Some(split);
        self
    }

    /// Sets whether only the first of equal records is kept.
    pub fn unique(self, unique: bool) -> Self {
        Self { seen: unique.then(Seen::new), ..self }
    }

    /// What it has left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.left_out
    }
}

impl Tests {
    /// Whether a record passes. If not, it is counted in `left_out`.
    #[inline]
    pub fn pass(&self, board: Board, moves: Option<&[Move]>, outcome: Outcome, left_out: &mut LeftOut) -> bool {
        if self.refused_outcomes >> outcome as u8 & 1 == 1 {
            left_out.other_outcome += 1;
        } else if self.split.is_some_and(|split| !split.contains(board, moves)) {
            left_out.other_side += 1;
        } else {
            return true;
        }
        false
    }
}
