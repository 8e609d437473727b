//! Timing a kernel by the device's own clock.

use std::time::Duration;

use tictally_rules::errors::Result;
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::mapping::Mapping;

/// A timestamp at either end of a compute pass. Use it inside [`Gpu::guarded`].
#[derive(Debug)]
pub struct Timer {
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Timer {
    /// A timer, if the device has timestamps.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Ok(Some(Self {
            stamps: gpu.device.create_query_set(&descriptor),
            resolved: gpu.allocate(16, Usage::QUERY_RESOLVE | Usage::COPY_SRC)?,
            readback: gpu.allocate(16, Usage::MAP_READ | Usage::COPY_DST)?,
        }))
    }

    pub fn writes(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// Has `record` add commands that are no pass, between the stamps. It needs `TIMESTAMP_QUERY_INSIDE_ENCODERS`.
    pub fn around(&self, encoder: &mut wgpu::CommandEncoder, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        encoder.write_timestamp(&self.stamps, 0);
        record(encoder);
        encoder.write_timestamp(&self.stamps, 1);
    }

    /// How long the last pass took, unless its stamps make no sense.
    ///
    /// Call it once the pass has finished: Metal gives stale stamps to an earlier resolve.
    pub fn read(&self, gpu: &Gpu) -> Result<Option<Duration>> {
        let mut encoder = gpu.encoder();
        encoder.resolve_query_set(&self.stamps, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, 16);
        let submission = gpu.submit(encoder)?;
        Mapping::request(&self.readback, wgpu::MapMode::Read, &submission).wait(gpu)?;
        let view = self.readback.get_mapped_range(..).map_err(|error| gpu.fail(error))?;
        let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(&view);
        drop(view);
        self.readback.unmap();
        if begin == 0 || end == u64::MAX || end <= begin {
            return Ok(None);
        }
        let seconds = (end - begin) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e9;
        Ok(Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero()))
    }
}
