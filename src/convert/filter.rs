//! Which records to write.

use tictally_formats::report::Class;
use tictally_rules::game::{Outcome, Tally};

use super::seen::Seen;
use super::split::Split;

/// How many records a [`Filter`] left out. A record counts for the first test that refuses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Those with an outcome or a grade that is not wanted.
    pub other_outcome: u64,
    /// The games that give no positions, since they are invalid or have no move.
    pub no_positions: u64,
    /// Those on another side of the split. Where positions are written, these are positions.
    pub other_side: u64,
    /// Those that repeat an earlier one, and likewise.
    pub repeats: u64,
}

/// What has come of some records.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    pub read: u64,
    pub left_out: LeftOut,
    /// By outcome, or a position's by value: what the split was given, and what it kept.
    pub before_split: Tally,
    pub after_split: Tally,
}

impl Account {
    pub fn add(&mut self, other: Self) {
        self.read += other.read;
        self.left_out.other_outcome += other.left_out.other_outcome;
        self.left_out.no_positions += other.left_out.no_positions;
        self.left_out.other_side += other.left_out.other_side;
        self.left_out.repeats += other.left_out.repeats;
        self.before_split += other.before_split;
        self.after_split += other.after_split;
    }
}

/// Which records [`Job::convert`](crate::Job::convert) writes. One filter may serve several inputs.
///
/// Its steps come in this order: `only`, `positions`, `split`, `symmetries`, `unique`. A split and repeats go by games
/// where moves are written, and else by boards.
#[derive(Debug, Default)]
#[must_use]
pub struct Filter {
    pub(super) steps: Steps,
    pub(super) memory: FilterMemory,
    pub(super) account: Account,
}

/// The settings.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    pub only: Option<Vec<Class>>,
    pub positions: bool,
    pub split: Option<Split>,
    pub symmetries: bool,
    pub unique: bool,
}

/// What has to be known of earlier records.
#[derive(Debug, Default)]
pub struct FilterMemory {
    pub seen: Option<Seen>,
    pub next_game: u64,
    /// The games of the current log whose rows are kept.
    pub kept_games: roaring::RoaringBitmap,
}

impl Filter {
    /// Keeps every record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the records with one of these outcomes or grades.
    pub fn only(mut self, classes: impl IntoIterator<Item = impl Into<Class>>) -> Self {
        self.steps.only = Some(classes.into_iter().map(Into::into).collect());
        self
    }

    /// Sets whether each valid game gives a [`Position`](crate::Position) for each move, in place of itself.
    pub fn positions(mut self, positions: bool) -> Self {
        self.steps.positions = positions;
        self
    }

    /// Keeps only one side of a split.
    pub fn split(mut self, split: Split) -> Self {
        self.steps.split = Some(split);
        self
    }

    /// Sets whether each record gives its eight images, itself first.
    pub fn symmetries(mut self, symmetries: bool) -> Self {
        self.steps.symmetries = symmetries;
        self
    }

    /// Sets whether only the first of equal records is kept.
    pub fn unique(mut self, unique: bool) -> Self {
        self.steps.unique = unique;
        self
    }

    /// How many records it has been given so far.
    pub fn read(&self) -> u64 {
        self.account.read
    }

    /// What it has left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.account.left_out
    }

    /// The outcomes, or values of positions, that the split was given and its side did not get.
    pub fn missing_outcomes(&self) -> Vec<Outcome> {
        let Account { before_split, after_split, .. } = self.account;
        Outcome::ALL[..4]
            .iter()
            .copied()
            .filter(|&outcome| before_split[outcome] > 0 && after_split[outcome] == 0)
            .collect()
    }
}

impl Steps {
    /// Whether one record can give several.
    pub fn multiplies(&self) -> bool {
        self.positions || self.symmetries
    }

    /// By how much chunks shrink, so that what they become stays small. A game gives eight positions, or eight images.
    pub fn shrink(&self) -> usize {
        [1, 8, 128][usize::from(self.positions) + usize::from(self.symmetries)]
    }

    pub fn changes_nothing(&self) -> bool {
        self.only.is_none() && self.split.is_none() && !self.unique && !self.multiplies()
    }
}
