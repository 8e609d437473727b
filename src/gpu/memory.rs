//! Testing a device's memory: words are made on it and checked on it, so none crosses the bus.

use tictally_rules::errors::{Error, Result};

use super::context::Gpu;
use super::kernel::{Noted, TILE_BOARDS, Uniforms};

/// 256 MiB: a driver finds room for such pieces where it would find none for larger ones.
const MAX_BUFFER_WORDS: usize = 1 << 26;
/// One piece in so many is never rewritten, so there are at least as many.
const PIECES_FOR_A_KEPT_ONE: usize = 4;
/// What a soak test needs of a card for its boards, and again for all else.
const CARD_RESERVE: u64 = 1 << 28;
const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// What the memory is filled with.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    seed: u32,
    is_inverted: bool,
}

impl Pattern {
    /// Every second pass has the inverse of the one before, so each bit is tried as 0 and as 1.
    pub fn of_pass(pass: u64) -> Self {
        Self { seed: (pass / 2 + 1) as u32, is_inverted: pass % 2 == 1 }
    }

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

/// What one check has found.
#[derive(Debug, Default)]
pub struct MemoryFaults {
    pub count: u64,
    /// Those that the shader met first, in order.
    pub words: Vec<WrongWord>,
    /// Every bit that was wrong in any of them, and maybe those of earlier checks.
    pub bits: u32,
}

/// One buffer of the memory under test.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The number of its first word.
    first: u64,
    pub(super) buffer: wgpu::Buffer,
    /// It keeps its second pattern for good, and so shows bits that fade.
    pub is_kept: bool,
}

impl Piece {
    pub(super) fn of(buffer: wgpu::Buffer) -> Self {
        Self { first: 0, buffer, is_kept: false }
    }

    /// At least `bytes` of `gpu`. If its memory is the host's, `host_share` is how much of that it may have.
    pub fn allocate(gpu: &Gpu, bytes: u64, host_share: Option<u64>) -> Result<Vec<Self>> {
        // A system may promise memory that it lacks, and then kill the process that touches it.
        if let Some(share) = host_share.filter(|&share| gpu.shares_memory && share < bytes) {
            return Err(too_little(gpu, bytes, share));
        }
        // A driver may lend the host's memory to a full card. What is free below that shows only by trying.
        let on_card = gpu.memory_bytes.filter(|_| !gpu.shares_memory).map(|all| all.saturating_sub(2 * CARD_RESERVE));
        let wanted = bytes.min(on_card.unwrap_or(bytes));
        let words = wanted.div_ceil(WORD_BYTES).next_multiple_of(TILE_BOARDS as u64);
        let share = words.div_ceil(PIECES_FOR_A_KEPT_ONE as u64).next_multiple_of(TILE_BOARDS as u64);
        let each = share.clamp(1, gpu.chunk_boards.min(MAX_BUFFER_WORDS) as u64);
        let piece = |(index, first): (usize, u64)| {
            let size = (words - first).min(each) * WORD_BYTES;
            let buffer = gpu.allocate(size as usize, wgpu::BufferUsages::STORAGE);
            let buffer = buffer.map_err(|_| too_little(gpu, bytes, first * WORD_BYTES))?;
            Ok(Self { first, buffer, is_kept: index % PIECES_FOR_A_KEPT_ONE == 0 })
        };
        let pieces = gpu.guarded(|| (0..words).step_by(each as usize).enumerate().map(piece).collect())?;
        if wanted < bytes { Err(too_little(gpu, bytes, wanted)) } else { Ok(pieces) }
    }

    /// What a soak test can spare of a card with `bytes` of memory.
    pub fn most_of(bytes: u64) -> u64 {
        bytes.saturating_sub(3 * CARD_RESERVE).max(bytes / 8)
    }

    /// Holds what the rest of a soak test will need of a card, so that this is not given to the pieces.
    pub fn reserve(gpu: &Gpu) -> Result<Option<Self>> {
        let bytes = (gpu.chunk_boards as u64 * WORD_BYTES).min(CARD_RESERVE);
        let allocate = || gpu.guarded(|| gpu.allocate(bytes as usize, wgpu::BufferUsages::STORAGE)).map(Self::of);
        (!gpu.shares_memory).then(allocate).transpose()
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size()
    }

    pub(super) fn job(&self, pattern: Pattern) -> Uniforms {
        Uniforms::words((self.bytes() / WORD_BYTES) as usize, pattern.salt(self.first), pattern.mask())
    }

    /// The faults of a check for `pattern` on `adapter`, which found `count` wrong words.
    pub(super) fn faults(&self, adapter: usize, pattern: Pattern, count: u64, noted: &Noted) -> MemoryFaults {
        let word = |&[index, found]: &[u32; 2]| WrongWord {
            adapter,
            offset: (self.first + u64::from(index)) * WORD_BYTES,
            expected: pattern.word(self.first, index),
            found,
        };
        let mut words: Vec<_> = noted.words.iter().take(count as usize).map(word).collect();
        words.sort_unstable_by_key(|word| word.offset);
        MemoryFaults { count, words, bits: noted.bits }
    }
}

fn too_little(gpu: &Gpu, asked: u64, had: u64) -> Error {
    let name = &gpu.info;
    let asked = asked >> 20;
    let had = had >> 20;
    Error::Gpu(format!("{name} cannot give {asked} MiB of memory, but only about {had} MiB: test less of it"))
}
