use super::move_spelling::Token;
use crate::game::{Board, Move};

/// One record at each stage of being read. Its buffers are reused for the next.
#[derive(Default)]
pub struct RawRecord<'a> {
    /// The text that the framing picked: the whole record, or its rows, cells or moves.
    pub fields: Vec<&'a [u8]>,
    /// The fields beside those, which are not read.
    pub others: Vec<&'a [u8]>,
    /// The fields that options name beside the record.
    pub side_fields: Vec<&'a [u8]>,
    pub cells: [&'a [u8]; 9],
    pub tokens: Vec<Token<'a>>,
    /// The record was read from a copy of its text, so `cells` and `tokens` are not set.
    pub was_copied: bool,
    pub board: Board,
    pub moves: Vec<Move>,
}

impl<'a> RawRecord<'a> {
    pub fn of(fields: &[&'a [u8]]) -> Self {
        Self { fields: fields.to_vec(), ..Self::default() }
    }
}
