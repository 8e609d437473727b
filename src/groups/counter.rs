//! One thread's counts for each group.

use tictally_formats::read::{Memo, Span};
use tictally_formats::report::Verdicts;
use tictally_rules::game::Player;

use super::counts::Counts;
use crate::engine::Parsed;

/// When its groups take this much memory, a thread hands them on and starts again.
const MOST_BYTES: usize = 1 << 25;

/// What a counter hands on.
pub struct Counted {
    /// The values of the groups that it has met since the last time. They take its next numbers.
    pub new: Vec<Vec<String>>,
    /// The counts for all of its numbers, if it starts again from 0.
    pub counts: Option<Vec<Counts>>,
}

pub struct Counter {
    side: Option<Player>,
    /// What a group starts as.
    none: Counts,
    /// Groups go by their fields as written, which are decoded only once.
    numbers: Memo<usize>,
    counts: Vec<Counts>,
    bytes: usize,
}

impl Counter {
    pub fn new(side: Option<Player>, none: Counts) -> Self {
        Self { side, none, numbers: Memo::default(), counts: Vec::new(), bytes: 0 }
    }

    /// Counts a chunk. It gives the groups that are new at once, so that a limit is met in the input's order.
    pub fn count(&mut self, parsed: &Parsed, verdicts: &Verdicts) -> Counted {
        let Parsed { records, .. } = parsed;
        let mut new = Vec::new();
        let numbers = self.numbers_in(parsed, &mut new);
        // In a loop this short, loads that miss the cache overlap.
        for (&number, &outcome) in numbers.iter().zip(&verdicts.outcomes) {
            self.counts[number].tally[outcome] += 1;
        }
        for (&number, &graded) in numbers.iter().zip(&verdicts.grades) {
            self.counts[number].grades.get_or_insert_default().count(graded);
        }
        for (index, (&number, &outcome)) in numbers.iter().zip(&verdicts.outcomes).enumerate() {
            if let Some(side) = records.sides.get(index).copied().unwrap_or(self.side) {
                self.counts[number].side.get_or_insert_default().count(side, outcome, records.moves(index));
            }
        }
        Counted { new, counts: (self.bytes >= MOST_BYTES).then(|| self.take()) }
    }

    /// The number of each record's group. The values of those that had none are added to `new`.
    fn numbers_in(&mut self, parsed: &Parsed, new: &mut Vec<Vec<String>>) -> Vec<usize> {
        let Parsed { records, layout, .. } = parsed;
        let indices = 0..records.boards.len();
        if let [(only, _)] = layout.by[..] {
            self.numbers.prefetch(&indices.clone().map(|index| records.side_span(index, only)).collect::<Vec<_>>());
        }
        let mut joined = Vec::new();
        let number = |index| {
            let key = key(parsed, index, &mut joined);
            self.numbers.find(key).copied().unwrap_or_else(|| {
                let value = |&(column, _): &(usize, _)| layout.escapes.value(records.side_span(index, column).text());
                new.push(layout.by.iter().map(value).collect());
                self.numbers.insert(key, self.counts.len());
                self.counts.push(self.none);
                self.bytes += size_of::<Counts>() + key.length;
                self.counts.len() - 1
            })
        };
        indices.map(number).collect()
    }

    /// The counts for all of its numbers, which then start again.
    pub fn take(&mut self) -> Vec<Counts> {
        std::mem::replace(self, Self::new(self.side, self.none)).counts
    }
}

/// What tells a record's group: its one field, or all of them in `joined`, each after its length.
#[inline]
fn key<'a>(Parsed { records, layout, .. }: &'a Parsed, index: usize, joined: &'a mut Vec<u8>) -> Span<'a> {
    if let [(only, _)] = layout.by[..] {
        return records.side_span(index, only);
    }
    joined.clear();
    for field in layout.by.iter().map(|&(column, _)| records.side_span(index, column).text()) {
        joined.extend_from_slice(&(field.len() as u32).to_le_bytes());
        joined.extend_from_slice(field);
    }
    Span::padded(joined)
}
