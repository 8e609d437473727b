//! How fast each GPU was in a stretch of a soak test.

use std::time::Duration;

/// A stretch of a soak test. The kernels take turns, and each speed is over the whole stretch, so it is below `bench`'s.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// When it ended, from the start of the load.
    pub seconds: f64,
    /// The disagreements within it.
    pub disagreements: u64,
    /// The speed of the tally, summed over the GPUs.
    pub boards_per_second: f64,
    /// The speed of the simulation, summed over the GPUs.
    pub games_per_second: f64,
    /// The bytes that the tally and the test of memory read and wrote, summed over the GPUs.
    pub gigabytes_per_second: f64,
    /// The same for each GPU.
    pub adapters: Vec<AdapterSpeed>,
}

/// One GPU's speed within an [`Interval`]. That of a GPU which has failed is 0.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct AdapterSpeed {
    /// The adapter's index.
    pub index: usize,
    /// The speed of the tally.
    pub boards_per_second: f64,
    /// The speed of the simulation.
    pub games_per_second: f64,
    /// The bytes that the tally and the test of memory read and wrote.
    pub gigabytes_per_second: f64,
}

impl Interval {
    pub(super) fn new(elapsed: Duration, disagreements: u64, adapters: Vec<AdapterSpeed>) -> Self {
        let sum = |speed: fn(&AdapterSpeed) -> f64| adapters.iter().map(speed).sum();
        Self {
            seconds: elapsed.as_secs_f64(),
            disagreements,
            boards_per_second: sum(|adapter| adapter.boards_per_second),
            games_per_second: sum(|adapter| adapter.games_per_second),
            gigabytes_per_second: sum(|adapter| adapter.gigabytes_per_second),
            adapters,
        }
    }
}

/// What one GPU has done of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    pub boards: u64,
    pub games: u64,
    pub words: u64,
}

impl Account {
    pub fn has_both_speeds(&self) -> bool {
        self.boards > 0 && self.games > 0
    }

    /// No launch is timed by itself: the host may find several of them finished at once.
    pub fn speed(&self, index: usize, time: Duration) -> AdapterSpeed {
        let per_second = |items: u64| items as f64 / time.as_secs_f64();
        AdapterSpeed {
            index,
            boards_per_second: per_second(self.boards),
            games_per_second: per_second(self.games),
            // A board is a word.
            gigabytes_per_second: per_second(self.boards + self.words) * size_of::<u32>() as f64 / 1e9,
        }
    }
}
