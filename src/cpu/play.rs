//! Generating and simulating games under any policies.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tictally_rules::game::{Board, Game, Rules, Tally};
use tictally_rules::play::Plan;

use super::judge::tally;
use super::planes::{Counters, MAX_LANES};
use super::random_play::RandomGames;
use super::{outcomes, policy_play};

fn is_all_random(plan: &Plan) -> bool {
    !plan.has_perfect_moves() && !plan.has_tables() && plan.unfinished == 0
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
            policy_play::play(simd, plan, first, games);
        }
    }
}

/// Plays the games of `plan` and counts their outcomes.
pub fn simulate(level: Level, plan: &Plan) -> Tally {
    if plan.has_tables() {
        return simulate_tables(level, *plan);
    }
    let mut rest = *plan;
    let mut total = Tally::default();
    if is_all_random(plan)
        && let Some(whole) = rest.take(plan.games - plan.games % MAX_LANES as u64)
    {
        total = dispatch!(level, simd => simulate_random(simd, whole));
    }
    if rest.games > 0 {
        total += dispatch!(level, simd => outcomes::simulate(simd, rest));
    }
    total
}

fn simulate_tables(level: Level, mut plan: Plan) -> Tally {
    let mut boards = [Board::EMPTY; 64 * MAX_LANES];
    let mut total = Tally::default();
    while let Some(block) = plan.take(boards.len() as u64) {
        dispatch!(level, simd => play_boards(simd, &block, &mut boards));
        total += tally(level, &boards[..block.games as usize], Rules::Lines);
    }
    total
}

#[inline(always)]
fn play_boards<S: Simd>(simd: S, plan: &Plan, boards: &mut [Board]) {
    for (offset, boards) in (0..plan.games).step_by(S::u8s::LEN).zip(boards.chunks_exact_mut(S::u8s::LEN)) {
        policy_play::play_boards(simd, plan, plan.start + offset, boards);
    }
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
