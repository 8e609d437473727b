//! Testing a device's memory: words are made on it and checked on it, so none crosses the bus.

use tictally_rules::errors::{Error, Result};

use super::context::Gpu;
use super::kernel::{Kernel, TILE_BOARDS, Uniforms};
use super::launch::Launcher;
use crate::gpu::machine::available_memory;

/// 256 MiB: a driver finds room for such pieces where it would find none for larger ones.
const MAX_BUFFER_WORDS: usize = 1 << 26;
/// What the rest of a soak test needs of the host's memory.
const HOST_RESERVE: u64 = 1 << 30;
const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// What the memory is filled with.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub seed: u32,
    pub is_inverted: bool,
}

impl Pattern {
    /// What is added to an index in the buffer that starts at word `first`. No two words within 16 GiB are alike.
    fn salt(self, first: u64) -> u32 {
        (first as u32).wrapping_add((self.seed ^ ((first >> 32) as u32) << 16).wrapping_mul(0x85eb_ca6b))
    }

    fn mask(self) -> u32 {
        if self.is_inverted { u32::MAX } else { 0 }
    }

    /// Mirrors `pattern.wgsl`.
    fn word(self, first: u64, index: u32) -> u32 {
        let spread = index.wrapping_add(self.salt(first)).wrapping_mul(0x9e37_79b1);
        spread ^ (spread >> 15) ^ self.mask()
    }
}

/// A word of a device's memory that did not hold what was written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct WrongWord {
    /// The adapter's index.
    pub adapter: usize,
    /// In bytes, from the start of the memory under test. The driver does not tell physical addresses.
    pub offset: u64,
    /// What was written.
    pub expected: u32,
    /// What was read.
    pub found: u32,
}

/// Some of a device's memory, in buffers that each have the number of their first word.
#[derive(Debug)]
pub struct Memory {
    gpu: &'static Gpu,
    buffers: Vec<(u64, wgpu::Buffer)>,
    launcher: Launcher,
}

impl Memory {
    /// At least `bytes` on each of `gpus`.
    pub fn allocate(gpus: &[&'static Gpu], bytes: u64) -> Result<Vec<Self>> {
        // A system may promise memory that it lacks, and then kill the process that touches it.
        let sharing: Vec<_> = gpus.iter().filter(|gpu| gpu.shares_memory).collect();
        if let Some((gpu, available)) = sharing.first().zip(available_memory()) {
            let share = available.saturating_sub(HOST_RESERVE) / sharing.len() as u64;
            if share < bytes {
                return Err(too_little(gpu, bytes, share));
            }
        }
        gpus.iter().map(|gpu| Self::on(gpu, bytes)).collect()
    }

    fn on(gpu: &'static Gpu, bytes: u64) -> Result<Self> {
        let words = bytes.div_ceil(WORD_BYTES).next_multiple_of(TILE_BOARDS as u64);
        let most = gpu.chunk_boards.min(MAX_BUFFER_WORDS);
        gpu.guarded(|| {
            let buffer = |first: u64| {
                let size = (words - first).min(most as u64) * WORD_BYTES;
                let buffer = gpu.allocate(size as usize, wgpu::BufferUsages::STORAGE);
                Ok((first, buffer.map_err(|_| too_little(gpu, bytes, first * WORD_BYTES))?))
            };
            let launcher = Launcher::new(gpu)?;
            Ok(Self { gpu, buffers: (0..words).step_by(most).map(buffer).collect::<Result<_>>()?, launcher })
        })
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(|(_, buffer)| buffer.size()).sum()
    }

    pub fn fill(&mut self, pattern: Pattern) -> Result<()> {
        self.run(Kernel::Fill, pattern).map(drop)
    }

    /// How many words differ from `pattern`, and those of each buffer that were met first, in order.
    pub fn check(&mut self, pattern: Pattern) -> Result<(u64, Vec<WrongWord>)> {
        self.run(Kernel::Check, pattern)
    }

    fn run(&mut self, kernel: Kernel, pattern: Pattern) -> Result<(u64, Vec<WrongWord>)> {
        let gpu = self.gpu;
        let mut count = 0;
        let mut wrong = Vec::new();
        for &(first, ref buffer) in &self.buffers {
            let job = Uniforms::words((buffer.size() / WORD_BYTES) as usize, pattern.salt(first), pattern.mask());
            let mut noted: Vec<[u32; 2]> = Vec::new();
            let tally = gpu.guarded(|| {
                let receipt = self.launcher.submit(gpu, gpu.encoder(), kernel, buffer, &job)?;
                self.launcher.collect(gpu, receipt, |bytes| {
                    noted = bytemuck::pod_collect_to_vec(bytes);
                    None
                })
            })?;
            count += tally.invalid;
            noted.truncate(tally.invalid as usize);
            noted.sort_unstable();
            wrong.extend(noted.into_iter().map(|[index, found]| WrongWord {
                adapter: gpu.info.index,
                offset: (first + u64::from(index)) * WORD_BYTES,
                expected: pattern.word(first, index),
                found,
            }));
        }
        Ok((count, wrong))
    }
}

fn too_little(gpu: &Gpu, asked: u64, had: u64) -> Error {
    let name = &gpu.info.name;
    let asked = asked >> 20;
    let had = had >> 20;
    Error::Gpu(format!("{name} cannot give {asked} MiB of memory, but only about {had} MiB: test less of it"))
}
