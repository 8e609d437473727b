//! One way to read a sample, and what came of it.

use std::ops::Range;

use super::guess::{Fate, Guess};
use super::headings::Preamble;
use super::names::Hint;
use super::sample::{Row, Sample};
use crate::diagnosis::{Setting, SettingValue};
use crate::game::Board;
use crate::read::findings::Alternative;
use crate::read::framing::Framing;
use crate::read::framing::move_rows::GameEnd;
use crate::read::json::Path;
use crate::read::notation::move_spelling::Style;
use crate::read::notation::{CellCoding, Coding, Marks};
use crate::read::options::{Format, Malformed, Notation, ReadOptions};

/// How much of a line or a document is left unread, from nothing to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Plain,
    Columns,
    /// Without a column that could be part of the record.
    Trimmed,
    Nested,
}

#[derive(Clone)]
pub struct Candidate {
    pub framing: Framing,
    pub game_end: Option<GameEnd>,
    /// The collection that holds the records, if they lie deep in JSON documents.
    pub collection: Option<Path>,
    pub preamble: Preamble,
    pub guess: Guess,
    pub hint: Hint,
    pub depth: Depth,
    /// The value of `--columns` that picks it.
    pub spec: Option<String>,
    /// The name and the role of each column.
    pub columns: Vec<(String, &'static str)>,
    /// Whether it leaves out a column that counts the rows, or one that follows the end of every game.
    pub is_vouched: bool,
    /// Whether its rows have one length, which a wrong delimiter seldom gives.
    pub is_regular: bool,
    /// Where each record's frame starts in the sample, and where its fields lie.
    places: Vec<(usize, Range<usize>)>,
}

impl Candidate {
    /// `guess` is about the fields of `rows`.
    pub fn new(sample: Sample, framing: Framing, preamble: &Preamble, rows: &[Row], guess: Guess) -> Self {
        let place = |row: &Row| {
            let (first, last) = row.fields.first().zip(row.fields.last()).unwrap_or((&row.text, &row.text));
            (sample.offset(row.text), sample.offset(first)..sample.offset(last) + last.len())
        };
        Self {
            framing,
            game_end: None,
            collection: None,
            preamble: preamble.clone(),
            guess,
            hint: Hint::Nothing,
            depth: Depth::Plain,
            spec: None,
            columns: Vec::new(),
            is_vouched: false,
            is_regular: false,
            places: rows.iter().map(place).collect(),
        }
    }

    pub fn is_viable(&self) -> bool {
        self.hint != Hint::Weak && self.guess.fits_most()
    }

    /// The index in both of each frame that they share.
    fn shared_frames(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let find = |(index, place): (usize, &(usize, _))| {
            Some((index, other.places.binary_search_by_key(&place.0, |theirs| theirs.0).ok()?))
        };
        self.places.iter().enumerate().filter_map(find)
    }

    /// The boards that both make of the frames that both read.
    pub fn boards_beside(&self, other: &Self) -> Vec<(Board, Board)> {
        let board = |fate: Fate| if fate == Fate::Void { Some(Board::default()) } else { fate.board() };
        self.shared_frames(other)
            .filter_map(|(own, its)| board(self.guess.fates[own]).zip(board(other.guess.fates[its])))
            .collect()
    }

    /// Whether both give the same records, but for a damaged one.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let boards = self.boards_beside(other);
        let differing = boards.iter().filter(|(own, its)| own != its).count();
        2 * boards.len() >= self.guess.read().max(other.guess.read()) && differing <= usize::from(boards.len() >= 15)
    }

    /// Whether both read the same part of most lines, and this reads more of them.
    pub fn covers(&self, other: &Self) -> bool {
        let extents: Vec<_> = self
            .shared_frames(other)
            .filter(|&(own, its)| self.guess.fates[own].board().and(other.guess.fates[its].board()).is_some())
            .map(|(own, its)| (&self.places[own].1, &other.places[its].1))
            .collect();
        let overlapping = extents.iter().filter(|(own, its)| own.start < its.end && its.start < own.end).count();
        let (own, its) = extents.iter().fold((0, 0), |sums, (own, its)| (sums.0 + own.len(), sums.1 + its.len()));
        2 * overlapping > extents.len() && own > its
    }

    pub fn format(&self) -> Option<Format> {
        Some(match self.framing {
            _ if self.game_end.is_some() => Format::MoveRows,
            Framing::Grid(_) => Format::Grid,
            Framing::Line { .. } => Format::Line,
            Framing::MoveList => Format::Moves,
            Framing::Table(_) => Format::Table,
            Framing::Json(_) => Format::Json,
            Framing::Prose(_) => return None,
        })
    }

    /// The fewest settings that tell it from another candidate.
    pub fn choice(&self) -> Vec<Setting> {
        let columns = self.spec.as_ref().map(|spec| Setting::text("columns", spec));
        columns.or(self.format().map(|format| Setting::text("format", format))).into_iter().collect()
    }

    /// The settings that pin it, whatever else the input holds.
    pub fn settings(&self, options: &ReadOptions) -> Vec<Setting> {
        let Preamble { titles, header, count, .. } = &self.preamble;
        let has_header = Some(header.is_some()).filter(|&is_there| is_there || (titles.is_empty() && count.is_none()));
        let header = options.header.or(has_header.filter(|_| matches!(self.framing, Framing::Table(_))));
        let placing = [
            self.format().map(|format| Setting::text("format", format)),
            options.extract.then(|| Setting::on("extract")),
            self.spec.as_ref().map(|spec| Setting::text("columns", spec)),
            options.game.as_ref().map(|game| Setting::text("game", game)),
            header.map(|header| Setting::new("header", SettingValue::Answer(header))),
        ];
        placing.into_iter().flatten().chain(coding_settings(Some(&self.guess.coding), options)).collect()
    }

    pub fn as_alternative(&self, options: &ReadOptions) -> Alternative {
        Alternative {
            settings: self.settings(options),
            read_as: format!("{}, {}", self.framing.describe(), self.guess.coding.describe()),
            records: self.guess.fates.len(),
            read: self.guess.read(),
            illegal: self.guess.illegal(),
        }
    }
}

/// The settings that pin a `coding`. Packed boards have none.
pub fn coding_settings(coding: Option<&Coding>, options: &ReadOptions) -> Vec<Setting> {
    let (notation, base, cells) = match coding {
        Some(Coding::Moves(coding)) => {
            (Some(Notation::Moves), (coding.style != Style::Squares).then_some(coding.base), None)
        }
        Some(Coding::Cells(CellCoding { marks: Marks::Numbers(values), .. })) => {
            (Some(Notation::Boards), None, Some(*values))
        }
        Some(Coding::Cells(_) | Coding::Planes(_)) => (Some(Notation::Boards), None, None),
        Some(Coding::Mixed(_)) | None => (options.notation, options.base, options.cells),
    };
    let planes = if let Some(Coding::Planes(planes)) = coding {
        Some(format!("{},{}", planes.spell_order(), planes.side()))
    } else {
        None
    };
    let settings = [
        notation.map(|notation| Setting::text("notation", notation)),
        base.map(|base| Setting::new("base", SettingValue::Number(base))),
        cells.or(options.cells.filter(|_| options.relative)).map(|cells| Setting::list("cells", cells)),
        planes.map(|planes| Setting::text("planes", planes)),
        options.relative.then(|| Setting::on("relative")),
        (!options.pad.is_empty()).then(|| Setting::list("pad", &options.pad)),
        (options.malformed != Malformed::Stop).then(|| Setting::text("malformed", options.malformed)),
    ];
    settings.into_iter().flatten().collect()
}
