//! Copying boards to buffers that stay on the GPU.

use tictally_rules::errors::Result;
use tictally_rules::game::Board;

use super::context::Gpu;
use super::kernel::TILE_BOARDS;
use super::staging::Staging;

/// Some boards, and where they are to go.
pub struct Transfer<'a> {
    pub boards: &'a [Board],
    pub target: &'a wgpu::Buffer,
    /// In boards, and a whole number of tiles.
    pub offset: usize,
}

/// One thread's two staging buffers: one is filled while the other is copied.
#[derive(Debug)]
pub struct Uploader([Staging; 2]);

impl Uploader {
    /// The most boards in one transfer.
    pub const BOARDS: usize = 1 << 21;

    /// One that suits a corpus of `count` boards. Call it inside [`Gpu::guarded`].
    pub fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        let boards = count.clamp(1, Self::BOARDS).next_multiple_of(TILE_BOARDS);
        Ok(Self([Staging::new(gpu, boards)?, Staging::new(gpu, boards)?]))
    }

    /// Makes the `transfers`, and waits until they have arrived.
    pub async fn upload(&mut self, gpu: &Gpu, transfers: &[Transfer<'_>]) -> Result<()> {
        for &Transfer { mut boards, target, mut offset } in transfers {
            while !boards.is_empty() {
                self.0.reverse();
                let staging = &mut self.0[0];
                let (part, rest) = boards.split_at(staging.room().min(boards.len()));
                staging.settle(gpu).await?;
                gpu.guarded(|| {
                    staging.write(gpu, part)?;
                    let bytes = staging.seal();
                    let mut encoder = gpu.encoder();
                    let start = (offset * size_of::<Board>()) as u64;
                    encoder.copy_buffer_to_buffer(&staging.buffer, 0, target, start, bytes);
                    staging.reclaim_after(&gpu.submit(encoder)?);
                    Ok(())
                })?;
                boards = rest;
                offset += part.len();
            }
        }
        self.0[0].settle(gpu).await
    }
}
