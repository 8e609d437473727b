//! Finding the fields of an RFC 4180 table 64 bytes at a time, after simdjson and simdcsv.
//!
//! ```text
//! text        7,"a, ""b""",XO.X..O..␤
//! quotes      00100011011100000000000
//! quoted      00111101101000000000000    the running XOR of the quotes
//! separators  01000000000010000000001    delimiters and line ends that are not quoted
//! ```
//!
//! A quote in any place that the standard does not allow ends the index, and the plain parser takes that row.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;

use crate::simd::{places_of, prefetch_ahead, running_xor};

/// The places of some whole rows, from the start of a text.
#[derive(Default)]
pub struct Index {
    /// The delimiters and the row ends.
    pub separators: Offsets,
    pub row_ends: Offsets,
    /// Whether there may be more lines than rows.
    pub has_quoted_line_ends: bool,
}

impl Index {
    /// Indexes about `bytes` of `text`, which starts a row. Gives whether the rows after those may be standard too.
    pub fn fill(&mut self, level: Level, text: &[u8], delimiter: u8, bytes: usize) -> bool {
        self.separators.count = 0;
        self.row_ends.count = 0;
        self.has_quoted_line_ends = false;
        let text = &text[..text.len().min(MAX_RECORD_BYTES)];
        dispatch!(level, simd => self.fill_by(simd, text, delimiter, bytes))
    }

    #[inline(always)]
    fn fill_by<S: Simd>(&mut self, simd: S, text: &[u8], delimiter: u8, bytes: usize) -> bool {
        // What the last byte of the step before was. A text starts as if after a row.
        let mut was_quoted = 0;
        let mut was_boundary = 1;
        let mut was_closing = 0;
        for (start, step) in (0..).step_by(64).zip(text.as_chunks::<64>().0) {
            prefetch_ahead(step);
            let step = u8x64::simd_from(simd, *step);
            let quotes = step.simd_eq(b'"').to_bitmask();
            let line_ends = step.simd_eq(b'\n').to_bitmask();
            let separators = step.simd_eq(delimiter).to_bitmask() | line_ends;
            if quotes | was_quoted | was_closing == 0 {
                was_boundary = separators >> 63;
                self.separators.add(simd, start, separators);
                self.row_ends.add(simd, start, line_ends);
                if start as usize >= bytes && self.row_ends.count > 0 {
                    return true;
                }
                continue;
            }
            let quoted = running_xor(quotes) ^ 0u64.wrapping_sub(was_quoted);
            let boundaries = separators | quotes;
            let opening = quotes & quoted;
            let closing = quotes & !quoted;
            let strays = (opening & !(boundaries << 1 | was_boundary))
                | ((closing << 1 | was_closing) & !(boundaries | step.simd_eq(b'\r').to_bitmask()));
            was_quoted = quoted >> 63;
            was_boundary = boundaries >> 63;
            was_closing = closing >> 63;

            let before_strays = !strays & strays.wrapping_sub(1);
            self.separators.add(simd, start, separators & !quoted & before_strays);
            self.row_ends.add(simd, start, line_ends & !quoted & before_strays);
            self.has_quoted_line_ends |= line_ends & quoted != 0;
            if strays != 0 || (start as usize >= bytes && self.row_ends.count > 0) {
                return strays == 0;
            }
        }
        false
    }
}

/// The length of the standard rows that start `text`.
pub fn standard_length(level: Level, text: &[u8], delimiter: u8) -> usize {
    let mut index = Index::default();
    let mut length = 0;
    let mut goes_on = true;
    while goes_on {
        goes_on = index.fill(level, &text[length..], delimiter, 1 << 15);
        length += index.row_ends.get().last().map_or(0, |&end| end as usize + 1);
    }
    length
}

#[derive(Default)]
pub struct Offsets {
    /// With room to overshoot.
    slots: Vec<u32>,
    count: usize,
}

impl Offsets {
    pub fn get(&self) -> &[u32] {
        &self.slots[..self.count]
    }

    /// Adds the offset of each of the `bits`, whose lowest stands for `start`.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, start: u32, mut bits: u64) {
        if self.slots.len() < self.count + 64 {
            self.slots.resize(2 * self.count + 64, 0);
        }
        let slots = &mut self.slots[self.count..][..64];
        let found = bits.count_ones() as usize;
        self.count += found;
        if let Some(places) = places_of(simd, bits).filter(|_| found <= 16) {
            return (places.widen().0.widen().0 + start).store_slice(&mut slots[..16]);
        }
        // Writing four at a time, wanted or not, makes the number of turns easy to predict.
        for four in slots.as_chunks_mut::<4>().0 {
            for slot in four {
                *slot = start + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }
}
