//! Playing out a block of gathered move lists, several to a vector.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::shape::{BLOCK_BYTES, Moves, Window};
use crate::game::{ALL_CELLS, Board, InTurn, MoveLists, lines_in_lanes, play_out};
use crate::simd::bit_table;

/// Move lists of one to nine moves in turn.
pub struct Gathered {
    /// All but the last move, as a row and a column each. Unused places hold cell 9.
    earlier: [[u8; 16]; BLOCK_BYTES],
    /// The last move's bit in a board's word, plus 256 times the number of moves.
    last: [u32; BLOCK_BYTES],
}

impl Gathered {
    pub fn new() -> Self {
        Self { earlier: [[0; 16]; _], last: [0; _] }
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, index: usize, moves: &Moves, lanes: u8x16<S>, window: &Window) {
        let (row, column) = (window[usize::from(moves.last[0])], window[usize::from(moves.last[1])]);
        self.earlier[index % BLOCK_BYTES] = (lanes | u8x16::simd_from(lanes.token(), moves.unused)).to_array();
        self.last[index % BLOCK_BYTES] = (u32::from(row) * moves.weight + u32::from(column)).wrapping_add(moves.bias);
    }

    /// The same from the first `count` of sixteen `cells`.
    #[inline(always)]
    pub fn set_cells<S: Simd>(&mut self, simd: S, index: usize, cells: &[u8], count: usize) {
        let is_earlier = u8x16::from_fn(simd, |turn| turn as u8 + 1).simd_lt(count as u8);
        let earlier = is_earlier.select(u8x16::from_slice(simd, cells), u8x16::splat(simd, 9));
        self.earlier[index % BLOCK_BYTES] = u8x16::splat(simd, 0).zip_low(earlier).to_array();
        self.last[index % BLOCK_BYTES] = (256 * count + 16 * ((count - 1) % 2)) as u32 + u32::from(cells[count - 1]);
    }

    /// Sets the first `count` of `boards`, and adds the moves to `lists` if they are kept.
    #[inline(always)]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        boards: &mut [Board; BLOCK_BYTES],
        count: usize,
        lists: Option<&mut MoveLists>,
    ) {
        let lanes = S::u32s::LEN;
        for first in (0..count).step_by(lanes) {
            let bytes = self.earlier[first..first + lanes].as_flattened();
            let (a, b) = (bits(simd, bytes, 0), bits(simd, bytes, 1));
            let (c, d) = (bits(simd, bytes, 2), bits(simd, bytes, 3));
            // A word is a move by X and one by O, so folding a list's four words leaves its board.
            let before_last = fold::<S>(fold::<S>(a, b), fold::<S>(c, d)) & (u32::from(ALL_CELLS) * 0x1_0001);
            let last = S::u32s::from_slice(simd, &self.last[first..first + lanes]);
            let board = before_last | (S::u32s::splat(simd, 1) << (last & 31));
            board.to_bytes().store_slice(bytemuck::cast_slice_mut(&mut boards[first..first + lanes]));

            // A line stays a line, so if there was none before the last move there never was.
            let taken = ((board | (board >> 16)) & u32::from(ALL_CELLS)).count_ones();
            let repeats = taken ^ (last >> 8);
            let mut illegal = (repeats | lines_in_lanes::<S>(before_last)).simd_ne(0).to_bitmask();
            while illegal != 0 {
                let index = first + illegal.trailing_zeros() as usize;
                if index < count {
                    boards[index] = play_out(self.list(simd, index).get().unwrap_or_default()).0;
                }
                illegal &= illegal - 1;
            }
        }
        if let Some(lists) = lists {
            let first = lists.in_turn.len();
            lists.in_turn.resize(first + count, bytemuck::Zeroable::zeroed());
            for (index, list) in lists.in_turn[first..].iter_mut().enumerate() {
                *list = self.list(simd, index);
            }
        }
    }

    #[inline(always)]
    fn list<S: Simd>(&self, simd: S, index: usize) -> InTurn {
        let (last, count) = (self.last[index % BLOCK_BYTES] as u8 % 16, (self.last[index % BLOCK_BYTES] >> 8) as u8);
        let earlier = cells(u16x8::from_bytes(u8x16::simd_from(simd, self.earlier[index % BLOCK_BYTES])));
        let numbers = u8x16::from_fn(simd, |turn| turn as u8 + 1);
        let cells = numbers.simd_eq(count).select(u8x16::splat(simd, last), earlier.relaxed_narrow(earlier));
        let moves = cells | u8x16::simd_from(simd, InTurn::PLAYERS);
        bytemuck::cast(numbers.simd_eq(16).select(u8x16::splat(simd, count), moves).to_array())
    }
}

/// A move is `row + 256 * column`, and the product has `3 * row + column` in its high byte.
#[inline(always)]
fn cells<S: Simd, Lanes: SimdInt<S, Element = u16>>(moves: Lanes) -> Lanes {
    (moves * 0x0301) >> 8
}

/// `1 << cell` for each move in vector number `index` of `bytes`.
#[inline(always)]
fn bits<S: Simd>(simd: S, bytes: &[u8], index: usize) -> S::u32s {
    let moves = S::u16s::from_bytes(S::u8s::from_slice(simd, &bytes[index * S::u8s::LEN..][..S::u8s::LEN]));
    let cells = cells(moves);
    // One lookup gives both bytes of the power: the low one's index is the cell, the high one's 8 more.
    let indices = ((cells * 0x0101 + 0x0800) & 0x0F0F).to_bytes();
    bit_table(simd).swizzle_dyn_within_blocks(indices).bitcast()
}

/// The union of each pair of neighbouring words.
#[inline(always)]
fn fold<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    let (even, odd) = a.deinterleave(b);
    even | odd
}
