//! Which notation some records are in.

use std::collections::HashSet;

use super::cells::guess_cells;
use super::moves::guess_moves;
use crate::game::{Board, Rules};
use crate::read::input::{Notation, ReadOptions};
use crate::read::notation::cell_spelling::Spaces;
use crate::read::notation::{CellCoding, Coding, Marks, Record, unescaped};

/// The fields of each record. A broken record has none.
pub type Records<'a> = [Vec<&'a [u8]>];

/// The coding that fits some records best.
#[derive(Clone, Debug)]
pub struct Guess {
    pub coding: Coding,
    /// How many records there were, and how many of them are spelled in this way.
    pub records: usize,
    pub fit: usize,
    /// The most moves in a record.
    pub most_moves: usize,
    pub notes: Vec<String>,
    /// The flag without which the coding is only a stand-in, and why.
    pub needs: Option<String>,
}

impl Guess {
    pub fn new(coding: Coding, records: &Records, fit: usize) -> Self {
        Self { coding, records: records.len(), fit, most_moves: 0, notes: Vec::new(), needs: None }
    }

    /// The coding, unless the user has to settle it.
    pub fn settled(&self) -> Result<Coding, String> {
        self.needs.clone().map_or_else(|| Ok(self.coding.clone()), Err)
    }

    pub fn share(&self) -> f64 {
        self.fit as f64 / self.records.max(1) as f64
    }

    pub fn fits_most(&self) -> bool {
        self.share() >= 0.5
    }

    pub fn is_boards(&self) -> bool {
        matches!(self.coding, Coding::Cells(_))
    }

    pub fn has_space_cells(&self) -> bool {
        matches!(self.coding, Coding::Cells(CellCoding { spaces: Spaces::Cells, .. }))
    }

    /// The board of the record that is made of `fields`, if it can be read.
    pub fn board(&self, fields: &[&[u8]]) -> Option<Board> {
        let mut record = Record { fields: fields.to_vec(), ..Record::default() };
        self.coding.read(&mut record).ok().map(|()| record.board)
    }

    /// How many different records of these there are, and how many of them no legal game reaches.
    pub fn distinct_and_unreachable(&self, records: &Records) -> (usize, usize) {
        let read = |fields: &Vec<&[u8]>| {
            (fields.join(&b','), self.board(fields).is_some_and(|board| board.why_invalid(Rules::AnyFirst).is_none()))
        };
        let distinct: HashSet<_> = records.iter().map(read).collect();
        (distinct.len(), distinct.iter().filter(|(_, is_reachable)| !is_reachable).count())
    }
}

/// Guesses how `records` are coded, within the `wanted` notation if there is one.
pub fn guess_coding(records: &Records, wanted: Option<Notation>, options: &ReadOptions) -> Guess {
    let plain: Vec<_> = records.iter().map(|fields| unescaped(fields)).collect();
    let records: Vec<_> = records
        .iter()
        .zip(&plain)
        .map(|(fields, plain)| plain.as_deref().map_or_else(|| fields.clone(), |it| vec![it]))
        .collect();
    let (cells, moves) = match wanted {
        Some(Notation::Boards) => return guess_cells(&records, options),
        Some(Notation::Moves) => return guess_moves(&records, options, false),
        None => (guess_cells(&records, options), guess_moves(&records, options, false)),
    };
    let cells_win = match cells.coding {
        _ if cells.fit == 0 => moves.fit == 0 && looks_like_marks(&records),
        Coding::Cells(CellCoding { marks: Marks::Numbers(values), .. }) if values.iter().any(|it| it.is_nan()) => {
            cells.fit > moves.fit
        }
        // Nine numbers are always spelled like moves too, so three values in most records decide.
        Coding::Cells(CellCoding { marks: Marks::Numbers(_), .. }) => 2 * cells.fit >= moves.fit,
        _ => cells.fit >= moves.fit,
    };
    if cells_win { cells } else { moves }
}

pub fn looks_like_marks(records: &Records) -> bool {
    let count =
        |wanted: &[u8]| records.iter().flatten().flat_map(|it| it.iter()).filter(|byte| wanted.contains(byte)).count();
    count(b"xXoO._") >= count(b"0123456789")
}
