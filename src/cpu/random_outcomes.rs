//! How games of random against random end. Vectors draw the fractions, and each game is then one product and one load.
//!
//! A table of whole games would be 5.8 MB. It misses the cache, and makes them at a third of the speed of `random_play`.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use tictally_rules::game::{Outcome, Tally};
use tictally_rules::play::numbered::{self, ORDERS, number_of};
use tictally_rules::play::{CHOICES, Plan};

use super::planes::MAX_LANES;
use super::random_words::random_words;

/// A win of X in the low four bits and one of O in the high four, so that one sum counts both.
static WINS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let wins = |outcome| u8::from(outcome == Outcome::X) | u8::from(outcome == Outcome::O) << 4;
    numbered::outcomes().into_iter().map(wins).collect()
});

/// With fewer side by side, Threefry would wait for its own results.
const VECTORS: usize = 8;
type Fractions = [u64; VECTORS * MAX_LANES / 4];

/// The fractions of the games of `plan`, which are no more than `VECTORS` hold.
#[inline(always)]
fn draw<'a, S: Simd>(simd: S, plan: &Plan, fractions: &'a mut Fractions) -> &'a [u64] {
    let lanes = S::u32s::LEN;
    let halves = bytemuck::cast_slice_mut::<_, u32>(fractions).chunks_exact_mut(2 * lanes);
    for ([low, high], halves) in
        random_words::<S, VECTORS>(simd, plan.keys[CHOICES], plan.start).into_iter().zip(halves)
    {
        let (first, second) = low.interleave(high);
        first.store_slice(&mut halves[..lanes]);
        second.store_slice(&mut halves[lanes..]);
    }
    &fractions[..plan.games as usize]
}

#[inline(always)]
pub fn simulate<S: Simd>(simd: S, mut plan: Plan) -> Tally {
    let table = &WINS[..ORDERS];
    let mut fractions: Fractions = [0; _];
    let games = plan.games;
    let mut tally = Tally::default();
    let mut count = |fractions: &[u64]| {
        let wins: u8 = fractions.iter().map(|&fraction| table[number_of(fraction)]).sum();
        tally.x += u64::from(wins & 15);
        tally.o += u64::from(wins >> 4);
    };
    while let Some(block) = plan.take((VECTORS * S::u32s::LEN) as u64) {
        let (eights, rest) = draw(simd, &block, &mut fractions).as_chunks::<8>();
        for eight in eights {
            count(eight);
        }
        count(rest);
    }
    tally.draw = games - tally.x - tally.o;
    tally
}
