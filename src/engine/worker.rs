//! One thread's choice, batch by batch, between its GPU and the CPU.

use std::sync::atomic::Ordering::Relaxed;

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Board, Game, Outcome, Tally};
use tictally_rules::play::Plan;

use super::gpus::Enlisted;
use super::run::Run;
use crate::cpu;
use crate::gpu::{GameLauncher, Gpu, Kernel, Ring};

/// The games that the CPU plays at a time: about a millisecond's worth.
const CPU_BATCH_GAMES: u64 = 1 << 20;

pub struct Worker<'r> {
    job: &'r Run<'r>,
    pub index: usize,
    /// The number of the piece that it is working on.
    pub piece: u64,
    member: Option<&'r Enlisted>,
    /// These two are on the GPU of `member`, and are made when first needed.
    ring: Option<Ring>,
    launcher: Option<GameLauncher>,
    tally: Tally,
}

impl<'r> Worker<'r> {
    /// Worker number `index`, which uses the GPU of `member` where it can.
    pub(super) fn new(job: &'r Run<'r>, index: usize, member: Option<&'r Enlisted>) -> Self {
        Self { job, index, piece: 0, member, ring: None, launcher: None, tally: Tally::default() }
    }

    fn ring(&mut self, gpu: &'static Gpu) -> &mut Ring {
        self.ring.get_or_insert_with(|| self.job.engine.take_ring(gpu))
    }

    fn launcher(&mut self, gpu: &'static Gpu) -> Result<&mut GameLauncher> {
        let launcher = self.launcher.take().map_or_else(|| GameLauncher::new(gpu), Ok)?;
        Ok(self.launcher.insert(launcher))
    }

    /// Runs `job` on this worker's GPU, or on another if that fails. Nothing comes back if the CPU is to do it.
    fn try_gpu<T>(&mut self, mut job: impl FnMut(&mut Self, &'static Gpu) -> Result<Option<T>>) -> Result<Option<T>> {
        while let Some(member) = self.member {
            match job(self, member.gpu) {
                Ok(Some(done)) => {
                    member.note_use();
                    return Ok(Some(done));
                }
                Ok(None) => break,
                Err(error) => self.recover(member, error)?,
            }
        }
        self.job.used_cpu.store(true, Relaxed);
        Ok(None)
    }

    /// Leaves a GPU that has failed, and tallies again whatever it had not yet accounted for.
    fn recover(&mut self, failed: &Enlisted, error: Error) -> Result<()> {
        let (checked, kept) = self.ring.take().map(Ring::salvage).unwrap_or_default();
        self.member = self.job.replace_gpu(failed, error, self.index)?;
        self.launcher = None;
        self.tally += checked;
        if kept.is_empty() { Ok(()) } else { self.tally(&kept) }
    }

    /// Adds `boards` to the job's tally, now or once the GPU is done with them.
    pub fn tally(&mut self, mut boards: &[Board]) -> Result<()> {
        let kernel = Kernel::Tally(self.job.rules);
        let may_use_cpu = self.job.may_use_cpu();
        let can_be_redone = may_use_cpu || self.job.gpus().len() > 1;
        self.try_gpu(|worker, gpu| {
            let ring = worker.ring(gpu);
            if may_use_cpu && !ring.is_free()? {
                return Ok(None);
            }
            ring.push(kernel, &mut boards, can_be_redone).map(Some)
        })?;
        // Whatever no GPU took is left in `boards`.
        self.tally += cpu::tally(self.job.level, boards, self.job.rules);
        Ok(())
    }

    /// The verdict on each of `boards`, which are added to the job's tally.
    pub fn verdicts(&mut self, boards: &[Board]) -> Result<Vec<Outcome>> {
        let rules = self.job.rules;
        let level = self.job.level;
        let may_wait = self.may_wait_for_gpu();
        let on_gpu =
            self.try_gpu(|worker, gpu| may_wait.then(|| worker.ring(gpu).verdicts(boards, rules)).transpose())?;
        let outcomes = on_gpu.unwrap_or_else(|| cpu::verdicts(level, boards, rules));
        self.tally += Tally::of(&outcomes);
        Ok(outcomes)
    }

    /// Where both share work that a thread must wait for, one thread drives each GPU and the rest compute.
    fn may_wait_for_gpu(&self) -> bool {
        self.index < self.job.gpus().len() || !self.job.may_use_cpu()
    }

    /// How many games this worker should simulate at a time.
    pub(super) fn batch_games(&self) -> u64 {
        let on_gpu = || self.launcher.as_ref().map_or(GameLauncher::FIRST_BATCH_GAMES, GameLauncher::batch_games);
        if self.member.is_some() { on_gpu() } else { CPU_BATCH_GAMES }
    }

    /// Adds the games of `plan` to the job's tally.
    pub(super) fn simulate(&mut self, plan: Plan) -> Result<()> {
        let on_gpu = self.try_gpu(|worker, gpu| worker.launcher(gpu)?.simulate(plan).map(Some))?;
        self.tally += on_gpu.unwrap_or_else(|| cpu::simulate(self.job.level, &plan));
        Ok(())
    }

    /// Adds `games`, which this worker has generated, to the job's tally.
    pub(crate) fn tally_games(&mut self, games: &[Game]) {
        self.tally += cpu::tally(self.job.level, &games.iter().map(Game::board).collect::<Vec<_>>(), self.job.rules);
    }

    /// Replaces `games` with those of `plan`.
    pub(super) fn generate(&mut self, plan: Plan, games: &mut Vec<Game>) -> Result<()> {
        let may_wait = self.may_wait_for_gpu();
        let on_gpu =
            self.try_gpu(|worker, gpu| may_wait.then(|| worker.launcher(gpu)?.generate(plan, games)).transpose())?;
        if on_gpu.is_none() {
            cpu::generate(self.job.level, &plan, games);
        }
        Ok(())
    }

    /// This worker's share of the tally.
    pub(super) fn finish(mut self) -> Result<Tally> {
        while let (Some(member), Some(ring)) = (self.member, &mut self.ring) {
            match ring.finish(Kernel::Tally(self.job.rules)) {
                Ok(tally) => {
                    self.tally += tally;
                    if let Some(ring) = self.ring.take() {
                        self.job.engine.give_back(ring);
                    }
                }
                Err(error) => self.recover(member, error)?,
            }
        }
        Ok(self.tally)
    }
}
