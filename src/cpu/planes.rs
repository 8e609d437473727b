//! A vector's worth of boards, one byte lane each, and the rules in that form.
//!
//! Bytes give four times the lanes of packed boards, and they allow the table lookup (`pshufb`,
//! `tbl`) that tests all eight lines at once.

use fearless_simd::prelude::*;
use tictally_formats::simd::table;
use tictally_rules::game::{Board, LINES, Rules};

/// The most byte lanes in a vector of any instruction set.
pub const MAX_LANES: usize = 64;

/// For each value of the four cells from `first` on, a bit for each line that they leave possible.
const fn lines_allowed_by(first: u32) -> [u8; 16] {
    let mut allowed = [0; 16];
    let mut i = 0;
    while i < 16 * LINES.len() {
        let held = i % 16;
        let line = i / 16;
        let needed = (LINES[line] >> first & 15) as usize;
        allowed[held] |= ((held & needed == needed) as u8) << line;
        i += 1;
    }
    allowed
}

/// One player's masks: cells 0 to 7 in `low`, cell 8 and any stray bits in `high`.
#[derive(Clone, Copy)]
pub struct Masks<S: Simd> {
    pub low: S::u8s,
    pub high: S::u8s,
}

impl<S: Simd> Masks<S> {
    /// A bit for each complete line: one that all three nibbles of the mask allow.
    ///
    /// Lanes with stray bits index past a table and give nonsense; they are invalid anyway.
    #[inline(always)]
    pub fn lines(self, simd: S) -> S::u8s {
        table(simd, const { lines_allowed_by(0) }).swizzle_dyn_within_blocks(self.low & 15)
            & table(simd, const { lines_allowed_by(4) }).swizzle_dyn_within_blocks(self.low >> 4)
            & table(simd, const { lines_allowed_by(8) }).swizzle_dyn_within_blocks(self.high)
    }

    #[inline(always)]
    fn marks(self) -> S::u8s {
        self.low.count_ones() + self.high
    }
}

/// As many boards as a vector has bytes.
#[derive(Clone, Copy)]
pub struct BytePlanes<S: Simd> {
    pub x: Masks<S>,
    pub o: Masks<S>,
}

/// The four vectors that hold one vector's worth of packed boards.
#[inline(always)]
fn load<S: Simd>(simd: S, boards: &[Board]) -> [S::u8s; 4] {
    let (bytes, lanes): (&[u8], _) = (bytemuck::cast_slice(boards), S::u8s::LEN);
    [
        S::u8s::from_slice(simd, &bytes[..lanes]),
        S::u8s::from_slice(simd, &bytes[lanes..2 * lanes]),
        S::u8s::from_slice(simd, &bytes[2 * lanes..3 * lanes]),
        S::u8s::from_slice(simd, &bytes[3 * lanes..4 * lanes]),
    ]
}

impl<S: Simd> BytePlanes<S> {
    /// Puts board `i` in lane `i`.
    #[inline(always)]
    pub fn in_order(simd: S, boards: &[Board]) -> Self {
        let [a, b, c, d] = load(simd, boards);
        let (lows_ab, highs_ab) = a.deinterleave(b);
        let (lows_cd, highs_cd) = c.deinterleave(d);
        let (x_low, o_low) = lows_ab.deinterleave(lows_cd);
        let (x_high, o_high) = highs_ab.deinterleave(highs_cd);
        Self { x: Masks { low: x_low, high: x_high }, o: Masks { low: o_low, high: o_high } }
    }

    /// Puts the boards in any lanes, which is enough for a tally. No byte leaves its 32-bit word's
    /// column, so this avoids the slow shuffles that cross a vector's halves.
    #[inline(always)]
    pub fn in_any_order(simd: S, boards: &[Board]) -> Self {
        let [a, b, c, d] = load(simd, boards);
        let (x_ab, o_ab) = swap_halves::<S>(a, b);
        let (x_cd, o_cd) = swap_halves::<S>(c, d);
        Self { x: swap_bytes(x_ab, x_cd), o: swap_bytes(o_ab, o_cd) }
    }

    /// For each outcome, in the order of their codes, the lanes that have it.
    #[inline(always)]
    pub fn classify(self, simd: S, rules: Rules) -> [S::mask8s; 5] {
        let Self { x, o } = self;
        let x_lines = x.lines(simd);
        let o_lines = o.lines(simd);
        let no_x_line = x_lines.simd_eq(0);
        let no_o_line = o_lines.simd_eq(0);
        let taken_low = x.low | o.low;
        let taken_high = x.high | o.high;

        let overlap = (x.low & o.low) | (x.high & o.high);
        let mut valid = (overlap | (taken_high & 0xFE) | x_lines.min(o_lines)).simd_eq(0);
        if rules != Rules::Lines {
            let lead = x.marks() - o.marks();
            let mut x_may_be_last = lead.simd_eq(1);
            let mut o_may_be_last = lead.simd_eq(0);
            if rules == Rules::AnyFirst {
                x_may_be_last |= lead.simd_eq(0);
                o_may_be_last |= lead.simd_eq(u8::MAX);
            }
            valid &= (x_may_be_last & no_o_line) | (o_may_be_last & no_x_line);
        }

        let full = taken_low.simd_eq(0xFF) & taken_high.simd_eq(1);
        let no_line = valid & no_x_line & no_o_line;
        [valid & !no_x_line, valid & !no_o_line, no_line & full, no_line & !full, !valid]
    }
}

/// From two vectors of boards, one of all their X masks and one of all their O masks.
#[inline(always)]
fn swap_halves<S: Simd>(a: S::u8s, b: S::u8s) -> (S::u16s, S::u16s) {
    let a = S::u32s::from_bytes(a);
    let b = S::u32s::from_bytes(b);
    (((a & 0xFFFF) | (b << 16)).bitcast(), ((a >> 16) | (b & 0xFFFF_0000)).bitcast())
}

/// From two vectors of masks, one of all their low bytes and one of all their high bytes.
#[inline(always)]
fn swap_bytes<S: Simd>(a: S::u16s, b: S::u16s) -> Masks<S> {
    Masks { low: ((a & 0xFF) | (b << 8)).to_bytes(), high: ((a >> 8) | (b & 0xFF00)).to_bytes() }
}

/// Byte-wide counts of each outcome, which hold [`Counters::CAPACITY`] additions.
pub struct Counters<S: Simd>([S::u8s; 5]);

impl<S: Simd> Counters<S> {
    pub const CAPACITY: usize = u8::MAX as usize;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([S::u8s::splat(simd, 0); 5])
    }

    #[inline(always)]
    pub fn add(&mut self, classes: [S::mask8s; 5]) {
        for (counter, class) in self.0.iter_mut().zip(classes) {
            // A true lane is -1.
            *counter -= class.to_vector().to_bytes();
        }
    }

    #[inline(always)]
    pub fn totals(self) -> [u64; 5] {
        let mut totals = [0; 5];
        for (total, counter) in totals.iter_mut().zip(self.0) {
            *total = counter.pairwise_widening_add().reduce_sum().into();
        }
        totals
    }
}
