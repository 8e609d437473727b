//! One thread's choice, batch by batch, between the GPU and the CPU.

use std::sync::atomic::Ordering::Relaxed;

use super::Run;
use crate::game::{Board, Game, Outcome, Tally};
use crate::gpu::{Dealer, Gpu, Kernel, Ring};
use crate::play::Plan;
use crate::sync::lock;
use crate::{Error, Result, cpu};

/// The games that the CPU plays at a time: a few milliseconds' worth.
pub const CPU_APPETITE: u64 = 1 << 20;

pub struct Worker<'r> {
    run: &'r Run<'r>,
    index: usize,
    ring: Option<Ring>,
    dealer: Option<Dealer>,
    tally: Tally,
}

impl<'r> Worker<'r> {
    pub(super) fn new(run: &'r Run<'r>, index: usize) -> Self {
        Self { run, index, ring: None, dealer: None, tally: Tally::default() }
    }

    pub(super) fn ring(&mut self, gpu: &'static Gpu) -> &mut Ring {
        let spare = || lock(&self.run.engine.spare_rings).pop().filter(|ring| ring.is_on(gpu));
        self.ring.get_or_insert_with(|| spare().unwrap_or_else(|| Ring::new(gpu, self.run.threads)))
    }

    /// Runs `job` if there is a GPU. Nothing comes back if the CPU is to do the work instead.
    fn try_gpu<T>(&mut self, job: impl FnOnce(&mut Self, &'static Gpu) -> Result<Option<T>>) -> Result<Option<T>> {
        let done = match self.run.gpu().map(|gpu| job(self, gpu)) {
            Some(Err(error)) => self.recover(error).map(|()| None)?,
            Some(Ok(done)) => done,
            None => None,
        };
        let used = if done.is_some() { &self.run.used_gpu } else { &self.run.used_cpu };
        used.store(true, Relaxed);
        Ok(done)
    }

    /// Has the CPU redo whatever a failed GPU had not yet accounted for, if the back end allows it.
    fn recover(&mut self, error: Error) -> Result<()> {
        let (checked, kept) = self.ring.take().map(Ring::salvage).unwrap_or_default();
        self.run.give_up_gpu(error)?;
        self.run.used_cpu.store(true, Relaxed);
        self.tally += checked + cpu::tally(self.run.level, &kept, self.run.rules);
        Ok(())
    }

    /// Adds `boards` to the run's tally, now or once the GPU is done with them.
    pub fn tally(&mut self, mut boards: &[Board]) -> Result<()> {
        let (kernel, is_shared) = (Kernel::Tally(self.run.rules), self.run.may_use_cpu());
        self.try_gpu(|worker, gpu| {
            let ring = worker.ring(gpu);
            if is_shared && !ring.is_free()? {
                return Ok(None);
            }
            ring.push(kernel, &mut boards, is_shared).map(Some)
        })?;
        // Whatever the GPU did not take is left in `boards`.
        self.tally += cpu::tally(self.run.level, boards, self.run.rules);
        Ok(())
    }

    /// The verdict on each of `boards`.
    pub fn verdicts(&mut self, boards: &[Board]) -> Result<Vec<Outcome>> {
        let (rules, level, may_wait) = (self.run.rules, self.run.level, self.may_wait_for_gpu());
        let on_gpu =
            self.try_gpu(|worker, gpu| may_wait.then(|| worker.ring(gpu).verdicts(boards, rules)).transpose())?;
        Ok(on_gpu.unwrap_or_else(|| cpu::verdicts(level, boards, rules)))
    }

    /// Where both share work that a thread must wait for, one thread drives the GPU and the rest compute.
    fn may_wait_for_gpu(&self) -> bool {
        self.index == 0 || !self.run.may_use_cpu()
    }

    fn dealer(&mut self, gpu: &'static Gpu) -> Result<Option<&mut Dealer>> {
        if self.dealer.is_none() && self.may_wait_for_gpu() {
            self.dealer = Some(Dealer::new(gpu)?);
        }
        Ok(self.dealer.as_mut())
    }

    /// How many games this worker should simulate at a time.
    pub(super) fn appetite(&self) -> u64 {
        self.dealer.as_ref().filter(|_| self.run.gpu().is_some()).map_or(CPU_APPETITE, Dealer::appetite)
    }

    /// Adds the games of `plan` to the run's tally.
    pub(super) fn simulate(&mut self, plan: Plan) -> Result<()> {
        let on_gpu = self.try_gpu(|worker, gpu| worker.dealer(gpu)?.map(|dealer| dealer.simulate(plan)).transpose())?;
        self.tally += on_gpu.unwrap_or_else(|| cpu::simulate(self.run.level, &plan));
        Ok(())
    }

    /// Replaces `games` with those of `plan`.
    pub(super) fn generate(&mut self, plan: Plan, games: &mut Vec<Game>) -> Result<()> {
        if self
            .try_gpu(|worker, gpu| worker.dealer(gpu)?.map(|dealer| dealer.generate(plan, games)).transpose())?
            .is_none()
        {
            cpu::generate(self.run.level, &plan, games);
        }
        Ok(())
    }

    /// This worker's share of the tally.
    pub(super) fn finish(mut self) -> Result<Tally> {
        match self.ring.as_mut().map(|ring| ring.finish(Kernel::Tally(self.run.rules))) {
            Some(Ok(tally)) => self.tally += tally,
            Some(Err(error)) => self.recover(error)?,
            None => {}
        }
        lock(&self.run.engine.spare_rings).extend(self.ring);
        Ok(self.tally)
    }
}
