//! A short step that the pieces of a job take in order, between two that they take side by side.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::parallel::lock;

pub struct Sequencer<T> {
    /// The number of the piece whose turn it is.
    state: Mutex<(u64, T)>,
    turned: Condvar,
}

impl<T> Sequencer<T> {
    pub fn new(state: T) -> Self {
        Self { state: Mutex::new((0, state)), turned: Condvar::new() }
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).1
    }

    /// The turn of piece `number`. Every piece must take its ticket.
    pub fn ticket(&self, number: u64) -> Ticket<'_, T> {
        Ticket(Some((self, number)))
    }
}

/// One that is dropped unused still takes its turn, so that a piece which fails holds up no other.
pub struct Ticket<'a, T>(Option<(&'a Sequencer<T>, u64)>);

impl<T> Ticket<'_, T> {
    /// Waits for the pieces before this one, and runs `step`. It does so only the first time.
    pub fn pass<R>(&mut self, step: impl FnOnce(&mut T) -> R) -> Option<R> {
        let (sequencer, number) = self.0.take()?;
        let waited = sequencer.turned.wait_while(lock(&sequencer.state), |(due, _)| *due != number);
        let (due, state) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        *due += 1;
        sequencer.turned.notify_all();
        Some(step(state))
    }
}

impl<T> Drop for Ticket<'_, T> {
    fn drop(&mut self) {
        self.pass(|_| ());
    }
}
