//! Streaming boards through the GPU: one slot is filled while the others are uploaded and judged.

use std::collections::VecDeque;

use pollster::block_on;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Outcome, Rules, Tally};
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::kernel::Kernel;
use super::launch::{Launcher, Receipt};
use super::staging::Staging;

/// So many threads fill staging buffers faster than any bus empties them. More would each fill theirs only in part.
pub const MOST_FEEDERS: usize = 8;
const SLOTS: usize = 3;
/// 8 MiB: enough to dwarf the cost of a submission.
const MAX_SLOT_BOARDS: usize = 1 << 21;
/// A smaller part of a batch is not worth a submission of its own.
const MIN_PART_BOARDS: usize = 1 << 17;

#[derive(Debug)]
struct Slot {
    staging: Staging,
    /// The copy that kernels read, unless they read the staging buffer itself.
    on_device: Option<wgpu::Buffer>,
    launcher: Launcher,
    in_flight: Option<Receipt>,
    /// The slot's boards, until their result has passed its checks: a pipe cannot rewind.
    kept: Vec<Board>,
}

impl Slot {
    fn new(gpu: &Gpu, boards: usize) -> Result<Self> {
        let staging = Staging::new(gpu, boards)?;
        let allocate = || gpu.allocate(staging.buffer.size() as usize, Usage::STORAGE | Usage::COPY_DST);
        let on_device = (!gpu.maps_directly).then(allocate).transpose()?;
        Ok(Self { staging, on_device, launcher: Launcher::new(gpu)?, in_flight: None, kept: Vec::new() })
    }

    fn launch(&mut self, gpu: &Gpu, kernel: Kernel) -> Result<Receipt> {
        let count = self.staging.filled;
        let bytes = self.staging.seal();
        let mut encoder = gpu.encoder();
        if let Some(on_device) = &self.on_device {
            encoder.copy_buffer_to_buffer(&self.staging.buffer, 0, on_device, 0, bytes);
        }
        let boards = self.on_device.as_ref().unwrap_or(&self.staging.buffer);
        let receipt = self.launcher.judge(gpu, encoder, kernel, boards, count)?;
        self.staging.reclaim_after(&receipt.submission);
        Ok(receipt)
    }

    /// Waits for the tally kernel in flight, if any.
    async fn collect_tally(&mut self, gpu: &Gpu) -> Result<Tally> {
        let Some(mut receipt) = self.in_flight.take() else { return Ok(Tally::default()) };
        receipt.mapping.settle(gpu).await?;
        let tally = gpu.guarded(|| self.launcher.collect(gpu, receipt, |_| None))?;
        self.kept.clear();
        Ok(tally)
    }

    /// Waits for the verdict kernel in flight, if any, and appends its outcomes.
    fn collect_verdicts(&mut self, gpu: &Gpu, outcomes: &mut Vec<Outcome>) -> Result<()> {
        let Some(receipt) = self.in_flight.take() else { return Ok(()) };
        gpu.guarded(|| self.launcher.collect_verdicts(gpu, receipt, outcomes)).map(drop)
    }
}

/// One thread's way to the GPU. Slots are made as they are needed, and then reused.
#[derive(Debug)]
pub struct Ring {
    gpu: &'static Gpu,
    slot_boards: usize,
    /// The slot being filled, then those in flight from the oldest on.
    slots: VecDeque<Slot>,
    checked: Tally,
}

impl Ring {
    pub fn new(gpu: &'static Gpu) -> Self {
        let slot_boards = MAX_SLOT_BOARDS.min(gpu.chunk_boards);
        Self { gpu, slot_boards, slots: VecDeque::new(), checked: Tally::default() }
    }

    pub fn gpu(&self) -> &'static Gpu {
        self.gpu
    }

    /// Whether [`Ring::push`] could begin without waiting for the GPU.
    pub fn is_free(&mut self) -> Result<bool> {
        let can_grow = self.slots.len() < SLOTS;
        match self.slots.front_mut().and_then(|slot| slot.in_flight.as_mut()) {
            Some(receipt) if !can_grow => self.gpu.guarded(|| receipt.mapping.is_ready(self.gpu)),
            _ => Ok(true),
        }
    }

    /// The slot to fill next: a new one, or else the oldest, which may still be in flight.
    fn next_slot(&mut self) -> Result<&mut Slot> {
        let gpu = self.gpu;
        if self.slots.len() < SLOTS && self.slots.front().is_none_or(|slot| slot.in_flight.is_some()) {
            self.slots.push_front(gpu.guarded(|| Slot::new(gpu, self.slot_boards))?);
        }
        Ok(&mut self.slots[0])
    }

    /// Queues `boards` for a tally kernel, leaving in `boards` whatever an error kept it from taking.
    ///
    /// With `keep`, a copy is held for [`Ring::salvage`].
    pub fn push(&mut self, kernel: Kernel, boards: &mut &[Board], keep: bool) -> Result<()> {
        block_on(self.push_async(kernel, boards, keep))
    }

    pub async fn push_async(&mut self, kernel: Kernel, boards: &mut &[Board], keep: bool) -> Result<()> {
        let gpu = self.gpu;
        while !boards.is_empty() {
            let landed = self.next_slot()?.collect_tally(gpu).await?;
            self.checked += landed;
            let slot = &mut self.slots[0];
            slot.staging.settle(gpu).await?;
            let (part, rest) = boards.split_at(slot.staging.room().min(boards.len()));
            gpu.guarded(|| slot.staging.write(gpu, part))?;
            if keep {
                slot.kept.extend_from_slice(part);
            }
            *boards = rest;
            if slot.staging.room() == 0 {
                self.launch_front(kernel)?;
            }
        }
        Ok(())
    }

    fn launch_front(&mut self, kernel: Kernel) -> Result<()> {
        if let Some(slot) = self.slots.front_mut().filter(|slot| slot.staging.filled > 0) {
            slot.in_flight = Some(self.gpu.guarded(|| slot.launch(self.gpu, kernel))?);
            self.slots.rotate_left(1);
        }
        Ok(())
    }

    /// The tally of everything pushed. The ring is then ready for another job.
    pub fn finish(&mut self, kernel: Kernel) -> Result<Tally> {
        block_on(self.finish_async(kernel))
    }

    pub async fn finish_async(&mut self, kernel: Kernel) -> Result<Tally> {
        self.launch_front(kernel)?;
        for slot in &mut self.slots {
            self.checked += slot.collect_tally(self.gpu).await?;
        }
        Ok(self.take_checked())
    }

    /// The tally that has passed its checks since this was last asked.
    pub fn take_checked(&mut self) -> Tally {
        std::mem::take(&mut self.checked)
    }

    /// After a failure: the tally that had passed its checks, and the kept boards that it lacks.
    pub fn salvage(self) -> (Tally, Vec<Board>) {
        (self.checked, self.slots.into_iter().flat_map(|slot| slot.kept).collect())
    }

    /// The verdicts on `boards`. Nothing may be queued by [`Ring::push`] meanwhile.
    ///
    /// The batch is spread over the slots, so that one part is read back while the next is judged.
    pub fn verdicts(&mut self, mut boards: &[Board], rules: Rules) -> Result<Vec<Outcome>> {
        let gpu = self.gpu;
        let mut outcomes = Vec::with_capacity(boards.len());
        let part_boards = boards.len().div_ceil(SLOTS).max(MIN_PART_BOARDS);
        while !boards.is_empty() {
            let slot = self.next_slot()?;
            slot.collect_verdicts(gpu, &mut outcomes)?;
            let (part, rest) = boards.split_at(part_boards.min(slot.staging.room()).min(boards.len()));
            gpu.guarded(|| slot.staging.write(gpu, part))?;
            self.launch_front(Kernel::Verdicts(rules))?;
            boards = rest;
        }
        self.slots.iter_mut().try_for_each(|slot| slot.collect_verdicts(gpu, &mut outcomes))?;
        Ok(outcomes)
    }
}
