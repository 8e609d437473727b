//! An array as a source of chunks.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tictally_rules::errors::{Diagnosis, Error, Result};
use tictally_rules::game::Board;

use super::fortran::Tiles;
use super::header::Header;
use super::rows::{ArrayPaths, ArrayReading};
use crate::parallel::lock;
use crate::read::batch::Buffers;
use crate::read::bytes::chunks::{Chunk, Chunks};
use crate::read::bytes::layers::{Bytes, Layers};
use crate::read::fast::FastPaths;
use crate::read::fast::rows::Rows;
use crate::read::source::{Decoder, Feed, Source};

pub struct ArraySource<'a> {
    pub array: ArrayReading,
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

    fn follow(&self, bytes: Bytes<'static>, layers: Layers<'static>, sample: &mut Buffers) -> Option<Feed> {
        let own = &self.array.header;
        let (header, start) = Header::read(bytes.head()).ok()?;
        let is_alike = (header.dtype, header.shape.get(1..)) == (own.dtype, own.shape.get(1..))
            && !(header.is_column_major || own.is_column_major)
            && own.shape.first() == Some(&self.array.rows);
        let rows = *header.shape.first().filter(|_| is_alike)?;
        // Its length is checked now, and so has to be known.
        let stored = || Some(layers.file.as_ref()?.metadata().ok()?.len());
        let length = if bytes.is_short() { bytes.head().len() as u64 } else { stored()? };
        ArrayReading { rows, ..self.array.clone() }.check_length(length.checked_sub(start as u64)?).ok()?;
        let items = &bytes.head()[start..];
        self.array.parse(&items[..items.len().min((sample.last_place + 1) * self.array.row_bytes())], None, sample);
        Feed::of_bytes(bytes.skip(start), layers)
    }

    fn check_end(&self) -> Result<(), Diagnosis> {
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
        let length = match &self.source.items {
            Items::ByRow(chunks) => chunks.next(&mut self.chunk, size, |bytes| self.source.array.whole_rows(bytes))?,
            Items::ByColumn(tiles, name) => {
                lock(tiles).next(&mut self.chunk, size).map_err(|cause| Error::io(name, cause))?
            }
        };
        self.source.bytes_read.fetch_add(length.unwrap_or(0) as u64, Relaxed);
        Ok(length)
    }

    fn advance_in(&mut self, feed: &Feed, size: usize) -> Result<Option<usize>> {
        feed.chunks()
            .map_or(Ok(None), |chunks| chunks.next(&mut self.chunk, size, |bytes| self.source.array.whole_rows(bytes)))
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
