//! Listing the runs of columns that could hold a move each.

use super::candidate::Depth;
use super::guess::Guess;
use super::names::{Hint, series_hint};
use super::picker::{MOST_PICKS, Picker, SHORTEST_RUN, as_span};
use super::profile::Profile;
use crate::read::framing::Columns;
use crate::read::text::bare;

/// The most fields that are looked for after a list of varying length.
const MOST_FIELDS_AFTER: usize = 12;

impl Picker<'_, '_> {
    pub fn add_move_columns(&mut self) {
        self.add_named_moves();
        let is_table = self.sheet.delimiter().is_some();
        if is_table && self.sheet.is_ragged {
            self.add_spans();
        } else if is_table || self.sheet.names.iter().all(String::is_empty) {
            self.add_runs();
        }
    }

    /// Gives the index of the reading, if it is one of moves.
    fn add_moves(&mut self, columns: Columns, hint: Hint) -> Option<usize> {
        let index = self.found.len();
        // Votes and scores are spelled like moves, but seldom make legal games.
        let is_part = self.sheet.indices(&columns).len() < self.sheet.width().min(9) && !self.sheet.is_ragged;
        let hint = |guess: &Guess| match hint {
            Hint::Nothing if guess.most_moves == 1 => Hint::Weak,
            Hint::Nothing if is_part && guess.illegal() == guess.read() => Hint::Label,
            _ => hint,
        };
        self.add(columns, |guess| (!guess.is_boards() && guess.most_moves > 0).then(|| hint(guess)));
        (self.found.len() > index).then_some(index)
    }

    fn add_named_moves(&mut self) {
        let holds_moves = |&column: &usize| self.profiles[column].holds_moves || self.profiles[column].is_blank;
        let mut named: Vec<_> = self
            .series
            .iter()
            .filter(|series| self.sheet.is_ragged || series.iter().all(holds_moves))
            .cloned()
            .collect();
        // In `X1,O1,X2` each player's moves are numbered apart.
        named.sort_by_key(Vec::len);
        if let [o, x] = &named[..]
            && (x.len(), o.len()) == (5, 4)
            && (0..4).all(|turn| x[turn] < o[turn] && o[turn] < x[turn + 1])
        {
            named = vec![(0..9).map(|turn| [x, o][turn % 2][turn / 2]).collect()];
        }
        for series in named.into_iter().take(MOST_PICKS) {
            let hint = match series_hint(&self.sheet.names[series[0]], true) {
                Hint::Series | Hint::Label if series.len() < SHORTEST_RUN && series.len() < self.sheet.width() => {
                    Hint::Weak
                }
                hint => hint,
            };
            let columns = Columns::Fixed(series);
            self.add_moves(as_span(self.sheet, &columns).unwrap_or(columns), hint);
        }
    }

    /// The moves in rows of one length. A run of more than nine columns has others among them.
    fn add_runs(&mut self) {
        let runs = self.runs(|profile| profile.holds_moves || profile.is_blank);
        for run in runs.into_iter().filter(|run| run.len() > 1 && run.len() < 18).take(MOST_PICKS) {
            let (length, rows) = (run.len().min(9), self.sheet.rows.len());
            if run.clone().any(|column| self.series_of(column).is_some())
                || self.is_torn(run.start.checked_sub(1), self.sheet.values(run.end))
            {
                continue;
            }
            let is_before_result =
                self.profiles.get(run.end).is_some_and(|profile| profile.holds_results || profile.holds_letters);
            let is_lettered = !self.profiles[run.start].holds_numbers && !self.profiles[run.start].is_blank;
            let hint = match length {
                _ if length == self.sheet.width() => Hint::Nothing,
                SHORTEST_RUN..
                    if rows > 1
                        || run.len() == 9
                        || is_before_result
                        || self.sheet.preamble.header.is_some()
                        || run.start > 0 =>
                {
                    Hint::Nothing
                }
                _ if is_before_result || (is_lettered && rows > 2) => Hint::Label,
                _ => Hint::Weak,
            };
            for first in run.start..=run.end - length {
                let whole = self.add_moves(Columns::Fixed((first..first + length).collect()), hint);
                let (skips_first, skips_last) =
                    (self.profiles[first].may_label(), self.profiles[first + length - 1].may_label());
                if run.len() <= 9 {
                    self.add_trimmed(whole, skips_first.then(|| Columns::Fixed((first + 1..run.end).collect())));
                    self.add_trimmed(whole, skips_last.then(|| Columns::Fixed((first..run.end - 1).collect())));
                }
            }
        }
    }

    /// The moves in rows of varying length, between the fields at either end that are none.
    fn add_spans(&mut self) {
        let (sheet, width) = (self.sheet, self.sheet.width());
        if let Some(first) =
            (0..width).find(|&column| self.hints[column] == Hint::Moves && self.series_of(column).is_none())
        {
            let hint = if self.profiles[first].holds_moves { Hint::Moves } else { Hint::Weak };
            self.add_moves(Columns::Span { first, after: width - 1 - first }, hint);
            return;
        }
        let from_end =
            |back: usize| sheet.rows.iter().filter_map(move |row| Some(bare(row.fields.iter().nth_back(back)?)));
        let ends = (0..MOST_FIELDS_AFTER)
            .map(|back| (back, Profile::of(&from_end(back).collect::<Vec<_>>(), &sheet.sample.options.pad)));
        let first = (0..width).find(|&column| self.profiles[column].holds_moves && self.may_be_part(column));
        let last = ends.into_iter().find(|(_, profile)| {
            profile.holds_moves && !profile.is_blank && !profile.holds_results && !profile.is_counter()
        });
        let Some((first, (after, last))) = first.zip(last).filter(|_| self.series.is_empty()) else { return };
        if self.is_torn(first.checked_sub(1), after.checked_sub(1).into_iter().flat_map(from_end)) {
            return;
        }
        let hint = if sheet.has_plain_header() && width < SHORTEST_RUN { Hint::Weak } else { Hint::Nothing };
        let whole = self.add_moves(Columns::Span { first, after }, hint);
        self.add_trimmed(whole, self.profiles[first].may_label().then_some(Columns::Span { first: first + 1, after }));
        self.add_trimmed(whole, last.may_label().then_some(Columns::Span { first, after: after + 1 }));
    }

    /// Adds `columns`, which lack the first or last of the reading at `whole`, if that makes more games legal.
    /// A label is spelled like a move, but any part of a legal game is legal too, so nothing else speaks for it.
    fn add_trimmed(&mut self, whole: Option<usize>, columns: Option<Columns>) {
        let Some((whole, columns)) = whole.zip(columns) else { return };
        let Some(index) = self.add_moves(columns, self.found[whole].hint) else { return };
        let legal = |guess: &Guess| guess.read() - guess.illegal();
        let (before, after) = (&self.found[whole].guess, &self.found[index].guess);
        let (records, is_finished) = (after.fates.len(), after.finished() == after.read());
        // In so few rows, a move that is off the board is more likely a mistake than a label.
        let hides_mistake = records <= 3 && !before.fits_most();
        if hides_mistake
            || legal(after) <= legal(before) + records / 10
            || after.spelled() > before.spelled() + records / 20
        {
            self.found.pop();
        } else {
            let is_vouched = records > 3 && is_finished && legal(after) == records && 2 * legal(before) < records;
            self.found[index].is_vouched |= is_vouched;
            self.found[index].depth = Depth::Trimmed;
        }
    }

    /// Whether the column `before` a run, or the values `after` it, hold a piece of the same list.
    fn is_torn<'v>(&self, before: Option<usize>, after: impl Iterator<Item = &'v [u8]>) -> bool {
        let is_joiner = |byte: &u8| b",;|\t[]()\"'".contains(byte);
        let is_piece = |edge: &[u8]| edge.iter().any(is_joiner) && edge.iter().any(u8::is_ascii_digit);
        let ends_in_piece = |value: &[u8]| is_piece(&value[value.len().saturating_sub(6)..]);
        let starts_with_piece = |value: &[u8]| {
            is_piece(&value[..value.len().min(6)])
                || matches!(value, [b'0'..=b'9', b' ', ..] | [b'a'..=b'c', b'1'..=b'3', b' ', ..])
        };
        let is_mostly = |pieces: Vec<bool>| 2 * pieces.iter().filter(|&&is_piece| is_piece).count() > pieces.len();
        let before = before.into_iter().flat_map(|column| self.sheet.values(column)).map(ends_in_piece).collect();
        self.sheet.preamble.header.is_none() && (is_mostly(before) || is_mostly(after.map(starts_with_piece).collect()))
    }
}
