//! Records that each have a notation of their own, as the replies of a model do.

use super::extract::{Extracted, Finder, RecordKind};
use super::move_spelling::{self, Style};
use super::moves::MoveCoding;
use super::padding::Padding;
use super::record::RawRecord;
use crate::game::{Board, Move};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::has_word;

#[derive(Clone, Debug, PartialEq)]
pub struct Mixed {
    pub finder: Finder,
    /// Whether the record is found amid the fields, and is not all of them.
    pub extracts: bool,
    /// The number of the first row or column.
    pub pair_base: u8,
    /// The number of the first cell, if that is known.
    pub cell_base: Option<u8>,
    pub pads: Padding,
    pub a_and_b: bool,
}

impl Mixed {
    pub fn read<'a>(&self, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let at = record.fields.first().copied().unwrap_or_default();
        let Extracted { board, list, repeats, has_stray_move } = match self.extracts {
            true => self.finder.search(&record.fields),
            false => Extracted { list: Some(record.fields.join(&b',')), ..Extracted::default() },
        };
        let board = board.map(|text| self.read_text(&text));
        let list = list.map(|text| {
            let game = self.read_text(&text)?;
            let differs = |repeat: &Vec<u8>| !self.read_text(repeat).is_ok_and(|other| other == game);
            if has_stray_move || repeats.iter().any(differs) { Err(ParseErrorKind::BrokenList) } else { Ok(game) }
        });
        let read = match (board, list) {
            (Some(Ok((shown, _))), Some(played)) if !played.as_ref().is_ok_and(|(board, _)| *board == shown) => {
                Err(ParseErrorKind::BoardAndMoves)
            }
            (board, list) => list.or(board).unwrap_or(Err(ParseErrorKind::NothingToExtract)),
        };
        (record.board, record.moves) = read.map_err(|kind| ParseError::new(at, kind))?;
        record.was_copied = true;
        Ok(())
    }

    fn read_text(&self, text: &[u8]) -> Result<(Board, Vec<Move>), ParseErrorKind> {
        let mut copy = RawRecord::of(&[text]);
        let is_linked = has_word(text) && text.iter().any(u8::is_ascii_digit);
        let read = match self.finder.kind(text).ok_or(if is_linked {
            ParseErrorKind::BrokenList
        } else {
            ParseErrorKind::NothingToExtract
        })? {
            RecordKind::Board(coding) => coding.read(&mut copy),
            // A value that is known to be a game, as `[0,2]` under a key is, lists two cells and not one pair.
            RecordKind::Moves(Style::Pairs)
                if text.starts_with(b"[") && !text[1..].iter().any(|byte| b"[({".contains(byte)) =>
            {
                self.read_moves(Style::Numbers, &mut copy)
            }
            RecordKind::Moves(style) => self.read_moves(style, &mut copy),
        };
        read.map(|()| (copy.board, copy.moves)).map_err(|error| error.kind)
    }

    fn read_moves<'a>(&self, style: Style, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        move_spelling::spell(&record.fields, style, &self.pads, &mut record.tokens)?;
        let shown = |digit: &[u8]| record.tokens.iter().any(|token| token.last == digit);
        let base = match (style, self.cell_base) {
            (Style::Squares, _) => 1,
            (Style::Pairs, _) => self.pair_base,
            (Style::Numbers, Some(base)) => base,
            (Style::Numbers, None) if shown(b"0") || record.tokens.is_empty() => 0,
            (Style::Numbers, None) => return Err(ParseError::new(record.fields[0], ParseErrorKind::UnknownBase)),
        };
        MoveCoding { pads: self.pads.clone(), ..MoveCoding::new(style, base) }.read(record)
    }

    pub fn describe(&self) -> String {
        let kinds = match (self.finder.boards, self.finder.moves) {
            (true, true) => "boards and move lists",
            (true, false) => "boards",
            (false, _) => "move lists",
        };
        let base = self.cell_base.map(|base| format!(", cell numbers from {base}"));
        let which = if self.extracts { ", one from each record" } else { "" };
        format!("{kinds} in any notation{which}{}", base.unwrap_or_default())
    }
}
