//! Having the GPU play games.

use std::time::Duration;

use pollster::block_on;
use web_time::Instant;
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::kernel::{Job, Kernel};
use super::launch::Launcher;
use crate::error::Result;
use crate::game::{Board, Game, Tally, solver};
use crate::play::Plan;
use crate::play::alias::Columns;
use crate::play::table::ROWS;

/// Windows resets a GPU that is busy for two seconds, so a submission aims far below that.
const SUBMISSION_TIME: Duration = Duration::from_millis(50);
/// Keeps the 32-bit counters and indices from overflowing.
const MAX_SUBMISSION_GAMES: u64 = 1 << 30;

const SOLVER_BYTES: usize = Board::KEYS * size_of::<u32>();
const TABLE_BYTES: usize = ROWS * size_of::<Columns>();

/// One thread's way to play games on the GPU.
#[derive(Debug)]
pub struct GameLauncher {
    gpu: &'static Gpu,
    launcher: Launcher,
    /// The solver's best moves, and then room for a table of each player.
    tables: wgpu::Buffer,
    is_solved: bool,
    batch_games: u64,
}

impl GameLauncher {
    /// Few enough for the slowest adapter.
    pub const FIRST_BATCH_GAMES: u64 = 1 << 16;
    /// The most games that one submission writes: 4,096 workgroups, and 16 MiB to read back.
    pub const MAX_STORED_GAMES: u64 = 1 << 20;

    pub fn new(gpu: &'static Gpu) -> Result<Self> {
        gpu.guarded(|| {
            let tables = gpu.allocate(SOLVER_BYTES + 2 * TABLE_BYTES, Usage::STORAGE | Usage::COPY_DST)?;
            Ok(Self {
                gpu,
                launcher: Launcher::new(gpu)?,
                tables,
                is_solved: false,
                batch_games: Self::FIRST_BATCH_GAMES,
            })
        })
    }

    /// How many games the GPU has shown that it can play in one submission.
    pub fn batch_games(&self) -> u64 {
        self.batch_games
    }

    /// Plays and tallies `plan`.
    pub fn simulate(&mut self, plan: Plan) -> Result<Tally> {
        block_on(self.simulate_async(plan))
    }

    pub async fn simulate_async(&mut self, mut plan: Plan<'_>) -> Result<Tally> {
        let mut tally = Tally::default();
        while let Some(part) = plan.take(self.batch_games) {
            let started = Instant::now();
            tally += self.play(&part, None).await?;
            if started.elapsed() > 2 * SUBMISSION_TIME {
                self.batch_games = (self.batch_games / 2).max(Self::FIRST_BATCH_GAMES);
            } else if started.elapsed() < SUBMISSION_TIME / 2 && part.games == self.batch_games {
                self.batch_games = (self.batch_games * 2).min(MAX_SUBMISSION_GAMES);
            }
        }
        Ok(tally)
    }

    /// The same in one submission, however long that takes.
    pub fn simulate_at_once(&mut self, plan: &Plan) -> Result<Tally> {
        block_on(self.play(plan, None))
    }

    /// Replaces `games` with those of `plan`.
    pub fn generate(&mut self, mut plan: Plan, games: &mut Vec<Game>) -> Result<()> {
        games.clear();
        let most = (self.gpu.chunk_boards as u64 / 4).min(Self::MAX_STORED_GAMES);
        while let Some(part) = plan.take(most) {
            block_on(self.play(&part, Some(games)))?;
        }
        Ok(())
    }

    async fn play(&mut self, plan: &Plan<'_>, games: Option<&mut Vec<Game>>) -> Result<Tally> {
        let gpu = self.gpu;
        let mut receipt = gpu.guarded(|| {
            if plan.has_perfect_moves() && !std::mem::replace(&mut self.is_solved, true) {
                gpu.queue.write_buffer(&self.tables, 0, bytemuck::cast_slice(&solver::BEST_MOVES));
            }
            for (side, rows) in (0..).zip(plan.tables).filter_map(|(side, rows)| Some((side, rows?))) {
                gpu.queue.write_buffer(
                    &self.tables,
                    (SOLVER_BYTES + side * TABLE_BYTES) as u64,
                    bytemuck::cast_slice(rows),
                );
            }
            let kernel = Kernel::play(plan, games.is_some());
            self.launcher.submit(gpu, gpu.encoder(), kernel, &self.tables, &Job::games(plan))
        })?;
        receipt.mapping.settle(gpu).await?;
        gpu.guarded(|| {
            self.launcher.collect(gpu, receipt, |bytes| {
                let written: &[Game] = bytemuck::try_cast_slice(bytes).ok()?;
                games?.extend_from_slice(written);
                Some(written.iter().map(Game::outcome).collect())
            })
        })
    }
}
