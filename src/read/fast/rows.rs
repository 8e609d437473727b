//! The fast path for arrays: a block of rows is taken whole if every row is of the usual kind.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::scan::Scratch;
use crate::game::{ALL_CELLS, Board};
use crate::read::batch::Batch;
use crate::read::notation::{CellCoding, Coding, Marks, MoveCoding, same_number};
use crate::read::text::number;

/// The codes of items that are no cell number.
const PADDING: u8 = 9;
const OTHER: u8 = u8::MAX;
/// A row is loaded as one vector.
const LANES: usize = 16;

pub struct Rows {
    level: Level,
    /// A byte for each item: a cell number, or 0, 1 and 2 for X, O and empty.
    codes: Vec<u8>,
    scratch: Box<Scratch>,
}

impl Rows {
    pub fn new(level: Level) -> Self {
        Self { level, codes: Vec::new(), scratch: Scratch::new() }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Adds all the rows in `values` to `batch`, or none. There may be up to 4,096.
    pub fn read(&mut self, coding: &Coding, values: &[f64], width: usize, batch: &mut Batch) -> bool {
        self.codes.clear();
        self.codes.resize(values.len() + LANES, OTHER);
        let is_usual = dispatch!(self.level, simd => match coding {
            Coding::Cells(CellCoding { marks: Marks::Numbers(marks), .. }) if width == 9 => self.boards(simd, *marks, values),
            Coding::Moves(coding) if width < LANES => self.games(simd, coding, values, width, batch),
            _ => false,
        });
        batch.boards.extend_from_slice(&self.scratch.boards[..if is_usual { values.len() / width } else { 0 }]);
        is_usual
    }

    /// Gives `code` to the items that are `wanted`.
    #[inline(always)]
    fn mark(&mut self, values: &[f64], wanted: f64, code: u8) {
        for (known, &value) in self.codes.iter_mut().zip(values) {
            *known = if same_number(value, wanted) { code } else { *known };
        }
    }

    fn knows_all(&self, values: &[f64]) -> bool {
        memchr::memchr(OTHER, &self.codes[..values.len()]).is_none()
    }

    #[inline(always)]
    fn boards<S: Simd>(&mut self, simd: S, [x, o, empty]: [f64; 3], values: &[f64]) -> bool {
        self.mark(values, x, 0);
        self.mark(values, o, 1);
        self.mark(values, empty, 2);
        for (board, start) in self.scratch.boards.iter_mut().zip((0..values.len()).step_by(9)) {
            let lanes = u8x16::from_slice(simd, &self.codes[start..start + LANES]);
            let (x, o) = (lanes.simd_eq(0).to_bitmask() as u16, lanes.simd_eq(1).to_bitmask() as u16);
            *board = Board::new(x & ALL_CELLS, o & ALL_CELLS);
        }
        self.knows_all(values)
    }

    #[inline(always)]
    fn games<S: Simd>(
        &mut self,
        simd: S,
        coding: &MoveCoding,
        values: &[f64],
        width: usize,
        batch: &mut Batch,
    ) -> bool {
        for (code, &value) in self.codes.iter_mut().zip(values) {
            // Adding 2^52 leaves a small whole number in the low bits, and unlike a cast it vectorises.
            let cell = ((value + (1u64 << 52) as f64).to_bits() as u8).wrapping_sub(coding.base);
            *code = if (cell < 9) & (f64::from(cell) + f64::from(coding.base) == value) { cell } else { OTHER };
        }
        for pad in coding.pads.iter().filter_map(|pad| number(pad.as_bytes())).chain([-1.0, f64::NAN]) {
            self.mark(values, pad, PADDING);
        }
        let (mut is_usual, rows) = (self.knows_all(values), values.len() / width);
        for row in 0..rows {
            let cells = &self.codes[row * width..][..LANES];
            let padding = u8x16::from_slice(simd, cells).simd_eq(PADDING).to_bitmask() | u64::MAX << width;
            let count = padding.trailing_zeros() as usize;
            is_usual &= (1..=9).contains(&count) & (padding == u64::MAX << count);
            self.scratch.moves.set_cells(simd, row, cells, count.max(1));
        }
        if is_usual {
            self.scratch.moves.play(simd, &mut self.scratch.boards, rows, batch.moves.as_mut());
        }
        is_usual
    }
}
