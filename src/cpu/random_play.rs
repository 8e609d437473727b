//! Whole games of random against random, one to a byte lane, with no branch.

use fearless_simd::prelude::*;
use tictally_formats::simd::bit_table;
use tictally_rules::game::Game;
use tictally_rules::play::{CHOICES, Plan};

use super::planes::{BytePlanes, Masks};
use super::random_words::{Fraction, random_words};

/// As many games as a vector has bytes.
pub struct RandomGames<S: Simd> {
    boards: BytePlanes<S>,
    /// All nine cells in the order drawn, whether or not the game lasted that long.
    cells: [S::u8s; 9],
    lengths: S::u8s,
}

impl<S: Simd> RandomGames<S> {
    /// Plays the games from number `first` on.
    #[inline(always)]
    pub fn play(simd: S, plan: &Plan, first: u64) -> Self {
        let mut cells = ranks(simd, random_words::<S, 4>(simd, plan.keys[CHOICES], first));
        // From ranks among the empty cells to cells: step over each earlier move, latest first.
        for earlier in (0..8).rev() {
            let below = cells[earlier].cast_signed() - 1;
            for later in &mut cells[earlier + 1..] {
                *later -= later.cast_signed().simd_gt(below).to_vector().to_bytes();
            }
        }

        let zero = S::u8s::splat(simd, 0);
        let low_bit = bit_table(simd);
        let mut players = [Masks::<S> { low: zero, high: zero }; 2];
        let mut playing = !zero;
        let mut lengths = zero;
        for (turn, cell) in cells.into_iter().enumerate() {
            let mover = &mut players[turn % 2];
            mover.low |= low_bit.swizzle_dyn_within_blocks(cell) & playing;
            mover.high -= cell.simd_eq(8).to_vector().to_bytes() & playing;
            lengths -= playing;
            if turn >= 4 {
                playing &= mover.lines(simd).simd_eq(0).to_vector().to_bytes();
            }
        }
        Self { boards: BytePlanes { x: players[0], o: players[1] }, cells, lengths }
    }

    /// Stores the games, by transposing sixteen vectors of one byte a game.
    #[inline(always)]
    pub fn store(mut self, simd: S, games: &mut [Game]) {
        let zero = S::u8s::splat(simd, 0);
        for (turn, cell) in self.cells.iter_mut().enumerate() {
            *cell = self.lengths.simd_gt(turn as u8).select(*cell, zero);
        }
        let BytePlanes { x, o } = self.boards;
        let [a, b, c, d, e, f, g, h, i] = self.cells;
        let mut rows = [x.low, x.high, o.low, o.high, a, b, c, d, e, f, g, h, i, self.lengths, zero, zero];
        for _ in 0..4 {
            let before = rows;
            for row in 0..8 {
                (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + 8]);
            }
        }
        for (row, bytes) in rows.iter().zip(bytemuck::cast_slice_mut(games).chunks_exact_mut(S::u8s::LEN)) {
            row.store_slice(bytes);
        }
    }
}

/// For each move, its rank among the cells that are then empty.
///
/// The stream multiplies a fraction by 9, 8, 7... and keeps each whole part. Multiplying by 9 * 8,
/// 7 * 6 and 5 * 4 * 3 * 2 gives the same digits in three wide steps; narrow lanes split them.
#[inline(always)]
fn ranks<S: Simd>(simd: S, words: [[S::u32s; 2]; 4]) -> [S::u8s; 9] {
    let mut groups = [[S::u32s::splat(simd, 0); 4]; 3];
    for (quarter, words) in words.into_iter().enumerate() {
        let mut fraction = Fraction::<S>::new(words);
        for (group, radix) in groups.iter_mut().zip([9 * 8, 7 * 6, 5 * 4 * 3 * 2]) {
            group[quarter] = fraction.take(S::u32s::splat(simd, radix));
        }
    }
    let [first_half, second_half] = halves::<S>(groups[0]);
    let first = first_half.relaxed_narrow(second_half);
    let (third, fourth) = divide_by_six::<S>(halves::<S>(groups[1]));
    let (fifth_and_sixth, seventh_and_eighth) = divide_by_six::<S>(halves::<S>(groups[2]));
    [
        first >> 3,
        first & 7,
        third,
        fourth,
        fifth_and_sixth >> 2,
        fifth_and_sixth & 3,
        seventh_and_eighth >> 1,
        seventh_and_eighth & 1,
        S::u8s::splat(simd, 0),
    ]
}

#[inline(always)]
fn halves<S: Simd>([a, b, c, d]: [S::u32s; 4]) -> [S::u16s; 2] {
    [a.relaxed_narrow(b), c.relaxed_narrow(d)]
}

/// Quotients and remainders. `n * 43 >> 8` is `n / 6` for every `n` up to 130.
#[inline(always)]
fn divide_by_six<S: Simd>([a, b]: [S::u16s; 2]) -> (S::u8s, S::u8s) {
    let a_sixths = (a * 43) >> 8;
    let b_sixths = (b * 43) >> 8;
    (a_sixths.relaxed_narrow(b_sixths), (a - a_sixths * 6).relaxed_narrow(b - b_sixths * 6))
}
