//! Finding the end of a top-level JSON value without reading those before it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// How much of a text's end is searched.
const TAIL_BYTES: usize = 4096;

/// The offset after a `closer` near the end of `text` that stands outside all brackets and strings.
pub fn after_late_closer(text: &[u8], closer: u8) -> Option<usize> {
    let (blocks, _) = text[..text.len() - TAIL_BYTES.min(text.len() / 2)].as_chunks();
    let mut nesting = Nesting::default();
    dispatch!(Level::new(), simd => for block in blocks {
        nesting.pass_block(simd, block);
    });
    let start = blocks.as_flattened().len();
    let closes = |&byte: &u8| {
        nesting.pass(byte);
        byte == closer && nesting.depth == 0 && !nesting.is_in_string
    };
    text[start..].iter().position(closes).map(|at| start + at + 1)
}

#[derive(Default)]
struct Nesting {
    depth: i64,
    is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    #[inline(always)]
    fn pass(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.is_in_string,
            b'"' => self.is_in_string ^= true,
            b'[' | b'{' if !self.is_in_string => self.depth += 1,
            b']' | b'}' if !self.is_in_string => self.depth -= 1,
            _ => {}
        }
    }

    #[inline(always)]
    fn pass_block<S: Simd>(&mut self, simd: S, block: &[u8; 64]) {
        let bytes = u8x64::simd_from(simd, *block);
        if self.is_escaped || bytes.simd_eq(b'\\').any_true() {
            return block.iter().for_each(|&byte| self.pass(byte));
        }
        // A running XOR of the quotes marks the bytes in strings.
        let quotes = bytes.simd_eq(b'"').to_bitmask() ^ u64::from(self.is_in_string);
        let in_string = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift);
        // Square and curly brackets differ in one bit.
        let opening = (bytes | 0x20).simd_eq(b'{').to_bitmask() & !in_string;
        let closing = (bytes | 0x20).simd_eq(b'}').to_bitmask() & !in_string;
        self.depth += i64::from(opening.count_ones()) - i64::from(closing.count_ones());
        self.is_in_string = in_string >> 63 == 1;
    }
}
