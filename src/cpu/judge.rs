//! Tallies and verdicts for packed boards.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tictally_formats::simd::prefetch_ahead;
use tictally_rules::game::{Board, Outcome, Rules, Tally};

use super::planes::{BytePlanes, Counters, MAX_LANES};

const CACHE_LINE: usize = 64;

/// Counts the outcomes of `boards`.
pub fn tally(level: Level, boards: &[Board], rules: Rules) -> Tally {
    // A constant rule set lets the compiler drop the mark counts from the common loop.
    match rules {
        Rules::Lines => dispatch!(level, simd => tally_with(simd, boards, Rules::Lines)),
        _ => dispatch!(level, simd => tally_with(simd, boards, rules)),
    }
}

#[inline(always)]
fn tally_with<S: Simd>(simd: S, boards: &[Board], rules: Rules) -> Tally {
    let lanes = S::u8s::LEN;
    let (whole, tail) = boards.split_at(boards.len() / lanes * lanes);
    let mut tally: Tally = tail.iter().map(|board| board.outcome(rules)).collect();
    for block in whole.chunks(lanes * Counters::<S>::CAPACITY) {
        let mut counters = Counters::new(simd);
        for boards in block.chunks_exact(lanes) {
            for line in boards.chunks(CACHE_LINE / size_of::<Board>()) {
                prefetch_ahead(line);
            }
            counters.add(BytePlanes::in_any_order(simd, boards).classify(simd, rules));
        }
        tally += counters.totals().into();
    }
    tally
}

/// The verdict on each of `boards`.
pub fn verdicts(level: Level, boards: &[Board], rules: Rules) -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(boards.len());
    dispatch!(level, simd => verdicts_with(simd, boards, rules, &mut outcomes));
    outcomes
}

#[inline(always)]
fn verdicts_with<S: Simd>(simd: S, boards: &[Board], rules: Rules, outcomes: &mut Vec<Outcome>) {
    let mut groups = boards.chunks_exact(S::u8s::LEN);
    for boards in &mut groups {
        let mut codes = S::u8s::splat(simd, 0);
        for (code, class) in BytePlanes::in_order(simd, boards).classify(simd, rules).into_iter().enumerate() {
            codes |= class.to_vector().to_bytes() & code as u8;
        }
        // The compiler sees that this match is one vector minimum.
        outcomes.extend(codes.as_slice().iter().map(|code| match code {
            0 => Outcome::X,
            1 => Outcome::O,
            2 => Outcome::Draw,
            3 => Outcome::Pending,
            _ => Outcome::Invalid,
        }));
    }
    outcomes.extend(groups.remainder().iter().map(|board| board.outcome(rules)));
}

/// The wrapping sum of all masks: the least work that still reads every board.
pub fn checksum(level: Level, boards: &[Board]) -> u16 {
    dispatch!(level, simd => checksum_with(simd, bytemuck::cast_slice(boards)))
}

#[inline(always)]
fn checksum_with<S: Simd>(simd: S, masks: &[u16]) -> u16 {
    let mut sum = S::u16s::splat(simd, 0);
    let mut blocks = masks.chunks_exact(2 * MAX_LANES);
    for block in &mut blocks {
        for line in block.chunks(CACHE_LINE / size_of::<u16>()) {
            prefetch_ahead(line);
        }
        for masks in block.chunks_exact(S::u16s::LEN) {
            sum += S::u16s::from_slice(simd, masks);
        }
    }
    blocks.remainder().iter().fold(sum.reduce_sum(), |sum, mask| sum.wrapping_add(*mask))
}
