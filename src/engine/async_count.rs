//! Counting an input without blocking.

use std::sync::atomic::Ordering::Relaxed;

use tictally_formats::parallel::lock;
use tictally_formats::read::{EXAMPLES, Reader};
use tictally_formats::report::Report;
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Board;

use super::async_gpu::AsyncGpu;
use super::run::Run;
use crate::cpu;
use crate::gpu::{Kernel, OpenedGpus, Ring};

impl Run<'_> {
    pub(crate) async fn count_async(
        &self,
        reader: Reader<'_>,
        gpu: Option<AsyncGpu>,
        mut watch: impl AsyncFnMut(&[Board], &Report),
    ) -> Result<()> {
        if gpu.is_none() && self.engine.demands_gpu() {
            return Err(Error::options("this engine demands a GPU: give the one that `open_gpu` opens"));
        }
        if let Some(gpu) = &gpu {
            self.enlist(OpenedGpus { gpus: vec![gpu.gpu], failures: Vec::new() });
        }
        let mut ring = gpu.map(|gpu| Ring::new(gpu.gpu));
        let take = async |boards: &[Board], so_far: &Report| {
            self.tally_async(&mut ring, Some(boards)).await?;
            let mut report = self.report();
            report.skipped += so_far.skipped;
            watch(boards, &report).await;
            self.watch.check()
        };
        let read = reader.for_each_batch(take).await?;
        self.tally_async(&mut ring, None).await?;

        let mut report = lock(&self.report);
        report.skipped += read.skipped;
        report.skipped_examples.extend(read.skipped_examples);
        report.skipped_examples.truncate(EXAMPLES);
        report.read_as.extend(read.read_as);
        report.inputs.extend(read.inputs);
        report.warnings.extend(read.warnings);
        Ok(())
    }

    /// Queues `boards` in `ring`, or with none waits for all that it holds. Once the GPU has failed, the CPU tallies them.
    async fn tally_async(&self, ring: &mut Option<Ring>, boards: Option<&[Board]>) -> Result<()> {
        let kernel = Kernel::Tally(self.rules);
        let mut left = boards.unwrap_or_default();
        if let Some((mut on_gpu, member)) = ring.take().zip(self.gpu_for_worker(0)) {
            let landed = match boards {
                Some(_) => on_gpu.push_async(kernel, &mut left, true).await.map(|()| on_gpu.take_checked()),
                None => on_gpu.finish_async(kernel).await,
            };
            let checked = match landed {
                Ok(checked) => {
                    *ring = Some(on_gpu);
                    checked
                }
                Err(error) => {
                    self.replace_gpu(member, error, 0)?;
                    let (checked, kept) = on_gpu.salvage();
                    self.tally_on_cpu(&kept);
                    checked
                }
            };
            if checked.boards() > 0 {
                member.note_use();
            }
            lock(&self.report).tally += checked;
        }
        self.tally_on_cpu(left);
        Ok(())
    }

    fn tally_on_cpu(&self, boards: &[Board]) {
        self.used_cpu.fetch_or(!boards.is_empty(), Relaxed);
        lock(&self.report).tally += cpu::tally(self.level, boards, self.rules);
    }
}
