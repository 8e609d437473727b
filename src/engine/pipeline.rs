//! Parallel work whose results arrive in order, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::sync::lock;

/// Numbers pieces of work as they are taken, and hands their results to a sink in that order.
///
/// Errors are results too, so the one that ends the job is the first by position, not by time.
pub struct Pipeline<Source, T, Sink> {
    /// The source, and the number of its next piece; nothing once it has ended.
    source: Mutex<(Source, Option<u64>)>,
    sink: Mutex<Sink>,
    queue: Mutex<Queue<T>>,
    has_room: Condvar,
    /// How many pieces may be taken and not yet delivered.
    window: usize,
}

struct Queue<T> {
    finished: BTreeMap<u64, Result<T>>,
    next_to_deliver: u64,
    in_hand: usize,
    error: Option<Error>,
}

impl<Source, T, Sink: FnMut(T) -> Result<()>> Pipeline<Source, T, Sink> {
    pub fn new(source: Source, sink: Sink, window: usize) -> Self {
        let queue = Queue { finished: BTreeMap::new(), next_to_deliver: 0, in_hand: 0, error: None };
        Self {
            source: Mutex::new((source, Some(0))),
            sink: Mutex::new(sink),
            queue: Mutex::new(queue),
            has_room: Condvar::new(),
            window,
        }
    }

    /// Takes the next piece and its number, unless the job is over.
    pub fn take<Piece>(&self, next: impl FnOnce(&mut Source) -> Result<Option<Piece>>) -> Option<(u64, Result<Piece>)> {
        let is_full = |queue: &mut Queue<T>| queue.in_hand >= self.window && queue.error.is_none();
        let mut queue = self.has_room.wait_while(lock(&self.queue), is_full).unwrap_or_else(PoisonError::into_inner);
        if queue.error.is_some() {
            return None;
        }
        queue.in_hand += 1;
        drop(queue);

        let (source, next_number) = &mut *lock(&self.source);
        let taken = next_number.take().and_then(|number| Some((number, next(source).transpose()?)));
        match &taken {
            Some((number, piece)) => *next_number = piece.is_ok().then_some(number + 1),
            None => self.release(&mut lock(&self.queue)),
        }
        taken
    }

    /// Hands in the result of piece `number`, and delivers all that are now due.
    pub fn finish(&self, number: u64, result: Result<T>) {
        let mut queue = lock(&self.queue);
        queue.finished.insert(number, result);
        // While one thread is in the sink the due result is out of the queue, so no other can enter.
        while let Some(due) = Some(queue.next_to_deliver).and_then(|due| queue.finished.remove(&due)) {
            drop(queue);
            let delivered = due.and_then(&mut *lock(&self.sink));
            queue = lock(&self.queue);
            match delivered {
                Ok(()) => queue.next_to_deliver += 1,
                Err(error) => queue.error = Some(error),
            }
            self.release(&mut queue);
        }
    }

    /// Ends the job, so that no thread waits for a piece that will never be finished.
    pub fn abandon(&self) {
        lock(&self.queue).error.get_or_insert(Error::Cancelled);
        self.has_room.notify_all();
    }

    fn release(&self, queue: &mut Queue<T>) {
        // Waking is a system call, so it is done only when a thread may be waiting.
        if queue.in_hand >= self.window || queue.error.is_some() {
            self.has_room.notify_all();
        }
        queue.in_hand -= 1;
    }

    pub fn into_result(self) -> Result<()> {
        lock(&self.queue).error.take().map_or(Ok(()), Err)
    }
}
