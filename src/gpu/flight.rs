//! Several launches in flight, so that the GPU has the next one at hand while the host collects the last.

use std::collections::VecDeque;

use tictally_rules::errors::Result;
use tictally_rules::game::Tally;

use super::context::Gpu;
use super::kernel::{Kernel, Uniforms};
use super::launch::{Launcher, Receipt};

pub const IN_FLIGHT: usize = 4;

/// Each launch carries a `Tag`, which comes back with its result.
#[derive(Debug)]
pub struct Flight<Tag> {
    gpu: &'static Gpu,
    idle: Vec<Launcher>,
    /// The oldest first.
    flying: VecDeque<(Launcher, Receipt, Tag)>,
}

impl<Tag> Flight<Tag> {
    pub fn new(gpu: &'static Gpu) -> Self {
        Self { gpu, idle: Vec::new(), flying: VecDeque::new() }
    }

    pub fn is_full(&self) -> bool {
        self.flying.len() >= IN_FLIGHT
    }

    /// Forgets what a call that failed or was dropped has left in flight.
    pub fn abandon(&mut self) {
        self.flying.clear();
    }

    /// Submits `kernel`, and does not wait for it.
    pub fn launch(&mut self, kernel: Kernel, data: &wgpu::Buffer, job: &Uniforms, tag: Tag) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            let mut launcher = self.idle.pop().map_or_else(|| Launcher::new(gpu), Ok)?;
            let receipt = launcher.submit(gpu, gpu.encoder(), kernel, data, job)?;
            self.flying.push_back((launcher, receipt, tag));
            Ok(())
        })
    }

    /// Waits for the oldest launch, if there is one. `take_output` is as for [`Launcher::collect`].
    pub async fn land(&mut self, take_output: impl FnOnce(&[u8]) -> Option<Tally>) -> Result<Option<(Tag, Tally)>> {
        let gpu = self.gpu;
        let Some((mut launcher, mut receipt, tag)) = self.flying.pop_front() else { return Ok(None) };
        receipt.mapping.settle(gpu).await?;
        let tally = gpu.guarded(|| launcher.collect(gpu, receipt, take_output))?;
        self.idle.push(launcher);
        Ok(Some((tag, tally)))
    }
}
