//! Generating and simulating games under any policies.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::planes::Counters;
use super::random_play::RandomGames;
use super::random_words::random_words;
use super::{MAX_LANES, tally};
use crate::game::{ALL_CELLS, Board, Game, Player, Rules, Tally, cells_of, has_line, solver};
use crate::play::{CHOICES, COINS, CUT, Plan, STREAMS};

/// The games that [`simulate`] makes at a time when it has to store them.
const GAMES_IN_CACHE: u64 = 1024;

fn is_all_random(plan: &Plan) -> bool {
    !plan.has_perfect_moves() && plan.unfinished == 0
}

/// Replaces `games` with those of `plan`.
pub fn generate(level: Level, plan: &Plan, games: &mut Vec<Game>) {
    let count = plan.games as usize;
    games.resize(count.next_multiple_of(MAX_LANES), Game::default());
    dispatch!(level, simd => generate_with(simd, plan, games));
    games.truncate(count);
}

#[inline(always)]
fn generate_with<S: Simd>(simd: S, plan: &Plan, games: &mut [Game]) {
    for (group, games) in games.chunks_exact_mut(S::u8s::LEN).enumerate() {
        let first = plan.start.wrapping_add((group * S::u8s::LEN) as u64);
        if is_all_random(plan) {
            RandomGames::play(simd, plan, first).store(simd, games);
        } else {
            play_in_step(plan, &draw_streams(simd, plan, first), games);
        }
    }
}

/// Plays the games of `plan` and counts their outcomes.
pub fn simulate(level: Level, plan: &Plan) -> Tally {
    let (mut rest, mut total) = (*plan, Tally::default());
    if is_all_random(plan)
        && let Some(whole) = rest.take(plan.games - plan.games % MAX_LANES as u64)
    {
        total = dispatch!(level, simd => simulate_random(simd, whole));
    }
    let mut games = Vec::new();
    while let Some(part) = rest.take(GAMES_IN_CACHE) {
        generate(level, &part, &mut games);
        let boards: Vec<Board> = games.iter().map(Game::board).collect();
        total += tally(level, &boards, Rules::Lines);
    }
    total
}

/// Tallies whole vectors of random games without their leaving the registers.
#[inline(always)]
fn simulate_random<S: Simd>(simd: S, mut plan: Plan) -> Tally {
    let mut total = Tally::default();
    while let Some(block) = plan.take((S::u8s::LEN * Counters::<S>::CAPACITY) as u64) {
        let mut counters = Counters::new(simd);
        for offset in (0..block.games).step_by(S::u8s::LEN) {
            let games = RandomGames::play(simd, &block, block.start + offset);
            counters.add(games.boards.classify(simd, Rules::Lines));
        }
        total += counters.totals().into();
    }
    total
}

/// Random words by stream, word and lane.
type Streams = [[[u32; MAX_LANES]; 2]; STREAMS];

/// Draws the streams that `plan` depends on, and leaves the others zero.
#[inline(always)]
fn draw_streams<S: Simd>(simd: S, plan: &Plan, first: u64) -> Streams {
    let mut streams: Streams = [[[0; MAX_LANES]; 2]; STREAMS];
    let needed = if plan.tosses_coins() { STREAMS } else { COINS };
    for ([lows, highs], key) in streams.iter_mut().zip(plan.keys).take(needed) {
        for (quarter, [low, high]) in random_words(simd, key, first).into_iter().enumerate() {
            let lanes = quarter * S::u32s::LEN..(quarter + 1) * S::u32s::LEN;
            low.store_slice(&mut lows[lanes.clone()]);
            high.store_slice(&mut highs[lanes]);
        }
    }
    streams
}

/// The cells of each mask, in ascending order.
static NTH_CELL: LazyLock<[[u8; 16]; 512]> = LazyLock::new(|| {
    let mut table = [[0; 16]; 512];
    for (mask, cells) in (0..).zip(&mut table) {
        cells.iter_mut().zip(cells_of(mask)).for_each(|(slot, cell)| *slot = cell);
    }
    table
});

/// Plays one move of every game, then the next. The solver's table is too large for a vector
/// lookup, but going lane by lane without branches lets the lookups of many games overlap.
#[inline(always)]
fn play_in_step(plan: &Plan, streams: &Streams, games: &mut [Game]) {
    let nth_cell = &*NTH_CELL;
    let [lows, highs] = &streams[CHOICES];
    let mut fractions: [u64; MAX_LANES] = std::array::from_fn(|i| u64::from(highs[i]) << 32 | u64::from(lows[i]));
    games.fill(Game::default());
    for turn in 0..9 {
        let mover = Player::on_turn(turn);
        let coins = &streams[COINS + turn / 2][turn % 2];
        for ((game, fraction), coin) in games.iter_mut().zip(&mut fractions).zip(coins) {
            let board = game.board;
            let choices = [board.empty_cells(), solver::best_moves(board, mover)];
            let candidates = choices[usize::from(coin >> 1 < plan.perfect[turn % 2])] & ALL_CELLS;
            let product = u128::from(*fraction) * u128::from(candidates.count_ones());
            *fraction = product as u64;
            let playing = u8::from(!(has_line(board.x) | has_line(board.o)));
            let cell = nth_cell[usize::from(candidates)][(product >> 64) as usize & 15] * playing;
            let mask = if mover == Player::X { &mut game.board.x } else { &mut game.board.o };
            *mask |= u16::from(playing) << cell;
            game.cells[turn] = cell;
            game.length += playing;
        }
    }
    let [coins, places] = &streams[CUT];
    for ((game, coin), &place) in games.iter_mut().zip(coins).zip(places) {
        if coin >> 1 < plan.unfinished {
            let kept = 1 + ((u64::from(place) * u64::from(game.length - 1)) >> 32) as usize;
            *game = game.moves()[..kept].iter().copied().fold(Game::default(), Game::then);
        }
    }
}
