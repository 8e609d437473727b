//! Noticing that other work wants the processor.
//!
//! A steady load slows every sample alike, so their spread does not show it. A thread that does nothing but
//! read the clock does: it sees a gap each time that it is made to wait, by a process, a quota or a hypervisor.

use std::time::{Duration, Instant};

use tictally_formats::parallel::side_by_side;

/// Several of a scheduler's time slices.
const PROBE: Duration = Duration::from_millis(25);
/// An interrupt is shorter than this.
const GAP: Duration = Duration::from_micros(200);
/// A thread that shares its core with one busy process loses half.
const HIGH_SHARE: f64 = 0.25;

/// For each probe, the share of its time in which the most hindered thread did not run.
#[derive(Default)]
pub struct Contention(Vec<f64>);

impl Contention {
    pub fn probe(&mut self, threads: usize) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Time counts from before the threads start, since they may have to wait for that too.
        let started = Instant::now();
        let waits = side_by_side(0..threads.min(cores), |_| share_lost(started));
        self.0.push(waits.into_iter().fold(0.0, f64::max));
    }

    /// One bad probe may be chance.
    pub fn is_high(&self) -> bool {
        self.0.iter().filter(|&&share| share > HIGH_SHARE).count() > self.0.len() / 2
    }
}

fn share_lost(started: Instant) -> f64 {
    let mut last = Duration::ZERO;
    let mut lost = Duration::ZERO;
    while last < PROBE {
        let now = started.elapsed();
        if now - last > GAP {
            lost += now - last;
        }
        last = now;
    }
    lost.div_duration_f64(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_was_kept_waiting_has_lost_that_time() {
        assert_eq!(share_lost(Instant::now() - 2 * PROBE), 1.0);
        assert!(Contention(vec![0.5, 0.0, 0.4, 0.5]).is_high() && !Contention(vec![0.9, 0.0, 0.0, 0.01]).is_high());
    }
}
