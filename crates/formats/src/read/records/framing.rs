//! The ways to find records in a text.

use tictally_rules::notation::RawRecord;
use tictally_rules::notation::extract::Finder;
use tictally_rules::syntax::json::find;
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{first_line, is_blank};

use super::frame::{Frame, Framed, Next};
use super::grid::Grid;
use super::json::{self, Json};
use super::table::TableFraming;
use super::{move_list, prose};

#[derive(Clone, Debug, PartialEq)]
pub enum Framing {
    Grid(Grid),
    /// A line of nine cells. If spaces are cells, nine of them are a board and no blank line.
    Line {
        spaces_are_cells: bool,
    },
    MoveList,
    Table(TableFraming),
    Json(Json),
    Prose(Finder),
}

impl Framing {
    /// The first frame of `text`, which is not empty. If records are made of lines, so is `text`.
    pub fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        match self {
            Self::Grid(grid) => grid.frame(text, next),
            Self::Json(json) if !self.is_made_of_lines() => json.frame(text, next),
            Self::Table(table) => table.frame(text, next),
            Self::Prose(finder) => prose::frame(finder, text, next),
            _ => match (self, first_line(text)) {
                (Self::Line { spaces_are_cells: true }, (line @ b"         ", length)) => {
                    Some((Frame::Record(line), length))
                }
                (_, (line, length)) if is_blank(line) => Some((Frame::Blank, length)),
                (Self::MoveList, _) => move_list::frame(text, next),
                (_, (line, length)) => Some((Frame::Record(line), length)),
            },
        }
    }

    /// Whether `line` surely starts a frame, judging only by it and the text just `above`.
    ///
    /// This lets a chunk be cut without reading it from its start.
    pub fn starts_frame(&self, above: &[u8], line: &[u8]) -> bool {
        match self {
            Self::Grid(grid) => grid.starts_frame(above, line),
            Self::Line { .. } | Self::Json(_) => self.is_made_of_lines(),
            Self::MoveList => move_list::starts_frame(above, line),
            Self::Table(_) | Self::Prose(_) => false,
        }
    }

    /// Sets the fields of `record` from the `text` of its frame.
    pub fn split<'a>(&self, text: &'a [u8], record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        record.fields.clear();
        record.others.clear();
        record.side_fields.clear();
        match self {
            Self::Grid(grid) => grid.split(text, &mut record.fields)?,
            Self::Line { .. } | Self::MoveList | Self::Prose(_) => record.fields.push(text),
            Self::Table(table) => table.split(text, record)?,
            Self::Json(json) => json.split(text, record)?,
        }
        Ok(())
    }

    /// Whether every frame ends where a line does.
    pub fn is_made_of_lines(&self) -> bool {
        !matches!(
            self,
            Self::Prose(_) | Self::Json(Json { shape: json::JsonShape::Values | json::JsonShape::Array, .. })
        )
    }

    /// Whether a record is as a rule one line, so that a blank line is a missing one.
    pub fn has_a_record_a_line(&self) -> bool {
        self.is_made_of_lines() && !matches!(self, Self::Grid(_))
    }

    /// How many side fields each record has.
    pub fn side_fields(&self) -> usize {
        match self {
            Self::Table(table) => table.side_fields.len(),
            Self::Json(json) => json.side_fields.len(),
            _ => 0,
        }
    }

    /// The side fields in the `text` of a frame, however malformed that is. One that cannot be found is empty.
    pub fn side_fields_in<'a>(&self, text: &'a [u8]) -> Vec<&'a [u8]> {
        match self {
            Self::Table(table) if self.side_fields() > 0 => {
                table.side_fields_among(text, &table.dialect.fields(text).collect::<Vec<_>>()).collect()
            }
            Self::Json(json) => {
                json.side_fields.iter().map(|path| find(text.trim_ascii(), path).unwrap_or(&text[..0])).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Grid(grid) => grid.describe(),
            Self::Prose(_) => "prose".into(),
            Self::Line { .. } => "line".into(),
            Self::MoveList => "moves".into(),
            Self::Table(table) => table.describe(),
            Self::Json(json) => json.describe(),
        }
    }
}
