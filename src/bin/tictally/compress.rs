//! Compressing into independent frames, which any decoder reads and which ours reads on every core.

use std::io::{self, Write};

use flate2::{Compression, GzBuilder};

/// What one thread compresses at a time. With zstd it is one frame.
const PART_BYTES: usize = 16 * BGZF_BYTES;
/// The most that bgzip puts in a member, so that its length fits 16 bits even if nothing compresses.
const BGZF_BYTES: usize = 0xFF00;

#[derive(Clone, Copy, PartialEq)]
pub enum OutputCodec {
    /// In bgzip's format, whose members tell their length.
    Gzip,
    Zstd,
}

impl OutputCodec {
    fn pack(self, plain: &[u8]) -> io::Result<Vec<u8>> {
        if self == Self::Gzip {
            return Ok(plain.chunks(BGZF_BYTES).map(bgzf_member).collect::<io::Result<Vec<_>>>()?.concat());
        }
        zstd_frame(plain).map(with_promise)
    }

    /// An empty frame ends the file, so that a cut between two others shows.
    fn end(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => bgzf_member(&[]),
            Self::Zstd => zstd_frame(&[]),
        }
    }
}

fn zstd_frame(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(0)?;
    compressor.include_checksum(true)?;
    compressor.compress(plain)
}

/// Gives `frame` a dictionary id of 0. Any decoder takes that for none, and ours for a sign that more frames follow.
fn with_promise(mut frame: Vec<u8>) -> Vec<u8> {
    let has_window = frame[4] & 1 << 5 == 0;
    frame[4] |= 1;
    frame.insert(5 + usize::from(has_window), 0);
    frame
}

fn bgzf_member(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzBuilder::new().extra(*b"BC\x02\0\0\0").write(Vec::new(), Compression::default());
    encoder.write_all(plain)?;
    let mut member = encoder.finish()?;
    let length = u16::try_from(member.len() - 1).map_err(io::Error::other)?;
    member[16..18].copy_from_slice(&length.to_le_bytes());
    Ok(member)
}

/// Its output is the same for any number of `threads`.
pub struct Compressor<W> {
    codec: OutputCodec,
    threads: usize,
    pending: Vec<u8>,

    output: W,
}

impl<W: Write> Compressor<W> {
    pub fn new(codec: OutputCodec, threads: usize, output: W) -> Self {
        Self { codec, threads, pending: Vec::new(), output }
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        let round = self.threads * PART_BYTES;
        self.pack(self.pending.len() / round * round)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.pack(self.pending.len())?;
        self.output.write_all(&self.codec.end()?)?;
        Ok(self.output)
    }

    /// Writes the first `length` of the pending bytes.
    fn pack(&mut self, length: usize) -> io::Result<()> {
        let codec = self.codec;
        for round in self.pending[..length].chunks(self.threads * PART_BYTES) {
            std::thread::scope(|scope| {
                let spawn = |part| std::thread::Builder::new().spawn_scoped(scope, move || codec.pack(part)).ok();
                let helpers: Vec<_> = round.chunks(PART_BYTES).skip(1).map(spawn).collect();
                // The first part is this thread's own, and so is any for which the system granted no other.
                for (helper, part) in [None].into_iter().chain(helpers).zip(round.chunks(PART_BYTES)) {
                    let packed = helper.and_then(|thread| thread.join().ok()).unwrap_or_else(|| codec.pack(part))?;
                    self.output.write_all(&packed)?;
                }
                io::Result::Ok(())
            })?;
        }
        self.pending.drain(..length);
        Ok(())
    }
}
