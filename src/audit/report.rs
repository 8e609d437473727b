//! The findings of an audit.

use serde::Serialize;
use tictally_rules::game::{Rules, Tally};

use super::census::Census;
use super::labels::LabelReport;
use super::legality::InvalidRecords;
use super::meaning::LabelMeans;
use super::overlap::PositionOverlap;
use super::play::PlayReport;
use super::variety::{Overlap, Variety, VarietyCounter};
use crate::corpus::Proof;

/// The findings. Their JSON form is the command's output, so its keys are kept for good.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The records, without those that were skipped.
    pub boards: u64,
    /// Their outcomes.
    #[serde(flatten)]
    pub tally: Tally,
    /// The malformed records that were left out.
    pub skipped: u64,
    /// The rules that judged them.
    pub rules: Rules,
    /// Why records are invalid.
    pub invalid_by_reason: Vec<InvalidRecords>,
    /// The invalid records that a game opened by O would reach.
    pub legal_if_o_opens: u64,
    /// The move lists whose marks break the turn order. One in which a player moves twice running is invalid too.
    pub lists_out_of_turn: u64,
    /// The labels against the verdicts.
    #[serde(flatten)]
    pub labels: LabelReport,
    /// How many of the records differ.
    #[serde(flatten)]
    pub variety: Variety,
    /// How many of them another corpus has too.
    #[serde(flatten)]
    pub overlap: Overlap,
    /// How many of its positions that corpus has too.
    #[serde(flatten)]
    pub positions: PositionOverlap,
    /// How the valid ones were played.
    #[serde(flatten)]
    pub play: PlayReport,
    /// What [`Auditor::prove`](super::Auditor::prove) found.
    #[serde(flatten)]
    pub proof: Proof,
}

impl Audit {
    /// The audit of `corpus`, from which `skipped` records were left out, and its overlap with `train`.
    pub(super) fn new(corpus: &Census, means: &LabelMeans, skipped: u64, train: Option<&Census>) -> Self {
        let ((variety, overlap), play) = std::thread::scope(|scope| {
            let play = std::thread::Builder::new().spawn_scoped(scope, || PlayReport::of(corpus));
            let mut counter = VarietyCounter::new(train, corpus.has_moves());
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
            labels: corpus.labels.report(means, &corpus.names),
            variety,
            overlap,
            positions: train.map(|train| PositionOverlap::of(corpus, train)).unwrap_or_default(),
            play,
            proof: Proof::default(),
        }
    }

    /// Whether there is an invalid record, a wrong label or a wrong shard.
    pub fn has_faults(&self) -> bool {
        self.tally.invalid > 0
            || self.labels.label_mismatches.is_some_and(|count| count > 0)
            || self.proof.shards_wrong.as_ref().is_some_and(|names| !names.is_empty())
    }
}
