//! Spreading a job over its threads, with the results in order and in bounded memory.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tictally_formats::parallel::{Sequencer, lock, side_by_side};
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Tally;

use super::run::Run;
use super::worker::Worker;

impl Run<'_> {
    /// Has `threads` threads each take pieces from `next`, one at a time, and `work` on them. Each thread has a `state` of its
    /// own, and takes its turn at `sink`.
    ///
    /// An error is a result too, so the one that ends the job is the first by position, not by time.
    pub(crate) fn spread<State, Piece, T>(
        &self,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        self.spread_and_tidy(threads, state, next, work, sink, |_| {})
    }

    /// The same, where a thread has to `tidy` its state after each piece. No other waits for that.
    pub(crate) fn spread_and_tidy<State, Piece, T>(
        &self,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
        tidy: impl Fn(&State) + Sync,
    ) -> Result<()> {
        // With the number of its next piece, or nothing once it has ended.
        let source = Mutex::new((next, Some(0)));
        let sink = Sequencer::new((sink, Ok(0)));
        let has_failed = AtomicBool::new(false);
        let take = |state: &mut State| {
            let (next, unread) = &mut *lock(&source);
            let number = unread.take().filter(|_| !has_failed.load(Relaxed))?;
            let piece = self.watch.check().and_then(|()| next(state)).transpose()?;
            *unread = piece.is_ok().then_some(number + 1);
            Some((number, piece))
        };
        let serve = |index| {
            let mut worker = Worker::new(self, index, self.gpu_for_worker(index));
            let mut state = state();
            while let Some((number, piece)) = take(&mut state) {
                let mut ticket = sink.ticket(number);
                worker.piece = number;
                let result = piece.and_then(|piece| work(&mut worker, &mut state, piece));
                ticket.pass(|(sink, delivered): &mut (_, Result<u64>)| {
                    match delivered {
                        Ok(count) if *count == number => *delivered = result.and_then(sink).map(|()| number + 1),
                        // The thread of an earlier piece has panicked, and joining it passes that on.
                        Ok(_) => *delivered = Err(Error::Cancelled),
                        Err(_) => {}
                    }
                    has_failed.store(delivered.is_err(), Relaxed);
                });
                tidy(&state);
            }
            worker.finish()
        };
        // No GPU is left without a thread to feed it.
        let tallies = side_by_side(0..threads.max(self.gpus().len()), serve);
        sink.into_inner().1?;
        let tally = tallies.into_iter().sum::<Result<Tally>>()?;
        lock(&self.report).tally += tally;
        Ok(())
    }
}
