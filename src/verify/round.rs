//! Fresh work for a soak test, with known answers.

use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules, Tally, reference};
use tictally_rules::play::{Plan, Play};

use super::compare::Backends;
use super::findings::Disagreements;
use super::samples::{lopsided_boards, plays};
use crate::engine::{Backend, Run};
use crate::gpu::Gpu;

/// The reference judges this many boards for each round.
pub const FRESH_BOARDS: usize = 1 << 20;
const COMPARED_GAMES: u64 = 10_000;
/// The games of one launch: on a card, and where only software adapters are tested.
const CARD_GAMES: u64 = 1 << 25;
const SOFTWARE_GAMES: u64 = 1 << 22;

pub struct Round {
    pub seed: u64,
    pub rules: Rules,
    pub boards: Vec<Board>,
    pub tally: Tally,
    pub plan: Plan<'static>,
    pub plan_tally: Tally,
}

impl Round {
    /// Round number `seed`, from 1. The `rule_sets` take turns.
    pub fn new(backends: &Backends, seed: u64, rule_sets: &[Rules]) -> Result<Self> {
        let rules = rule_sets.iter().cycle().nth(seed as usize - 1).copied().unwrap_or_default();
        let boards = lopsided_boards(seed, FRESH_BOARDS);
        let tally = boards.iter().map(|&board| reference::judge(board, rules)).collect();
        let has_card = backends.gpus.iter().any(|gpu| !gpu.info.software);
        let play = Play::new(if has_card { CARD_GAMES } else { SOFTWARE_GAMES }).seed(seed);
        // The other cores are left to the threads that feed the GPUs.
        let plan_tally = Run::tally_of(&backends.engine.on(Backend::Cpu, None).threads(1), &play)?;
        Ok(Self { seed, rules, boards, tally, plan: Plan::new(&play)?, plan_tally })
    }

    /// Compares a little of each kernel that the load does not run.
    pub fn compare(&self, backends: &Backends, gpus: &[&'static Gpu]) -> Result<[Disagreements; 2]> {
        let plays = plays(self.seed, COMPARED_GAMES);
        let plan = Plan::new(&plays[self.seed as usize % plays.len()])?;
        let of_boards = backends.compare_boards(gpus, &self.boards[..FRESH_BOARDS / 16], self.rules)?;
        Ok([of_boards, backends.compare_games(gpus, plan)?])
    }
}
