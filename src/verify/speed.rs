//! How fast each GPU was in a stretch of a soak test.

use std::time::Duration;

/// A stretch of a soak test. A kernel's speed is taken over the time in which that kernel ran.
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

/// Some boards, games or words, and the time that they took.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub items: u64,
    pub time: Duration,
}

impl Work {
    fn per_second(self) -> f64 {
        if self.time.is_zero() { 0.0 } else { self.items as f64 / self.time.as_secs_f64() }
    }
}

/// What one GPU has done of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    pub boards: Work,
    pub games: Work,
    pub words: Work,
}

impl Account {
    pub fn has_both_speeds(&self) -> bool {
        self.boards.items > 0 && self.games.items > 0
    }

    pub fn speed(&self, index: usize) -> AdapterSpeed {
        // A board is a word.
        let words = Work { items: self.boards.items + self.words.items, time: self.boards.time + self.words.time };
        AdapterSpeed {
            index,
            boards_per_second: self.boards.per_second(),
            games_per_second: self.games.per_second(),
            gigabytes_per_second: words.per_second() * size_of::<u32>() as f64 / 1e9,
        }
    }
}
