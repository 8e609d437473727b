//! Running a job over a range of synthetic games.

use super::worker::CPU_APPETITE;
use super::{Run, Worker};
use crate::Result;
use crate::game::Game;
use crate::play::{Plan, Play};

/// The games that are stored at a time. The CPU's should stay in its cache; the GPU's must fill it.
const CPU_GAMES: u64 = 1 << 13;
const GPU_GAMES: u64 = 1 << 16;

impl Run<'_> {
    /// Adds the outcomes of `play` to the tally.
    pub fn simulate(&self, play: &Play) -> Result<()> {
        let mut plan = Plan::new(play)?;
        // One submission fills a GPU, and a second thread's would spoil the timing of the first.
        let threads = if self.may_use_cpu() { self.threads_for(plan.games.div_ceil(CPU_APPETITE)) } else { 1 };
        let simulate = |worker: &mut Worker, (): &mut (), part: Plan| {
            worker.simulate(part).map(|()| self.engine.progress.advance(part.games))
        };
        // Tallies need no order, so no thread waits while a slow adapter finishes an earlier piece.
        self.spread_within(usize::MAX, threads, || (), |worker, ()| Ok(plan.take(worker.appetite())), simulate, Ok)
    }

    /// Has threads generate the games of `play` in parts and `work` on them; `sink` gets the results in order.
    pub fn generate<T: Send>(
        &self,
        play: &Play,
        work: impl Fn(&[Game]) -> T + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let mut plan = Plan::new(play)?;
        let threads = self.threads_for(plan.games.div_ceil(CPU_GAMES));
        let generate = |worker: &mut Worker, games: &mut Vec<Game>, part: Plan| {
            worker.generate(part, games)?;
            self.engine.progress.advance(part.games);
            Ok(work(games))
        };
        let next =
            |_: &mut Worker, _: &mut Vec<Game>| Ok(plan.take(if self.gpu().is_some() { GPU_GAMES } else { CPU_GAMES }));
        self.spread(threads, Vec::new, next, generate, sink)
    }

    fn threads_for(&self, pieces: u64) -> usize {
        pieces.clamp(1, self.threads as u64) as usize
    }
}
