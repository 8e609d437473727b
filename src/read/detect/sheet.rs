//! A sample as columns, whether it came from a table or from JSON values.

use super::candidate::{Candidate, Depth};
use super::coding::guess_coding;
use super::guess::{Fate, Guess, Records};
use super::headings::Preamble;
use super::moves::guess_moves;
use super::names::{self, Hint};
use super::sample::{Row, Sample};
use super::spec::{find_columns, spell_columns};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::framing::table::is_word_label;
use crate::read::framing::{Columns, Framing, Json, Table};
use crate::read::json::Path;
use crate::read::options::Notation;
use crate::read::remark::is_set_off;
use crate::read::text::{bare, is_blank, number};

pub enum Origin {
    Table(Table),
    /// With the path of each column.
    Json(Json, Vec<Path>),
}

pub struct Sheet<'a> {
    pub sample: Sample<'a>,
    pub origin: Origin,
    pub preamble: Preamble,
    /// The last titles of the preamble, which are records if they read as such.
    pub last_titles: Vec<Row<'a>>,
    /// One for each column, and empty if it has none.
    pub names: Vec<String>,
    pub rows: Vec<Row<'a>>,
    /// Whether the rows differ in length by more than damage would explain.
    pub is_ragged: bool,
}

impl<'a> Sheet<'a> {
    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn delimiter(&self) -> Option<u8> {
        if let Origin::Table(table) = &self.origin { Some(table.dialect.delimiter) } else { None }
    }

    /// The values that `column` has, without quotes.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.rows.iter().filter_map(move |row| row.fields.get(column)).map(|field| bare(field))
    }

    /// The one column that the option `flag` names in `spec`.
    pub fn find_one(&self, spec: Option<&String>, flag: &'static str) -> Result<Option<usize>, Diagnosis> {
        match spec.map(|spec| find_columns(&self.names, spec, flag)).transpose()? {
            None => Ok(None),
            Some(Columns::Fixed(columns)) if columns.len() == 1 => Ok(Some(columns[0])),
            Some(_) => Err(Diagnosis::new(Problem::BadOptions, "several columns are named")
                .offer("name one with", Setting::open(flag))),
        }
    }

    /// The columns that the options name beside the record.
    pub fn find_labels(&self) -> Result<Vec<usize>, Diagnosis> {
        self.sample
            .options
            .labels()
            .filter_map(|(option, spec)| self.find_one(Some(spec), option).transpose())
            .collect()
    }

    /// The framing that picks `columns`.
    pub fn framing(&self, columns: &Columns, labels: &[usize]) -> Framing {
        let (spec, fixed) = (spell_columns(&self.names, columns), self.indices(columns));
        let plural = if fixed.len() == 1 { "" } else { "s" };
        let table = match &self.origin {
            Origin::Table(table) => table,
            Origin::Json(json, paths) => {
                let [paths, labels] =
                    [&fixed[..], labels].map(|columns| columns.iter().map(|&column| paths[column].clone()).collect());
                let path_names = format!("key{plural} {spec}");
                return Framing::Json(Json { paths, path_names, labels, ..json.clone() });
            }
        };
        let ending_in_words =
            self.rows.iter().filter(|row| row.fields.last().is_some_and(|field| is_word_label(field))).count();
        let has_blanks =
            || self.rows.is_empty() || self.rows.iter().flat_map(|row| &row.fields).any(|field| is_blank(field));
        Framing::Table(Table {
            columns: columns.clone(),
            column_names: format!("column{plural} {spec}"),
            labels: labels.to_vec(),
            // Words may follow a record between spaces.
            is_uneven: table.is_uneven
                || (self.is_ragged
                    && self.delimiter() == Some(b' ')
                    && fixed.len() == 1
                    && 10 * self.values(fixed[0]).count() >= 9 * self.rows.len()),
            ends_in_word: matches!(columns, Columns::Span { after: 1.., .. })
                && ending_in_words > 0
                && ending_in_words + (self.rows.len() / 10).max(1) >= self.rows.len(),
            has_blank_records: fixed.len() == self.width() && fixed.len() > 1 && has_blanks(),
            ..table.clone()
        })
    }

    pub fn indices(&self, columns: &Columns) -> Vec<usize> {
        match *columns {
            Columns::Fixed(ref columns) => columns.clone(),
            Columns::Span { first, after } => (first..self.width().saturating_sub(after)).collect(),
        }
    }

    /// The rows with only the fields that the parser would pick.
    pub fn pick<'r>(
        &self,
        framing: &Framing,
        columns: &Columns,
        rows: impl Iterator<Item = &'r Row<'a>>,
    ) -> Vec<Row<'a>>
    where
        'a: 'r,
    {
        let indices = self.indices(columns);
        let pick = |row: &Row<'a>| {
            let mut fields = Vec::new();
            let fields = match framing {
                _ if row.fields.is_empty() => None,
                Framing::Table(table) => table.pick(row.text, &row.fields, &mut fields).ok().map(|()| fields),
                _ => indices
                    .iter()
                    .map(|&column| row.fields.get(column).copied().filter(|field| !field.is_empty()))
                    .collect(),
            };
            Row { text: row.text, fields: fields.unwrap_or_default() }
        };
        rows.map(pick).collect()
    }

    /// How `records` are coded, given the name of their column if they have one.
    pub fn guess(&self, records: &Records, columns: &Columns) -> Guess {
        let options = self.sample.options;
        let guess = guess_coding(records, options.wanted_notation(), options);
        let [only] = self.indices(columns)[..] else { return guess };
        let is_number = |value: &[u8]| number(value).is_some();
        match (names::hint(&self.names[only]), options.wanted_notation()) {
            // Under a name such as `moves`, `[4,0]` is two moves and no pair.
            (Hint::Moves, None | Some(Notation::Moves)) if guess.most_moves <= 1 && !guess.is_boards() => {
                Some(guess_moves(records, options, true))
                    .filter(|as_cells| as_cells.spelled() >= guess.spelled())
                    .unwrap_or(guess)
            }
            // Under `board`, `12000` has lost its leading zeros and is no game.
            (Hint::Board, None)
                if !guess.is_boards()
                    && self.values(only).all(is_number)
                    && 2 * (guess.read() - guess.illegal()) < guess.spelled() =>
            {
                guess_coding(records, Some(Notation::Boards), options)
            }
            _ => guess,
        }
    }

    /// The sample with its records in `columns`, as `guess` finds them to be coded.
    pub fn candidate(&self, columns: &Columns, labels: &[usize], guess: impl Fn(&Records) -> Guess) -> Candidate {
        let framing = self.framing(columns, labels);
        let mut rows = self.pick(&framing, columns, self.last_titles.iter().chain(&self.rows));
        let mut guess = guess(&rows.iter().map(|row| row.fields.clone()).collect::<Vec<_>>());
        // A comment, or a title between spaces, may hold a number or two.
        let is_record = |(row, fate): (&Row, &Fate)| {
            let is_split = row.fields.len() > 1
                && self.delimiter() != Some(b' ')
                && (row.fields.len() > 3 || guess.is_boards() || !is_set_off(row.text));
            fate.board().is_some_and(|board| is_split || (board.x | board.o).count_ones() > 2)
        };
        let titles = self.last_titles.iter().zip(&guess.fates).position(is_record).unwrap_or(self.last_titles.len());
        let mut preamble = self.preamble.clone();
        if let Some(first) = self.last_titles.get(titles) {
            preamble.titles.truncate(preamble.titles.len() + titles - self.last_titles.len());
            preamble.length = self.sample.offset(first.text);
        }
        rows.drain(..titles);
        guess.fates.drain(..titles);
        let mut roles = vec!["not read"; self.width()];
        self.indices(columns)
            .into_iter()
            .for_each(|column| roles[column] = if guess.is_boards() { "board" } else { "moves" });
        labels.iter().zip(self.sample.options.labels()).for_each(|(&column, (option, _))| roles[column] = option);
        let mut candidate = Candidate::new(self.sample, framing, &preamble, &rows, guess);
        (candidate.depth, candidate.spec) = (Depth::Columns, Some(spell_columns(&self.names, columns)));
        candidate.is_regular = !self.is_ragged;
        candidate.columns = self.names.iter().cloned().zip(roles).collect();
        candidate
    }
}
