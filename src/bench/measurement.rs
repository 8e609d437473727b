//! Timing one row at one size.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::row::Row;
use crate::error::Result;

const MIN_SAMPLES: usize = 3;
const MAX_SAMPLES: usize = 31;
/// Samples beyond the least are taken until this much time has gone.
const BUDGET: Duration = Duration::from_millis(100);
/// A first run this long has made any cost of warming up vanish, and counts as a sample.
const NEEDS_NO_WARM_UP: Duration = Duration::from_millis(400);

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
pub struct Measurement {
    pub name: Row,
    /// The adapter's index; null for the CPU.
    pub adapter: Option<usize>,
    pub boards: usize,
    pub correct: bool,
    /// From the median sample.
    pub boards_per_second: Option<f64>,
    pub gigabytes_per_second: Option<f64>,
    /// The range of the middle half of the samples, over the median.
    pub spread: Option<f64>,
    pub share_of_ceiling: Option<f64>,
    pub share_of_peak: Option<f64>,
    /// `device` or `wall`.
    pub clock: &'static str,
    /// In seconds.
    pub samples: Vec<f64>,
}

impl Measurement {
    pub(super) fn take(
        name: Row,
        adapter: Option<usize>,
        boards: usize,
        mut trial: impl FnMut() -> Result<Trial>,
    ) -> Result<Self> {
        let warm_up = trial()?;
        let mut correct = warm_up.is_correct;
        let mut trials: Vec<_> =
            Some(warm_up).filter(|it| it.wall > NEEDS_NO_WARM_UP && boards > 1 << 22).into_iter().collect();
        let started = Instant::now();
        while correct && (trials.len() < MIN_SAMPLES || (trials.len() < MAX_SAMPLES && started.elapsed() < BUDGET)) {
            trials.push(trial()?);
            correct = trials.iter().all(|it| it.is_correct);
        }
        trials.retain(|_| correct);
        // Some drivers give stamps that are stale or longer than the wait for them.
        let on_device: Option<Vec<_>> = trials.iter().map(|it| it.device.filter(|&time| time <= it.wall)).collect();
        let clock = if on_device.is_some() && correct { "device" } else { "wall" };
        let times = on_device.unwrap_or_else(|| trials.iter().map(|it| it.wall).collect());
        let samples: Vec<f64> = times.iter().map(Duration::as_secs_f64).collect();

        let mut sorted = samples.clone();
        sorted.sort_by(f64::total_cmp);
        let quartile = |quarters: usize| sorted.get(sorted.len() * quarters / 4).copied();
        let boards_per_second = quartile(2).map(|median| boards as f64 / median);
        Ok(Self {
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
            samples,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(trials: &[(u64, Option<u64>, bool)]) -> Measurement {
        let mut trials = trials.iter().cycle().map(|&(wall, device, is_correct)| Trial {
            wall: Duration::from_millis(wall),
            device: device.map(Duration::from_millis),
            is_correct,
        });
        Measurement::take(Row::GpuTally, Some(0), 1000, || Ok(trials.next().unwrap())).unwrap()
    }

    #[test]
    fn sane_device_times_are_preferred() {
        let measurement = measure(&[(4, Some(2), true)]);
        assert_eq!((measurement.clock, measurement.boards_per_second), ("device", Some(500_000.0)));
    }

    #[test]
    fn one_insane_device_time_puts_all_on_the_wall_clock() {
        let measurement = measure(&[(4, Some(2), true), (4, Some(9), true)]);
        assert_eq!((measurement.clock, measurement.boards_per_second), ("wall", Some(250_000.0)));
    }

    #[test]
    fn one_wrong_result_withholds_the_speed() {
        let measurement = measure(&[(4, None, true), (4, None, true), (4, None, false)]);
        assert!(!measurement.correct && measurement.boards_per_second.is_none() && measurement.samples.is_empty());
    }
}
