//! Watching and stopping a job from outside.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Error, Result};

/// How far an engine's jobs have come, for another thread to watch or stop.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// The bytes read, games played or boards checked so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Makes the job, and any later one, end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Fails if the job is to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }
}
