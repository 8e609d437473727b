//! Keeping a GPU at full load for a time, and telling how that goes.

use std::time::{Duration, Instant};

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Rules;

use super::compare::Backends;
use super::findings::{Disagreements, Verification};
use super::load::{Load, Round};
use crate::engine::{Backend, Engine};
use crate::gpu::Memory;

/// A test is reported in this many intervals, or more where they would be over a minute long.
const INTERVALS: u32 = 10;
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

/// A stretch of a soak test.
#[derive(Clone, Copy, Debug, serde::Serialize)]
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
}

/// What a soak test is to do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Soak {
    /// Its self-test tries all 2^32 words.
    pub exhaustive: bool,
    /// How long the load lasts, from the end of the self-test. There is always one round.
    pub duration: Duration,
    /// The bytes of each GPU's memory of which every bit is checked in each round.
    pub memory: u64,
}

impl Verification {
    /// Runs the self-test, and then loads the GPUs with fresh data. `on_interval` hears how each stretch went.
    ///
    /// A GPU that fails under the load ends the test, as a disagreement. A test that is
    /// [cancelled](crate::Progress::cancel) gives what it has found.
    pub fn soak(engine: &Engine, rule_sets: &[Rules], soak: &Soak, on_interval: impl FnMut(Interval)) -> Result<Self> {
        let mut verification = Self::default();
        match verification.run_soak(engine, rule_sets, soak, on_interval) {
            Err(Error::Cancelled) => verification.interrupted = true,
            Err(error) if verification.disagreements > 0 => verification.note_failure(error.to_string()),
            ended => ended?,
        }
        Ok(verification)
    }

    fn run_soak(
        &mut self,
        engine: &Engine,
        rule_sets: &[Rules],
        soak: &Soak,
        mut on_interval: impl FnMut(Interval),
    ) -> Result<()> {
        let watch = engine.progress.watch();
        let on_gpu = engine.on(Backend::Gpu, None);
        let backends = Backends { engine: &on_gpu, gpus: on_gpu.open_gpus()?.gpus, levels: vec![engine.simd_level()] };
        // Memory that cannot be had should be refused now, and not after the self-test.
        let memories = Memory::allocate(&backends.gpus, soak.memory)?;
        watch.check()?;
        self.test_machine(engine, rule_sets, soak.exhaustive)?;
        let loads = backends.gpus.iter().zip(memories).map(|(gpu, memory)| Load::new(&backends, gpu, memory));
        let mut loads: Vec<_> = loads.collect::<Result<_>>()?;
        let mut rounds = (1..).zip(rule_sets.iter().cycle()).map(|(seed, &rules)| Round::new(&backends, seed, rules));
        let mut next = rounds.next();

        let started = Instant::now();
        let interval_length = (soak.duration / INTERVALS).min(LONGEST_INTERVAL);
        let mut speeds = Vec::new();
        let mut interval_start = started;
        let mut reported = self.disagreements;
        while let Some(round) = next.take().transpose()? {
            // The next round is made meanwhile, so that the GPUs do not wait for it.
            let loaded = std::thread::scope(|scope| {
                _ = std::thread::Builder::new().spawn_scoped(scope, || next = rounds.next());
                round.run(&backends, &mut loads, self)
            });
            next = next.or_else(|| rounds.next());
            let is_over = loaded.is_err() || watch.check().is_err() || started.elapsed() >= soak.duration;
            match loaded {
                Ok(speed) => speeds.push(speed),
                Err(Error::Cancelled) => {}
                Err(error) => self.note_failure(format!("after {:.0} s: {error}", started.elapsed().as_secs_f64())),
            }
            if is_over || interval_start.elapsed() >= interval_length {
                let mean =
                    |kind: usize| speeds.iter().map(|speed| speed[kind]).sum::<f64>() / speeds.len().max(1) as f64;
                on_interval(Interval {
                    seconds: started.elapsed().as_secs_f64(),
                    disagreements: self.disagreements - reported,
                    boards_per_second: mean(0),
                    games_per_second: mean(1),
                });
                speeds = Vec::new();
                interval_start = Instant::now();
                reported = self.disagreements;
            }
            if is_over {
                break;
            }
        }
        watch.check()
    }

    fn note_failure(&mut self, failure: String) {
        let mut findings = Disagreements::default();
        findings.note(None, || failure);
        self.add(findings, |_| String::new());
    }
}
