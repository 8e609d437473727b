//! Short boards of one length, several to a vector.
//!
//! ```text
//! bytes   XO.X..O..␤X...O....␤…    64 of them
//! is X    10010000001000000000…    one comparison, as a bit mask
//! boards  ╰───────╯ ╰───────╯      a shift and a mask in each lane
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u64x8};
use tictally_rules::game::{ALL_CELLS, Board};

use crate::simd::prefetch_ahead;

/// The boards that one step writes. Those past [`Packed::records`] mean nothing.
const LANES: usize = 8;

/// Records whose nine cells are adjacent bytes, and whose other bytes never change.
#[derive(Clone, Copy)]
pub struct Packed {
    /// How many records one step reads.
    pub records: usize,
    length: usize,
    /// The bytes for X, O and an empty cell.
    symbols: [u8; 3],
    /// The bytes of a step, of which those in `fixed` must be just so.
    pattern: [u8; 64],
    fixed: u64,
    cells: u64,
    first_cells: [u64; LANES],
}

impl Packed {
    /// For records like `record`, of 9 to 64 bytes, whose cells start at offset `first_cell`.
    pub fn new(record: &[u8], first_cell: usize, symbols: [u8; 3]) -> Self {
        let length = record.len();
        let records = 64 / record.len();
        let first_cells = std::array::from_fn(|lane| (lane % records * length + first_cell) as u64);
        let cells = first_cells.iter().fold(0, |cells, first| cells | u64::from(ALL_CELLS) << first);
        let fixed = u64::MAX >> (64 - records * length) & !cells;
        Self {
            records,
            length,
            symbols,
            pattern: std::array::from_fn(|at| record[at % length]),
            fixed,
            cells,
            first_cells,
        }
    }

    /// Adds the records that start `bytes` to `boards` for as long as they fit, but for the last few. Gives how many.
    pub fn take(self, level: Level, bytes: &[u8], boards: &mut Vec<Board>) -> usize {
        let mut block = [Board::default(); 1024];
        let mut all = 0;
        loop {
            let taken = dispatch!(level, simd => self.fill(simd, &bytes[all * self.length..], &mut block));
            boards.extend_from_slice(&block[..taken]);
            all += taken;
            if taken + LANES <= block.len() {
                return all;
            }
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, mut bytes: &[u8], block: &mut [Board]) -> usize {
        let mut taken = 0;
        while let Some(boards) = block[taken..].first_chunk_mut()
            && let Some(step) = bytes.first_chunk()
            && self.step(simd, step, boards) == 0
        {
            prefetch_ahead(step);
            bytes = &bytes[self.records * self.length..];
            taken += self.records;
        }
        taken
    }

    /// Writes the boards that start `bytes`, and gives a bit for each of their bytes that does not fit.
    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, bytes: &[u8; 64], boards: &mut [Board; LANES]) -> u64 {
        let bytes = u8x64::simd_from(simd, *bytes);
        let x = bytes.simd_eq(self.symbols[0]).to_bitmask();
        let o = bytes.simd_eq(self.symbols[1]).to_bitmask();
        let empty = bytes.simd_eq(self.symbols[2]).to_bitmask();
        let same = bytes.simd_eq(self.pattern).to_bitmask();
        let first_cells = u64x8::simd_from(simd, self.first_cells);
        let x_masks = (u64x8::splat(simd, x) >> first_cells) & u64::from(ALL_CELLS);
        let o_masks = (u64x8::splat(simd, o) >> first_cells) & u64::from(ALL_CELLS);
        let (low, high) = (x_masks | (o_masks << 16)).split();
        *boards = bytemuck::cast(low.relaxed_narrow(high).to_array());
        (self.cells & !(x | o | empty)) | (self.fixed & !same)
    }
}
