//! One job: its threads, its GPU if it gets one, and its report.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use fearless_simd::Level;

use super::pipeline::Pipeline;
use super::{Backend, Engine, Report, Worker};
use crate::game::Rules;
use crate::gpu::{Choice, Gpu};
use crate::sync::lock;
use crate::{Error, Result};

/// Loading a driver takes about this long, so a shorter job is better off without.
const GPU_DELAY: Duration = Duration::from_millis(500);
/// A job that has done fewer pieces by then is only waiting for its input.
const PIECES_BEFORE_GPU: u64 = 8;

/// How far an engine's jobs have come, for another thread to watch or stop.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// The bytes read, games played or boards checked so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Makes the job, and any later one, end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub(super) fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }
}

/// A job in progress. It may span several inputs, whose results it sums.
pub struct Run<'e> {
    pub(super) engine: &'e Engine,
    pub(crate) rules: Rules,
    pub(crate) level: Level,
    pub(super) threads: usize,
    pub(super) report: Mutex<Report>,
    pub(super) used_cpu: AtomicBool,
    pub(super) used_gpu: AtomicBool,
    gpu: OnceLock<&'static Gpu>,
    gpu_was_sought: AtomicBool,
    gpu_has_failed: AtomicBool,
    started: Instant,
}

impl<'e> Run<'e> {
    pub fn new(engine: &'e Engine, rules: Rules) -> Result<Self> {
        let level = engine.simd_level().require()?;
        let gpu = OnceLock::new();
        if engine.demands_gpu() {
            _ = gpu.set(engine.open_gpu()?);
        }
        Ok(Self {
            engine,
            rules,
            level,
            threads: engine.thread_count(),
            report: Mutex::default(),
            used_cpu: AtomicBool::new(false),
            used_gpu: AtomicBool::new(false),
            gpu_was_sought: AtomicBool::new(engine.backend != Backend::Auto || gpu.get().is_some()),
            gpu_has_failed: AtomicBool::new(false),
            gpu,
            started: Instant::now(),
        })
    }

    /// Whether the CPU may do work, be it for want of a GPU, beside one or after one has failed.
    pub(super) fn may_use_cpu(&self) -> bool {
        self.engine.backend != Backend::Gpu
    }

    pub(super) fn gpu(&self) -> Option<&'static Gpu> {
        self.gpu.get().copied().filter(|_| !self.gpu_has_failed.load(Relaxed))
    }

    /// Under `auto`, has one thread look for a hardware GPU once the job has shown itself to be long.
    fn seek_gpu(&self) {
        let Engine { choice, tuning, .. } = self.engine;
        let is_due = || self.started.elapsed() >= tuning.gpu_delay.unwrap_or(GPU_DELAY);
        if !self.gpu_was_sought.load(Relaxed) && is_due() && !self.gpu_was_sought.swap(true, Relaxed) {
            let choice = Choice { require_hardware: tuning.gpu_delay.is_none(), skip_gl: true, ..choice.clone() };
            match choice.matches_any().then(|| Gpu::open(&choice, tuning.gpu)) {
                Some(Ok(gpu)) => _ = self.gpu.set(gpu),
                Some(Err(error)) => lock(&self.report).warnings.push(format!("{error}; the CPU did the work")),
                None => {}
            }
        }
    }

    /// Gives up the GPU after `error`: with a warning if the CPU may take over, else with the error.
    pub(super) fn give_up_gpu(&self, error: Error) -> Result<()> {
        if !self.may_use_cpu() {
            return Err(error);
        }
        if !self.gpu_has_failed.swap(true, Relaxed) {
            lock(&self.report).warnings.push(format!("{error}; the CPU redid its share"));
        }
        Ok(())
    }

    /// Has up to `threads` threads each take pieces from `next`, one at a time, and `work` on them.
    /// `sink` gets the results in order. Each thread has a `state` of its own.
    pub(super) fn spread<State, Piece, T: Send>(
        &self,
        threads: usize,
        state: impl Fn() -> State + Sync,
        next: impl FnMut(&mut Worker, &mut State) -> Result<Option<Piece>> + Send,
        work: impl Fn(&mut Worker, &mut State, Piece) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let pipeline = Pipeline::new(next, sink, 2 * threads + 2);
        let is_cancelled = || self.engine.progress.is_cancelled.load(Relaxed);
        let serve = |index| {
            let (mut worker, mut state) = (Worker::new(self, index), state());
            while let Some((number, piece)) =
                pipeline.take(|next| if is_cancelled() { Err(Error::Cancelled) } else { next(&mut worker, &mut state) })
            {
                pipeline.finish(number, piece.and_then(|piece| work(&mut worker, &mut state, piece)));
                if number >= PIECES_BEFORE_GPU {
                    self.seek_gpu();
                }
            }
            worker.finish()
        };
        let serve = |index| catch_unwind(AssertUnwindSafe(|| serve(index))).inspect_err(|_| pipeline.abandon());
        let finished = std::thread::scope(|scope| {
            // If the system grants fewer threads, those that there are do all the work.
            let spawn = |index| std::thread::Builder::new().spawn_scoped(scope, move || serve(index)).ok();
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let own = serve(0);
            helpers.into_iter().map(|helper| helper.join().and_then(|served| served)).chain([own]).collect::<Vec<_>>()
        });
        let finished: Result<Vec<_>> =
            finished.into_iter().map(|it| it.unwrap_or_else(|panic| resume_unwind(panic))).collect();
        pipeline.into_result()?;
        let tally = finished?.into_iter().sum();
        lock(&self.report).tally += tally;
        Ok(())
    }

    /// The report on all that this run has done.
    pub fn finish(self) -> Report {
        let gpu =
            self.gpu.get().filter(|_| self.used_gpu.load(Relaxed) || !self.may_use_cpu()).map(|gpu| gpu.info.clone());
        let threads = if self.threads == 1 { "1 thread".into() } else { format!("{} threads", self.threads) };
        let cpu = format!("CPU ({}, {threads})", self.engine.simd_level());
        let (backend, device) = match &gpu {
            None => ("cpu", cpu),
            Some(gpu) if self.used_cpu.load(Relaxed) => ("gpu+cpu", format!("{gpu} and {cpu}")),
            Some(gpu) => ("gpu", gpu.to_string()),
        };
        Report { backend, device, gpu, ..std::mem::take(&mut lock(&self.report)) }
    }
}
