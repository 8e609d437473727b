//! Watching and stopping jobs from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tictally_rules::errors::{Error, Result};

/// A handle on an engine's jobs, for another thread to watch or stop them.
///
/// ```
/// use tictally::{Engine, Error, Play, Rules};
///
/// let engine = Engine::new();
/// let job = engine.job(Rules::Lines)?;
/// engine.progress().cancel();
/// assert!(matches!(job.simulate(&Play::new(u64::MAX)), Err(Error::Cancelled)));
/// engine.job(Rules::Lines)?.simulate(&Play::new(1000))?;
/// assert_eq!(engine.progress().done(), 1000);
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<ProgressState>);

#[derive(Debug, Default)]
struct ProgressState {
    done: AtomicU64,
    cancellations: AtomicU64,
}

impl Progress {
    /// The bytes read, games played or boards checked by all of the engine's jobs so far.
    pub fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    /// Makes every job that has begun end with [`Error::Cancelled`]. Later ones run as usual.
    pub fn cancel(&self) {
        self.0.cancellations.fetch_add(1, Relaxed);
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.0.done.fetch_add(amount, Relaxed);
    }

    /// A check that fails once there has been a cancellation after this call.
    pub(crate) fn watch(&self) -> Watch<'_> {
        Watch { progress: self, before: self.0.cancellations.load(Relaxed) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Watch<'a> {
    progress: &'a Progress,
    before: u64,
}

impl Watch<'_> {
    pub fn check(self) -> Result<()> {
        if self.progress.0.cancellations.load(Relaxed) == self.before { Ok(()) } else { Err(Error::Cancelled) }
    }
}
