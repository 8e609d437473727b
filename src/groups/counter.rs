//! One thread's counts for each group.

use tictally_formats::read::{Memo, Span};
use tictally_formats::report::Verdicts;
use tictally_rules::game::Player;

use super::counts::Counts;
use crate::engine::Parsed;

/// When its groups take this much memory, a thread hands them on and starts again.
const MOST_BYTES: usize = 1 << 25;

pub type Group = (Vec<String>, Counts);

pub struct Counter {
    side: Option<Player>,
    /// What a group starts as.
    none: Counts,
    /// Groups go by their fields as written, which are decoded only once.
    numbers: Memo<usize>,
    values: Vec<Vec<String>>,
    counts: Vec<Counts>,
    bytes: usize,
}

impl Counter {
    pub fn new(side: Option<Player>, none: Counts) -> Self {
        Self { side, none, numbers: Memo::default(), values: Vec::new(), counts: Vec::new(), bytes: 0 }
    }

    /// Counts a chunk. It gives the groups that are new at once, with no counts, so that a limit is met in the input's order.
    pub fn count(&mut self, parsed: &Parsed, verdicts: &Verdicts) -> Vec<Group> {
        let Parsed { records, .. } = parsed;
        let known = self.values.len();
        // In a loop of their own, lookups that miss the cache overlap.
        for (index, (number, &outcome)) in self.numbers_in(parsed).into_iter().zip(&verdicts.outcomes).enumerate() {
            let counts = &mut self.counts[number];
            counts.tally[outcome] += 1;
            if let Some(&graded) = verdicts.grades.get(index) {
                counts.grades.get_or_insert_default().count(graded);
            }
            if let Some(side) = records.sides.get(index).copied().unwrap_or(self.side) {
                counts.side.get_or_insert_default().count(side, outcome, records.moves(index));
            }
        }
        let new = self.values[known..].iter().map(|values| (values.clone(), self.none));
        if self.bytes < MOST_BYTES { new.collect() } else { self.take() }
    }

    /// The number of each record's group.
    fn numbers_in(&mut self, Parsed { records, layout, .. }: &Parsed) -> Vec<usize> {
        let mut joined = Vec::new();
        let number = |index: usize| {
            let fields = || layout.by.iter().map(|&(column, _)| records.side_span(index, column).text());
            let key = if let [(only, _)] = layout.by[..] {
                records.side_span(index, only)
            } else {
                joined.clear();
                for field in fields() {
                    joined.extend_from_slice(&(field.len() as u32).to_le_bytes());
                    joined.extend_from_slice(field);
                }
                Span::padded(&mut joined)
            };
            self.numbers.find(key).copied().unwrap_or_else(|| {
                self.numbers.insert(key, self.values.len());
                self.values.push(fields().map(|field| layout.escapes.value(field)).collect());
                self.counts.push(self.none);
                self.bytes += size_of::<Group>() + 2 * key.length;
                self.values.len() - 1
            })
        };
        (0..records.boards.len()).map(number).collect()
    }

    /// All that it has counted since this was last called.
    pub fn take(&mut self) -> Vec<Group> {
        let Self { values, counts, .. } = std::mem::replace(self, Self::new(self.side, self.none));
        values.into_iter().zip(counts).collect()
    }
}
