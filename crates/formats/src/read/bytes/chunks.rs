//! Cutting plain bytes into chunks of whole records.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Mutex;

use tictally_rules::errors::{Error, Result};
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;

use super::frames::Stream;
use super::layers::{Bytes, Layers};
use crate::parallel::lock;

/// Whole records, in the input's own memory or in a buffer that is used again.
#[derive(Default)]
pub struct Chunk<'a> {
    in_place: Option<&'a [u8]>,
    buffer: Vec<u8>,
    length: usize,
    pub is_last: bool,
}

impl Chunk<'_> {
    pub fn bytes(&self) -> &[u8] {
        self.in_place.unwrap_or_else(|| &self.buffer[..self.length])
    }

    /// Makes the chunk so many bytes of its buffer, for the caller to fill.
    pub fn resize(&mut self, length: usize) -> &mut [u8] {
        self.buffer.resize(self.buffer.len().max(length), 0);
        self.in_place = None;
        self.length = length;
        &mut self.buffer[..length]
    }
}

pub struct Chunks<'a> {
    layers: Layers<'a>,
    unread: Mutex<Unread<'a>>,
    /// All of the bytes, if they lie in memory or have been copied to be read twice.
    in_place: Option<&'a [u8]>,
    copy: Option<File>,
}

enum Unread<'a> {
    Memory(&'a [u8]),
    Stream {
        stream: Stream<'a>,
        /// The start of a record, left over from the last chunk.
        carried: Vec<u8>,
        /// A failed read, which is reported after the whole records that came before it.
        failure: Option<io::Error>,
    },
    Nothing,
}

impl<'a> Unread<'a> {
    fn of(stream: Stream<'a>) -> Self {
        Self::Stream { stream, carried: Vec::new(), failure: None }
    }
}

impl<'a> Chunks<'a> {
    pub fn new(bytes: Bytes<'a>, layers: Layers<'a>) -> Self {
        let (unread, in_place) = match bytes {
            Bytes::Memory(all) => (Unread::Memory(all), Some(all)),
            stream => (Unread::of(stream.into_stream()), None),
        };
        Self { layers, unread: Mutex::new(unread), in_place, copy: None }
    }

    /// The same for bytes that will be read twice. A stream goes to a temporary file.
    pub fn rewindable(bytes: Bytes<'a>, layers: Layers<'a>) -> Result<Self> {
        if let Bytes::Memory(_) = bytes {
            return Ok(Self::new(bytes, layers));
        }
        let mut copy = tempfile::tempfile().map_err(|cause| Error::io("a temporary file", cause))?;
        io::copy(&mut bytes.into_stream(), &mut copy).map_err(|cause| layers.read_error(cause))?;
        let chunks = Self { layers, unread: Mutex::new(Unread::Nothing), in_place: None, copy: Some(copy) };
        chunks.rewind().map(|()| chunks)
    }

    pub fn rewind(&self) -> Result<()> {
        let reopen = |mut copy: &File| copy.rewind().and_then(|()| copy.try_clone());
        let copy = self.copy.as_ref().map(reopen).transpose().map_err(|cause| Error::io("a temporary file", cause))?;
        *lock(&self.unread) = match (copy, self.in_place) {
            (Some(copy), _) => Unread::of(Box::new(copy)),
            (None, all) => all.map_or(Unread::Nothing, Unread::Memory),
        };
        Ok(())
    }

    pub fn is_in_place(&self) -> bool {
        self.in_place.is_some()
    }

    /// Makes `chunk` the next, of about `size` bytes, and gives its length. `cut` tells how much of some bytes is whole records.
    pub fn next<'c>(
        &self,
        chunk: &mut Chunk<'c>,
        mut size: usize,
        cut: impl Fn(&[u8]) -> usize,
    ) -> Result<Option<usize>>
    where
        'a: 'c,
    {
        // A longer record than the limit is handed on uncut, for the parser to refuse with its place.
        let cut = |bytes: &[u8]| match cut(bytes) {
            0 => (bytes.len() > 3 * MAX_RECORD_BYTES).then_some(bytes.len()),
            length => Some(length),
        };
        let unread = &mut *lock(&self.unread);
        (chunk.length, chunk.is_last) = match unread {
            Unread::Nothing => return Ok(None),
            Unread::Memory(rest) => loop {
                let is_last = rest.len() <= size;
                if let Some(length) = if is_last { Some(rest.len()) } else { cut(&rest[..size]) } {
                    chunk.in_place = rest.split_off(..length);
                    break (length, is_last);
                }
                size *= 2;
            },
            Unread::Stream { stream, carried, failure } => {
                let mut filled = carried.len();
                size = size.max(filled + 1);
                chunk.resize(size)[..filled].copy_from_slice(carried);
                loop {
                    let buffer = chunk.resize(size);
                    if failure.is_none() {
                        *failure = fill(stream, buffer, &mut filled).err();
                    }
                    let is_last = filled < size && failure.is_none();
                    if let Some(length) = if is_last { Some(filled) } else { cut(&buffer[..filled]) } {
                        carried.clear();
                        carried.extend_from_slice(&buffer[length..filled]);
                        break (length, is_last);
                    } else if let Some(cause) = failure.take() {
                        return Err(self.layers.read_error(cause));
                    }
                    size *= 2;
                }
            }
        };
        if chunk.is_last {
            *unread = Unread::Nothing;
        }
        Ok(Some(chunk.length))
    }

    /// Lets go of a `chunk` that has been read, and helps to unpack those that so many `threads` will need.
    pub fn release(&self, chunk: &Chunk, threads: usize) {
        if let Some((release, bytes)) = self.layers.release.zip(chunk.in_place) {
            release(bytes);
        }
        self.work_ahead(threads);
    }

    pub fn work_ahead(&self, threads: usize) {
        if let Some(frames) = &self.layers.frames {
            frames.work_ahead(threads + 1);
        }
    }
}

/// Reads until `buffer` is full or the stream ends, counting in `filled`.
fn fill(stream: &mut dyn Read, buffer: &mut [u8], filled: &mut usize) -> io::Result<()> {
    while *filled < buffer.len() {
        match stream.read(&mut buffer[*filled..]) {
            Ok(0) => break,
            Ok(bytes) => *filled += bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
