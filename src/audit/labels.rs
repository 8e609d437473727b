//! A corpus's own labels against the verdicts.

use serde::Serialize;
use tictally_formats::read::Records;
use tictally_formats::simd::MIXER;
use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::{Outcome, Tally};
use tictally_rules::syntax::escapes::Escapes;

use super::kind::LabelKind;
use super::meaning::{Claim, LabelMeaning, LabelMeans};
use super::occurrences::{Occurrences, PLACES, format_places};

/// A column with more values than this holds no results.
const MAX_LABELS: usize = 64;

/// Each label, in order of first appearance.
#[derive(Default)]
pub struct Labels(pub Vec<Label>);

/// A label and its records.
pub struct Label {
    /// As it is written, which is quicker to compare.
    bytes: Vec<u8>,
    /// With its escapes resolved, as a user would name it in a map.
    pub text: String,
    by_kind: [Occurrences; LabelKind::COUNT],
}

/// A label that has been met in a chunk, and its records by kind. The first few of each are in its row too.
#[derive(Clone, Copy, Default)]
struct Recent {
    key: u128,
    row: usize,
    counts: [u32; LabelKind::COUNT],
}

/// One label.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LabelRow {
    /// Its text.
    pub label: String,
    /// The verdicts on its records.
    #[serde(flatten)]
    pub tally: Tally,
    /// How many of those it does not fit.
    pub mismatches: u64,
    /// The outcomes that it stands for, if they are several and so cannot be told apart; else empty.
    pub merges: Vec<Outcome>,
}

/// The labels against the verdicts. All of it is null or empty if no labels were read.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LabelReport {
    /// In order of first appearance.
    pub labels: Vec<LabelRow>,
    /// What the labels say: the outcome, unless [`Auditor::label_means`](super::Auditor::label_means) was told otherwise.
    pub label_meaning: Option<LabelMeaning>,
    /// The records whose label is wrong.
    pub label_mismatches: Option<u64>,
    /// The first few of those, as `file:line`.
    pub label_mismatch_places: Vec<String>,
}

impl Labels {
    pub fn of(records: &Records, outcomes: &[Outcome], escapes: Escapes) -> Self {
        let mut labels = Self::default();
        // Labels come in no order, so a search among them would mispredict. A hash of the bytes does not.
        let mut recent = [Recent::default(); 256];
        for (index, (key, &outcome)) in records.side_keys().zip(outcomes).enumerate() {
            let kind = LabelKind::of(records, index, outcome);
            let slot = &mut recent[((key as u64 ^ (key >> 64) as u64).wrapping_mul(MIXER) >> 56) as usize];
            if slot.key == key && slot.counts[kind.0] >= PLACES as u32 {
                slot.counts[kind.0] += 1;
            } else {
                labels.count_with_place(records, escapes, key, kind, index, slot);
            }
        }
        for slot in recent.iter() {
            labels.flush(slot);
        }
        labels
    }

    /// Counts a record with its place, and has `slot` stand for its label if that has a `key`.
    #[cold]
    fn count_with_place(
        &mut self,
        records: &Records,
        escapes: Escapes,
        key: u128,
        kind: LabelKind,
        index: usize,
        slot: &mut Recent,
    ) {
        let Some(label) = records.side_field(index).filter(|_| self.0.len() <= MAX_LABELS) else { return };
        let row = self.row(label, || escapes.value(records.side_span(index, 0).text()).trim().into());
        self.0[row].by_kind[kind.0].add(index);
        if key != 0 {
            if slot.key != key {
                self.flush(&std::mem::replace(slot, Recent { key, row, counts: [0; LabelKind::COUNT] }));
            }
            slot.counts[kind.0] += 1;
        }
    }

    /// Adds the records that only `slot` has counted.
    fn flush(&mut self, slot: &Recent) {
        for (code, &count) in slot.counts.iter().enumerate().filter(|&(_, &count)| count > PLACES as u32) {
            self.0[slot.row].by_kind[code].count += u64::from(count) - PLACES as u64;
        }
    }

    /// The index of `label`, which is added with its `text` if it is new.
    fn row(&mut self, label: &[u8], text: impl FnOnce() -> String) -> usize {
        self.0.iter().position(|known| known.bytes == label).unwrap_or_else(|| {
            self.0.push(Label { bytes: label.to_vec(), text: text(), by_kind: Default::default() });
            self.0.len() - 1
        })
    }

    /// The occurrences of which `earlier` has too few places.
    pub(super) fn unplaced(&mut self, earlier: &Self) -> Vec<&mut Occurrences> {
        let mut unplaced = Vec::new();
        for Label { bytes, by_kind, .. } in &mut self.0 {
            let known = earlier.0.iter().find(|known| known.bytes == *bytes);
            let is_open = |code: usize| known.is_none_or(|known| !known.by_kind[code].is_full());
            unplaced.extend(
                by_kind.iter_mut().enumerate().filter(|&(code, _)| is_open(code)).map(|(_, occurrences)| occurrences),
            );
        }
        unplaced
    }

    pub fn merge(&mut self, next: Self, place: impl Fn(u64) -> (usize, u64)) -> Result<(), Diagnosis> {
        for label in next.0 {
            let index = self.row(&label.bytes, || label.text);
            for (own, next) in self.0[index].by_kind.iter_mut().zip(&label.by_kind) {
                own.merge(next, &place);
            }
        }
        if self.0.len() > MAX_LABELS {
            let cause = format!("the column of labels has over {MAX_LABELS} different values");
            return Err(Diagnosis::new(Problem::OverLimit, cause)
                .offer("name the one that holds the results with", Setting::open("label")));
        }
        Ok(())
    }

    pub fn report(&self, means: &LabelMeans, names: &[String]) -> LabelReport {
        if self.0.is_empty() {
            return LabelReport::default();
        }
        let mut places = Vec::new();
        let labels: Vec<_> = self.0.iter().map(|label| label.judge(means, &mut places)).collect();
        places.sort_unstable();
        places.truncate(PLACES);
        LabelReport {
            label_meaning: Some(means.meaning),
            label_mismatches: Some(labels.iter().map(|row| row.mismatches).sum()),
            label_mismatch_places: format_places(&places, names),
            labels,
        }
    }
}

impl Label {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for (kind, records) in self.kinds() {
            tally[kind.outcome()] += records.count;
        }
        tally
    }

    pub fn first_place(&self, names: &[String]) -> Option<String> {
        let first = self.by_kind.iter().flat_map(|records| &records.first).min()?;
        format_places(&[*first], names).pop()
    }

    /// The kinds of record that have it.
    fn kinds(&self) -> impl Iterator<Item = (LabelKind, &Occurrences)> {
        (0..).map(LabelKind).zip(&self.by_kind).filter(|(_, records)| records.count > 0)
    }

    /// Holds it against its records, and adds the first few that it does not fit to `places`.
    fn judge(&self, means: &LabelMeans, places: &mut Vec<(usize, u64)>) -> LabelRow {
        let claim = means.claim(&self.text);
        let mut mismatches = 0;
        let mut merges = Vec::new();
        for (kind, records) in self.kinds() {
            if claim.as_ref().is_some_and(|claim| means.meaning.allows(claim, kind)) {
                merges.push(means.meaning.subject(kind));
            } else {
                mismatches += records.count;
                places.extend(&records.first);
            }
        }
        merges.retain(|&outcome| outcome != Outcome::Invalid);
        merges.sort_unstable();
        merges.dedup();
        let names_outcomes = matches!(claim, Some(Claim::OneOf(_)));
        if !names_outcomes || merges.len() == 1 {
            merges.clear();
        }
        LabelRow { label: self.text.clone(), tally: self.tally(), mismatches, merges }
    }
}
