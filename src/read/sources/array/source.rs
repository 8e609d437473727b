//! An array as a source of chunks.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::fortran::Tiles;
use super::rows::{Array, ArrayPaths};
use crate::diagnosis::Diagnosis;
use crate::error::{Error, Result};
use crate::game::Board;
use crate::read::batch::Buffers;
use crate::read::bytes::chunks::{Chunk, Chunks};
use crate::read::fast::FastPaths;
use crate::read::fast::rows::Rows;
use crate::read::source::{Decoder, Source};
use crate::sync::lock;

pub struct ArraySource<'a> {
    pub array: Array,
    pub items: Items<'a>,
    pub bytes_read: AtomicU64,
}

pub enum Items<'a> {
    ByRow(Box<Chunks<'a>>),
    /// With the name of the input.
    ByColumn(Mutex<Tiles<'a>>, String),
}

impl Source for ArraySource<'_> {
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_> {
        let paths = fast.map(|paths| ArrayPaths { rows: Rows::new(paths.level), boards: Default::default() });
        Box::new(ArrayDecoder { source: self, chunk: Chunk::default(), paths })
    }

    fn check_end(&self, _: u64) -> Result<(), Diagnosis> {
        self.array.check_length(self.bytes_read.load(Relaxed))
    }
}

struct ArrayDecoder<'s, 'a> {
    source: &'s ArraySource<'a>,
    chunk: Chunk<'a>,
    paths: Option<ArrayPaths>,
}

impl Decoder for ArrayDecoder<'_, '_> {
    fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        let whole_rows = |bytes: &[u8]| bytes.len() - bytes.len() % self.source.array.row_bytes();
        let length = match &self.source.items {
            Items::ByRow(chunks) => chunks.next(&mut self.chunk, size, whole_rows)?,
            Items::ByColumn(tiles, name) => {
                lock(tiles).next(&mut self.chunk, size).map_err(|cause| Error::io(name, cause))?
            }
        };
        self.source.bytes_read.fetch_add(length.unwrap_or(0) as u64, Relaxed);
        Ok(length)
    }

    fn decode(&mut self, batch: &mut Buffers) {
        self.source.array.parse(self.chunk.bytes(), self.paths.as_mut(), batch);
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        self.source.array.parse(self.chunk.bytes(), None, batch);
    }

    fn boards(&self) -> Option<&[Board]> {
        self.source.array.boards_in_place(self.chunk.bytes())
    }

    fn release(&self, threads: usize) {
        if let Items::ByRow(chunks) = &self.source.items {
            chunks.release(&self.chunk, threads);
        }
    }
}
