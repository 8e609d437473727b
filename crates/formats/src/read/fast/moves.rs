//! Playing out a block of gathered move lists, several to a vector.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u16x8, u64x8};
use tictally_rules::game::{ALL_CELLS, Board, InTurn, Move, MoveLists, lines_in_lanes, play_out};

use super::shape::{BLOCK_BYTES, MoveShape, O_OPENS, Window};
use crate::simd::bit_table;

/// For each number of moves: all ones in the columns of [`GatheredMoves::earlier`] that are unused, and
/// [`GatheredMoves::last`] for a last move in cell 0.
static BY_COUNT: [([u8; 16], u32); 16] = {
    let mut table = [([0; 16], 0); 16];
    let mut entry = 0;
    while entry < 16 * 8 {
        let count = entry / 8;
        let turn = entry % 8;
        table[count].0[2 * turn + 1] = if turn + 1 < count { 0 } else { u8::MAX };
        table[count].1 = (256 * count + 16 * ((count + 1) % 2)) as u32;
        entry += 1;
    }
    table
};

/// Move lists of one to nine moves in turn.
pub struct GatheredMoves {
    /// All but the last move, as a row and a column each. Unused places hold cell 9.
    earlier: [[u8; 16]; BLOCK_BYTES],
    /// The last move's bit in a board's word if X opened, plus [`O_OPENS`] if O did, plus 256 times the number of moves.
    last: [u32; BLOCK_BYTES],
    /// For lines of digits: the eight bytes from the first on, and those from the second on.
    digits: [[[u8; 8]; BLOCK_BYTES]; 2],
}

impl GatheredMoves {
    pub fn new() -> Self {
        Self { earlier: [[0; 16]; _], last: [0; _], digits: [[[0; 8]; _]; 2] }
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, index: usize, moves: &MoveShape, lanes: u8x16<S>, window: &Window) {
        let row = window[usize::from(moves.last[0])];
        let column = window[usize::from(moves.last[1])];
        self.earlier[index % BLOCK_BYTES] = (lanes | u8x16::simd_from(lanes.token(), moves.unused)).to_array();
        self.last[index % BLOCK_BYTES] = (u32::from(row) * moves.weight + u32::from(column)).wrapping_add(moves.bias);
    }

    /// The same from the first `count` of `cells`.
    #[inline(always)]
    pub fn set_cells<S: Simd>(&mut self, simd: S, index: usize, cells: &[u8; 16], count: usize) {
        let (unused, bias) = &BY_COUNT[count % 16];
        let earlier = u8x16::splat(simd, 0).zip_low(u8x16::simd_from(simd, *cells));
        self.earlier[index % BLOCK_BYTES] = (earlier | u8x16::simd_from(simd, *unused)).min(9).to_array();
        self.last[index % BLOCK_BYTES] = bias + u32::from(cells[count.wrapping_sub(1) % 16]);
    }

    /// Only copies a line of `count` digits. [`GatheredMoves::decode_digits`] does the rest, for many at once.
    #[inline(always)]
    pub fn set_digits(&mut self, index: usize, digits: &[u8; 16], count: usize) {
        self.digits[0][index % BLOCK_BYTES].copy_from_slice(&digits[..8]);
        self.digits[1][index % BLOCK_BYTES].copy_from_slice(&digits[1..9]);
        self.last[index % BLOCK_BYTES] = (count << 8) as u32 | u32::from(digits[count.wrapping_sub(1) % 16]);
    }

    /// Makes moves of some `lines` of digits, in which `first` is cell 0. Gives a bit for each length among them.
    #[inline(always)]
    pub fn decode_digits<S: Simd>(&mut self, simd: S, lines: usize, first: u8) -> u32 {
        let zero = u8x64::splat(simd, 0);
        let nine = u8x64::splat(simd, 9);
        for (index, earlier) in self.earlier.as_chunks_mut::<8>().0.iter_mut().take(lines.div_ceil(8)).enumerate() {
            let cells = u8x64::from_slice(simd, self.digits[0][8 * index..][..8].as_flattened()) - first;
            let following = u8x64::from_slice(simd, self.digits[1][8 * index..][..8].as_flattened());
            // The move before a line end is the last. Negating a line's word sets the bits from there up.
            let is_last = u64x8::from_bytes(following.simd_lt(b'0').select(!zero, zero));
            let unused = (is_last | (u64x8::splat(simd, 0) - is_last)).to_bytes();
            let (low, high) = zero.interleave((cells | unused).min(nine));
            low.store_slice(earlier[..4].as_flattened_mut());
            high.store_slice(earlier[4..].as_flattened_mut());
        }
        let mut lengths = 0;
        for last in &mut self.last[..lines] {
            let count = *last >> 8;
            lengths |= 1 << count.min(15);
            *last = last.wrapping_sub(first.into()).wrapping_add(16 * (!count & 1));
        }
        lengths
    }

    /// Sets the first `count` of `boards`.
    #[inline(always)]
    pub fn play<S: Simd>(&self, simd: S, boards: &mut [Board; BLOCK_BYTES], count: usize) {
        let lanes = S::u32s::LEN;
        for first in (0..count).step_by(lanes) {
            let bytes = self.earlier[first..first + lanes].as_flattened();
            let a = bits(simd, bytes, 0);
            let b = bits(simd, bytes, 1);
            let c = bits(simd, bytes, 2);
            let d = bits(simd, bytes, 3);
            // A word is a move by X and one by O, so folding a list's four words leaves its board.
            let before_last = fold::<S>(fold::<S>(a, b), fold::<S>(c, d)) & (u32::from(ALL_CELLS) * 0x1_0001);
            let last = S::u32s::from_slice(simd, &self.last[first..first + lanes]);
            let board = before_last | (S::u32s::splat(simd, 1) << (last & 31));
            let board = (last & O_OPENS).simd_eq(0).select(board, (board << 16) | (board >> 16));
            board.to_bytes().store_slice(bytemuck::cast_slice_mut(&mut boards[first..first + lanes]));

            // A line stays a line, so if there was none before the last move there never was.
            let taken = ((board | (board >> 16)) & u32::from(ALL_CELLS)).count_ones();
            let repeats = taken ^ (last >> 8);
            let mut illegal = (repeats | lines_in_lanes::<S>(before_last)).simd_ne(0).to_bitmask();
            while illegal != 0 {
                let index = first + illegal.trailing_zeros() as usize;
                if index < count {
                    let board = play_out(self.list(simd, index).get().unwrap_or_default()).0;
                    boards[index] = if self.last[index] & O_OPENS == 0 { board } else { board.swapped() };
                }
                illegal &= illegal - 1;
            }
        }
    }

    /// Adds the move lists at `indices` to `lists`.
    #[inline(always)]
    pub fn keep<S: Simd>(&self, simd: S, indices: Range<usize>, lists: &mut MoveLists) {
        if self.last[indices.clone()].iter().fold(0, |all, last| all | last) & O_OPENS != 0 {
            for index in indices {
                let mut list = self.list(simd, index);
                let is_swapped = self.last[index] & O_OPENS != 0;
                list.moves = if is_swapped { list.moves.map(Move::swapped) } else { list.moves };
                lists.push(list.get().unwrap_or_default());
            }
            return;
        }
        let first = lists.in_turn.len();
        lists.in_turn.resize(first + indices.len(), InTurn::OTHER);
        for (index, list) in indices.zip(&mut lists.in_turn[first..]) {
            *list = self.list(simd, index);
        }
    }

    #[inline(always)]
    fn list<S: Simd>(&self, simd: S, index: usize) -> InTurn {
        let last = self.last[index % BLOCK_BYTES] as u8 % 16;
        let count = (self.last[index % BLOCK_BYTES] >> 8) as u8;
        let earlier = cells(u16x8::from_bytes(u8x16::simd_from(simd, self.earlier[index % BLOCK_BYTES])));
        let numbers = u8x16::from_fn(simd, |turn| turn as u8 + 1);
        let cells = numbers.simd_eq(count).select(u8x16::splat(simd, last), earlier.relaxed_narrow(earlier));
        let moves = cells | u8x16::simd_from(simd, InTurn::PLAYERS);
        InTurn::from_lanes(numbers.simd_eq(16).select(u8x16::splat(simd, count), moves).to_array())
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
