//! The options that override detection.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Player;
use tictally_rules::named_enum;
use tictally_rules::notation::answer::AnswerPattern;
use tictally_rules::notation::{Padding, Planes, same_number};
use tictally_rules::syntax::json::Path;

use super::bytes::unnest::is_wildcard;
use super::wants::{Role, Wants};

named_enum! {
    /// Where a record starts and ends.
    #[non_exhaustive]
    pub enum Format as "format" {
        /// Three rows.
        Grid = "grid",
        /// One line of nine cells.
        Line = "line",
        /// One move list, which may wrap.
        Moves = "moves",
        /// A row of CSV, TSV, ARFF or space-separated text.
        Table = "table",
        /// A line of JSON Lines, or an item of a top-level array.
        Json = "json",
        /// A row of a NumPy array.
        Npy = "npy",
        /// Several rows or JSON objects, one for each move.
        MoveRows = "move-rows",
    }
}

named_enum! {
    /// What a record lists.
    #[non_exhaustive]
    pub enum Notation as "notation" {
        /// Nine cells.
        Boards = "boards",
        /// Moves in the order played.
        Moves = "moves",
    }
}

named_enum! {
    /// What to do with a record that cannot be read.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Malformed as "way to treat malformed records" {
        /// Fail, with its place.
        #[default]
        Stop = "stop",
        /// Leave it out, and count it as skipped.
        Skip = "skip",
        /// Count it as invalid. So is a blank line, where records are lines.
        Invalid = "invalid",
    }
}

named_enum! {
    /// What an empty field is, where a move list should be.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Empty as "meaning of an empty field" {
        /// A game of no moves.
        #[default]
        Pending = "pending",
        /// A record that cannot be read.
        Malformed = "malformed",
    }
}

named_enum! {
    /// What keeps a delimiter inside a field of a table.
    #[non_exhaustive]
    pub enum Quoting as "way of quoting" {
        /// RFC 4180: double quotes, which are doubled inside and may span lines.
        Standard = "standard",
        /// Also single quotes, backslashes and brackets, as programs print their values.
        Loose = "loose",
        /// Nothing: a quote is text like any other.
        None = "none",
    }
}

/// Overrides for what is otherwise detected. Each mirrors the command's flag of the same name.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) notation: Option<Notation>,
    pub(crate) cells: Option<[f64; 3]>,
    pub(crate) base: Option<u8>,
    pub(super) padding: Padding,
    pub(super) opener: Option<String>,
    pub(super) mover: Option<String>,
    pub(super) answer: Option<String>,
    pub(crate) columns: Option<String>,
    pub(crate) game: Option<String>,
    pub(crate) ply: Option<String>,
    pub(crate) planes: Option<String>,
    pub(crate) relative: bool,
    pub(crate) extract: bool,
    pub(crate) header: Option<bool>,
    pub(crate) delimiter: Option<String>,
    pub(crate) quoting: Option<Quoting>,
    pub(crate) malformed: Malformed,

    pub(crate) empty: Empty,
    /// Those of the input, once it is opened.
    pub(super) wants: Wants,
    pub(crate) is_list: bool,
    pub(super) is_typed: bool,
}

impl ReadOptions {
    /// Detects everything, and stops at a malformed record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where records start and end.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets whether records are boards or move lists.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation: Some(notation), ..self }
    }

    /// Sets the numbers that stand for the cells, which are never guessed. NaN is a missing value.
    pub fn cells(self, x: impl Into<f64>, o: impl Into<f64>, empty: impl Into<f64>) -> Self {
        Self { cells: Some([x.into(), o.into(), empty.into()]), ..self }
    }

    /// Sets whether moves are numbered from 0 or from 1.
    pub fn base(self, base: u8) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Names more tokens that pad a move list.
    pub fn pad(mut self, tokens: impl IntoIterator<Item = impl ToString>) -> Self {
        self.padding.tokens = tokens.into_iter().map(|token| token.to_string()).collect();
        self
    }

    /// Names the token at which a move list ends, whatever follows.
    pub fn eos(mut self, token: impl ToString) -> Self {
        self.padding.end = Some(token.to_string());
        self
    }

    /// Says who makes the first move of a list without marks: `x`, `o`, or a column of those.
    pub fn opener(self, player: impl ToString) -> Self {
        Self { opener: Some(player.to_string()), ..self }
    }

    /// Says whose turn it is in each record: `x`, `o`, or a column of those.
    pub fn mover(self, player: impl ToString) -> Self {
        Self { mover: Some(player.to_string()), ..self }
    }

    /// Takes a proposed move from the last match of `pattern`: its first group, or those named `row` and `col`.
    pub fn answer(self, pattern: impl Into<String>) -> Self {
        Self { answer: Some(pattern.into()), ..self }
    }

    /// The opener or the mover, if it is the same in every record.
    pub(super) fn fixed_turn(&self) -> Option<(Role, Player)> {
        self.turn().and_then(|(role, name)| Some((role, name.parse().ok()?)))
    }

    pub(super) fn turn(&self) -> Option<(Role, &String)> {
        self.opener.as_ref().map(|name| (Role::Opener, name)).or(self.mover.as_ref().map(|name| (Role::Mover, name)))
    }

    /// Picks columns or JSON keys: names, numbers from 1, ranges or paths, as in `"2-10"` or `"games.*.moves"`.
    pub fn columns(self, columns: impl Into<String>) -> Self {
        Self { columns: Some(columns.into()), ..self }
    }

    /// Reads each row as one move. Rows with one value in `column` are one game, wherever they stand.
    pub fn game(self, column: impl Into<String>) -> Self {
        Self { game: Some(column.into()), ..self }
    }

    /// Reads each row as one move, whose place in its game `column` gives. A ply that starts again begins a new game.
    pub fn ply(self, column: impl Into<String>) -> Self {
        Self { ply: Some(column.into()), ..self }
    }

    /// Reads boards as one-hot planes in this order, such as `"x,o"` or `"empty,o,x"`.
    pub fn planes(self, order: impl Into<String>) -> Self {
        Self { planes: Some(order.into()), ..self }
    }

    /// Sets whether the X of the cells or planes stands for the player who sees the board.
    pub fn relative(self, relative: bool) -> Self {
        Self { relative, ..self }
    }

    /// Sets whether boards and move lists are taken out of free text.
    pub fn extract(self, extract: bool) -> Self {
        Self { extract, ..self }
    }

    /// Sets whether the first row is a header.
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Reads a table with this delimiter: one character, `tab` or `space`.
    pub fn delimiter(self, delimiter: impl ToString) -> Self {
        Self { delimiter: Some(delimiter.to_string()), ..self }
    }

    /// Reads a table whose fields are quoted so.
    pub fn quoting(self, quoting: Quoting) -> Self {
        Self { quoting: Some(quoting), ..self }
    }

    /// Sets what to do with a record that cannot be read.
    pub fn malformed(self, malformed: Malformed) -> Self {
        Self { malformed, ..self }
    }

    /// Sets what an empty field is, where a move list should be.
    pub fn empty(self, empty: Empty) -> Self {
        Self { empty, ..self }
    }

    /// The columns that are read beside the record, each with the option that names it.
    pub(super) fn side_fields(&self) -> impl Iterator<Item = (Role, &String)> {
        let turn = self.turn().filter(|_| self.fixed_turn().is_none());
        self.wants.columns.iter().map(|(role, column)| (*role, column)).chain(turn)
    }

    /// The same options, but for those that name these `columns`.
    pub(super) fn without(&self, columns: &[(Role, String)]) -> Self {
        let mut rest = self.clone();
        let has = |role| columns.iter().any(|(own, _)| *own == role);
        rest.wants.columns.retain(|column| !columns.contains(column));
        rest.opener.take_if(|_| has(Role::Opener));
        rest.mover.take_if(|_| has(Role::Mover));
        if rest.game.take_if(|_| has(Role::Game)).is_some() { rest.format(Format::MoveRows) } else { rest }
    }

    /// The option that names the first of [`ReadOptions::side_fields`].
    pub(super) fn side_option(&self) -> Option<&'static str> {
        self.side_fields().next().map(|(role, _)| role.name())
    }

    /// Every name or path that an option gives.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &str> {
        let specs = self
            .columns
            .iter()
            .chain(&self.game)
            .chain(&self.ply)
            .chain(self.side_fields().filter(|(role, _)| *role != Role::Policy).map(|(_, spec)| spec));
        specs.flat_map(|spec| spec.split(',')).map(str::trim)
    }

    /// The path to the last wildcard in a choice of columns such as `games.*.moves`.
    pub(super) fn collection(&self) -> Option<Path> {
        let steps: Path = self.columns.as_ref()?.split(',').next()?.split('.').map(String::from).collect();
        Some(steps[..=steps.iter().rposition(|step| is_wildcard(step))?].to_vec())
    }

    /// The same options for the items of `collection`, whose path no name then starts with.
    pub(super) fn within(&self, collection: &Path) -> Self {
        let mut within = self.clone();
        let prefix = collection.join(".");
        let Self { columns, game, ply, opener, mover, wants, .. } = &mut within;
        for spec in [columns, game, ply, opener, mover]
            .into_iter()
            .flatten()
            .chain(wants.columns.iter_mut().map(|(_, spec)| spec))
        {
            let items = spec
                .split(',')
                .map(|item| item.strip_prefix(&prefix).map_or(item, |rest| rest.trim_start_matches('.')));
            *spec = items.collect::<Vec<_>>().join(",");
        }
        within.columns.take_if(|columns| columns.is_empty());
        within
    }

    pub(super) fn wants_columns(&self) -> bool {
        self.columns.is_some() || self.side_option().is_some() || self.has_move_rows()
    }

    pub(super) fn wants_table(&self) -> bool {
        self.format == Some(Format::Table) || self.delimiter.is_some() || self.quoting.is_some()
    }

    pub(super) fn delimiter_byte(&self) -> Option<u8> {
        match self.delimiter.as_ref()?.as_bytes() {
            b"tab" | b"\t" | b"\\t" => Some(b'\t'),
            b"space" | b" " => Some(b' '),
            &[byte] => Some(byte).filter(|byte| !byte.is_ascii_alphanumeric() && !b"\"'\\\r\n".contains(byte)),
            _ => None,
        }
    }

    /// For a program's list, written as a JSON value a line: each line is then one record or move, whatever it holds.
    pub fn list(self) -> Self {
        if self.format == Some(Format::MoveRows) {
            return self.header(false);
        }
        Self { notation: self.wanted_notation(), is_list: true, ..self }.format(Format::Json).header(false)
    }

    /// For text that a person has typed as a game: its digits are then moves, even if they could be an id or a pair.
    pub fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }

    /// Whether the options say in so many words that the records are whole games.
    pub(super) fn names_moves(&self) -> bool {
        self.notation == Some(Notation::Moves) || self.format == Some(Format::Moves)
    }

    /// Checks that the options agree with each other.
    pub(super) fn check(&self) -> Result<(), Diagnosis> {
        let refuse = |cause: &str, advice: &str, name| {
            Err(Diagnosis::new(Problem::BadOptions, cause).offer(advice, Setting::open(name)))
        };
        let repeats = |[x, o, empty]: [f64; 3]| same_number(x, o) || same_number(x, empty) || same_number(o, empty);
        let has_board_coding = self.cells.is_some() || self.planes.is_some();
        self.answer.as_deref().map(AnswerPattern::new).transpose()?;
        match (self.format, self.wanted_notation()) {
            _ if self.answer.is_some() && !self.wants.has(Role::Grade) => {
                refuse("only a proposed move is found by a pattern", "name its column with", "grade")
            }
            _ if self.opener.is_some() && self.mover.is_some() => {
                refuse("who opened settles whose turn it is", "drop", "mover")
            }
            _ if self.padding.end.as_deref() == Some("") => {
                refuse("the token that ends a list is empty", "correct", "eos")
            }
            (_, notation)
                if self.padding.end.is_some() && (notation == Some(Notation::Boards) || self.has_move_rows()) =>
            {
                refuse("only a list in one record has an end token", "drop", "eos")
            }
            _ if self.cells.is_some_and(repeats) => {
                refuse("X, O and an empty cell need three different numbers", "correct", "cells")
            }
            _ if self.delimiter.is_some() && self.delimiter_byte().is_none() => refuse(
                "a delimiter is `tab`, `space`, or one ASCII sign other than a quote or a backslash",
                "correct",
                "delimiter",
            ),
            (Some(format), _) if self.wants_table() && !matches!(format, Format::Table | Format::MoveRows) => {
                refuse("only a table has a delimiter and quoting", "drop", "format")
            }
            _ if self.base > Some(1) => refuse("moves are numbered from 0 or 1", "correct", "base"),
            _ if self.planes.is_some() && self.plane_order().is_none() => {
                refuse("planes are x and o, with or without empty, each named once", "correct", "planes")
            }
            _ if self.cells.is_some() && self.planes.is_some() => refuse("planes hold only 0 and 1", "drop", "cells"),
            _ if self.relative && !has_board_coding => {
                refuse("only numeric cells and planes are seen from a player's side", "drop", "relative")
            }
            (_, Some(Notation::Moves)) if has_board_coding => {
                refuse("moves have no cells or planes", "drop", if self.cells.is_some() { "cells" } else { "planes" })
            }
            (Some(format), _)
                if self.has_move_rows() && !matches!(format, Format::MoveRows | Format::Table | Format::Json) =>
            {
                refuse("a column of games needs a row for each move", "drop", "format")
            }
            _ if self.extract && (self.has_move_rows() || self.planes.is_some()) => {
                refuse("move rows and planes are not found in free text", "drop", "extract")
            }
            (format, Some(Notation::Boards)) if format == Some(Format::Moves) || self.has_move_rows() => {
                refuse("this format holds moves, and no boards", "drop", "notation")
            }
            (Some(Format::Grid | Format::Line), Some(Notation::Moves)) => {
                refuse("grids and lines hold boards", "drop", "notation")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn plane_order(&self) -> Option<Planes> {
        Planes::parse(self.planes.as_ref()?)
    }

    pub(super) fn has_move_rows(&self) -> bool {
        self.game.is_some() || self.ply.is_some() || self.format == Some(Format::MoveRows)
    }

    /// The notation that the options state or imply.
    pub(super) fn wanted_notation(&self) -> Option<Notation> {
        self.notation.or(match self.format {
            _ if self.has_move_rows() || self.padding.end.is_some() => Some(Notation::Moves),
            Some(Format::Moves) => Some(Notation::Moves),
            Some(Format::Grid | Format::Line) => Some(Notation::Boards),
            _ => (self.cells.is_some() || self.planes.is_some() || self.wants.has(Role::Policy))
                .then_some(Notation::Boards),
        })
    }
}
