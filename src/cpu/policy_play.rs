//! Whole games under any policies, one to a 32-bit lane as in `play.wgsl`.

use fearless_simd::prelude::*;
use tictally_formats::simd::table;
use tictally_rules::game::{ALL_CELLS, Board, Game, lines_in_lanes, solver};
use tictally_rules::play::{CHOICES, COINS, CUT, Plan};

use super::planes::MAX_LANES;
use super::random_words::{Fraction, random_words};

/// The low bytes of 3 to the power of each cell, and the high bytes.
const POWERS_OF_THREE: [[u8; 16]; 2] = {
    let mut bytes = [[0; 16]; 2];
    let mut cell = 0;
    while cell < 9 {
        [bytes[0][cell], bytes[1][cell]] = 3u16.pow(cell as u32).to_le_bytes();
        cell += 1;
    }
    bytes
};

/// As many games as a vector has words.
#[derive(Clone, Copy)]
struct GameLanes<S: Simd> {
    fraction: Fraction<S>,
    masks: [S::u32s; 2],
    /// `1 << cell` for each move that was made, else 0.
    moves: [S::u32s; 9],
    /// The board as a number in base 3, which is its row in a table.
    row: S::u32s,
    /// All ones until the game is won.
    playing: S::u32s,
}

/// Fills `games`, as many as a vector has bytes, with those from number `first` on.
#[inline(always)]
pub fn play<S: Simd>(simd: S, plan: &Plan, first: u64, games: &mut [Game]) {
    for (quarter, games) in play_quarters(simd, plan, first).iter().zip(games.chunks_exact_mut(S::u32s::LEN)) {
        quarter.store(simd, games);
    }
}

/// The same for their boards alone.
#[inline(always)]
pub fn play_boards<S: Simd>(simd: S, plan: &Plan, first: u64, boards: &mut [Board]) {
    for (quarter, boards) in play_quarters(simd, plan, first).iter().zip(boards.chunks_exact_mut(S::u32s::LEN)) {
        (quarter.masks[0] | (quarter.masks[1] << 16)).to_bytes().store_slice(bytemuck::cast_slice_mut(boards));
    }
}

#[inline(always)]
fn play_quarters<S: Simd>(simd: S, plan: &Plan, first: u64) -> [GameLanes<S>; 4] {
    let zero = S::u32s::splat(simd, 0);
    let empty =
        GameLanes { fraction: Fraction::new([zero; 2]), masks: [zero; 2], moves: [zero; 9], row: zero, playing: !zero };
    // A move is one long chain of steps, so four vectors take each turn side by side.
    let mut quarters = [empty; 4];
    if plan.tables.contains(&None) {
        for (games, words) in quarters.iter_mut().zip(random_words::<S, 4>(simd, plan.keys[CHOICES], first)) {
            games.fraction = Fraction::new(words);
        }
    }
    let mut coins = [[zero; 2]; 4];
    for turn in 0..9 {
        if turn % 2 == 0 && turn < 8 && plan.tosses_coins() {
            coins = random_words(simd, plan.keys[COINS + turn / 2], first);
        }
        let rows = plan.tables[turn % 2].filter(|_| turn < 8);
        let mut columns = [0u32; MAX_LANES];
        if let Some(rows) = rows {
            for ((games, coins), places) in quarters.iter().zip(&coins).zip(columns.chunks_exact_mut(S::u32s::LEN)) {
                let place: S::u32s = (games.row << 4) | (coins[turn % 2] >> 28);
                place.store_slice(places);
            }
            look_up(rows.as_flattened(), &mut columns[..S::u8s::LEN]);
        }
        for ((games, coins), columns) in quarters.iter_mut().zip(&coins).zip(columns.chunks_exact(S::u32s::LEN)) {
            let played = match rows {
                _ if turn == 8 => (games.masks[0] | games.masks[1]) ^ u32::from(ALL_CELLS),
                Some(_) => table_move(simd, S::u32s::from_slice(simd, columns), coins[turn % 2]),
                None => games.choose(turn, coins[turn % 2], plan.perfect[turn % 2]),
            };
            games.make_move(simd, turn, played, plan.has_tables());
        }
    }
    if plan.unfinished != 0 {
        for (games, words) in quarters.iter_mut().zip(random_words::<S, 4>(simd, plan.keys[CUT], first)) {
            games.cut(words, plan.unfinished);
        }
    }
    quarters
}

/// All ones in the lanes of `mask`.
#[inline(always)]
fn ones<S: Simd>(mask: S::mask32s) -> S::u32s {
    mask.to_vector().bitcast()
}

/// Replaces each of `places` by its entry. Inlined, this would pick vectors apart lane by lane, which is slower.
#[inline(never)]
fn look_up(table: &[u32], places: &mut [u32]) {
    for four in places.as_chunks_mut::<4>().0 {
        for place in four {
            *place = table[*place as usize];
        }
    }
}

/// `1 << cell` for the move that each of `coins` picks in its column of a table.
#[inline(always)]
fn table_move<S: Simd>(simd: S, columns: S::u32s, coins: S::u32s) -> S::u32s {
    S::u32s::splat(simd, 1) << ((coins << 4) | 15).simd_lt(columns).select(coins >> 28, columns & 15)
}

impl<S: Simd> GameLanes<S> {
    /// `1 << cell` for a random or a perfect move.
    #[inline(always)]
    fn choose(&mut self, turn: usize, coins: S::u32s, threshold: u32) -> S::u32s {
        let own = self.masks[turn % 2];
        let other = self.masks[1 - turn % 2];
        let mut candidates = (own | other) ^ u32::from(ALL_CELLS);
        // Every opening draws.
        if threshold != 0 && turn > 0 {
            // The solver's table is too large for a vector lookup, so this one step goes lane by lane.
            let table = &solver::BEST_MOVES[..Board::KEYS];
            let mut best = own | (other << 9);
            for key in best.as_mut_slice().iter_mut() {
                *key = table[*key as usize % Board::KEYS];
            }
            candidates = (coins >> 1).simd_lt(threshold).select(best, candidates);
        }
        let rank = self.fraction.take(candidates.count_ones());
        for passed in 0..8 - turn as u32 {
            // Adding -1 and masking clears the lowest candidate.
            candidates &= candidates + ones::<S>(rank.cast_signed().simd_gt(passed as i32));
        }
        candidates & !(candidates - 1)
    }

    #[inline(always)]
    fn make_move(&mut self, simd: S, turn: usize, played: S::u32s, keeps_row: bool) {
        self.moves[turn] = played & self.playing;
        if keeps_row && turn < 7 {
            // Both bytes of 3^cell are looked up. Index 15 gives a zero.
            let cells = ((played - 1).count_ones() | 0x0F0F_0F00).to_bytes();
            let low = table(simd, POWERS_OF_THREE[0]).swizzle_dyn_within_blocks(cells & 15);
            let high = table(simd, POWERS_OF_THREE[1]).swizzle_dyn_within_blocks(cells & 15);
            self.row +=
                ((S::u32s::from_bytes(low) | (S::u32s::from_bytes(high) << 8)) << (turn as u32 % 2)) & self.playing;
        }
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
        let [x, o] = self.masks;
        let zero = S::u32s::splat(simd, 0);
        let mut words = [x | (o << 16), zero, zero, (x | o).count_ones() << 8];
        for (turn, &played) in self.moves.iter().enumerate() {
            // A move that was not made counts 32 ones, which the mask turns to 0.
            words[1 + turn / 4] |= ((played - 1).count_ones() & 15) << (8 * (turn as u32 % 4));
        }
        let (low_ac, high_ac) = words[0].interleave(words[2]);
        let (low_bd, high_bd) = words[1].interleave(words[3]);
        let (a, b) = low_ac.interleave(low_bd);
        let (c, d) = high_ac.interleave(high_bd);
        for (row, out) in [a, b, c, d].iter().zip(bytemuck::cast_slice_mut(games).chunks_exact_mut(S::u32s::LEN)) {
            row.store_slice(out);
        }
    }
}
