//! Move lists that are a line of digits, such as `04812`. A whole block is checked at once, so none needs its shape.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::moves::GatheredMoves;
use super::shape::DigitLines;

impl DigitLines {
    /// Gathers the lines that start `text` and end at `closers`. Gives whether all are of this kind.
    ///
    /// The text goes on for at least 64 bytes after them.
    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, text: &[u8], closers: &[u16], moves: &mut GatheredMoves) -> bool {
        let Some(&last) = closers.last() else { return false };
        if !self.is_all_digits(simd, text, usize::from(last) + 1) {
            return false;
        }
        let mut start = 0;
        let line_end = usize::from(self.ends_in_return);
        for (index, &closer) in closers.iter().enumerate() {
            let Some(digits) = text.get(start..).and_then(<[u8]>::first_chunk) else { return false };
            moves.set_digits(index, digits, usize::from(closer).wrapping_sub(start + line_end));
            start = usize::from(closer) + 1;
        }
        moves.decode_digits(simd, closers.len(), self.first) & !u32::from(self.counts) == 0
    }

    #[inline(always)]
    fn is_all_digits<S: Simd>(self, simd: S, text: &[u8], length: usize) -> bool {
        let mut strays = 0;
        let mut after_return = 0;
        for (step, bytes) in text.as_chunks::<64>().0.iter().take(length.div_ceil(64)).enumerate() {
            let bytes = u8x64::simd_from(simd, *bytes);
            let digits = (bytes - self.first).simd_lt(9).to_bitmask();
            let ends = bytes.simd_eq(b'\n').to_bitmask();
            let mut wrong = !(digits | ends);
            if self.ends_in_return {
                let returns = bytes.simd_eq(b'\r').to_bitmask();
                wrong = (wrong & !returns) | ((returns << 1 | after_return) ^ ends);
                after_return = returns >> 63;
            }
            strays |= wrong << (64 * (step + 1)).saturating_sub(length);
        }
        strays == 0
    }
}
