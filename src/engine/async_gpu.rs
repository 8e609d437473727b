//! A GPU for a program that must not block, as one in a browser must not.

use tictally_formats::report::Device;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules, Tally};
use tictally_rules::play::{Plan, Play};

use crate::gpu::{GameLauncher, Gpu, Kernel, Resident, Ring};

/// One GPU, with methods that yield to a browser's event loop while it works.
///
/// Outside a browser they work too, but hold their thread as the blocking ones do. None of them falls back to the CPU, as
/// [`Job::count_async`](crate::Job::count_async) does.
#[derive(Debug)]
pub struct AsyncGpu {
    pub(super) gpu: &'static Gpu,
    ring: Ring,
    launcher: GameLauncher,
}

impl AsyncGpu {
    pub(super) fn new(gpu: &'static Gpu) -> Result<Self> {
        Ok(Self { gpu, ring: Ring::new(gpu), launcher: GameLauncher::new(gpu)? })
    }

    /// Which adapter it is.
    pub fn device(&self) -> &Device {
        &self.gpu.info
    }

    /// Counts the outcomes of `boards`. Each call waits for the GPU, so give many at a time.
    pub async fn count(&mut self, mut boards: &[Board], rules: Rules) -> Result<Tally> {
        // A call that fails or is dropped leaves nothing in flight for the next to count.
        let mut ring = std::mem::replace(&mut self.ring, Ring::new(self.gpu));
        ring.push_async(Kernel::Tally(rules), &mut boards, false).await?;
        ring.finish_async(Kernel::Tally(rules)).await.inspect(|_| self.ring = ring)
    }

    /// Copies `boards` to the GPU, to be judged there many times.
    pub async fn upload(&self, boards: &[Board]) -> Result<Resident> {
        let mut resident = Resident::allocate(self.gpu, boards.len(), 1)?;
        resident.upload_async(boards).await.map(|()| resident)
    }

    /// Plays games and counts their outcomes.
    pub async fn simulate(&mut self, play: &Play<'_>) -> Result<Tally> {
        self.launcher.simulate_async(Plan::new(play)?).await
    }
}
