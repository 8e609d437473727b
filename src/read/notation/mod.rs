//! The third layer: what the text of a record means.
//!
//! Each notation is read in two steps. Spelling finds the cells or moves and needs no knowledge of
//! the file, so detection can use it; the file's coding then gives them their meaning.

pub mod cell_spelling;
mod cells;
pub mod move_spelling;
mod moves;

pub use cells::{CellCoding, Mark, Marks, same_number};
pub use moves::MoveCoding;

use super::fault::Fault;
use super::text::{unescape, unquote};
use crate::game::{Board, Move, play_out};

/// How one input writes its records.
#[derive(Clone, Debug, PartialEq)]
pub enum Coding {
    Cells(CellCoding),
    Moves(MoveCoding),
}

/// One record at each stage of being read. Its buffers are reused for the next.
#[derive(Default)]
pub struct Record<'a> {
    /// The text that the framing picked: the whole record, or its rows, cells or moves.
    pub fields: Vec<&'a [u8]>,
    /// The fields beside those, which are not read.
    pub others: Vec<&'a [u8]>,
    pub label: Option<&'a [u8]>,
    pub cells: [&'a [u8]; 9],
    pub tokens: Vec<move_spelling::Token<'a>>,
    /// The record had escapes, so `cells` and `tokens` are not set.
    pub was_escaped: bool,
    pub board: Board,
    pub moves: Vec<Move>,
}

/// The text of a record that is a single field, if escapes make it differ from what is written.
pub fn unescaped(fields: &[&[u8]]) -> Option<Vec<u8>> {
    let [field] = fields else { return None };
    let inside = unquote(field);
    unescape(inside, inside.len() < field.len() && field.trim_ascii_start().starts_with(b"\""))
}

impl Coding {
    /// Reads `record.fields` into the rest of `record`.
    pub fn read<'a>(&self, record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        let plain = unescaped(&record.fields);
        record.was_escaped = plain.is_some();
        let Some(plain) = plain else { return self.read_as_written(record) };
        let mut copy = Record { fields: vec![&plain], ..Record::default() };
        self.read_as_written(&mut copy).map_err(|fault| Fault::new(record.fields[0], fault.problem))?;
        (record.board, record.moves) = (copy.board, copy.moves);
        Ok(())
    }

    fn read_as_written<'a>(&self, record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        match self {
            Self::Cells(coding) => {
                record.cells = cell_spelling::spell(&record.fields, coding.spaces)?;
                record.board = coding.board(&record.cells)?;
            }
            Self::Moves(coding) => {
                move_spelling::spell(&record.fields, coding.style, &coding.pads, &mut record.tokens)?;
                coding.moves(&record.tokens, &mut record.moves)?;
                record.board = play_out(&record.moves).0;
            }
        }
        Ok(())
    }

    /// Whether the players go by the names A and B.
    pub fn calls_players_a_and_b(&self) -> bool {
        match self {
            Self::Cells(coding) => matches!(coding.marks, Marks::Letters { a_and_b: true, .. }),
            Self::Moves(coding) => coding.a_and_b,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Cells(coding) => coding.describe(),
            Self::Moves(coding) => coding.describe(),
        }
    }
}
