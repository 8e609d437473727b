//! Threefry for a vector of consecutive games, and the fractions that its words make.

use fearless_simd::prelude::*;
use tictally_rules::play::threefry::{ROTATIONS, key_schedule, words};

/// The two words that `key` gives for each game from `first` on, as `N` vectors' worth of games.
///
/// One Threefry is a single chain of dependent steps, so several are run side by side.
#[inline(always)]
pub fn random_words<S: Simd, const N: usize>(simd: S, key: [u32; 2], first: u64) -> [[S::u32s; 2]; N] {
    let keys = key_schedule(key);
    let [first_low, first_high] = words(first);
    let lane = S::u32s::from_fn(simd, |lane| lane as u32);
    let mut states = [[lane; 2]; N];
    for (vector, state) in states.iter_mut().enumerate() {
        let low = lane + first_low.wrapping_add((vector * S::u32s::LEN) as u32);
        // A lane whose low word wrapped compares as -1, which carries into its high word.
        let carry: S::u32s = low.simd_lt(first_low).to_vector().bitcast();
        *state = [low + keys[0], S::u32s::splat(simd, first_high.wrapping_add(keys[1])) - carry];
    }
    four_rounds::<S, 1>(&mut states, keys);
    four_rounds::<S, 2>(&mut states, keys);
    four_rounds::<S, 3>(&mut states, keys);
    four_rounds::<S, 4>(&mut states, keys);
    four_rounds::<S, 5>(&mut states, keys);
    states
}

#[inline(always)]
fn four_rounds<S: Simd, const GROUP: usize>(states: &mut [[S::u32s; 2]], keys: [u32; 3]) {
    let [first, second, third, fourth] = ROTATIONS[(GROUP - 1) % 2];
    round::<S>(states, first);
    round::<S>(states, second);
    round::<S>(states, third);
    round::<S>(states, fourth);
    for [a, b] in states {
        *a += keys[GROUP % 3];
        *b += keys[(GROUP + 1) % 3].wrapping_add(GROUP as u32);
    }
}

#[inline(always)]
fn round<S: Simd>(states: &mut [[S::u32s; 2]], rotation: u32) {
    for [a, b] in states {
        *a += *b;
        *b = ((*b << rotation) | (*b >> (32 - rotation))) ^ *a;
    }
}

/// A 64-bit fraction in each lane. Limbs of 22 bits, least first, leave room for a product in 32.
#[derive(Clone, Copy)]
pub struct Fraction<S: Simd>([S::u32s; 3]);

impl<S: Simd> Fraction<S> {
    const LIMB: u32 = (1 << 22) - 1;

    #[inline(always)]
    pub fn new([low, high]: [S::u32s; 2]) -> Self {
        Self([(low << 2) & Self::LIMB, ((high << 12) | (low >> 20)) & Self::LIMB, high >> 10])
    }

    /// Multiplies by `radix`, and takes out the whole part.
    #[inline(always)]
    pub fn take(&mut self, radix: S::u32s) -> S::u32s {
        let mut carry = S::u32s::splat(radix.token(), 0);
        for limb in &mut self.0 {
            let product = *limb * radix + carry;
            carry = product >> 22;
            *limb = product & Self::LIMB;
        }
        carry
    }
}
