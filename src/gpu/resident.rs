//! A corpus that stays in the GPU's memory.

use std::time::Duration;

use wgpu::BufferUsages as Usage;

use super::kernel::{Kernel, TILE_BOARDS};
use super::launch::Launcher;
use super::staging::Staging;
use super::timer::Timer;
use super::{Device, Gpu};
use crate::Result;
use crate::game::{Board, Outcome, Rules, Tally};

const STAGING_BOARDS: usize = 1 << 21;

#[derive(Debug)]
struct Chunk {
    boards: wgpu::Buffer,
    count: usize,
    launcher: Launcher,
}

/// Boards that were uploaded once, by [`Engine::upload`](crate::Engine::upload), to be judged many times.
///
/// ```no_run
/// use tictally::{Board, Engine, Rules};
///
/// let boards = vec![Board::new(0b111, 0); 1_000_000];
/// let mut corpus = Engine::new().upload(&boards)?;
/// assert_eq!(corpus.count(Rules::Lines)?.x, 1_000_000);
/// assert_eq!(corpus.count(Rules::XFirst)?.invalid, 1_000_000);
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Debug)]
pub struct Resident {
    gpu: &'static Gpu,
    chunks: Vec<Chunk>,
    staging: [Staging; 2],
}

impl Resident {
    /// The device that holds the boards.
    pub fn device(&self) -> &Device {
        &self.gpu.info
    }

    /// Counts the outcomes.
    pub fn count(&mut self, rules: Rules) -> Result<Tally> {
        self.run(Kernel::Tally(rules))
    }

    /// The verdict on each board, in order.
    pub fn evaluate(&mut self, rules: Rules) -> Result<Vec<Outcome>> {
        let (gpu, mut outcomes) = (self.gpu, Vec::new());
        for Chunk { boards, count, launcher } in &mut self.chunks {
            gpu.guarded(|| {
                let receipt = launcher.judge(gpu, gpu.encoder(), Kernel::Verdicts(rules), boards, *count)?;
                launcher.collect_verdicts(gpu, receipt, &mut outcomes)
            })?;
        }
        Ok(outcomes)
    }

    /// Room for `count` boards, all empty until [`Resident::upload`].
    pub(crate) fn allocate(gpu: &'static Gpu, count: usize) -> Result<Self> {
        gpu.guarded(|| {
            let chunk = |first: usize| {
                let count = gpu.chunk_boards.min(count - first);
                let bytes = count.next_multiple_of(TILE_BOARDS) * size_of::<Board>();
                let boards = gpu.allocate(bytes, Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC)?;
                Ok(Chunk { boards, count, launcher: Launcher::new(gpu)? })
            };
            let staged = count.clamp(1, STAGING_BOARDS).next_multiple_of(TILE_BOARDS);
            Ok(Self {
                gpu,
                chunks: (0..count).step_by(gpu.chunk_boards).map(chunk).collect::<Result<_>>()?,
                staging: [Staging::new(gpu, staged)?, Staging::new(gpu, staged)?],
            })
        })
    }

    /// Replaces the boards with as many others, and waits until they have arrived.
    pub(crate) fn upload(&mut self, boards: &[Board]) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            for (chunk, mut boards) in self.chunks.iter().zip(boards.chunks(gpu.chunk_boards)) {
                let mut offset = 0;
                while !boards.is_empty() {
                    // One buffer is filled while the other is copied.
                    self.staging.reverse();
                    let staging = &mut self.staging[0];
                    let (part, rest) = boards.split_at(staging.room().min(boards.len()));
                    staging.write(gpu, part)?;
                    let bytes = staging.seal(gpu)?;
                    let mut encoder = gpu.encoder();
                    encoder.copy_buffer_to_buffer(&staging.buffer, 0, &chunk.boards, offset, bytes);
                    staging.reclaim_after(&gpu.submit(encoder)?);
                    (boards, offset) = (rest, offset + bytes);
                }
            }
            self.staging[0].wait(gpu)
        })
    }

    /// Has the driver copy the boards to `target`, which has as many, and waits for it.
    pub(crate) fn copy_to(&self, target: &Self) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            let mut encoder = gpu.encoder();
            for (from, to) in self.chunks.iter().zip(&target.chunks) {
                encoder.copy_buffer_to_buffer(&from.boards, 0, &to.boards, 0, from.boards.size());
            }
            gpu.wait_for(gpu.submit(encoder)?)
        })
    }

    /// Makes every board empty.
    pub(crate) fn clear(&self) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            let mut encoder = gpu.encoder();
            self.chunks.iter().for_each(|chunk| encoder.clear_buffer(&chunk.boards, 0, None));
            gpu.wait_for(gpu.submit(encoder)?)
        })
    }

    /// Runs a kernel that writes only counters over every chunk.
    pub(crate) fn run(&mut self, kernel: Kernel) -> Result<Tally> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            let launch = |it: &mut Chunk| it.launcher.judge(gpu, gpu.encoder(), kernel, &it.boards, it.count);
            let receipts: Vec<_> = self.chunks.iter_mut().map(launch).collect::<Result<_>>()?;
            self.chunks.iter().zip(receipts).map(|(it, receipt)| it.launcher.collect(gpu, receipt, |_| None)).sum()
        })
    }

    /// Times later runs on the device, if it can.
    pub(crate) fn start_timing(&mut self) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| self.chunks.iter_mut().try_for_each(|it| Timer::new(gpu).map(|timer| it.launcher.timer = timer)))
    }

    /// How long the device's clock says that the last run took, if it gave a sane answer.
    pub(crate) fn device_time(&self) -> Result<Option<Duration>> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            self.chunks.iter().map(|it| it.launcher.timer.as_ref().map_or(Ok(None), |timer| timer.read(gpu))).sum()
        })
    }
}
