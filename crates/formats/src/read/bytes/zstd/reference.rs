//! The reference library.

use std::io::{self, Read};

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
