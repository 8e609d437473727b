//! Running a job over a range of synthetic games.

use std::sync::Mutex;
use std::time::Duration;

use tictally_formats::parallel::{lock, side_by_side};
use tictally_rules::errors::Result;
use tictally_rules::game::{Game, Rules, Tally};
use tictally_rules::play::{Plan, Play};
use web_time::Instant;

use super::run::Run;
use super::settings::Engine;
use super::worker::Worker;
use crate::gpu::GameLauncher;

/// The games that the CPU stores at a time, which should stay in its cache.
const CPU_GAMES: u64 = 1 << 13;
/// All threads together store about this many games from a GPU, but each enough for a thousand workgroups.
const GPU_GAMES: u64 = 1 << 21;
const MIN_GPU_GAMES: u64 = 1 << 18;
/// How long the CPU plays before its speed is believed.
const TRIAL: Duration = Duration::from_millis(100);
/// A job has to wait for a driver that it has begun to load, so it must have more left than that can take.
const WORTH_A_GPU: Duration = Duration::from_secs(3);

/// The games of a simulation that no worker has taken yet. Tallies need no order, so nobody waits for anybody.
struct Unplayed<'t>(Mutex<Plan<'t>>);

impl<'t> Unplayed<'t> {
    fn take_for(&self, worker: &Worker) -> Option<Plan<'t>> {
        lock(&self.0).take(worker.batch_games())
    }
}

impl Run<'_> {
    /// Adds the outcomes of `play` to the tally.
    pub fn simulate(&self, play: &Play) -> Result<()> {
        let plan = Plan::new(play)?;
        let unplayed = Unplayed(Mutex::new(plan));
        let started = Instant::now();
        let is_long = || {
            let left = lock(&unplayed.0).games;
            let elapsed = started.elapsed();
            let seconds_left = elapsed.as_secs_f64() * left as f64 / (plan.games - left) as f64;
            self.engine.tuning.is_eager_for_gpu || (elapsed > TRIAL && seconds_left > WORTH_A_GPU.as_secs_f64())
        };
        // The GPU is opened by a thread of its own, while the CPU's threads play on.
        let join_late = || {
            let Some(member) = self.seek_gpu() else { return Ok(Tally::default()) };
            let worker = Worker::new(self, 0, Some(member));
            self.play(unplayed.take_for(&worker), worker, &unplayed, || ())
        };
        // Each worker is dealt its first games here, so that a short job starts no idle thread.
        let dealt: Vec<_> = self.players().map_while(|worker| Some((unplayed.take_for(&worker)?, worker))).collect();
        let tallies = std::thread::scope(|scope| {
            let latecomer = std::sync::OnceLock::new();
            let after_each_batch = || {
                if latecomer.get().is_none() && self.may_seek_gpu() && is_long() {
                    latecomer.get_or_init(|| std::thread::Builder::new().spawn_scoped(scope, join_late).ok());
                }
            };
            let mut tallies =
                side_by_side(dealt, |(first, worker)| self.play(Some(first), worker, &unplayed, after_each_batch));
            let late = latecomer.into_inner().flatten();
            tallies.extend(late.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
            tallies
        });
        let tally = tallies.into_iter().sum::<Result<Tally>>()?;
        lock(&self.report).tally += tally;
        Ok(())
    }

    /// A worker for each GPU, which one submission fills, and then the CPU's.
    ///
    /// A thread that feeds a card mostly sleeps, but a software adapter needs a core.
    fn players(&self) -> impl Iterator<Item = Worker<'_>> {
        let software = self.gpus().iter().filter(|member| member.gpu.info.software).count();
        let on_cpu = if self.may_use_cpu() { self.threads.saturating_sub(software).max(1) } else { 0 };
        let members = self.gpus().iter().map(Some).chain(std::iter::repeat_n(None, on_cpu));
        members.enumerate().map(|(index, member)| Worker::new(self, index, member))
    }

    /// Has `worker` play `first`, and then what it can get of `unplayed`.
    fn play<'t>(
        &self,
        first: Option<Plan<'t>>,
        mut worker: Worker,
        unplayed: &Unplayed<'t>,
        after_each_batch: impl Fn(),
    ) -> Result<Tally> {
        let mut next = first;
        while let Some(batch) = next {
            let played = self.watch.check().and_then(|()| worker.simulate(batch));
            // An error leaves nothing for the other workers, who then stop too.
            played.inspect_err(|_| lock(&unplayed.0).games = 0)?;
            self.engine.progress.advance(batch.games);
            after_each_batch();
            next = unplayed.take_for(&worker);
        }
        worker.finish()
    }

    /// The tally of `play` on `engine`.
    pub(crate) fn tally_of(engine: &Engine, play: &Play) -> Result<Tally> {
        let run = Run::open(engine, Rules::Lines)?;
        run.simulate(play).map(|()| run.report().tally)
    }

    /// Has threads generate the games of `play` and `work` on them, at most `most_games` at a time if it makes much of each.
    /// `sink` gets the results in order.
    pub(crate) fn generate<T: Send>(
        &self,
        play: &Play,
        most_games: Option<usize>,
        work: impl Fn(&mut Worker, &[Game]) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let mut plan = Plan::new(play)?;
        let threads = plan.games.div_ceil(CPU_GAMES).clamp(1, self.threads as u64);
        let generate = |worker: &mut Worker, games: &mut Vec<Game>, part: Plan| {
            // `work` runs even after a failure, since later pieces may wait for this one to take its turn there.
            let generated = worker.generate(part, games).inspect_err(|_| games.clear());
            self.engine.progress.advance(part.games);
            generated.and(work(worker, games))
        };
        let gpu_games = (GPU_GAMES / threads).clamp(MIN_GPU_GAMES, GameLauncher::MAX_STORED_GAMES);
        let usual = if self.gpus().is_empty() { CPU_GAMES } else { gpu_games };
        let part_games = most_games.map_or(usual, |most| most as u64);
        let next = |_: &mut Vec<Game>| Ok(plan.take(part_games));
        self.spread(threads as usize, Vec::new, next, generate, sink)
    }
}
