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
use super::flight::{Flight, IN_FLIGHT};
use super::kernel::{Kernel, Uniforms};
use super::pace::{FEWEST_GAMES, LaunchPace};

const SOLVER_BYTES: usize = Board::KEYS * size_of::<u32>();
const TABLE_BYTES: usize = ROWS * size_of::<AliasColumns>();

/// One thread's way to play games on the GPU.
#[derive(Debug)]
pub struct GameLauncher {
    gpu: &'static Gpu,
    flight: Flight<()>,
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
            Ok(Self { gpu, flight: Flight::new(gpu), tables, is_solved: false, pace: LaunchPace::new() })
        })
    }

    /// How many games the GPU has shown that it can play for one wait.
    pub fn batch_games(&self) -> u64 {
        IN_FLIGHT as u64 * self.pace.games
    }

    /// Plays and tallies `plan`.
    pub fn simulate(&mut self, plan: Plan) -> Result<Tally> {
        block_on(self.simulate_async(plan))
    }

    pub async fn simulate_async(&mut self, mut plan: Plan<'_>) -> Result<Tally> {
        let mut tally = Tally::default();
        while let Some(part) = plan.take(self.batch_games()) {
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

    /// Submits `plan` in parts of `most` games, all before it waits for the first.
    async fn play(&mut self, mut plan: Plan<'_>, most: u64, mut games: Option<&mut Vec<Game>>) -> Result<Tally> {
        let kernel = Kernel::play(&plan, games.is_some());
        self.flight.abandon();
        self.write_tables(&plan)?;
        while let Some(part) = plan.take(most) {
            self.flight.launch(kernel, &self.tables, &Uniforms::games(&part), ())?;
        }
        let mut take_games = |bytes: &[u8]| {
            let written: &[Game] = bytemuck::try_cast_slice(bytes).ok()?;
            games.as_mut()?.extend_from_slice(written);
            Some(written.iter().map(Game::outcome).collect())
        };
        let mut total = Tally::default();
        while let Some(((), tally)) = self.flight.land(&mut take_games).await? {
            total += tally;
        }
        Ok(total)
    }

    fn write_tables(&mut self, plan: &Plan) -> Result<()> {
        let gpu = self.gpu;
        let write = |at: usize, bytes: &[u8]| gpu.queue.write_buffer(&self.tables, at as u64, bytes);
        gpu.guarded(|| {
            if plan.has_perfect_moves() && !std::mem::replace(&mut self.is_solved, true) {
                write(0, bytemuck::cast_slice(&solver::BEST_MOVES));
            }
            for (side, rows) in (0..).zip(plan.tables).filter_map(|(side, rows)| Some((side, rows?))) {
                write(SOLVER_BYTES + side * TABLE_BYTES, bytemuck::cast_slice(rows));
            }
            Ok(())
        })
    }
}
