//! The second layer: where a record starts and ends, and which of its text is to be read.
//!
//! A framing carries no state from one record to the next, so any record can start a chunk.

mod grid;
pub mod json;
mod move_list;
mod table;

pub use grid::Grid;
pub use json::Json;
pub use table::Table;

use super::fault::Fault;
use super::notation::Record;
use super::text::{first_line, is_blank};

/// What follows a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// Unknown: its last record may go on.
    Unread,
    /// The start of another record.
    Record,
    Nothing,
}

#[derive(Debug, PartialEq)]
pub enum Frame<'a> {
    Record(&'a [u8]),
    /// White space, or a rule between grids.
    Blank,
    /// A comment, a repeated heading or the like, which is reported.
    PassedOver,
    Broken(Fault<'a>),
}

/// A frame and its length, or nothing if that depends on text that is still unread.
pub type Framed<'a> = Option<(Frame<'a>, usize)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Framing {
    Grid(Grid),
    /// A line of nine cells. If spaces are cells, nine of them are a board and no blank line.
    Line {
        spaces_are_cells: bool,
    },
    MoveList,
    Table(Table),
    Json(Json),
}

impl Framing {
    /// The first frame of `text`, which is not empty. If records are made of lines, so is `text`.
    pub fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        match self {
            Self::Grid(grid) => grid.frame(text, next),
            Self::Json(json) if !self.is_made_of_lines() => json.frame(text, next),
            Self::Table(table) => table.frame(text, next),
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
            Self::Table(table) => table.starts_frame(line),
        }
    }

    /// Sets the fields of `record` from the `text` of its frame.
    pub fn split<'a>(&self, text: &'a [u8], record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        record.fields.clear();
        record.others.clear();
        match self {
            Self::Grid(grid) => record.fields.extend(grid.rows(text)),
            Self::Line { .. } | Self::MoveList => record.fields.push(text),
            Self::Table(table) => table.split(text, record)?,
            Self::Json(json) => json.split(text, record)?,
        }
        Ok(())
    }

    /// Whether every frame ends where a line does.
    pub fn is_made_of_lines(&self) -> bool {
        !matches!(self, Self::Json(json) if json.shape != json::Shape::Lines)
    }

    /// Whether a record is as a rule one line, so that a blank line is a missing one.
    pub fn has_a_record_a_line(&self) -> bool {
        self.is_made_of_lines() && !matches!(self, Self::Grid(_))
    }

    pub fn has_label(&self) -> bool {
        matches!(self, Self::Table(Table { label: Some(_), .. }) | Self::Json(Json { label: Some(_), .. }))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Grid(_) => "grid".into(),
            Self::Line { .. } => "line".into(),
            Self::MoveList => "moves".into(),
            Self::Table(table) => table.describe(),
            Self::Json(json) => json.describe(),
        }
    }
}
