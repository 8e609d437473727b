//! A sample as named columns, whether it came from a table, from JSON values or from typed columns.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::weights;
use tictally_rules::syntax::json::Path;
use tictally_rules::syntax::names;
use tictally_rules::syntax::remark::is_set_off;
use tictally_rules::syntax::text::{bare, is_blank, is_filled, is_one_of, number, shown};

use super::spec::{find_columns, format_columns, no_player, no_such_column};
use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::guess::{Guess, ParseResult, SampledFields};
use crate::read::detect::codings::guess_coding;
use crate::read::detect::codings::mixed::guess_mixed;
use crate::read::detect::codings::moves::guess_moves;
use crate::read::detect::findings::Findings;
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::{Sample, SampledRow};
use crate::read::detect::speech::Name;
use crate::read::options::{Notation, ReadOptions};
use crate::read::records::json::JsonShape;
use crate::read::records::table::is_word_label;
use crate::read::records::{Columns, Framing, Json, TableFraming};
use crate::read::wants::Role;

pub enum SheetKind {
    Table(TableFraming),
    /// With the path of each column.
    Json(Json, Vec<Path>),
    /// With the path of each column, and whether it holds lists.
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Typed(Vec<Path>, Vec<bool>),
}

pub struct Sheet<'a> {
    pub sample: Sample<'a>,
    pub origin: SheetKind,
    pub preamble: Preamble,
    /// The last titles of the preamble, which are records if they read as such.
    pub last_titles: Vec<SampledRow<'a>>,
    /// One for each column, and empty if it has none.
    pub names: Vec<String>,
    pub rows: Vec<SampledRow<'a>>,
    /// Whether the rows differ in length by more than damage would explain.
    pub is_ragged: bool,
    /// The columns that an option names and no row has yet.
    pub unseen: Vec<usize>,
    /// The columns that are read beside the record.
    pub side_columns: Vec<(Role, usize)>,
    /// The rows of each record, if a row is one move.
    pub games: Option<Vec<Vec<usize>>>,
}

impl<'a> Sheet<'a> {
    pub fn new(sample: Sample<'a>, origin: SheetKind, names: Vec<String>, rows: Vec<SampledRow<'a>>) -> Self {
        let (preamble, last_titles, unseen, side_columns) = Default::default();
        Self { sample, origin, preamble, last_titles, names, rows, is_ragged: false, unseen, side_columns, games: None }
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn delimiter(&self) -> Option<u8> {
        if let SheetKind::Table(table) = &self.origin { Some(table.dialect.delimiter) } else { None }
    }

    pub fn has_keys(&self) -> bool {
        matches!(self.origin, SheetKind::Json(..))
    }

    /// Whether quoted fields span lines in rows of one width, which no other framing would explain.
    pub fn spans_lines(&self) -> bool {
        !self.is_ragged && self.rows.iter().any(|row| row.fields.len() == self.width() && row.text.contains(&b'\n'))
    }

    /// Whether it has a header that cannot be a sentence.
    pub fn has_plain_header(&self) -> bool {
        let Some(header) = &self.preamble.header else { return false };
        let has_pause = header.windows(2).any(|two| two == b", ");
        let is_sentence = self.names.iter().any(|name| name.matches(' ').count() > 1)
            || (has_pause && (self.is_ragged || self.names.iter().all(|name| name.contains(' '))));
        !matches!(self.delimiter(), Some(b' ' | b':')) && !is_sentence
    }

    /// Whether it stands on the ladder's rung for tables with a header.
    pub fn is_headed(&self) -> bool {
        self.preamble.header.is_some() || self.spans_lines()
    }

    /// Whether no other framing or delimiter would explain it.
    pub fn is_surely_table(&self) -> bool {
        let has_listed_name = self.names.iter().any(|name| names::listed(name).is_some());
        let has_series = || names::series(&self.names).iter().any(|series| series.len() > 4);
        let has_columns =
            self.width() > 1 && !self.rows.is_empty() && (!self.is_ragged || has_listed_name || has_series());
        let has_header = self.has_plain_header() && has_columns;
        has_header || self.spans_lines()
    }

    /// Whether its rows are lines with a verdict after a tab, as `eval --keep` writes them.
    pub fn has_our_verdicts(&self) -> bool {
        let is_verdict = |value: &&[u8]| is_one_of(value, &["x", "o", "a", "b", "draw", "pending", "invalid"]);
        let is_plain = self.delimiter() == Some(b'\t') && self.preamble.header.is_none();
        is_plain && 10 * self.values(1).filter(is_verdict).count() >= 9 * self.rows.len()
    }

    /// Whether `column` has one value for each game, where a game is several rows.
    pub fn is_constant_in_games(&self, column: usize) -> bool {
        let value = |row: usize| self.rows[row].fields.get(column).filter(|field| !is_blank(field));
        let is_constant =
            |rows: &Vec<usize>| rows.iter().all(|&row| value(row).is_some() && value(row) == value(rows[0]));
        self.games.iter().flatten().all(is_constant)
    }

    /// The values that `column` has, without quotes.
    pub fn values(&self, column: usize) -> impl DoubleEndedIterator<Item = &'a [u8]> + Clone {
        self.rows.iter().filter_map(move |row| row.fields.get(column)).map(|field| bare(field))
    }

    /// How an option names `column`.
    pub fn spec_of(&self, column: usize) -> String {
        format_columns(&self.names, &Columns::Fixed(vec![column]))
    }

    /// The name or the number of each column, and its first value.
    pub fn shown_columns(&self) -> Vec<(String, String)> {
        let show = |(column, name): (usize, &String)| {
            let name = if name.is_empty() { (column + 1).to_string() } else { name.chars().take(40).collect() };
            (name, shown(self.values(column).find(|value| !value.is_empty()).unwrap_or_default()))
        };
        self.names.iter().enumerate().map(show).collect()
    }

    /// `columns` in the order that their names give them, if those are one series.
    pub fn in_order_of_names(&self, columns: &Columns) -> Option<Vec<usize>> {
        let Columns::Fixed(columns) = columns else { return None };
        let names: Vec<_> = columns.iter().map(|&column| &self.names[column]).collect();
        let series = names::series(&names).into_iter().find(|series| series.len() == columns.len())?;
        Some(series.into_iter().map(|index| columns[index]).collect())
    }

    /// The columns that the option `flag` names in `spec`.
    pub fn find(&self, spec: &str, flag: &'static str) -> Result<Columns, Diagnosis> {
        let by_path =
            spec.split(',').map(|item| self.names.iter().position(|name| name == item.trim())).collect::<Option<_>>();
        by_path
            .filter(|_| self.sample.is_nested)
            .map_or_else(|| find_columns(&self.names, spec, flag), |columns| Ok(Columns::Fixed(columns)))
    }

    /// Finds the columns that the options name beside the record.
    pub fn find_side_columns(&mut self) -> Result<(), Diagnosis> {
        let options = self.sample.options;
        let of_rows = [(Role::Game, &options.game), (Role::Ply, &options.ply)];
        for (role, spec) in
            options.side_fields().chain(of_rows.into_iter().filter_map(|(role, spec)| Some((role, spec.as_ref()?))))
        {
            let (role, found) = match self.find(spec, role.name()) {
                Err(_) if role == Role::Policy => {
                    (Role::Action, self.find("action", "action").map_err(|_| no_player())?)
                }
                found => (role, found?),
            };
            match found {
                Columns::Fixed(columns) if columns.len() == 1 => self.side_columns.push((role, columns[0])),
                _ => {
                    return Err(Diagnosis::new(Problem::BadOptions, "several columns are named")
                        .offer("name one with", Setting::open(role.name())));
                }
            }
        }
        if self.side_column(Role::Action).is_some() {
            self.find_weight()?;
        }
        Ok(())
    }

    /// Finds the column that weighs a player's action. In JSON, a key that would is watched for in later records.
    fn find_weight(&mut self) -> Result<(), Diagnosis> {
        if let Some(column) = weights::find_column(&self.names)? {
            self.side_columns.push((Role::Weight, column));
        }
        let SheetKind::Json(_, paths) = &mut self.origin else { return Ok(()) };
        for name in weights::NAMES {
            if !self.names.iter().any(|known| known == name) {
                self.side_columns.push((Role::LateWeight, self.names.len()));
                self.names.push(name.into());
                paths.push(vec![name.into()]);
            }
        }
        Ok(())
    }

    pub fn side_column(&self, role: Role) -> Option<usize> {
        self.side_columns.iter().find(|(own, _)| *own == role).map(|&(_, column)| column)
    }

    pub fn is_side_column(&self, column: usize) -> bool {
        self.side_columns.iter().any(|&(_, own)| own == column)
    }

    /// The framing that picks `columns`.
    pub fn framing(&self, columns: &Columns) -> Framing {
        let spec = format_columns(&self.names, columns);
        let fixed = self.indices(columns);
        let noun = if self.has_keys() { "key" } else { "column" };
        let described = format!("{noun}{} {spec}", if fixed.len() == 1 { "" } else { "s" });
        let side_fields: Vec<_> = self.side_columns.iter().map(|&(_, column)| column).collect();
        let by_paths = |json: Json, paths: &[Path]| {
            let [paths, side_fields] =
                [&fixed, &side_fields].map(|columns| columns.iter().map(|&column| paths[column].clone()).collect());
            Framing::Json(Json { paths, path_names: described.clone(), side_fields, ..json })
        };
        let table = match &self.origin {
            SheetKind::Table(table) => table,
            SheetKind::Json(json, paths) => return by_paths(json.clone(), paths),
            SheetKind::Typed(paths, _) => return by_paths(Json::new(JsonShape::Lines), paths),
        };
        let ending_in_words =
            self.rows.iter().filter(|row| row.fields.last().is_some_and(|field| is_word_label(field))).count();
        let has_blanks =
            || self.rows.is_empty() || self.rows.iter().flat_map(|row| &row.fields).any(|field| is_blank(field));
        // Words may follow a record between spaces.
        let runs_on = || {
            self.delimiter() == Some(b' ')
                && fixed.len() == 1
                && 10 * self.values(fixed[0]).count() >= 9 * self.rows.len()
        };
        Framing::Table(TableFraming {
            columns: columns.clone(),
            column_names: described,
            names: self.names.clone(),
            side_fields,
            is_uneven: table.is_uneven || (self.is_ragged && runs_on()),
            ends_in_word: matches!(columns, Columns::Span { after: 1.., .. })
                && ending_in_words > 0
                && ending_in_words + (self.rows.len() / 10).max(1) >= self.rows.len(),
            has_blank_records: fixed.len() == self.width() && fixed.len() > 1 && has_blanks(),
            doubts_quotes: self.sample.options.quoting.is_none(),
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
        rows: impl Iterator<Item = &'r SampledRow<'a>>,
    ) -> Vec<SampledRow<'a>>
    where
        'a: 'r,
    {
        let indices = self.indices(columns);
        let pick = |row: &SampledRow<'a>| {
            let mut fields = Vec::new();
            let value =
                |&column: &usize| row.fields.get(column).copied().filter(|field| !field.is_empty() || !self.has_keys());
            let fields = match framing {
                _ if row.fields.is_empty() => None,
                Framing::Table(table) => table.pick(row.text, &row.fields, &mut fields).ok().map(|()| fields),
                _ => indices.iter().map(value).collect(),
            };
            SampledRow { text: row.text, fields: fields.unwrap_or_default() }
        };
        rows.map(pick).collect()
    }

    /// How `records` are coded, given the name of their column if they have one.
    pub fn guess(&self, records: &SampledFields, columns: &Columns) -> Guess {
        let mut options = self.sample.options;
        let [only] = self.indices(columns)[..] else {
            return guess_coding(records, options.wanted_notation(), options);
        };
        let of_lists;
        if matches!(&self.origin, SheetKind::Typed(_, holds_lists) if holds_lists[only]) {
            of_lists = ReadOptions { is_list: true, ..options.clone() };
            options = &of_lists;
        }
        let wanted = options.wanted_notation();
        let has_no_value = self.delimiter().is_none() && self.values(only).all(|value| matches!(value, b"" | b"null"));
        let guess = guess_coding(records, wanted, options);
        match (names::listed(&self.names[only]), wanted) {
            // With no value to learn from, each record has to speak for itself.
            _ if has_no_value && records.len() > 1 && options.columns.is_some() => guess_mixed(records, options, false),
            // Under a name such as `moves`, `[4,0]` is two moves and no pair.
            (Some(names::ListedName::Moves), None | Some(Notation::Moves))
                if records.is_empty() || (guess.most_moves <= 1 && !guess.is_boards()) =>
            {
                Some(guess_moves(records, options, true))
                    .filter(|as_cells| as_cells.spelled() >= guess.spelled())
                    .unwrap_or(guess)
            }
            // Under `board`, `12000` has lost its leading zeros and is no game.
            (Some(names::ListedName::Board), None)
                if !guess.is_boards()
                    && self.values(only).all(|value| number(value).is_some() || !is_filled(value)) =>
            {
                guess_coding(records, Some(Notation::Boards), options)
            }
            _ => guess,
        }
    }

    /// The sample with its records in `columns`, which have this `name`.
    pub fn read(&self, columns: &Columns, name: Name) -> Candidate {
        self.candidate(columns, name, |records| self.guess(records, columns))
    }

    /// The same, as `guess` finds them to be coded.
    pub fn candidate(&self, columns: &Columns, name: Name, guess: impl Fn(&SampledFields) -> Guess) -> Candidate {
        let framing = self.framing(columns);
        let mut rows = self.pick(&framing, columns, self.last_titles.iter().chain(&self.rows));
        if let Some(games) = &self.games {
            rows = games.iter().map(|game| joined(game.iter().map(|&row| &rows[row]))).collect();
        }
        let mut guess = guess(&rows.iter().map(|row| row.fields.clone()).collect::<Vec<_>>());

        for (row, result) in rows.iter().zip(&mut guess.results) {
            // What a field is shows in its filled values.
            if *result == ParseResult::Unread && matches!(row.fields[..], [only] if !is_filled(only)) {
                *result = ParseResult::Void;
            }
        }

        // A comment, or a title between spaces, may hold a number or two.
        let is_record = |(row, result): (&SampledRow, &ParseResult)| {
            let is_split = row.fields.len() > 1
                && self.delimiter() != Some(b' ')
                && (row.fields.len() > 3 || guess.is_boards() || !is_set_off(row.text));
            result.board().is_some_and(|board| is_split || (board.x | board.o).count_ones() > 2)
        };
        let titles = self.last_titles.iter().zip(&guess.results).position(is_record).unwrap_or(self.last_titles.len());
        let mut preamble = self.preamble.clone();
        if let Some(first) = self.last_titles.get(titles) {
            preamble.titles.truncate(preamble.titles.len() + titles - self.last_titles.len());
            preamble.length = self.sample.offset(first.text);
        }
        rows.drain(..titles);
        guess.results.drain(..titles);
        guess.lists.drain(..titles.min(guess.lists.len()));

        let findings = self.findings(&self.indices(columns), if guess.is_boards() { "board" } else { "moves" });
        let graded = self
            .side_column(Role::Grade)
            .into_iter()
            .flat_map(|column| self.rows.iter().filter_map(move |row| row.fields.get(column)));
        let mut candidate = Candidate::new(self.sample, framing, &preamble, &rows, guess, name);
        candidate.columns = self.indices(columns);
        candidate.spec = Some(format_columns(&self.names, columns));
        candidate.findings = findings;
        candidate.proposed = graded.map(|field| field.to_vec()).collect();
        candidate
    }

    /// What each column is for, if the record is in those that are `read`.
    fn findings(&self, read: &[usize], kind: &'static str) -> Findings {
        let mut roles = vec!["not read"; self.width()];
        for &column in read.iter() {
            roles[column] = kind;
        }
        for &(role, column) in &self.side_columns {
            roles[column] = role.name();
        }

        let seen: Vec<_> = (0..self.width())
            .filter(|column| !self.unseen.contains(column))
            .map(|column| self.names[column].clone())
            .collect();
        let missing = |column: usize, flag| {
            self.unseen.contains(&column).then(|| no_such_column(&seen, &self.names[column], flag))
        };
        let of_record = read.iter().find_map(|&column| Some((None, missing(column, "columns")?)));
        let of_side_columns = self
            .side_columns
            .iter()
            .enumerate()
            .filter_map(|(index, &(role, column))| Some((Some(index), missing(column, role.name())?)));
        Findings {
            columns: self.names.iter().cloned().zip(roles).collect(),
            roles: self.side_columns.iter().map(|&(role, _)| role).collect(),
            unseen: of_record.into_iter().chain(of_side_columns).take(u64::BITS as usize).collect(),
            ..Findings::default()
        }
    }
}

/// The `rows` of one game as one record, which is broken if any of them is.
fn joined<'r, 'a: 'r>(rows: impl Iterator<Item = &'r SampledRow<'a>> + Clone) -> SampledRow<'a> {
    let is_broken = rows.clone().any(|row| row.fields.is_empty());
    let text = rows.clone().map(|row| row.text).min_by_key(|text| text.as_ptr()).unwrap_or_default();
    SampledRow { text, fields: rows.filter(|_| !is_broken).flat_map(|row| row.fields.clone()).collect() }
}
