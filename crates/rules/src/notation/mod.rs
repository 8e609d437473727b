//! What the text of a record means.
//!
//! Each notation is read in two steps. Spelling finds the cells or moves and needs no knowledge of
//! the file, so detection can use it; the file's coding then gives them their meaning.

pub mod answer;
pub mod cell_spelling;
mod cells;
pub mod drawing;
pub mod extract;
mod from_str;
pub mod letters;
mod mark;
mod mixed;
pub mod move_object;
pub mod move_spelling;
mod moves;
mod padding;
mod planes;
pub mod proposal;
mod record;
mod reply;
pub mod weights;
pub mod written;

pub use cells::{CellCoding, Digits, Marks, from_players_side, same_number};
pub use mark::Mark;
pub use mixed::Mixed;
pub use moves::MoveCoding;
pub use padding::Padding;
pub use planes::{Planes, plane_values};
pub use record::RawRecord;

use self::move_spelling::{RowParts, Token};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::{bare, count, offset_in, unescape, unquote};

/// How one input writes its records.
#[derive(Clone, Debug, PartialEq)]
pub enum Coding {
    Cells(CellCoding),
    Planes(Planes),
    Moves(MoveCoding),
    Mixed(Mixed),
}

/// The text of a record that is a single field, if escapes make it differ from what is written.
pub fn unescaped(fields: &[&[u8]]) -> Option<Vec<u8>> {
    let [field] = fields else { return None };
    let inside = unquote(field);
    unescape(inside, inside.len() < field.len() && field.trim_ascii_start().starts_with(b"\""))
}

impl Coding {
    /// Reads `record.fields` into the rest of `record`.
    pub fn read<'a>(&self, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let plain =
            if matches!(self, Self::Mixed(Mixed { extracts: true, .. })) { None } else { unescaped(&record.fields) };
        record.was_copied = plain.is_some();
        let Some(plain) = plain else { return self.read_as_written(record) };
        let mut copy = RawRecord::of(&[&plain]);
        self.read_as_written(&mut copy).map_err(|error| ParseError::new(record.fields[0], error.kind))?;
        // Where only doubled quotes were undone, each move can be found again in the field, and so it can have a shape.
        let inside = unquote(record.fields[0]);
        let quotes = |end: usize| count(&plain[..end], b'"');
        if matches!(self, Self::Moves(_))
            && !inside.contains(&b'\\')
            && inside.len() == plain.len() + quotes(plain.len())
        {
            let original =
                |part: &[u8]| &inside[offset_in(&plain, part) + quotes(offset_in(&plain, part))..][..part.len()];
            let tokens = copy.tokens.iter().map(|token| Token {
                mark: token.mark,
                row: token.row.map(original),
                last: original(token.last),
            });
            record.tokens = tokens.collect();
            record.was_copied = false;
        }
        record.board = copy.board;
        record.moves = copy.moves;
        Ok(())
    }

    fn read_as_written<'a>(&self, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        match self {
            Self::Cells(coding) => coding.read(record),
            Self::Planes(planes) => planes.board(&record.fields).map(|board| record.board = board),
            Self::Moves(coding) => coding.read(record),
            Self::Mixed(mixed) => mixed.read(record),
        }
    }

    /// Whether every record is a move list.
    pub fn has_moves(&self) -> bool {
        matches!(self, Self::Moves(_)) || matches!(self, Self::Mixed(mixed) if !mixed.finder.boards)
    }

    /// The name of what its records list.
    pub fn notation(&self) -> &'static str {
        if self.has_moves() { "moves" } else { "boards" }
    }

    /// What each row holds, if it is one move of a game.
    pub fn row_parts(&self) -> Option<RowParts> {
        if let Self::Moves(moves) = self { moves.row_parts } else { None }
    }

    /// Whether nothing was written for a `record` that has been read.
    pub fn is_void(&self, record: &RawRecord) -> bool {
        match self {
            Self::Moves(_) => record.moves.is_empty(),
            _ => record.fields.iter().all(|field| unquote(field).is_empty()),
        }
    }

    /// Fails if a `record` that has been read is a move list of blank fields.
    pub fn refuse_empty<'a>(&self, record: &RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let is_empty = self.has_moves() && record.fields.iter().all(|field| bare(field).is_empty());
        record
            .fields
            .first()
            .filter(|_| is_empty)
            .map_or(Ok(()), |first| Err(ParseError::new(first, ParseErrorKind::EmptyList)))
    }

    /// Whether the players go by the names A and B.
    pub fn calls_players_a_and_b(&self) -> bool {
        match self {
            Self::Cells(coding) => matches!(coding.marks, Marks::Letters { a_and_b: true, .. }),
            Self::Planes(_) => false,
            Self::Moves(coding) => coding.a_and_b,
            Self::Mixed(mixed) => mixed.a_and_b,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Cells(coding) => coding.describe(),
            Self::Planes(planes) => planes.describe(),
            Self::Moves(coding) => coding.describe(),
            Self::Mixed(mixed) => mixed.describe(),
        }
    }
}
