//! What one job's threads share: its GPUs if it gets any, and its report.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use fearless_simd::Level;
use tictally_formats::parallel::lock;
use tictally_formats::report::{RanOn, Report};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::game::Rules;

use super::gpus::{Enlisted, Gpus};
use super::progress::Watch;
use super::settings::{Backend, Engine};
use crate::gpu::{Choice, MOST_FEEDERS, OpenedGpus};

#[derive(Debug)]
pub struct Run<'e> {
    pub(crate) engine: &'e Engine,
    backend: Backend,
    pub(crate) rules: Rules,
    pub(crate) level: Level,
    pub(crate) threads: usize,
    pub(crate) watch: Watch<'e>,
    pub(crate) report: Mutex<Report>,
    pub(super) used_cpu: AtomicBool,
    gpus: OnceLock<Gpus>,
}

impl<'e> Run<'e> {
    /// This opens the GPU if the settings demand one.
    pub(crate) fn open(engine: &'e Engine, rules: Rules) -> Result<Self> {
        let mut run = Self::unopened(engine, rules, engine.backend)?;
        if engine.demands_gpu() {
            run.enlist(engine.open_gpus()?);
        }
        if !run.may_use_cpu() {
            run.threads = run.threads.min(MOST_FEEDERS * run.gpus().len());
        }
        Ok(run)
    }

    fn unopened(engine: &'e Engine, rules: Rules, backend: Backend) -> Result<Self> {
        Ok(Self {
            engine,
            backend,
            rules,
            level: engine.simd_level().require()?,
            threads: engine.thread_count(),
            watch: engine.progress.watch(),
            report: Mutex::default(),
            used_cpu: AtomicBool::new(false),
            gpus: OnceLock::new(),
        })
    }

    /// A job that loads no driver, whatever the settings.
    pub(crate) fn on_cpu(engine: &'e Engine, rules: Rules) -> Result<Self> {
        Self::unopened(engine, rules, Backend::Cpu)
    }

    /// A job that tests the engine's adapters, so that no other may stand in for one that will not open.
    pub(crate) fn testing_gpus(engine: &'e Engine, rules: Rules) -> Result<Self> {
        let job = Self::unopened(engine, rules, Backend::Gpu)?;
        let mut opened = engine.open_gpus()?;
        opened.failures.pop().map_or(Ok(()), Err)?;
        job.enlist(opened);
        Ok(job)
    }

    pub(super) fn enlist(&self, OpenedGpus { gpus, failures }: OpenedGpus) {
        let names: Vec<_> = gpus.iter().map(|gpu| gpu.info.to_string()).collect();
        for failure in failures.iter() {
            self.warn_of_gpu(format!("{failure}; using {}", names.join(" and ")));
        }
        _ = self.gpus.set(Gpus::new(gpus));
    }

    fn warn_of_gpu(&self, text: String) {
        lock(&self.report).warn(None, Diagnosis::new(Problem::GpuFailed, text));
    }

    /// Whether the CPU may do work, be it for want of a GPU, beside one or after one has failed.
    pub(super) fn may_use_cpu(&self) -> bool {
        self.backend != Backend::Gpu
    }

    pub(crate) fn gpus(&self) -> &[Enlisted] {
        self.gpus.get().map_or(&[], |gpus| &gpus.0)
    }

    /// The most workers that an input gets. No GPU is left without one to feed it.
    pub(crate) fn workers(&self) -> usize {
        self.threads.max(self.gpus().len())
    }

    /// Workers past those that the GPUs need are left to the CPU.
    pub(super) fn gpu_for_worker(&self, index: usize) -> Option<&Enlisted> {
        self.gpus.get().filter(|gpus| index < MOST_FEEDERS * gpus.0.len())?.for_worker(index)
    }

    /// Whether `auto` has left it open if a GPU takes part.
    pub(super) fn may_seek_gpu(&self) -> bool {
        self.backend == Backend::Auto && self.gpus.get().is_none()
    }

    /// Loads the drivers and opens the best hardware GPU, if there is one. That can take seconds.
    pub(super) fn seek_gpu(&self) -> Option<&Enlisted> {
        let tuning = self.engine.tuning;
        let choice = Choice { require_hardware: !tuning.is_eager_for_gpu, skip_gl: true, ..Choice::default() };
        match (choice.is_named() || choice.has_candidates()).then(|| choice.open(tuning.gpu))? {
            Ok(opened) => self.enlist(opened),
            Err(error) => {
                let error = error.to_string();
                let without_list = error.lines().next().unwrap_or_default();
                self.warn_of_gpu(format!("{without_list}; the CPU did the work"));
            }
        }
        self.gpu_for_worker(0)
    }

    /// Takes `failed` out of the job, and gives the GPU that takes over for worker `index`.
    /// With none left the CPU does, if it may.
    pub(super) fn replace_gpu(&self, failed: &Enlisted, error: Error, index: usize) -> Result<Option<&Enlisted>> {
        let is_news = failed.retire();
        let next = self.gpu_for_worker(index);
        if next.is_none() && !self.may_use_cpu() {
            return Err(error);
        }
        if is_news {
            let heir = if next.is_some() { "the other adapters" } else { "the CPU" };
            self.warn_of_gpu(format!("{error}; {heir} redid its share"));
        }
        Ok(next)
    }

    /// The report on all that has been done so far.
    pub(crate) fn report(&self) -> Report {
        let mut gpus = self.gpus.get().map(Gpus::used).unwrap_or_default();
        if gpus.is_empty() && !self.may_use_cpu() {
            gpus.extend(self.gpus().iter().map(|member| member.gpu.info.clone()));
        }
        let ran_on = match (gpus.is_empty(), self.used_cpu.load(Relaxed)) {
            (true, _) => RanOn::Cpu,
            (false, true) => RanOn::Both,
            (false, false) => RanOn::Gpu,
        };
        let threads = if self.threads == 1 { "1 thread".into() } else { format!("{} threads", self.threads) };
        let cpu = (ran_on != RanOn::Gpu).then(|| format!("CPU ({}, {threads})", self.engine.simd_level()));
        let device = gpus.iter().map(ToString::to_string).chain(cpu).collect::<Vec<_>>().join(" and ");
        let mut report = lock(&self.report).clone();
        report.ran_on = ran_on;
        report.device = device;
        report.gpus = gpus;
        report
    }
}
