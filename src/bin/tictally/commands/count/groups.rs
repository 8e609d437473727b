//! Groups, grades and a side's results, as tables and as JSON.

use serde::Serialize;
use tictally::{Counts, Grades, Groups, Outcome, SideResults};
use tictally_rules::errors::printable;

use crate::numbers::grouped;
use crate::summary::outcome_name;

/// A longer value is cut in a table.
const SHOWN_CHARACTERS: usize = 60;

/// The keys that follow those of a plain count.
#[derive(Serialize)]
pub struct GroupsJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    grades: Option<Grades>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<SideResults>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<GroupListJson<'a>>,
}

impl<'a> GroupsJson<'a> {
    pub fn of(groups: &'a Groups, are_asked_for: bool) -> Self {
        let Counts { grades, side, .. } = groups.total();
        Self { grades, side, groups: are_asked_for.then_some(GroupListJson(groups)) }
    }
}

struct GroupListJson<'a>(&'a Groups);

#[derive(Serialize)]
struct GroupJson<'a> {
    boards: u64,
    #[serde(flatten)]
    counts: Counts,
    values: &'a [String],
}

impl Serialize for GroupListJson<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let groups = self.0.sorted().into_iter();
        serializer.collect_map(
            groups.map(|(values, counts)| (key(values), GroupJson { boards: counts.tally.boards(), counts, values })),
        )
    }
}

/// One value as it is, and several as a row of CSV, so that no two groups share a key.
fn key(values: &[String]) -> String {
    let quoted = |value: &String| match values.len() > 1 && value.contains([',', '"']) {
        true => format!("\"{}\"", value.replace('"', "\"\"")),
        false => value.clone(),
    };
    values.iter().map(quoted).collect::<Vec<_>>().join(",")
}

/// Gives the titles and the numbers in a row of one table, if that table is wanted.
type Figures<'a> = dyn Fn(&Counts) -> Option<Vec<(&'static str, u64)>> + 'a;

/// A table for each kind of figure that was asked for, with a row for each group of the columns `by`.
pub fn tables(groups: &Groups, by: &[String], shows_outcomes: bool) -> String {
    let outcomes = |counts: &Counts| {
        let figure = |&outcome: &Outcome| (outcome_name(outcome, false), counts.tally[outcome]);
        (shows_outcomes && !by.is_empty()).then(|| Outcome::ALL.iter().map(figure).collect())
    };
    let grades = |counts: &Counts| {
        let Grades { best, mistake, illegal, malformed, missed_win, .. } = counts.grades?;
        Some(vec![
            ("Best", best),
            ("Mistake", mistake),
            ("Illegal", illegal),
            ("Malformed", malformed),
            ("Missed win", missed_win),
        ])
    };
    let results = |counts: &Counts| {
        counts.side.map(|side| vec![("Wins", side.wins), ("Losses", side.losses), ("Draws", side.draws)])
    };
    let has_blame = groups.total().side.is_some_and(|side| side.blame.is_some());
    let blame = |counts: &Counts| {
        let blame = counts.side.filter(|_| has_blame)?.blame.unwrap_or_default();
        Some(vec![
            ("Illegal move", blame.illegal_moves),
            ("Opponent's", blame.opponent_illegal_moves),
            ("First mistake", blame.first_mistakes),
            ("Opponent's", blame.opponent_first_mistakes),
        ])
    };
    let kinds: [&Figures; 4] = [&outcomes, &grades, &results, &blame];
    kinds.into_iter().filter_map(|figures| table(groups, by, figures)).collect()
}

fn table(groups: &Groups, by: &[String], figures: &Figures) -> Option<String> {
    let shown = |value: &String| match value.chars().count() {
        0 => "(empty)".into(),
        1..=SHOWN_CHARACTERS => printable(value),
        _ => printable(&format!("{value:.SHOWN_CHARACTERS$}...")),
    };
    let titles = figures(&groups.total())?.into_iter().map(|(title, _)| title.to_owned());
    let mut cells = Cells::default();
    for title in by.iter().map(shown).chain(["Records".into()]).chain(titles) {
        cells.push(&[&title]);
    }
    let columns = cells.ends.len();
    // With many groups, formatting each share anew would take longer than the count.
    let shares: Vec<_> = (0..=1000).map(|tenths| format!(" {:>3}.{}%", tenths / 10, tenths % 10)).collect();
    for (values, counts) in groups.sorted() {
        let records = counts.tally.boards();
        for value in values {
            cells.push(&[&shown(value)]);
        }
        cells.push(&[&grouped(records)]);
        for (_, count) in figures(&counts)? {
            let tenths = (1000.0 * count as f64 / records as f64).round_ties_even();
            cells.push(&[&grouped(count), &shares[tenths as usize]]);
        }
    }
    Some(cells.aligned(columns, by.len()))
}

/// The cells of a table, row by row.
#[derive(Default)]
struct Cells {
    text: String,
    /// Where each ends in `text`, and how many characters it has.
    ends: Vec<(usize, usize)>,
}

impl Cells {
    fn push(&mut self, parts: &[&str]) {
        let start = self.text.len();
        self.text.extend(parts.iter().copied());
        self.ends.push((self.text.len(), self.text[start..].chars().count()));
    }

    /// A blank line, and then the table. Its first `left` columns are aligned left, and the others right.
    fn aligned(&self, columns: usize, left: usize) -> String {
        let width_of = |column: usize| self.ends[column..].iter().step_by(columns).map(|&(_, width)| width).max();
        let widths: Vec<_> = (0..columns).filter_map(width_of).collect();
        let spaces = " ".repeat(widths.iter().sum());
        let mut table = String::from("\n");
        let mut start = 0;
        for (column, &(end, width)) in (0..columns).cycle().zip(&self.ends) {
            let (cell, padding) = (&self.text[start..end], &spaces[..widths[column] - width]);
            table.extend(if column < left { [cell, padding] } else { [padding, cell] });
            table.push_str(if column + 1 == columns { "\n" } else { "   " });
            start = end;
        }
        table
    }
}
