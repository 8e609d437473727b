//! Whole games under any policies, one to a 32-bit lane as in `play.wgsl`.

use fearless_simd::prelude::*;

use super::random_words::{Fraction, random_words};
use crate::game::{ALL_CELLS, Board, Game, lines_in_lanes, solver};
use crate::play::{CHOICES, COINS, CUT, Plan};

/// As many games as a vector has words.
#[derive(Clone, Copy)]
struct Games<S: Simd> {
    fraction: Fraction<S>,
    masks: [S::u32s; 2],
    /// `1 << cell` for each move that was made, else 0.
    moves: [S::u32s; 9],
    /// All ones until the game is won.
    playing: S::u32s,
}

/// Fills `games`, as many as a vector has bytes, with those from number `first` on.
#[inline(always)]
pub fn play<S: Simd>(simd: S, plan: &Plan, first: u64, games: &mut [Game]) {
    let zero = S::u32s::splat(simd, 0);
    let empty = Games { fraction: Fraction::new([zero; 2]), masks: [zero; 2], moves: [zero; 9], playing: !zero };
    // A move is one long chain of steps, so four vectors take each turn side by side.
    let mut quarters = [empty; 4];
    for (games, words) in quarters.iter_mut().zip(random_words(simd, plan.keys[CHOICES], first)) {
        games.fraction = Fraction::new(words);
    }
    let mut coins = [[zero; 2]; 4];
    for turn in 0..9 {
        if turn % 2 == 0 && turn < 8 && plan.tosses_coins() {
            coins = random_words(simd, plan.keys[COINS + turn / 2], first);
        }
        for (games, coins) in quarters.iter_mut().zip(&coins) {
            games.make_move(simd, turn, coins[turn % 2], plan.perfect[turn % 2]);
        }
    }
    if plan.unfinished != 0 {
        for (games, words) in quarters.iter_mut().zip(random_words(simd, plan.keys[CUT], first)) {
            games.cut(words, plan.unfinished);
        }
    }
    for (quarter, games) in quarters.iter().zip(games.chunks_exact_mut(S::u32s::LEN)) {
        quarter.store(simd, games);
    }
}

/// All ones in the lanes of `mask`.
#[inline(always)]
fn ones<S: Simd>(mask: S::mask32s) -> S::u32s {
    mask.to_vector().bitcast()
}

impl<S: Simd> Games<S> {
    #[inline(always)]
    fn make_move(&mut self, simd: S, turn: usize, coins: S::u32s, threshold: u32) {
        let (own, other) = (self.masks[turn % 2], self.masks[1 - turn % 2]);
        let mut candidates = (own | other) ^ u32::from(ALL_CELLS);
        // Every opening draws, and the last move has no choice.
        if threshold != 0 && (1..8).contains(&turn) {
            // The solver's table is too large for a vector lookup, so this one step goes lane by lane.
            let (table, mut best) = (&solver::BEST_MOVES[..Board::KEYS], own | (other << 9));
            best.as_mut_slice().iter_mut().for_each(|key| *key = table[*key as usize % Board::KEYS]);
            candidates = (coins >> 1).simd_lt(threshold).select(best, candidates);
        }
        let rank = self.fraction.take(candidates.count_ones());
        for passed in 0..8 - turn as u32 {
            // Adding -1 and masking clears the lowest candidate.
            candidates &= candidates + ones::<S>(rank.cast_signed().simd_gt(passed as i32));
        }
        self.moves[turn] = candidates & (S::u32s::splat(simd, 0) - candidates) & self.playing;
        self.masks[turn % 2] |= self.moves[turn];
        if turn >= 4 {
            self.playing &= ones::<S>(lines_in_lanes::<S>(self.masks[turn % 2]).simd_eq(0));
        }
    }

    #[inline(always)]
    fn cut(&mut self, [coins, places]: [S::u32s; 2], threshold: u32) {
        // The high word of a product, from two products that fit 32 bits.
        let choices = (self.masks[0] | self.masks[1]).count_ones() - 1;
        let last_turn = ((places >> 16) * choices + (((places & 0xFFFF) * choices) >> 16)) >> 16;
        let is_cut = (coins >> 1).simd_lt(threshold);
        for (turn, played) in self.moves.iter_mut().enumerate() {
            let dropped = *played & ones::<S>(is_cut & last_turn.simd_lt(turn as u32));
            self.masks[turn % 2] ^= dropped;
            *played ^= dropped;
        }
    }

    /// Builds the four words of each [`Game`], and transposes them.
    #[inline(always)]
    fn store(&self, simd: S, games: &mut [Game]) {
        let ([x, o], zero) = (self.masks, S::u32s::splat(simd, 0));
        let mut words = [x | (o << 16), zero, zero, (x | o).count_ones() << 8];
        for (turn, &played) in self.moves.iter().enumerate() {
            // A move that was not made counts 32 ones, which the mask turns to 0.
            words[1 + turn / 4] |= ((played - 1).count_ones() & 15) << (8 * (turn as u32 % 4));
        }
        let ((low_ac, high_ac), (low_bd, high_bd)) = (words[0].interleave(words[2]), words[1].interleave(words[3]));
        let ((a, b), (c, d)) = (low_ac.interleave(low_bd), high_ac.interleave(high_bd));
        for (row, out) in [a, b, c, d].iter().zip(bytemuck::cast_slice_mut(games).chunks_exact_mut(S::u32s::LEN)) {
            row.store_slice(out);
        }
    }
}
