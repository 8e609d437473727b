//! Generating and simulating games under any policies.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tictally_rules::game::{Board, Game, Rules, Tally};
use tictally_rules::play::Plan;

use super::judge::tally;
use super::planes::MAX_LANES;
use super::random_play::RandomGames;
use super::{outcomes, policy_play, random_outcomes};

/// A smaller simulation is done before it would have paid for a table of outcomes.
const WORTH_A_TABLE: u64 = 1 << 17;

fn is_all_random(plan: &Plan) -> bool {
    !plan.has_perfect_moves() && !plan.has_tables() && plan.unfinished == 0
}

/// Replaces `games` with those of `plan`.
pub fn generate(level: Level, plan: &Plan, games: &mut Vec<Game>) {
    let count = plan.games as usize;
    games.resize(count.next_multiple_of(MAX_LANES), Game::default());
    dispatch!(level, simd => play_games(simd, plan, games));
    games.truncate(count);
}

#[inline(always)]
fn play_games<S: Simd>(simd: S, plan: &Plan, games: &mut [Game]) {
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
    if plan.has_tables() || plan.job_games < WORTH_A_TABLE {
        play_and_tally(level, *plan)
    } else if is_all_random(plan) {
        dispatch!(level, simd => random_outcomes::simulate(simd, *plan))
    } else {
        dispatch!(level, simd => outcomes::simulate(simd, *plan))
    }
}

/// This suits any players, and builds no table first.
fn play_and_tally(level: Level, mut plan: Plan) -> Tally {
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

#[cfg(test)]
mod tests {
    use tictally_formats::SimdLevel;
    use tictally_rules::play::{Play, Policy};

    use super::*;

    #[test]
    fn a_part_has_the_same_games_in_a_small_job_and_a_large_one() {
        for policy in [Policy::Random, Policy::Perfect, Policy::Mixed(0.5)] {
            // The low word of the game's number wraps, and the last vector is not full.
            let play = Play::new(3001).seed(7).start((1 << 32) - 1000).x_policy(policy);
            let part = Plan::new(&play).unwrap();
            let expected: Vec<_> = (part.start..part.start + part.games).map(|number| part.game(number)).collect();
            for level in SimdLevel::available().into_iter().map(|level| level.require().unwrap()) {
                for plan in [part, Plan { job_games: u64::MAX, ..part }] {
                    let mut games = vec![Game::new()];
                    generate(level, &plan, &mut games);
                    assert_eq!(games, expected);
                    assert_eq!(simulate(level, &plan), expected.iter().map(Game::outcome).collect());
                }
            }
        }
    }
}
