//! A GPU for a program that must not block, as one in a browser must not.

use crate::error::Result;
use crate::game::{Board, Rules, Tally};
use crate::gpu::{Device, GameLauncher, Gpu, Resident};
use crate::play::{Plan, Play};

/// The most boards that [`AsyncGpu::count`] sends at a time.
pub const BATCH_BOARDS: usize = 1 << 19;

/// One GPU, with methods that yield to a browser's event loop while it works.
///
/// Outside a browser they work too, but hold their thread as the blocking ones do. None of them falls back to the CPU, as
/// [`Job::count_async`](crate::Job::count_async) does.
#[derive(Debug)]
pub struct AsyncGpu {
    pub(super) gpu: &'static Gpu,
    batch: Resident,
    launcher: GameLauncher,
}

impl AsyncGpu {
    pub(super) fn new(gpu: &'static Gpu) -> Result<Self> {
        Ok(Self { gpu, batch: Resident::allocate(gpu, BATCH_BOARDS, 1)?, launcher: GameLauncher::new(gpu)? })
    }

    /// Which adapter it is.
    pub fn device(&self) -> &Device {
        &self.gpu.info
    }

    /// Counts the outcomes of `boards`.
    pub async fn count(&mut self, boards: &[Board], rules: Rules) -> Result<Tally> {
        let mut tally = Tally::default();
        for boards in boards.chunks(BATCH_BOARDS) {
            self.batch.upload_async(boards).await?;
            tally += self.batch.count_async(rules).await?;
        }
        Ok(tally)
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
