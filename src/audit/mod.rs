//! What is in a corpus, and what is wrong with it.
//!
//! One pass counts the records into a [`Census`], a fixed table with a counter for every board and
//! every game. The statistics then come from the table, at a cost that does not grow with the corpus.

mod census;
mod labels;
mod legality;
mod play;
mod sightings;
mod variety;

pub use census::Census;
use serde::Serialize;

use self::labels::LabelReport;
use self::legality::InvalidRecords;
use self::play::PlayReport;
use self::variety::{Overlap, Variety};
use crate::game::{Rules, Tally};

/// The findings. Their JSON form is the command's output, so its keys are kept for good.
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    pub boards: u64,
    #[serde(flatten)]
    pub tally: Tally,
    pub skipped: u64,
    pub rules: Rules,
    pub invalid_by_reason: Vec<InvalidRecords>,
    /// The invalid records that a game opened by O would reach.
    pub legal_if_o_opens: u64,
    /// The move lists whose marks break the turn order. The rules judge only their boards.
    pub lists_out_of_turn: u64,
    #[serde(flatten)]
    pub labels: LabelReport,
    #[serde(flatten)]
    pub variety: Variety,
    #[serde(flatten)]
    pub overlap: Overlap,
    #[serde(flatten)]
    pub play: PlayReport,
}

impl Audit {
    /// The audit of `corpus`, from which `skipped` records were left out, and its overlap with `train`.
    pub fn new(corpus: &Census, skipped: u64, train: Option<&Census>) -> Self {
        let ((variety, overlap), play) = std::thread::scope(|scope| {
            let play = std::thread::Builder::new().spawn_scoped(scope, || PlayReport::of(corpus));
            let mut counter = variety::Counter::new(train, corpus.has_moves());
            corpus.for_each(|entry| counter.add(entry));
            (counter.finish(), play.ok().and_then(|play| play.join().ok()).unwrap_or_else(|| PlayReport::of(corpus)))
        });
        Self {
            boards: corpus.tally.boards(),
            tally: corpus.tally,
            skipped,
            rules: corpus.rules,
            invalid_by_reason: corpus.legality.faults(&corpus.names),
            legal_if_o_opens: corpus.legality.legal_if_o_opens,
            lists_out_of_turn: corpus.legality.lists_out_of_turn,
            labels: corpus.labels.report(&corpus.names),
            variety,
            overlap,
            play,
        }
    }

    /// Whether there is an invalid record or a wrong label.
    pub fn has_faults(&self) -> bool {
        self.tally.invalid > 0 || self.labels.label_mismatches.is_some_and(|count| count > 0)
    }
}
