//! ruzstd, for WebAssembly. There is one thread there, so every frame is streamed.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub fn unpack(_: &[u8], _: &mut Vec<u8>) -> bool {
    false
}

pub fn decoder<R: Read + Send>(packed: R) -> io::Result<impl Read + Send + use<R>> {
    let mut frame = FrameDecoder::new();
    // The largest window that `zstd --long` writes for 32 bits.
    frame.set_max_window_size(1 << 30);
    Ok(FrameStream { packed: BufReader::with_capacity(1 << 20, packed), frame, is_in_frame: false })
}

/// ruzstd's own reader stops after one frame, and does not compare its checksum.
struct FrameStream<R> {
    packed: BufReader<R>,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl<R: Read> FrameStream<R> {
    fn begin_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                if io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(())
    }
}

impl<R: Read> Read for FrameStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if buffer.is_empty() || (!self.is_in_frame && self.packed.fill_buf()?.is_empty()) {
                return Ok(0);
            } else if !self.is_in_frame {
                self.begin_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if !self.frame.is_finished() {
                self.frame
                    .decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1))
                    .map_err(io::Error::other)?;
            } else if self
                .frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
            {
                return Err(io::Error::other("a frame does not match its checksum"));
            } else {
                self.is_in_frame = false;
            }
        }
    }
}
