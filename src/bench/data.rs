//! The boards that are timed, and the right answers for them.

use std::cell::OnceCell;

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Board, Game, Rules, Tally, reference};
use tictally_rules::play::{Plan, Play};

use crate::cpu;
use crate::engine::Engine;

pub const DESCRIPTION: &str =
    "1,048,573 random games of seed 0, a fifth of them unfinished and every 17th made invalid, repeated; rules: lines";
/// A prime, so that no buffer or tile lines up with the repeats.
const PERIOD: usize = 1_048_573;

pub struct Data {
    boards: Vec<Board>,
    period_tally: Tally,
}

/// The first so many boards, or as many games.
pub struct Workload<'a> {
    pub boards: &'a [Board],
    /// By the reference.
    pub tally: Tally,
    games_tally: OnceCell<Tally>,
}

pub fn reference_tally(boards: &[Board]) -> Tally {
    boards.iter().map(|&board| reference::judge(board, Rules::Lines)).collect()
}

impl Data {
    pub fn new(engine: &Engine, count: usize) -> Result<Self> {
        let plan = Plan::new(&Play::new(PERIOD.min(count) as u64).unfinished(0.2))?;
        let mut games = Vec::new();
        cpu::generate(engine.simd_level().require()?, &plan, &mut games);
        let mut period: Vec<Board> = games.iter().map(Game::board).collect();
        for board in period.iter_mut().step_by(17) {
            board.o |= board.x;
        }
        let mut boards = Vec::new();
        boards
            .try_reserve_exact(count)
            .map_err(|_| Error::options(format!("{count} boards do not fit in memory: lower --boards")))?;
        boards.extend(period.iter().cycle().take(count));
        Ok(Self { boards, period_tally: reference_tally(&period) })
    }

    pub fn first(&self, count: usize) -> Workload<'_> {
        let periods: Tally = std::iter::repeat_n(self.period_tally, count / PERIOD).sum();
        let tally = periods + reference_tally(&self.boards[..count % PERIOD]);
        Workload { boards: &self.boards[..count], tally, games_tally: OnceCell::new() }
    }
}

impl Workload<'_> {
    pub fn play(&self) -> Play<'static> {
        Play::new(self.boards.len() as u64)
    }

    /// The tally of [`Workload::play`], found by storing the games and judging them one at a time.
    pub fn games_tally(&self, engine: &Engine) -> Result<Tally> {
        let mut plan = Plan::new(&self.play())?;
        let level = engine.simd_level().require()?;
        Ok(*self.games_tally.get_or_init(|| {
            let mut games = Vec::new();
            let mut tally = Tally::default();
            while let Some(part) = plan.take(1 << 12) {
                cpu::generate(level, &part, &mut games);
                tally += games.iter().map(Game::outcome).collect();
            }
            tally
        }))
    }
}
