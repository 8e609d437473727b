//! What each column of a sheet holds, worked out once.

use std::ops::Range;

use tictally_rules::notation::move_spelling::{self, Style};
use tictally_rules::notation::{Mark, Padding};
use tictally_rules::syntax::names;
use tictally_rules::syntax::text::{is_filled, is_one_of, number};

use super::sheet::Sheet;

/// The rows that a profile is made from.
const PROFILED_ROWS: usize = 60;

/// Each share is a majority, so that damage does not change it.
#[derive(Clone, Copy, Default)]
pub struct Profile {
    pub holds_cells: bool,
    pub holds_letters: bool,
    pub holds_bits: bool,
    /// A move to each value, or padding.
    pub holds_moves: bool,
    holds_fractions: bool,
    pub is_blank: bool,
    /// No value is longer than a count or one move.
    is_tiny: bool,
    /// It has no more values than a label of three outcomes.
    has_few_values: bool,
    /// How many rows it counts, if it goes up by one.
    counted_rows: usize,
}

impl Profile {
    pub fn of_columns(sheet: &Sheet) -> Vec<Self> {
        let profile = |column| Self::of(&sheet.values(column).collect::<Vec<_>>(), &sheet.sample.options.padding);
        (0..sheet.width()).map(profile).collect()
    }

    pub fn of(all: &[&[u8]], pads: &Padding) -> Self {
        let filled = || all.iter().filter(|value| is_filled(value));
        // Sorted files begin unlike they go on.
        let values: Vec<_> = all.iter().copied().step_by(all.len() / PROFILED_ROWS + 1).collect();
        let is_mostly = |is_wanted: &dyn Fn(&[u8]) -> bool| {
            !values.is_empty() && 2 * values.iter().filter(|value| is_wanted(value)).count() >= values.len()
        };
        let mut distinct = values.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let is_move = |value: &[u8]| {
            let spells = |style| move_spelling::spell(&[value, b""], style, pads, &mut Vec::new()).is_ok();

            matches!(value, [b'0'..=b'9'])
                || (value.len() < 16 && [Style::Numbers, Style::Pairs, Style::Squares].into_iter().any(spells))
        };

        let numbers: Vec<_> =
            all.iter().take(PROFILED_ROWS).map(|value| number(value.strip_suffix(b":").unwrap_or(value))).collect();
        let steps = numbers
            .windows(2)
            .filter(|pair| pair[0].is_some() && pair[0].map(|amount| amount + 1.0) == pair[1])
            .count();
        let is_counter =
            steps > 0 && steps + if numbers.len() < 15 { 1 } else { 3 + numbers.len() / 10 } >= numbers.len();
        // A column of winners is mostly X and O.
        let results = all.iter().filter(|value| names::is_result(value)).count();
        let holds_results = results > 1 && 20 * results > all.len();
        Self {
            holds_cells: !holds_results && is_mostly(&|value| Mark::of(value).is_some()),
            holds_letters: values.iter().any(|value| matches!(Mark::of(value), Some(Mark::Letter(_)))),
            holds_bits: is_mostly(&|value| {
                matches!(number(value), Some(0.0 | 1.0)) || is_one_of(value, &["true", "false"])
            }),
            holds_moves: is_mostly(&is_move),
            holds_fractions: is_mostly(&|value| value.contains(&b'.') && number(value).is_some()),
            is_blank: all.iter().all(|value| value.is_empty()),
            is_tiny: 20 * filled().filter(|value| !matches!(value, [_] | [_, b'.', b'0'])).count() <= filled().count(),
            has_few_values: values.len() > 5 && distinct.len() <= 3 + values.len() / 20,
            counted_rows: if is_counter { all.len() } else { 0 },
        }
    }

    pub fn may_hold_records(&self) -> bool {
        !self.is_tiny && !self.is_counter() && !self.holds_fractions
    }

    /// Whether it could be an id or a label, though it is spelled like a move.
    pub fn may_label(&self) -> bool {
        self.has_few_values || self.counted_rows > 0
    }

    /// Three rows could be cells that hold 0, 1 and 2.
    pub fn is_counter(&self) -> bool {
        self.counted_rows > 3
    }
}

/// The longest runs of columns that pass `is_wanted`, in a sheet of this `width`.
pub fn runs_of(width: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let wanted: Vec<_> = (0..width).filter(|&column| is_wanted(column)).collect();
    wanted.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_of_digits_may_be_a_label_only_if_it_counts_or_has_few_values() {
        let may_label =
            |digits: &str| Profile::of(&digits.as_bytes().chunks(1).collect::<Vec<_>>(), Padding::NONE).may_label();
        assert_eq!(["012345", "102210", "480261"].map(may_label), [true, true, false]);
    }
}
