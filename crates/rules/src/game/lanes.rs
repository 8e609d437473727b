//! The line test for a vector of packed boards.

use fearless_simd::prelude::*;

/// Not zero in each lane in which either player has a line.
#[inline(always)]
pub fn lines_in_lanes<S: Simd>(boards: S::u32s) -> S::u32s {
    let masks: S::u16s = boards.bitcast();
    let rows = masks & (masks >> 1) & (masks >> 2) & 0o111;
    let columns = masks & (masks >> 3) & (masks >> 6);
    let diagonals = (masks >> 4) & ((masks & (masks >> 8)) | ((masks >> 2) & (masks >> 6))) & 1;
    (rows | columns | diagonals).bitcast()
}
