//! Spreading a job over its threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::job::Job;
use super::pipeline::Pipeline;
use super::worker::Worker;
use crate::error::Result;
use crate::game::Tally;
use crate::sync::lock;
use crate::threads::side_by_side;

impl Job<'_> {
    /// Has `threads` threads each take pieces from `next`, one at a time, and `work` on them.
    /// `sink` gets the results in order. Each thread has a `state` of its own.
    pub(crate) fn spread<State, Piece, T: Send>(
        &self,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        // No GPU is left without a thread to feed it.
        let threads = threads.max(self.gpus().len());
        let pipeline = Pipeline::new(next, sink, 2 * threads + 2);
        let serve = |index| {
            let (mut worker, mut state) = (Worker::new(self, index, self.gpu_for_worker(index)), state());
            while let Some((number, piece)) = pipeline.take(|next| self.watch.check().and_then(|()| next(&mut state))) {
                worker.piece = number;
                pipeline.finish(number, piece.and_then(|piece| work(&mut worker, &mut state, piece)));
            }
            worker.finish()
        };
        let tallies = side_by_side(0..threads, |index| {
            catch_unwind(AssertUnwindSafe(|| serve(index))).unwrap_or_else(|panic| {
                pipeline.abandon();
                resume_unwind(panic)
            })
        });
        pipeline.into_result()?;
        let tally = tallies.into_iter().sum::<Result<Tally>>()?;
        lock(&self.report).tally += tally;
        Ok(())
    }
}
