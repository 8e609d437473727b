//! A short step that the pieces of a job take in order, between two that they take side by side.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::sync::lock;

pub struct Turnstile<T> {
    /// The number of the piece whose turn it is.
    state: Mutex<(u64, T)>,
    turned: Condvar,
}

impl<T> Turnstile<T> {
    pub fn new(state: T) -> Self {
        Self { state: Mutex::new((0, state)), turned: Condvar::new() }
    }

    /// Waits for the pieces before `number`, and runs `step`. Every piece must pass, even one that has failed.
    pub fn pass<R>(&self, number: u64, step: impl FnOnce(&mut T) -> R) -> R {
        let waited = self.turned.wait_while(lock(&self.state), |(due, _)| *due != number);
        let (due, state) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        *due += 1;
        self.turned.notify_all();
        step(state)
    }
}
