//! Noticing that a file was cut while it was being read.

use std::fs::File;
use std::io::{self, Read, Seek};

/// A regular file whose early end is an error. A short count would otherwise look like a right one.
pub struct WholeFile {
    file: File,
    length: u64,
}

impl WholeFile {
    pub fn new(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self { file, length: if metadata.is_file() { metadata.len() } else { 0 } })
    }
}

impl Read for WholeFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        // Files in /sys claim a length that they never have, but they keep claiming it.
        let has_ended = read == 0 && !buffer.is_empty() && self.length > 0;
        if has_ended && self.file.stream_position()? < self.length && self.file.metadata()?.len() != self.length {
            return Err(io::Error::other(Shrank));
        }
        Ok(read)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the file shrank while it was being read: run again once nothing is writing to it")]
pub struct Shrank;
