//! The tally and verdict kernels, on any device. The engine launches its own through this too.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tictally_formats::parallel::lock;
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Board, Outcome, Rules, Tally};
use wgpu::{BufferSlice, CommandEncoder, ComputePassTimestampWrites};

use super::kernel::{Kernel, MAX_BOARDS, Patch, TILE_BOARDS, WORKGROUP_SIZE};

const BOARD_BYTES: u64 = size_of::<Board>() as u64;

/// Our kernels on your own [`wgpu::Device`], for boards that already lie in your buffers.
///
/// A board is a `u32`, with X's mask in the low half and O's in the high half. Each method records one compute pass into
/// your encoder. Nothing is submitted, copied or waited for, and no handler is installed on the device.
/// `examples/your_own_device.rs` is a whole program.
#[derive(Clone, Debug)]
pub struct Evaluator {
    device: wgpu::Device,
    limits: wgpu::Limits,
    rules: Rules,
    is_software: bool,
    patch: Patch,
    /// Each is compiled when it is first used.
    pipelines: Arc<Mutex<HashMap<Kernel, wgpu::ComputePipeline>>>,
}

/// The buffers of one pass.
#[derive(Clone, Copy)]
pub(super) struct Slices<'a> {
    pub boards: BufferSlice<'a>,
    pub counters: BufferSlice<'a>,
    /// Nothing for a tally.
    pub codes: Option<BufferSlice<'a>>,
}

impl Evaluator {
    /// The size of the counters: a `u32` for each [`Outcome`], in the order of their codes.
    pub const COUNTER_BYTES: u64 = (Outcome::ALL.len() * size_of::<u32>()) as u64;

    /// It is an error if the device's limits are too low for the kernels. Those of [`wgpu::Limits::downlevel_defaults`] will do.
    pub fn new(device: &wgpu::Device, rules: Rules) -> Result<Self> {
        let limits = device.limits();
        let least = wgpu::Limits::downlevel_defaults();
        let invocations = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let has_room = invocations as usize >= WORKGROUP_SIZE
            && limits.max_storage_buffers_per_shader_stage >= 3
            && u64::from(limits.max_compute_workgroup_storage_size) >= Self::COUNTER_BYTES.next_multiple_of(16)
            && limits.max_compute_workgroups_per_dimension >= least.max_compute_workgroups_per_dimension
            && limits.min_storage_buffer_offset_alignment as usize <= TILE_BOARDS;
        if !has_room {
            return Err(Error::options(
                "this device's limits are too low for the kernels: open it with `Limits::downlevel_defaults()` or more",
            ));
        }
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { device: device.clone(), limits, rules, is_software, patch: None, pipelines: Arc::default() })
    }

    pub(super) fn patched(self, patch: Patch) -> Self {
        Self { patch, ..self }
    }

    /// Adds the outcomes of the first `count` of `boards` to the `counters`, which a new buffer has at zero.
    ///
    /// Both buffers need `STORAGE`, and must be two. Each slice must start at a multiple of the device's
    /// `min_storage_buffer_offset_alignment`. Anything else is an error, and then nothing is recorded.
    pub fn tally(
        &self,
        encoder: &mut CommandEncoder,
        boards: BufferSlice,
        count: usize,
        counters: BufferSlice,
    ) -> Result<()> {
        self.record(encoder, Slices { boards, counters, codes: None }, count, None)
    }

    /// The same, and writes each board's code to `codes` as a byte. A shader writes whole words, so that slice needs
    /// `count` bytes rounded up to a multiple of four.
    pub fn verdicts(
        &self,
        encoder: &mut CommandEncoder,
        boards: BufferSlice,
        count: usize,
        counters: BufferSlice,
        codes: BufferSlice,
    ) -> Result<()> {
        self.record(encoder, Slices { boards, counters, codes: Some(codes) }, count, None)
    }

    /// The tally in `counters` that have been read back. It is an error unless they add up to the number of `boards`
    /// that were judged since they were zero: a driver may report work as done that it has dropped.
    pub fn checked_tally(counters: &[u8], boards: u64) -> Result<Tally> {
        let Some(counters) = counters.get(..Self::COUNTER_BYTES as usize) else {
            return Err(Error::options(format!(
                "the counters take {} bytes, and these are {}",
                Self::COUNTER_BYTES,
                counters.len()
            )));
        };
        let tally = Tally::from(bytemuck::pod_read_unaligned::<[u32; 5]>(counters).map(u64::from));
        if tally.boards() != boards {
            return Err(Error::Gpu(format!("the GPU's counts do not fit the {boards} boards sent: {tally:?}")));
        }
        Ok(tally)
    }

    pub(super) fn record(
        &self,
        encoder: &mut CommandEncoder,
        slices: Slices,
        count: usize,
        timestamp_writes: Option<ComputePassTimestampWrites>,
    ) -> Result<()> {
        self.check(slices, count)?;
        let writes_codes = slices.codes.is_some();
        let tuned = if writes_codes { Kernel::Verdicts(self.rules) } else { Kernel::Tally(self.rules) };
        let tail = Kernel::Tail { rules: self.rules, writes_codes };
        let in_tiles = count - count % TILE_BOARDS;

        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("tictally"), timestamp_writes });
        for (kernel, first, count) in [(tuned, 0, in_tiles), (tail, in_tiles, count - in_tiles)] {
            if count > 0 {
                let pipeline = self.pipeline(kernel);
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &self.bind(&pipeline, slices, first as u64, count as u64), &[]);
                let [columns, rows] = kernel.grid(count, self.is_software);
                pass.dispatch_workgroups(columns, rows, 1);
            }
        }
        Ok(())
    }

    fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        lock(&self.pipelines).entry(kernel).or_insert_with(|| kernel.compile(&self.device, None, self.patch)).clone()
    }

    /// Binds just `count` boards from `first` on, so that a kernel has their number from the length of its array.
    fn bind(&self, pipeline: &wgpu::ComputePipeline, slices: Slices, first: u64, count: u64) -> wgpu::BindGroup {
        let mut parts = vec![
            (1, slices.counters, 0, Self::COUNTER_BYTES),
            (2, slices.boards, first * BOARD_BYTES, count * BOARD_BYTES),
        ];
        parts.extend(slices.codes.map(|codes| (3, codes, first, count.next_multiple_of(4))));
        let mut entries = Vec::new();
        for (binding, slice, offset, bytes) in parts {
            let part = wgpu::BufferBinding {
                buffer: slice.buffer(),
                offset: slice.offset() + offset,
                size: wgpu::BufferSize::new(bytes),
            };
            entries.push(wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(part) });
        }
        let layout = pipeline.get_bind_group_layout(0);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
    }

    /// Refuses what wgpu would panic at.
    fn check(&self, Slices { boards, counters, codes }: Slices, count: usize) -> Result<()> {
        let most = (self.limits.max_storage_buffer_binding_size / BOARD_BYTES).min(MAX_BOARDS as u64);
        if count as u64 > most {
            return Err(Error::options(format!(
                "{count} boards are too many for one pass on this device: judge at most {most} at a time"
            )));
        }
        self.check_slice("boards", boards, count as u64 * BOARD_BYTES)?;
        self.check_slice("counters", counters, Self::COUNTER_BYTES)?;
        if let Some(codes) = codes {
            let bytes = count.next_multiple_of(4) as u64;
            self.check_slice("codes", codes, bytes)?;
            let overlap =
                codes.offset() < counters.offset() + Self::COUNTER_BYTES && counters.offset() < codes.offset() + bytes;
            if codes.buffer() == counters.buffer() && overlap {
                return Err(Error::options("the slices of codes and counters overlap: give each its own"));
            }
        }
        if [Some(counters), codes].into_iter().flatten().any(|written| written.buffer() == boards.buffer()) {
            return Err(Error::options(
                "a pass cannot write to the buffer that it reads: give the results one of their own",
            ));
        }
        Ok(())
    }

    fn check_slice(&self, what: &str, slice: BufferSlice, bytes: u64) -> Result<()> {
        let alignment = u64::from(self.limits.min_storage_buffer_offset_alignment);
        let fault = if !slice.buffer().usage().contains(wgpu::BufferUsages::STORAGE) {
            "is of a buffer that lacks `STORAGE`: add that usage".into()
        } else if !slice.offset().is_multiple_of(alignment) {
            format!("is misaligned at byte {}: start it at a multiple of {alignment}", slice.offset())
        } else if slice.size() < bytes {
            format!("is too short: it has {} bytes and needs {bytes}", slice.size())
        } else {
            return Ok(());
        };
        Err(Error::options(format!("the slice of {what} {fault}")))
    }
}
