//! A buffer that the host fills with boards, again and again.

use tictally_rules::errors::Result;
use tictally_rules::game::Board;
use wgpu::BufferUsages as Usage;

use super::context::{Gpu, Submission};
use super::kernel::TILE_BOARDS;
use super::mapping::Mapping;

/// Mapped memory that is reused, where `Queue::write_buffer` would allocate on each call.
/// Use it inside [`Gpu::guarded`].
#[derive(Debug)]
pub struct Staging {
    pub buffer: wgpu::Buffer,
    /// Boards written since it was last sent.
    pub filled: usize,
    remapping: Option<Mapping>,
}

impl Staging {
    /// Room for `boards`, a whole number of tiles, or for less if memory is short.
    pub fn new(gpu: &Gpu, boards: usize) -> Result<Self> {
        let read_by = if gpu.maps_directly { Usage::COPY_SRC | Usage::STORAGE } else { Usage::COPY_SRC };
        match gpu.allocate(boards * size_of::<Board>(), Usage::MAP_WRITE | read_by) {
            Ok(buffer) => Ok(Self { buffer, filled: 0, remapping: None }),
            Err(_) if boards > TILE_BOARDS => Self::new(gpu, (boards / 2).next_multiple_of(TILE_BOARDS)),
            Err(error) => Err(error),
        }
    }

    pub fn room(&self) -> usize {
        self.buffer.size() as usize / size_of::<Board>() - self.filled
    }

    /// Waits until the GPU has finished with the buffer.
    pub fn wait(&mut self, gpu: &Gpu) -> Result<()> {
        self.remapping.take().map_or(Ok(()), |mut mapping| mapping.wait(gpu))
    }

    /// The same for a task, outside [`Gpu::guarded`].
    pub async fn settle(&mut self, gpu: &Gpu) -> Result<()> {
        match &mut self.remapping {
            Some(mapping) => mapping.settle(gpu).await,
            None => Ok(()),
        }
    }

    /// Appends `boards`, which must fit. The memory may be write-combined, so it is written once, in order.
    pub fn write(&mut self, gpu: &Gpu, boards: &[Board]) -> Result<()> {
        self.wait(gpu)?;
        let start = self.filled * size_of::<Board>();
        let bytes = bytemuck::cast_slice(boards);
        if !bytes.is_empty() {
            // A browser copies all of a view in and out, so it is no larger than its alignment demands.
            let skipped = start % wgpu::MAP_ALIGNMENT as usize;
            let end = start + bytes.len();
            let view = self.buffer.get_mapped_range_mut((start - skipped) as u64..end as u64);
            view.map_err(|error| gpu.fail(error))?.slice(skipped..).copy_from_slice(bytes);
        }
        self.filled += boards.len();
        Ok(())
    }

    /// Hands the buffer to the GPU, and returns its bytes in use.
    pub fn seal(&mut self) -> u64 {
        self.buffer.unmap();
        (std::mem::take(&mut self.filled) * size_of::<Board>()) as u64
    }

    /// Asks for the buffer back once `submission` has finished with it.
    pub fn reclaim_after(&mut self, submission: &Submission) {
        self.remapping = Some(Mapping::request(&self.buffer, wgpu::MapMode::Write, submission));
    }
}
