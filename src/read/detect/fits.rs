//! Finding every set of columns that could hold the records.

use std::ops::Range;

use super::coding::Guess;
use super::names::{self, Hint};
use super::sheet::Sheet;
use crate::read::input::{Notation, ReadOptions};
use crate::read::notation::Mark;
use crate::read::notation::move_spelling::{self, Style};
use crate::read::text::number;

/// The rows on which each possible fit is tried.
pub const TRIAL_ROWS: usize = 200;
/// Wider tables need `--columns`, which keeps detection quick.
const MAX_WIDTH: usize = 256;

/// Columns that can be read as records.
pub struct Fit {
    pub columns: Vec<usize>,
    pub guess: Guess,
    pub hint: Hint,
}

/// The fits in `sheet`, none of which takes in the `label` column.
pub fn find(sheet: &Sheet, options: &ReadOptions, label: Option<usize>) -> Vec<Fit> {
    let series = names::series(&sheet.names);
    if sheet.width() <= MAX_WIDTH { Finder { sheet, options, label, series }.fits() } else { Vec::new() }
}

struct Finder<'a, 'b> {
    sheet: &'a Sheet<'b>,
    options: &'a ReadOptions,
    label: Option<usize>,
    /// Columns whose names put them in order.
    series: Vec<Vec<usize>>,
}

impl Finder<'_, '_> {
    fn fits(&self) -> Vec<Fit> {
        let mut fits: Vec<Fit> = (0..self.sheet.width()).filter_map(|column| self.whole_records(column)).collect();
        if self.options.wanted_notation() != Some(Notation::Moves) {
            fits.extend(self.nine_cells());
        }
        if self.options.wanted_notation() != Some(Notation::Boards) {
            let moves = self.a_column_a_move();
            // Numeric cells are spelled like moves too.
            let is_cells =
                |fit: &Fit| fits.iter().any(|it| it.columns.len() == 9 && it.columns.contains(&fit.columns[1]));
            let moves: Vec<_> = moves.into_iter().filter(|fit| !is_cells(fit)).collect();
            fits.extend(moves);
        }
        if fits.is_empty() { self.damaged().into_iter().collect() } else { fits }
    }

    fn fit(&self, columns: impl IntoIterator<Item = usize>, hint: Hint) -> Fit {
        let columns: Vec<_> = columns.into_iter().collect();
        Fit { guess: self.sheet.guess(&columns, TRIAL_ROWS, self.options), columns, hint }
    }

    fn hint(&self, column: usize) -> Hint {
        names::hint(&self.sheet.names[column])
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &[u8]> + Clone {
        self.sheet.values(column).take(TRIAL_ROWS)
    }

    fn is_mostly(&self, column: usize, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        2 * self.values(column).filter(|value| is_wanted(value)).count() >= self.values(column).count()
    }

    /// Whether the column counts its rows. Three rows could be cells that hold 0, 1 and 2.
    fn is_index(&self, column: usize) -> bool {
        let numbers = self.values(column).map(|value| number(value.strip_suffix(b":").unwrap_or(value)));
        let steps =
            numbers.clone().zip(numbers.skip(1)).filter(|pair| matches!(pair, (Some(a), Some(b)) if a + 1.0 == *b));
        let rows = self.values(column).count();
        rows > 3 && 10 * steps.count() >= 9 * (rows - 1)
    }

    /// Whether no value is longer than a count or one move.
    fn is_tiny(&self, column: usize) -> bool {
        self.values(column).all(|value| matches!(value, [] | [_] | [_, b'.', b'0']))
    }

    fn is_in_series(&self, column: usize) -> bool {
        self.series.iter().any(|series| series.contains(&column))
    }

    /// Whether the column could hold one cell or one move of each record.
    fn may_be_part(&self, column: usize) -> bool {
        let is_label = self.hint(column) == Hint::Label && !self.is_in_series(column);
        let is_margin = [0, self.sheet.width() - 1].contains(&column)
            && self.sheet.names[column].is_empty()
            && self.sheet.names.iter().any(|name| !name.is_empty());
        Some(column) != self.label
            && !is_label
            && !is_margin
            && !self.is_index(column)
            && !self.values(column).any(names::is_result)
    }

    /// The longest runs of columns that pass `is_wanted`.
    fn runs(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let wanted: Vec<_> =
            (0..self.sheet.width()).filter(|&column| self.may_be_part(column) && is_wanted(column)).collect();
        wanted.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// The numbered columns that lie wholly within `runs`, wherever they stand in the table.
    fn series_in(&self, runs: &[Range<usize>]) -> impl Iterator<Item = &Vec<usize>> {
        self.series.iter().filter(|series| series.iter().all(|column| runs.iter().any(|run| run.contains(column))))
    }

    fn whole_records(&self, column: usize) -> Option<Fit> {
        let hint = self.hint(column);
        if Some(column) == self.label || self.is_index(column) || self.is_tiny(column) {
            return None;
        }
        let fit = self.fit(column..column + 1, hint);
        let is_plausible = || {
            // Any number is spelled like a game, so one with no name to vouch for it must be legal.
            let (distinct, unreachable) =
                fit.guess.distinct_and_unreachable(&self.sheet.records(&fit.columns, TRIAL_ROWS));
            let is_numbers = self.is_mostly(column, |value| number(value).is_some());
            hint != Hint::Label && (!is_numbers || (fit.guess.most_moves > 4 && 2 * unreachable <= distinct))
        };
        let is_fit = fit.guess.is_boards() || (fit.guess.most_moves > 1 && (hint == Hint::Moves || is_plausible()));
        (fit.guess.fits_most() && is_fit).then_some(fit)
    }

    fn nine_cells(&self) -> Vec<Fit> {
        let runs = self.runs(|column| self.is_mostly(column, |value| Mark::of(value).is_some()));
        let named = self.series_in(&runs).filter(|series| series.len() == 9);
        let mut fits: Vec<_> = named.map(|series| self.fit(series.clone(), Hint::Board)).collect();
        if fits.is_empty() {
            let windows =
                runs.iter().flat_map(|run| run.clone().map(|first| first..first + 9).filter(|it| it.end <= run.end));
            fits.extend(windows.map(|nine| self.fit(nine, Hint::Nothing)));
        }
        fits.retain(|fit| fit.guess.is_boards() && fit.guess.fits_most());
        // Beside letters, a column of numbers is a label, though 0 is a typed O. A blank one comes
        // from a stray delimiter, unless blanks are cells elsewhere.
        let anywhere = |fit: &Fit, is_wanted: &dyn Fn(&[u8]) -> bool| {
            fit.columns.iter().filter(|&&it| self.values(it).any(is_wanted)).count()
        };
        let everywhere =
            |fit: &Fit, is_wanted: &dyn Fn(&[u8]) -> bool| fit.columns.iter().any(|&it| self.values(it).all(is_wanted));
        let has_odd_column = |fit: &Fit| {
            let has_letters = anywhere(fit, &|value| matches!(Mark::of(value), Some(Mark::Letter(_)))) > 0;
            let is_number = |value: &[u8]| number(value).is_some();
            (has_letters && everywhere(fit, &is_number) && anywhere(fit, &is_number) == 1)
                || (everywhere(fit, &<[u8]>::is_empty)
                    && anywhere(fit, &<[u8]>::is_empty) == 1
                    && self.ends_are_blank(fit))
        };
        if !fits.iter().all(has_odd_column) {
            fits.retain(|fit| !has_odd_column(fit));
        }
        fits
    }

    /// Whether the fit takes in the table's first or last column, and that is blank throughout.
    fn ends_are_blank(&self, fit: &Fit) -> bool {
        [0, self.sheet.width() - 1]
            .iter()
            .any(|end| fit.columns.contains(end) && self.values(*end).all(<[u8]>::is_empty))
    }

    fn a_column_a_move(&self) -> Vec<Fit> {
        let is_move = |value: &[u8]| {
            let mut tokens = Vec::new();
            let mut spells = |style| move_spelling::spell(&[value, b""], style, &self.options.pad, &mut tokens).is_ok();
            [Style::Numbers, Style::Pairs, Style::Squares].into_iter().any(&mut spells)
        };
        let runs = self.runs(|column| self.is_mostly(column, is_move));
        let mut series: Vec<_> = self.series_in(&runs).cloned().collect();
        // In `X1,O1,X2` each player's moves are numbered apart.
        series.sort_by_key(Vec::len);
        if let [o, x] = &series[..]
            && (x.len(), o.len()) == (5, 4)
            && (0..4).all(|turn| x[turn] < o[turn] && o[turn] < x[turn + 1])
        {
            series = vec![(0..9).map(|turn| [x, o][turn % 2][turn / 2]).collect()];
        }
        let mut fits: Vec<_> = series.into_iter().map(|series| self.fit(series, Hint::Moves)).collect();
        for run in runs.iter().filter(|&run| !run.clone().any(|column| self.is_in_series(column))).cloned() {
            // Digits next door may be part of the list, cut off by the wrong delimiter or by damage.
            let is_apart = |column: usize| {
                column >= self.sheet.width()
                    || !self.sheet.names[column].is_empty()
                    || self.is_index(column)
                    || !self.is_mostly(column, |value| value.iter().any(u8::is_ascii_digit) && number(value).is_none())
            };
            let is_whole = is_apart(run.start.wrapping_sub(1)) && is_apart(run.end);
            let has_names = !self.sheet.names[run.start].is_empty();
            let is_result = |value| names::is_result(value) || matches!(value, b"X" | b"O");
            let is_before_result = self.values(run.end).all(is_result);
            let is_long_enough = match run.len() {
                5.. => has_names || self.sheet.rows.len() > 2 || is_before_result,
                length => length > 1 && self.values(run.end).all(names::is_result),
            };
            if is_whole && run.len() >= 9 {
                fits.extend((run.start..=run.end - 9).map(|first| self.fit(first..first + 9, Hint::Nothing)));
            } else if is_whole && is_long_enough {
                fits.push(self.fit(run, Hint::Nothing));
            }
        }
        fits.retain(|fit| !fit.guess.is_boards() && fit.guess.fits_most() && fit.guess.most_moves > 0);
        fits
    }

    /// Columns that were meant to be the records though most cannot be read, so that the parser can say why.
    fn damaged(&self) -> Option<Fit> {
        let width = self.sheet.width();
        let is_count = |column| self.values(column).any(|value| number(value).is_some()) && self.is_tiny(column);
        let named = (0..width).filter(|&it| self.hint(it) <= Hint::Board && !self.is_in_series(it) && !is_count(it));
        if let Some(column) = named.min_by_key(|&column| self.hint(column)) {
            return Some(self.fit(column..column + 1, Hint::Nothing));
        }
        if let Some(series) = self.series.iter().find(|series| series.len() == 9) {
            return Some(self.fit(series.clone(), Hint::Nothing));
        }
        let is_cells = |column| {
            self.may_be_part(column)
                && self.is_mostly(column, |value| matches!(Mark::of(value), Some(Mark::Letter(_) | Mark::Empty)))
        };
        let score = |first: &usize| (*first..first + 9).filter(|&column| is_cells(column)).count();
        let first = (0..width.checked_sub(8)?).rev().max_by_key(score).filter(|first| score(first) > 5)?;
        Some(self.fit(first..first + 9, Hint::Nothing)).filter(|fit| fit.guess.is_boards())
    }
}
