//! What one job's threads share: its GPU if it gets one, and its report.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use fearless_simd::Level;

use super::report::Report;
use super::settings::{Backend, Engine};
use crate::diagnosis::{Diagnosis, Problem};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::gpu::{Choice, Gpu};
use crate::sync::lock;

/// Loading a driver takes about this long, so a shorter job is better off without.
const GPU_DELAY: Duration = Duration::from_millis(500);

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
    pub(super) fn seek_gpu(&self) {
        let Engine { choice, tuning, .. } = self.engine;
        let is_due = || self.started.elapsed() >= tuning.gpu_delay.unwrap_or(GPU_DELAY);
        if !self.gpu_was_sought.load(Relaxed) && is_due() && !self.gpu_was_sought.swap(true, Relaxed) {
            let choice = Choice { require_hardware: tuning.gpu_delay.is_none(), skip_gl: true, ..choice.clone() };
            match choice.matches_any().then(|| Gpu::open(&choice, tuning.gpu)) {
                Some(Ok(gpu)) => _ = self.gpu.set(gpu),
                Some(Err(error)) => lock(&self.report)
                    .warn(None, Diagnosis::new(Problem::GpuFailed, format!("{error}; the CPU did the work"))),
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
            lock(&self.report)
                .warn(None, Diagnosis::new(Problem::GpuFailed, format!("{error}; the CPU redid its share")));
        }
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
