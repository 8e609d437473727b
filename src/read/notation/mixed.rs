//! Records that each have a notation of their own, as the replies of a model do.

use super::extract::{Finder, Kind};
use super::move_spelling::{self, Style};
use super::moves::MoveCoding;
use super::record::Record;
use crate::read::fault::Fault;
use crate::read::flaw::Flaw;

#[derive(Clone, Debug, PartialEq)]
pub struct Mixed {
    pub finder: Finder,
    /// Whether the record is the last one found in the fields, and not all of them.
    pub extracts: bool,
    /// The number of the first row or column.
    pub pair_base: u8,
    /// The number of the first cell, if that is known.
    pub cell_base: Option<u8>,
    pub pads: Vec<String>,
    pub a_and_b: bool,
}

impl Mixed {
    pub fn read<'a>(&self, record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        let at = record.fields.first().copied().unwrap_or_default();
        let text = if self.extracts { self.finder.last(&record.fields) } else { Some(record.fields.join(&b',')) };
        let found = text.as_deref().and_then(|text| Some((text, self.finder.kind(text)?)));
        let (text, kind) = found.ok_or(Fault::new(at, Flaw::NothingToExtract))?;
        let mut copy = Record::of(&[text]);
        let read = match kind {
            Kind::Board(coding) => coding.read(&mut copy),
            // A value that is known to be a game, as `[0,2]` under a key is, lists two cells and not one pair.
            Kind::Moves(Style::Pairs)
                if !self.extracts && text.starts_with(b"[") && !text[1..].iter().any(|byte| b"[({".contains(byte)) =>
            {
                self.read_moves(Style::Numbers, &mut copy)
            }
            Kind::Moves(style) => self.read_moves(style, &mut copy),
        };
        read.map_err(|fault| Fault::new(at, fault.flaw))?;
        (record.board, record.moves, record.was_copied) = (copy.board, copy.moves, true);
        Ok(())
    }

    fn read_moves<'a>(&self, style: Style, record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        move_spelling::spell(&record.fields, style, &self.pads, &mut record.tokens)?;
        let shown = |digit: &[u8]| record.tokens.iter().any(|token| token.last == digit);
        let base = match (style, self.cell_base) {
            (Style::Squares, _) => 1,
            (Style::Pairs, _) => self.pair_base,
            (Style::Numbers, Some(base)) => base,
            (Style::Numbers, None) if shown(b"0") || record.tokens.is_empty() => 0,
            (Style::Numbers, None) => return Err(Fault::new(record.fields[0], Flaw::UnknownBase)),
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
        let which = if self.extracts { ", the last in each record" } else { "" };
        format!("{kinds} in any notation{which}{}", base.unwrap_or_default())
    }
}
