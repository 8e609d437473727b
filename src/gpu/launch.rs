//! Running one kernel and getting its checked result back.

use tictally_rules::errors::Result;
use tictally_rules::game::{Outcome, Tally};
use wgpu::BufferUsages as Usage;

use super::context::{Gpu, Submission};
use super::evaluator::Slices;
use super::kernel::{Kernel, TILE_BOARDS, Uniforms};
use super::mapping::Mapping;
use super::timer::Timer;

/// Five counters and a stamp, padded: some drivers mishandle a fill that is no multiple of 16 bytes.
const TOTALS_BYTES: usize = 32;

/// A kernel that has been submitted and not yet collected.
#[derive(Debug)]
pub struct Receipt {
    pub mapping: Mapping,
    pub submission: Submission,
    kernel: Kernel,
    /// The boards, games or words that the kernel was given.
    count: usize,
}

/// The buffers that one kernel at a time needs beside its input. Use it inside [`Gpu::guarded`].
#[derive(Debug)]
pub struct Launcher {
    job: wgpu::Buffer,
    totals: wgpu::Buffer,
    output: wgpu::Buffer,
    /// The totals, then the output.
    readback: wgpu::Buffer,
    /// What was last read back. Mapped memory may be uncached, so it is read once, and the checks read this.
    copy: Vec<u64>,
    launches: u32,
    /// If set, each kernel is timed on the device.
    pub timer: Option<Timer>,
}

impl Launcher {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (output, readback) = Self::output_buffers(gpu, 16)?;
        Ok(Self {
            job: gpu.allocate(size_of::<Uniforms>(), Usage::UNIFORM | Usage::COPY_DST)?,
            totals: gpu.allocate(TOTALS_BYTES, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)?,
            output,
            readback,
            copy: Vec::new(),
            launches: 0,
            timer: None,
        })
    }

    fn output_buffers(gpu: &Gpu, bytes: usize) -> Result<(wgpu::Buffer, wgpu::Buffer)> {
        let output = gpu.allocate(bytes, Usage::STORAGE | Usage::COPY_SRC)?;
        Ok((output, gpu.allocate(TOTALS_BYTES + bytes, Usage::MAP_READ | Usage::COPY_DST)?))
    }

    /// Submits `encoder`, then `kernel` over the first `count` of `boards`.
    pub fn judge(
        &mut self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        kernel: Kernel,
        boards: &wgpu::Buffer,
        count: usize,
    ) -> Result<Receipt> {
        // This one reads whole tiles. Its buffer has them, with zeros past the boards.
        let count = if kernel == Kernel::Read { count.next_multiple_of(TILE_BOARDS) } else { count };
        self.submit(gpu, encoder, kernel, boards, &Uniforms::boards(count))
    }

    pub fn submit(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        kernel: Kernel,
        data: &wgpu::Buffer,
        job: &Uniforms,
    ) -> Result<Receipt> {
        let count = job.count as usize;
        // Buffers are written and copied in whole words.
        let output_bytes = kernel.output_bytes(count).next_multiple_of(size_of::<u32>());
        if output_bytes as u64 > self.output.size() {
            (self.output, self.readback) = Self::output_buffers(gpu, output_bytes.next_power_of_two())?;
        }
        // The stamp comes back with the counters, so that those of the last launch cannot pass for new.
        self.launches = self.launches.wrapping_add(1);
        gpu.queue.write_buffer(&self.totals, 0, bytemuck::bytes_of(&[0, 0, 0, 0, 0, self.launches, 0, 0]));

        if let Kernel::Tally(rules) | Kernel::Verdicts(rules) = kernel {
            let codes = (kernel == Kernel::Verdicts(rules)).then(|| self.output.slice(..));
            let slices = Slices { boards: data.slice(..), counters: self.totals.slice(..), codes };
            gpu.evaluator(rules).record(&mut encoder, slices, count, self.timer.as_ref().map(Timer::writes))?;
        } else {
            self.record(gpu, &mut encoder, kernel, data, job);
        }

        encoder.copy_buffer_to_buffer(&self.totals, 0, &self.readback, 0, TOTALS_BYTES as u64);
        if output_bytes > 0 {
            encoder.copy_buffer_to_buffer(&self.output, 0, &self.readback, TOTALS_BYTES as u64, output_bytes as u64);
        }
        let submission = gpu.submit(encoder)?;
        let mapping = Mapping::request(&self.readback, wgpu::MapMode::Read, &submission);
        Ok(Receipt { mapping, submission, kernel, count })
    }

    /// Records a pass of a kernel that is none of the evaluator's.
    fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        kernel: Kernel,
        data: &wgpu::Buffer,
        job: &Uniforms,
    ) {
        gpu.queue.write_buffer(&self.job, 0, bytemuck::bytes_of(job));
        let entry =
            |(binding, buffer)| wgpu::BindGroupEntry { binding, resource: wgpu::Buffer::as_entire_binding(buffer) };
        let (read, written) = if kernel == Kernel::Fill { (&self.output, data) } else { (data, &self.output) };
        let entries: Vec<_> = (0..).zip([&self.job, &self.totals, read, written]).map(entry).collect();
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.layout,
            entries: &entries,
        });

        let timestamp_writes = self.timer.as_ref().map(Timer::writes);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(&gpu.pipeline(kernel));
        pass.set_bind_group(0, &bindings, &[]);
        let [columns, rows] = kernel.grid(job.count as usize, gpu.info.software);
        pass.dispatch_workgroups(columns, rows, 1);
    }

    /// Waits for the kernel and returns its tally. `take_output` gets what it wrote, and returns
    /// the tally that it finds there, which must be the same.
    ///
    /// Metal reports a command buffer that failed as done, and lavapipe cuts long loops short, so
    /// these checks are all that stands between such a fault and a short count.
    pub fn collect(
        &mut self,
        gpu: &Gpu,
        receipt: Receipt,
        take_output: impl FnOnce(&[u8]) -> Option<Tally>,
    ) -> Result<Tally> {
        let Receipt { mut mapping, kernel, count, .. } = receipt;
        mapping.wait(gpu)?;
        let output_bytes = kernel.output_bytes(count);
        let bytes = self.read_back(gpu, TOTALS_BYTES + output_bytes)?;
        let [totals @ .., stamp, _, _]: [u32; 8] = bytemuck::pod_read_unaligned(&bytes[..TOTALS_BYTES]);
        let tally = Tally::from(totals.map(u64::from));
        let in_output = take_output(&bytes[TOTALS_BYTES..]);
        if stamp != self.launches {
            return Err(gpu.fail("it reported a kernel done without running it"));
        }
        if kernel == Kernel::Read {
            return Ok(tally);
        }
        if tally.boards() != count as u64 {
            return Err(gpu.fail(format!("its counts do not fit the {count} boards sent: {tally:?}")));
        }
        if output_bytes > 0 && kernel != Kernel::Check && in_output != Some(tally) {
            return Err(gpu.fail("what it wrote does not match what it counted"));
        }
        Ok(tally)
    }

    fn read_back(&mut self, gpu: &Gpu, bytes: usize) -> Result<&[u8]> {
        self.copy.resize(bytes.div_ceil(size_of::<u64>()), 0);
        let copy: &mut [u8] = bytemuck::cast_slice_mut(&mut self.copy);
        copy.copy_from_slice(&self.readback.get_mapped_range(..copy.len() as u64).map_err(|error| gpu.fail(error))?);
        self.readback.unmap();
        Ok(&copy[..bytes])
    }

    /// Waits for a verdict kernel and appends its outcomes.
    pub fn collect_verdicts(&mut self, gpu: &Gpu, receipt: Receipt, outcomes: &mut Vec<Outcome>) -> Result<Tally> {
        self.collect(gpu, receipt, |codes| {
            let written: &[Outcome] = bytemuck::checked::try_cast_slice(codes).ok()?;
            outcomes.extend_from_slice(written);
            Some(Tally::of(written))
        })
    }
}
