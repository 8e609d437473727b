//! Finding the end of a top-level JSON value without reading those before it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use tictally_rules::syntax::brackets::Nesting;

use crate::simd::running_xor;

/// How much of a text's end is searched.
const TAIL_BYTES: usize = 4096;

/// The offset after a `closer` near the end of `text` that stands outside all brackets and strings.
pub fn after_late_closer(level: Level, text: &[u8], closer: u8) -> Option<usize> {
    let (blocks, _) = text[..text.len() - TAIL_BYTES.min(text.len() / 2)].as_chunks();
    let mut nesting = Nesting::default();
    dispatch!(level, simd => for block in blocks {
        pass_block(simd, &mut nesting, block);
    });
    let start = blocks.as_flattened().len();
    let closes = |&byte: &u8| {
        nesting.pass(byte);
        byte == closer && nesting.is_outside()
    };
    text[start..].iter().position(closes).map(|at| start + at + 1)
}

/// [`Nesting::pass`] for 64 bytes at once.
#[inline(always)]
fn pass_block<S: Simd>(simd: S, nesting: &mut Nesting, block: &[u8; 64]) {
    let bytes = u8x64::simd_from(simd, *block);
    if nesting.is_escaped || bytes.simd_eq(b'\\').any_true() {
        for &byte in block.iter() {
            nesting.pass(byte);
        }
        return;
    }
    let quotes = bytes.simd_eq(b'"').to_bitmask() ^ u64::from(nesting.is_in_string);
    let in_string = running_xor(quotes);
    // Square and curly brackets differ in one bit.
    let opening = ((bytes | 0x20).simd_eq(b'{') | bytes.simd_eq(b'(')).to_bitmask() & !in_string;
    let closing = ((bytes | 0x20).simd_eq(b'}') | bytes.simd_eq(b')')).to_bitmask() & !in_string;
    nesting.depth += i64::from(opening.count_ones()) - i64::from(closing.count_ones());
    nesting.is_in_string = in_string >> 63 == 1;
}
