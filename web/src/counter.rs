//! Counting boards on the GPU for as long as that works, and else on the CPU.

use tictally::{AsyncGpu, Board, RanOn, Result, Rules, Tally};

use crate::cpu;

/// Each wait for the GPU costs a turn of the event loop, so boards are gathered first.
const GPU_BATCH_BOARDS: usize = 1 << 19;

pub struct Counter {
    rules: Rules,
    tally: Tally,
    gpu: Option<AsyncGpu>,
    /// Kept until the GPU has counted them, so that the CPU can if it fails.
    waiting: Vec<Board>,
    pub gpu_failure: Option<String>,
    pub ran_on: RanOn,
}

impl Counter {
    pub async fn new(rules: Rules, on_gpu: bool) -> Self {
        let opened = if on_gpu { Some(cpu().open_gpu().await) } else { None };
        let gpu_failure = opened.as_ref().and_then(|opened| opened.as_ref().err()).map(ToString::to_string);
        let gpu = opened.and_then(Result::ok);
        Self { rules, tally: Tally::default(), gpu, waiting: Vec::new(), gpu_failure, ran_on: RanOn::Cpu }
    }

    pub async fn add(&mut self, boards: &[Board]) -> Result<()> {
        self.waiting.extend_from_slice(boards);
        if self.gpu.is_none() || self.waiting.len() >= GPU_BATCH_BOARDS {
            self.tally().await?;
        }
        Ok(())
    }

    /// The tally of all that was added.
    pub async fn tally(&mut self) -> Result<Tally> {
        if !self.waiting.is_empty() {
            let counted = self.count_waiting().await?;
            self.tally += counted;
            self.waiting.clear();
        }
        Ok(self.tally)
    }

    async fn count_waiting(&mut self) -> Result<Tally> {
        if let Some(gpu) = &mut self.gpu {
            match gpu.count(&self.waiting, self.rules).await {
                Ok(tally) => {
                    self.ran_on = RanOn::Gpu;
                    return Ok(tally);
                }
                Err(error) => (self.gpu, self.gpu_failure) = (None, Some(error.to_string())),
            }
        }
        if self.ran_on == RanOn::Gpu {
            self.ran_on = RanOn::Both;
        }
        Ok(cpu().count(&self.waiting, self.rules)?.tally)
    }
}
