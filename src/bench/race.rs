//! Timing rows in turns, so that whatever slows the machine slows them all.

use std::time::{Duration, Instant};

use tictally_rules::errors::{Error, Result};

use super::contention::Contention;
use super::measurement::{Measurement, Trial};
use super::row::Row;

const ROUNDS: usize = 3;
/// A turn takes one sample, and more until it has lasted this long or has the most.
const TURN: Duration = Duration::from_millis(33);
const MAX_SAMPLES_IN_A_TURN: usize = 10;
/// A card clocks down while others have their turns, and takes about this long to come back.
const WARM_UP: Duration = Duration::from_millis(300);

/// One row on one device, ready to be timed.
pub struct Contestant<'a> {
    pub row: Row,
    pub adapter: Option<usize>,
    pub is_on_card: bool,
    trial: Box<dyn FnMut() -> Result<Trial> + 'a>,
    /// The samples so far; nothing once a result has been wrong.
    trials: Option<Vec<Trial>>,
    pub failure: Option<Error>,
}

impl<'a> Contestant<'a> {
    pub fn new(row: Row, adapter: Option<usize>, trial: impl FnMut() -> Result<Trial> + 'a) -> Self {
        Self { row, adapter, is_on_card: false, trial: Box::new(trial), trials: Some(Vec::new()), failure: None }
    }

    /// It first runs untimed for `warm_up`.
    fn take_turn(&mut self, warm_up: Duration) -> Result<()> {
        let Some(mut trials) = self.trials.take() else { return Ok(()) };
        // The others have had the caches since. A long run makes that cost vanish.
        let mut needs_warming = !warm_up.is_zero() || trials.last().is_none_or(|last| last.wall < TURN);
        let mut warm_since = None;
        while needs_warming {
            if !(self.trial)()?.is_correct {
                return Ok(());
            }
            // The first run may spend its time on compiling the shader.
            needs_warming = warm_since.get_or_insert_with(Instant::now).elapsed() < warm_up;
        }
        let started = Instant::now();
        let most = trials.len() + MAX_SAMPLES_IN_A_TURN;
        loop {
            trials.push((self.trial)()?);
            if trials.len() == most || started.elapsed() >= TURN {
                break;
            }
        }
        self.trials = trials.iter().all(|trial| trial.is_correct).then_some(trials);
        Ok(())
    }

    pub fn into_measurement(self, boards: usize, contended: bool) -> Measurement {
        Measurement { contended, ..Measurement::of(self.row, self.adapter, boards, self.trials) }
    }
}

/// Gives each contestant its turns, and tells whether other work competed for the `threads`.
pub fn race(contestants: &mut [Contestant], threads: usize, mut on_turn: impl FnMut(Row)) -> bool {
    let mut contention = Contention::default();
    contention.probe(threads);
    for _ in 0..ROUNDS {
        let mut warm = None;
        for contestant in contestants.iter_mut() {
            on_turn(contestant.row);
            let is_cold = contestant.is_on_card && warm != contestant.adapter;
            if let Err(error) = contestant.take_turn(if is_cold { WARM_UP } else { Duration::ZERO }) {
                contestant.failure = Some(error);
            }
            warm = contestant.adapter;
        }
        contention.probe(threads);
    }
    contention.is_high()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    fn trial(is_correct: bool) -> Result<Trial> {
        Ok(Trial { wall: Duration::from_millis(1), device: None, is_correct })
    }

    #[test]
    fn rows_take_turns() {
        let order = RefCell::new(Vec::new());
        let contestant = |row| {
            let order = &order;
            Contestant::new(row, None, move || {
                order.borrow_mut().push(row);
                trial(true)
            })
        };
        race(&mut [contestant(Row::CpuRead), contestant(Row::CpuTally)], 1, |_| ());
        order.borrow_mut().dedup();
        assert_eq!(order.into_inner(), [Row::CpuRead, Row::CpuTally].repeat(ROUNDS));
    }

    #[test]
    fn a_card_is_warm_before_its_first_sample() {
        let started = Instant::now();
        let since_start = || Ok(Trial { wall: started.elapsed(), device: None, is_correct: true });
        let mut contestants = [Contestant { is_on_card: true, ..Contestant::new(Row::GpuRead, Some(0), since_start) }];
        race(&mut contestants, 1, |_| ());
        let [measurement] = contestants.map(|contestant| contestant.into_measurement(1000, false));
        let [first, .., last] = measurement.samples[..] else { panic!("it took no samples") };
        assert!(first >= WARM_UP.as_secs_f64() && last >= ROUNDS as f64 * WARM_UP.as_secs_f64());
    }

    #[test]
    fn one_wrong_result_withholds_the_speed() {
        let mut results = (0..).map(|number| number != 3);
        let mut contestants = [Contestant::new(Row::CpuTally, None, || trial(results.next().unwrap()))];
        race(&mut contestants, 1, |_| ());
        let [measurement] = contestants.map(|contestant| contestant.into_measurement(1000, false));
        assert!(!measurement.correct && measurement.boards_per_second.is_none() && measurement.samples.is_empty());
    }
}
