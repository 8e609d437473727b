//! How many games to give a GPU at a time.

use std::time::Duration;

/// Windows resets a GPU that is busy for two seconds, so a submission aims far below that.
const SUBMISSION_TIME: Duration = Duration::from_millis(50);
/// Firefox answers on a timer of 100 ms. A longer wait is taken for work.
const LONGEST_ROUND_TRIP: Duration = Duration::from_millis(120);
/// Few enough for the slowest adapter.
pub const FEWEST_GAMES: u64 = 1 << 16;
/// Keeps the 32-bit counters and indices from overflowing.
const MOST_GAMES: u64 = 1 << 30;

/// Sizes submissions by the time that they take above the round trip.
#[derive(Debug)]
pub struct LaunchPace {
    pub games: u64,
    /// Unknown until the first wait, which compiles the shader, is over.
    round_trip: Option<Duration>,
}

impl LaunchPace {
    pub fn new() -> Self {
        Self { games: FEWEST_GAMES, round_trip: None }
    }

    /// Learns from one wait for `games`, which were sent in submissions of the present size.
    pub fn note(&mut self, games: u64, waited: Duration) {
        let Some(round_trip) = &mut self.round_trip else { return self.round_trip = Some(Duration::ZERO) };
        if self.games == FEWEST_GAMES {
            *round_trip = waited.min(LONGEST_ROUND_TRIP);
        }
        let each = waited.saturating_sub(*round_trip) / games.div_ceil(self.games).max(1) as u32;
        if each > 2 * SUBMISSION_TIME {
            self.games = (self.games / 2).max(FEWEST_GAMES);
        } else if each < SUBMISSION_TIME / 2 && games >= self.games {
            self.games = (self.games * 2).min(MOST_GAMES);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_settle_near_their_time_whatever_the_round_trip() {
        for (speed, timer) in [(1e7, 1e-4), (1e9, 1e-4), (1e7, 0.1), (1e9, 0.1)] {
            let mut pace = LaunchPace::new();
            pace.note(pace.games, Duration::from_secs(3));
            for _ in 0..30 {
                let ticks = (4.0 * pace.games as f64 / speed / timer).ceil();
                pace.note(4 * pace.games, Duration::from_secs_f64(ticks * timer));
            }
            let seconds = pace.games as f64 / speed;
            assert!((0.02..0.15).contains(&seconds), "{seconds} s at {speed} games a second, on a timer of {timer} s");
        }
    }
}
