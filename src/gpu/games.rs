//! Having the GPU play games.

use pollster::block_on;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Game, Tally, solver};
use tictally_rules::play::Plan;
use tictally_rules::play::alias::AliasColumns;
use tictally_rules::play::table::ROWS;
use web_time::Instant;
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::kernel::{Kernel, Uniforms};
use super::launch::{Launcher, Receipt};
use super::pace::{FEWEST_GAMES, LaunchPace};

/// The submissions that share one wait.
const IN_FLIGHT: usize = 4;

const SOLVER_BYTES: usize = Board::KEYS * size_of::<u32>();
const TABLE_BYTES: usize = ROWS * size_of::<AliasColumns>();

/// One thread's way to play games on the GPU.
#[derive(Debug)]
pub struct GameLauncher {
    gpu: &'static Gpu,
    launchers: Vec<Launcher>,
    /// The solver's best moves, and then room for a table of each player.
    tables: wgpu::Buffer,
    is_solved: bool,
    pace: LaunchPace,
}

impl GameLauncher {
    pub const FIRST_BATCH_GAMES: u64 = FEWEST_GAMES;
    /// The most games that one submission writes: 4,096 workgroups, and 16 MiB to read back.
    pub const MAX_STORED_GAMES: u64 = 1 << 20;

    pub fn new(gpu: &'static Gpu) -> Result<Self> {
        gpu.guarded(|| {
            let tables = gpu.allocate(SOLVER_BYTES + 2 * TABLE_BYTES, Usage::STORAGE | Usage::COPY_DST)?;
            let launchers = (0..IN_FLIGHT).map(|_| Launcher::new(gpu)).collect::<Result<_>>()?;
            Ok(Self { gpu, launchers, tables, is_solved: false, pace: LaunchPace::new() })
        })
    }

    /// How many games the GPU has shown that it can play in one submission.
    pub fn batch_games(&self) -> u64 {
        self.pace.games
    }

    /// Plays and tallies `plan`.
    pub fn simulate(&mut self, plan: Plan) -> Result<Tally> {
        block_on(self.simulate_async(plan))
    }

    pub async fn simulate_async(&mut self, mut plan: Plan<'_>) -> Result<Tally> {
        let mut tally = Tally::default();
        while let Some(part) = plan.take(IN_FLIGHT as u64 * self.pace.games) {
            let started = Instant::now();
            tally += self.play(part, self.pace.games, None).await?;
            self.pace.note(part.games, started.elapsed());
        }
        Ok(tally)
    }

    /// The same in one submission, however long that takes.
    pub fn simulate_at_once(&mut self, plan: &Plan) -> Result<Tally> {
        block_on(self.play(*plan, plan.games, None))
    }

    /// Replaces `games` with those of `plan`.
    pub fn generate(&mut self, mut plan: Plan, games: &mut Vec<Game>) -> Result<()> {
        games.clear();
        let most = (self.gpu.chunk_boards as u64 / 4).min(Self::MAX_STORED_GAMES);
        while let Some(part) = plan.take(most) {
            block_on(self.play(part, most, Some(games)))?;
        }
        Ok(())
    }

    /// Submits `plan` in parts of `most` games, one to a launcher, before it waits for the first.
    async fn play(&mut self, mut plan: Plan<'_>, most: u64, mut games: Option<&mut Vec<Game>>) -> Result<Tally> {
        let gpu = self.gpu;
        let kernel = Kernel::play(&plan, games.is_some());
        let receipts: Vec<Receipt> = gpu.guarded(|| {
            self.write_tables(&plan);
            let parts = self.launchers.iter_mut().zip(std::iter::from_fn(|| plan.take(most)));
            parts
                .map(|(launcher, part)| {
                    launcher.submit(gpu, gpu.encoder(), kernel, &self.tables, &Uniforms::games(&part))
                })
                .collect()
        })?;
        let mut tally = Tally::default();
        for (launcher, mut receipt) in self.launchers.iter_mut().zip(receipts) {
            let take_games = |bytes: &[u8]| {
                let written: &[Game] = bytemuck::try_cast_slice(bytes).ok()?;
                games.as_mut()?.extend_from_slice(written);
                Some(written.iter().map(Game::outcome).collect())
            };
            receipt.mapping.settle(gpu).await?;
            tally += gpu.guarded(|| launcher.collect(gpu, receipt, take_games))?;
        }
        Ok(tally)
    }

    fn write_tables(&mut self, plan: &Plan) {
        let write = |at: usize, bytes: &[u8]| self.gpu.queue.write_buffer(&self.tables, at as u64, bytes);
        if plan.has_perfect_moves() && !std::mem::replace(&mut self.is_solved, true) {
            write(0, bytemuck::cast_slice(&solver::BEST_MOVES));
        }
        for (side, rows) in (0..).zip(plan.tables).filter_map(|(side, rows)| Some((side, rows?))) {
            write(SOLVER_BYTES + side * TABLE_BYTES, bytemuck::cast_slice(rows));
        }
    }
}
