//! Spreading a job over its threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::pipeline::Pipeline;
use super::run::Run;
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::sync::lock;

/// A job that has done fewer pieces by the time a GPU is due is only waiting for its input.
const PIECES_BEFORE_GPU: u64 = 8;

impl Run<'_> {
    /// Has up to `threads` threads each take pieces from `next`, one at a time, and `work` on them.
    /// `sink` gets the results in order. Each thread has a `state` of its own.
    pub(super) fn spread<State, Piece, T: Send>(
        &self,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut Worker, &mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        self.spread_within(2 * threads + 2, threads, state, next, work, sink)
    }

    /// The same, where up to `window` pieces may be taken before the first of them is done.
    pub(super) fn spread_within<State, Piece, T: Send>(
        &self,
        window: usize,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut Worker, &mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let pipeline = Pipeline::new(next, sink, window);
        let is_cancelled = || self.engine.progress.is_cancelled();
        let serve = |index| {
            let (mut worker, mut state) = (Worker::new(self, index), state());
            while let Some((number, piece)) =
                pipeline.take(|next| if is_cancelled() { Err(Error::Cancelled) } else { next(&mut worker, &mut state) })
            {
                pipeline.finish(number, piece.and_then(|piece| work(&mut worker, &mut state, piece)));
                if number >= PIECES_BEFORE_GPU {
                    self.seek_gpu();
                }
            }
            worker.finish()
        };
        let serve = |index| catch_unwind(AssertUnwindSafe(|| serve(index))).inspect_err(|_| pipeline.abandon());
        let finished = std::thread::scope(|scope| {
            // If the system grants fewer threads, those that there are do all the work.
            let spawn = |index| std::thread::Builder::new().spawn_scoped(scope, move || serve(index)).ok();
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let own = serve(0);
            helpers.into_iter().map(|helper| helper.join().and_then(|served| served)).chain([own]).collect::<Vec<_>>()
        });
        let finished: Result<Vec<_>> =
            finished.into_iter().map(|it| it.unwrap_or_else(|panic| resume_unwind(panic))).collect();
        pipeline.into_result()?;
        let tally = finished?.into_iter().sum();
        lock(&self.report).tally += tally;
        Ok(())
    }
}
