//! The reference library, which can also tell where a frame ends.

use std::io::{self, Read};

/// The length of the frame that starts `packed`, if all of it is there.
pub fn frame_length(packed: &[u8]) -> Option<usize> {
    zstd::zstd_safe::find_frame_compressed_size(packed).ok()
}

/// Fills the spare room of `plain` from whole frames, and gives whether they were sound and fit.
pub fn unpack(packed: &[u8], plain: &mut Vec<u8>) -> bool {
    zstd::zstd_safe::decompress(plain, packed).is_ok()
}

pub fn decoder<R: Read + Send>(packed: R) -> io::Result<impl Read + Send + use<R>> {
    let mut decoder = zstd::Decoder::new(packed)?;
    // The largest window that `zstd --long` writes. Only as much of it as the data fills takes memory.
    decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
    Ok(decoder)
}
