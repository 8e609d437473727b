//! The speed of one row at one size.

use std::time::{Duration, Instant};

use serde::Serialize;
use tictally_rules::errors::Result;

use super::row::Row;

/// A smaller corpus may stay in the caches of the largest cards and processors: 256 MiB.
const UNCACHED_BOARDS: usize = 1 << 26;

/// One timed run.
pub struct Trial {
    pub wall: Duration,
    pub device: Option<Duration>,
    pub is_correct: bool,
}

impl Trial {
    /// Times `work`, and then has `check` look at its result.
    pub fn of<T>(work: impl FnOnce() -> Result<T>, check: impl FnOnce(T) -> Result<bool>) -> Result<Self> {
        let started = Instant::now();
        let result = std::hint::black_box(work()?);
        let wall = started.elapsed();
        Ok(Self { wall, device: None, is_correct: check(result)? })
    }
}

/// The speed of one row at one size. A wrong result leaves every figure null.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The work that was timed.
    pub name: Row,
    /// The adapter's index; null for the CPU.
    pub adapter: Option<usize>,
    /// The boards or games in one sample.
    pub boards: usize,
    /// Whether every result was right.
    pub correct: bool,
    /// From the median sample.
    pub boards_per_second: Option<f64>,
    /// The same in bytes read and written, if the work moves any.
    pub gigabytes_per_second: Option<f64>,
    /// The range of the middle half of the samples, over the median.
    pub spread: Option<f64>,
    /// The bytes a second, as a share of those of a kernel that only reads, or of a copy if that is faster.
    pub share_of_ceiling: Option<f64>,
    /// The same as a share of the card's rated bandwidth.
    pub share_of_peak: Option<f64>,
    /// `device` or `wall`.
    pub clock: &'static str,
    /// The boards may have come from a cache, so the speed need not be that of memory.
    pub cached: bool,
    /// Other work took the processor meanwhile, so the speed may be too low.
    pub contended: bool,
    /// In seconds.
    pub samples: Vec<f64>,
}

impl Measurement {
    /// Sums up `trials`, which were taken if the row was `correct` throughout.
    pub(super) fn of(name: Row, adapter: Option<usize>, boards: usize, trials: Option<Vec<Trial>>) -> Self {
        let correct = trials.is_some();
        let trials = trials.unwrap_or_default();
        // Some drivers give stamps that are stale or longer than the wait for them.
        let on_device: Option<Vec<_>> =
            trials.iter().map(|trial| trial.device.filter(|&time| time <= trial.wall)).collect();
        let clock = if on_device.is_some() && correct { "device" } else { "wall" };
        let times = on_device.unwrap_or_else(|| trials.iter().map(|trial| trial.wall).collect());
        let samples: Vec<f64> = times.iter().map(Duration::as_secs_f64).collect();

        let mut sorted = samples.clone();
        sorted.sort_by(f64::total_cmp);
        let quartile = |quarters: usize| sorted.get(sorted.len() * quarters / 4).copied();
        let boards_per_second = quartile(2).map(|median| boards as f64 / median);
        Self {
            name,
            adapter,
            boards,
            correct,
            boards_per_second,
            gigabytes_per_second: boards_per_second
                .zip(name.bytes_per_board())
                .map(|(speed, bytes)| speed * bytes / 1e9),
            spread: (|| Some((quartile(3)? - quartile(1)?) / quartile(2)?))(),
            share_of_ceiling: None,
            share_of_peak: None,
            clock,
            cached: name.bytes_per_board().is_some() && boards < UNCACHED_BOARDS,
            contended: false,
            samples,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(trials: &[(u64, u64)]) -> Measurement {
        let trial = |&(wall, device)| Trial {
            wall: Duration::from_millis(wall),
            device: Some(Duration::from_millis(device)),
            is_correct: true,
        };
        Measurement::of(Row::GpuTally, Some(0), 1000, Some(trials.iter().map(trial).collect()))
    }

    #[test]
    fn sane_device_times_are_preferred() {
        let measurement = measure(&[(4, 2)]);
        assert_eq!((measurement.clock, measurement.boards_per_second), ("device", Some(500_000.0)));
    }

    #[test]
    fn one_insane_device_time_puts_all_on_the_wall_clock() {
        let measurement = measure(&[(4, 2), (4, 9)]);
        assert_eq!((measurement.clock, measurement.boards_per_second), ("wall", Some(250_000.0)));
    }
}
