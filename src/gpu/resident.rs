//! A corpus that stays in the GPU's memory.

use std::time::Duration;

use pollster::block_on;
use tictally_formats::parallel::side_by_side;
use tictally_formats::report::Device;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Outcome, Rules, Tally};
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::kernel::{Kernel, TILE_BOARDS};
use super::launch::{Launcher, Receipt};
use super::ring::MOST_FEEDERS;
use super::timer::Timer;
use super::uploader::{Transfer, Uploader};

#[derive(Debug)]
struct ResidentChunk {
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
    chunks: Vec<ResidentChunk>,
    uploaders: Vec<Uploader>,
}

impl Resident {
    /// The device that holds the boards.
    pub fn device(&self) -> &Device {
        &self.gpu.info
    }

    /// Counts the outcomes.
    pub fn count(&mut self, rules: Rules) -> Result<Tally> {
        block_on(self.count_async(rules))
    }

    /// The verdict on each board, in order.
    pub fn evaluate(&mut self, rules: Rules) -> Result<Vec<Outcome>> {
        block_on(self.evaluate_async(rules))
    }

    /// [`Resident::count`] for a browser, in which nothing may block.
    pub async fn count_async(&mut self, rules: Rules) -> Result<Tally> {
        self.run_async(Kernel::Tally(rules)).await
    }

    /// [`Resident::evaluate`] for a browser.
    pub async fn evaluate_async(&mut self, rules: Rules) -> Result<Vec<Outcome>> {
        let gpu = self.gpu;
        let mut outcomes = Vec::new();
        self.launch_all(Kernel::Verdicts(rules), |launcher, receipt| {
            launcher.collect_verdicts(gpu, receipt, &mut outcomes)
        })
        .await?;
        Ok(outcomes)
    }

    /// Room for `count` boards, all empty until [`Resident::upload`].
    pub(crate) fn allocate(gpu: &'static Gpu, count: usize, threads: usize) -> Result<Self> {
        gpu.guarded(|| {
            let chunk = |first: usize| {
                let count = gpu.chunk_boards.min(count - first);
                let bytes = count.next_multiple_of(TILE_BOARDS) * size_of::<Board>();
                let boards = gpu.allocate(bytes, Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC)?;
                Ok(ResidentChunk { boards, count, launcher: Launcher::new(gpu)? })
            };
            let uploaders = count.div_ceil(Uploader::BOARDS.min(gpu.chunk_boards)).clamp(1, threads.min(MOST_FEEDERS));
            Ok(Self {
                gpu,
                chunks: (0..count).step_by(gpu.chunk_boards).map(chunk).collect::<Result<_>>()?,
                uploaders: (0..uploaders).map(|_| Uploader::new(gpu, count)).collect::<Result<_>>()?,
            })
        })
    }

    /// Replaces the boards with at most as many as there is room for, on every thread, and waits until they have arrived.
    pub(crate) fn upload(&mut self, boards: &[Board]) -> Result<()> {
        let gpu = self.gpu;
        let transfers = Self::transfers(&mut self.chunks, self.gpu, boards);
        let shares = transfers.chunks(transfers.len().div_ceil(self.uploaders.len()).max(1));
        let upload = |(uploader, share): (&mut Uploader, _)| block_on(uploader.upload(gpu, share));
        side_by_side(self.uploaders.iter_mut().zip(shares), upload).into_iter().collect()
    }

    /// The same on this thread alone.
    pub(crate) async fn upload_async(&mut self, boards: &[Board]) -> Result<()> {
        self.uploaders[0].upload(self.gpu, &Self::transfers(&mut self.chunks, self.gpu, boards)).await
    }

    fn transfers<'a>(chunks: &'a mut [ResidentChunk], gpu: &Gpu, boards: &'a [Board]) -> Vec<Transfer<'a>> {
        let mut transfers = Vec::new();
        for (chunk, boards) in chunks.iter_mut().zip(boards.chunks(gpu.chunk_boards).chain(std::iter::repeat(&[][..])))
        {
            chunk.count = boards.len();
            let parts = boards.chunks(Uploader::BOARDS).zip((0..).step_by(Uploader::BOARDS));
            let target = &chunk.boards;
            transfers.extend(parts.map(|(boards, offset)| Transfer { boards, target, offset }));
        }
        transfers
    }

    /// Has the driver copy the boards to `target`, which has as many, and waits for it.
    /// Tells whether [`Resident::device_time`] is now that of the copy.
    pub(crate) fn copy_to(&self, target: &Self) -> Result<bool> {
        let gpu = self.gpu;
        let can_time = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
        gpu.guarded(|| {
            let mut encoder = gpu.encoder();
            for (from, to) in self.chunks.iter().zip(&target.chunks) {
                let copy = |encoder: &mut wgpu::CommandEncoder| {
                    encoder.copy_buffer_to_buffer(&from.boards, 0, &to.boards, 0, from.boards.size());
                };
                match &from.launcher.timer {
                    Some(timer) if can_time => timer.around(&mut encoder, copy),
                    _ => copy(&mut encoder),
                }
            }
            gpu.wait_for(gpu.submit(encoder)?).map(|()| can_time)
        })
    }

    /// Makes every board empty.
    pub(crate) fn clear(&self) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            let mut encoder = gpu.encoder();
            for chunk in &self.chunks {
                encoder.clear_buffer(&chunk.boards, 0, None);
            }
            gpu.wait_for(gpu.submit(encoder)?)
        })
    }

    /// Runs a kernel that writes only counters over every chunk.
    pub(crate) fn run(&mut self, kernel: Kernel) -> Result<Tally> {
        block_on(self.run_async(kernel))
    }

    /// Runs a kernel that writes a word for each board, and gives those.
    pub(crate) fn codes(&mut self, kernel: Kernel) -> Result<Vec<u32>> {
        let gpu = self.gpu;
        let mut codes = Vec::new();
        let mut take_codes = |bytes: &[u8]| {
            let written: &[u32] = bytemuck::try_cast_slice(bytes).ok()?;
            codes.extend_from_slice(written);
            Some(
                written
                    .iter()
                    .map(|&code| Outcome::ALL.get(code as usize).copied().unwrap_or(Outcome::Invalid))
                    .collect(),
            )
        };
        block_on(self.launch_all(kernel, |launcher, receipt| launcher.collect(gpu, receipt, &mut take_codes)))?;
        Ok(codes)
    }

    async fn run_async(&mut self, kernel: Kernel) -> Result<Tally> {
        let gpu = self.gpu;
        self.launch_all(kernel, |launcher, receipt| launcher.collect(gpu, receipt, |_| None)).await
    }

    /// Submits `kernel` for every chunk before it waits to `collect` the first, so that the GPU never idles.
    async fn launch_all(
        &mut self,
        kernel: Kernel,
        mut collect: impl FnMut(&mut Launcher, Receipt) -> Result<Tally>,
    ) -> Result<Tally> {
        let gpu = self.gpu;
        let mut results = Vec::new();
        let mut chunks: Vec<_> = self.chunks.iter_mut().filter(|chunk| chunk.count > 0).collect();
        let launch = |chunk: &mut &mut ResidentChunk| {
            gpu.guarded(|| chunk.launcher.judge(gpu, gpu.encoder(), kernel, &chunk.boards, chunk.count))
        };
        let receipts: Vec<_> = chunks.iter_mut().map(launch).collect();
        // What was launched is collected even after an error, which would otherwise leave its buffer mapped.
        for (chunk, receipt) in chunks.into_iter().zip(receipts) {
            results.push(match receipt {
                Ok(mut receipt) => receipt
                    .mapping
                    .settle(gpu)
                    .await
                    .and_then(|()| gpu.guarded(|| collect(&mut chunk.launcher, receipt))),
                Err(error) => Err(error),
            });
        }
        results.into_iter().sum()
    }

    /// Times later runs on the device, if it can.
    pub(crate) fn start_timing(&mut self) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            self.chunks.iter_mut().try_for_each(|chunk| Timer::new(gpu).map(|timer| chunk.launcher.timer = timer))
        })
    }

    /// How long the device's clock says that the last run took, if it gave a sane answer.
    pub(crate) fn device_time(&self) -> Result<Option<Duration>> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            self.chunks
                .iter()
                .map(|chunk| chunk.launcher.timer.as_ref().map_or(Ok(None), |timer| timer.read(gpu)))
                .sum()
        })
    }
}
