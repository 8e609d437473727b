//! Keeping GPUs at full load for a time, and telling how that goes.
//!
//! Each GPU has a thread that keeps it busy. One more makes fresh work, and the caller's reports on them all.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, ScopedJoinHandle, sleep};
use std::time::{Duration, Instant};

use tictally_formats::parallel::{lock, side_by_side};
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Rules;

use super::compare::Backends;
use super::findings::{Disagreements, Verification};
use super::load::{Load, Shared};
use super::reporter::Reporter;
use super::round::Round;
use super::speed::{Account, Interval};
use crate::engine::{Engine, Run};
use crate::gpu::machine::available_memory;
use crate::gpu::{Gpu, Piece};

/// How long the load stays on one round's data.
const ROUND: Duration = Duration::from_secs(1);
/// What the rest of the test needs of the host's memory, and what it needs beyond all that the self-test has left in use.
const HOST_RESERVE: u64 = 1 << 30;
const HOST_RESERVE_AFTER_SELF_TEST: u64 = 1 << 27;
const TICK: Duration = Duration::from_millis(20);

/// What a soak test is to do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Soak {
    /// Its self-test tries all 2^32 words.
    pub exhaustive: bool,
    /// How long the load lasts, from the end of the self-test. It goes on until each bit of `memory` has been tried.
    pub duration: Duration,
    /// The bytes of each GPU's memory that are written and checked, again and again.
    pub memory: u64,
    /// In their place, this share of each GPU's memory, as far as the rest of the test leaves it free.
    /// Only Vulkan tells its size.
    pub memory_share: Option<f64>,
    /// It ends at its first disagreement.
    pub fail_fast: bool,
}

impl Soak {
    fn memory_of(&self, gpu: &Gpu) -> Result<u64> {
        let Some(share) = self.memory_share else { return Ok(self.memory) };
        let unknown =
            || Error::Gpu(format!("{} does not tell the size of its memory: give a size, such as 4GiB", gpu.info));
        let all = gpu.memory_bytes.ok_or_else(unknown)?;
        Ok(((share * all as f64) as u64).min(Piece::most_of(all)))
    }

    /// The GPUs that use the host's memory leave `host_reserve` of it.
    fn loads(&self, backends: &Backends, host_reserve: u64) -> Result<Vec<Load>> {
        let sharers = backends.gpus.iter().filter(|gpu| gpu.shares_memory).count().max(1) as u64;
        let share = available_memory().map(|available| available.saturating_sub(host_reserve) / sharers);
        let load = |&gpu: &&'static Gpu| Load::new(backends.suspect(gpu), gpu, self.memory_of(gpu)?, share);
        backends.gpus.iter().map(load).collect()
    }
}

impl Verification {
    /// Runs the self-test, and then loads the GPUs with fresh data. `on_interval` hears how each stretch went.
    ///
    /// A GPU that fails under the load is a disagreement, and any others go on. A test that is
    /// [cancelled](crate::Progress::cancel) gives what it has found.
    pub fn soak(engine: &Engine, rule_sets: &[Rules], soak: &Soak, on_interval: impl FnMut(Interval)) -> Result<Self> {
        let job = Run::testing_gpus(engine, Rules::Lines)?;
        let backends = Backends::new(&job, vec![engine.simd_level()]);
        let mut verification = Self::default();
        match verification.run_soak(&backends, rule_sets, soak, on_interval) {
            // By the caller, or by `fail_fast`.
            Err(Error::Cancelled) => verification.interrupted = true,
            // What was found before the error stands.
            Err(error) if verification.disagreements > 0 => {
                verification.interrupted = true;
                let mut findings = Disagreements::default();
                findings.note(None, || error.to_string());
                for gpu in backends.gpus.iter().filter(|gpu| !gpu.is_sound()) {
                    findings.blame(Some(gpu.info.index));
                }
                verification.add(findings, |_| String::new());
            }
            ended => ended?,
        }
        Ok(verification)
    }

    fn run_soak(
        &mut self,
        backends: &Backends,
        rule_sets: &[Rules],
        soak: &Soak,
        on_interval: impl FnMut(Interval),
    ) -> Result<()> {
        let engine = backends.engine;
        let watch = engine.progress.watch();
        // Memory that cannot be had should be refused now. The self-test then has it to itself.
        let reserves: Vec<_> = backends.gpus.iter().map(|gpu| Piece::reserve(gpu)).collect::<Result<_>>()?;
        drop((soak.loads(backends, HOST_RESERVE)?, reserves));
        watch.check()?;
        self.test_machine(engine, rule_sets, soak.exhaustive, soak.fail_fast)?;
        engine.drop_rings();

        let mut loads = soak.loads(backends, HOST_RESERVE_AFTER_SELF_TEST)?;
        let mut shared = Shared {
            verification: Mutex::new(self),
            round: Mutex::new(Arc::new(Round::new(backends, 1, rule_sets)?)),
            started: Instant::now(),
            duration: soak.duration,
            fail_fast: soak.fail_fast,
            watch,
            is_stopped: AtomicBool::new(false),
        };
        side_by_side(&mut loads, |load| load.check_placement(&shared)).into_iter().collect::<Result<()>>()?;
        shared.started = Instant::now();
        load_all(backends, rule_sets, &mut loads, &shared, on_interval)?;
        watch.check()?;
        if lock(&shared.verification).disagreements > 0 {
            return if soak.fail_fast { Err(Error::Cancelled) } else { Ok(()) };
        }
        // The driver may have moved some memory out meanwhile.
        side_by_side(loads.iter_mut().zip(&backends.gpus), |(load, gpu)| {
            load.check_placement(&shared).unwrap_or_else(|error| note_failure(gpu, &error, &shared));
        });
        Ok(())
    }
}

fn load_all(
    backends: &Backends,
    rule_sets: &[Rules],
    loads: &mut [Load],
    shared: &Shared,
    on_interval: impl FnMut(Interval),
) -> Result<()> {
    let accounts: Vec<Mutex<Account>> = loads.iter().map(|_| Mutex::default()).collect();
    let mut reporter = Reporter::new(backends, shared, &accounts, on_interval);
    let stop = || shared.is_stopped.store(true, Relaxed);
    let no_thread = |cause| {
        stop();
        Error::io("a thread of the soak test", cause)
    };
    std::thread::scope(|scope| {
        let rounds = || make_rounds(backends, rule_sets, shared).inspect_err(|_| stop());
        let rounds = Builder::new().spawn_scoped(scope, rounds).map_err(no_thread)?;
        let mut threads = Vec::new();
        for ((load, account), gpu) in loads.iter_mut().zip(&accounts).zip(&backends.gpus) {
            let run = move || load.run(shared, account).unwrap_or_else(|error| note_failure(gpu, &error, shared));
            threads.push(Builder::new().spawn_scoped(scope, run).map_err(no_thread)?);
        }
        while !threads.iter().all(ScopedJoinHandle::is_finished) {
            sleep(TICK);
            reporter.report_if_due();
        }
        stop();
        rounds.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    reporter.report();
    Ok(())
}

fn note_failure(gpu: &Gpu, error: &Error, shared: &Shared) {
    let mut findings = Disagreements::default();
    findings.blame(Some(gpu.info.index));
    findings.note(None, || format!("after {:.0} s: {error}", shared.started.elapsed().as_secs_f64()));
    shared.add(findings);
}

/// Compares each round's samples, and then gives the loads another, until the test is stopped.
fn make_rounds(backends: &Backends, rule_sets: &[Rules], shared: &Shared) -> Result<()> {
    loop {
        let began = Instant::now();
        let round = lock(&shared.round).clone();
        let sound: Vec<_> = backends.gpus.iter().copied().filter(|gpu| gpu.is_sound()).collect();
        match round.compare(backends, &sound) {
            Ok([of_boards, of_games]) => {
                shared.add(of_boards);
                shared.add(of_games);
            }
            Err(error) => {
                let failed = sound.iter().find(|gpu| !gpu.is_sound()).ok_or_else(|| Error::Gpu(error.to_string()))?;
                note_failure(failed, &error, shared);
            }
        }
        while began.elapsed() < ROUND && !shared.is_cut_short() {
            sleep(TICK);
        }
        if shared.is_cut_short() {
            return Ok(());
        }
        let next = Round::new(backends, round.seed + 1, rule_sets)?;
        *lock(&shared.round) = Arc::new(next);
    }
}
