//! A table as a source of chunks.

use std::sync::{Arc, Mutex};

use arrow_array::Array;
use arrow_schema::SchemaRef;
use tictally_rules::errors::{Error, Result};
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::json::Path;
use tictally_rules::syntax::parse_error::ParseError;

use super::collection::items;
use super::format::write_field;
use super::kernels::Kernels;
use super::parquet::ParquetFile;
use super::piece::{Pieces, RowRange};
use super::side_fields;
use super::values::{column, locate};
use crate::parallel::lock;
use crate::read::batch::{Buffers, RowSpan};
use crate::read::bytes::layers::{Bytes, Layers, PARQUET, table_kind};
use crate::read::bytes::seekable;
use crate::read::fast::FastPaths;
use crate::read::options::Empty;
use crate::read::records::Json;
use crate::read::source::{Decoder, Feed, Source};

pub struct ColumnSource<'a> {
    pub name: String,
    /// The path to the lists that hold the records. It is empty if the rows do.
    pub collection: Path,
    /// The paths of the record and of its side fields.
    pub paths: Json,
    pub coding: Coding,
    pub stored: Stored,
    pub keeps_rows: bool,
    pub pieces: Mutex<Pieces<'a>>,
}

/// What has to be known of a table to write its rows again.
#[derive(Clone)]
pub enum Stored {
    Parquet(Arc<ParquetFile>),
    Arrow(SchemaRef),
}

/// Whether the column `name` holds the `collection`, or else some of the `paths`.
pub fn is_read(collection: &Path, paths: &Json, name: &str) -> bool {
    let is_on = |path: &Path| path.first().is_none_or(|first| first == name);
    if collection.is_empty() { paths.paths.iter().chain(&paths.side_fields).any(is_on) } else { is_on(collection) }
}

/// The rows of a later file, and its name.
type LaterRows = (Mutex<Pieces<'static>>, String);

impl Source for ColumnSource<'_> {
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_> {
        let kernels = fast.map(|paths| Kernels::new(&self.coding, paths.level));
        Box::new(ColumnDecoder { source: self, piece: None, kernels })
    }

    fn rewind(&self) -> Result<()> {
        lock(&self.pieces).rewind();
        Ok(())
    }

    fn follow(&self, bytes: Bytes<'static>, layers: Layers<'static>, sample: &mut Buffers) -> Option<Feed> {
        // Rows that are kept are copied from one file at a time.
        let (Stored::Parquet(first), false, Some(PARQUET)) = (&self.stored, self.keeps_rows, table_kind(bytes.head()))
        else {
            return None;
        };
        let stored = layers.file.filter(|_| !bytes.is_short());
        let file = ParquetFile::open(seekable::owned(bytes, stored).ok()?).ok()?;
        let file = Some(file).filter(|file| file.arrow_schema().fields() == first.arrow_schema().fields())?;
        let file = file.project(|name| is_read(&self.collection, &self.paths, name)).ok()?;
        let start = Pieces::of_groups(file.clone()).into_arrays(sample.last_place + 1).next().transpose().ok()?;
        self.parse(start.map(RowRange::Array).as_ref(), None, sample);
        Some(Feed::Rows(Box::new((Mutex::new(Pieces::of_groups(file)), layers.name))))
    }
}

struct ColumnDecoder<'s, 'a> {
    source: &'s ColumnSource<'a>,
    piece: Option<RowRange>,
    kernels: Option<Kernels<'s>>,
}

impl ColumnDecoder<'_, '_> {
    fn take(&mut self, pieces: &Mutex<Pieces>, name: &str, size: usize) -> Result<Option<usize>> {
        self.piece = lock(pieces).next(size).map_err(|damage| Error::input(name, damage))?;
        Ok(self.piece.as_ref().map(RowRange::bytes))
    }
}

impl Decoder for ColumnDecoder<'_, '_> {
    fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        self.take(&self.source.pieces, &self.source.name, size)
    }

    fn advance_in(&mut self, feed: &Feed, size: usize) -> Result<Option<usize>> {
        let Feed::Rows(rows) = feed else { return Ok(None) };
        rows.downcast_ref().map_or(Ok(None), |(pieces, name): &LaterRows| self.take(pieces, name, size))
    }

    fn decode(&mut self, batch: &mut Buffers) {
        // The kernels take a list of no moves for a game, however it is written.
        let kernels = self.kernels.as_mut().filter(|_| batch.empty == Empty::Pending);
        self.source.parse(self.piece.as_ref(), kernels, batch);
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        self.source.parse(self.piece.as_ref(), None, batch);
    }
}

impl ColumnSource<'_> {
    fn parse(&self, piece: Option<&RowRange>, mut kernels: Option<&mut Kernels>, batch: &mut Buffers) {
        let mut text = Vec::new();
        for array in piece.into_iter().flat_map(RowRange::arrays) {
            let array = match array.and_then(|array| items(array, &self.collection)) {
                Ok(array) if array.is_empty() => continue,
                Ok(array) => array,
                Err(damage) => return batch.summary.damage = Some(damage),
            };
            let first = batch.summary.end.line;
            let before = batch.boards.len();
            let side_fields = batch.side_fields.take();
            let mut skipped = Vec::new();
            let mut read_plainly = |row: usize, batch: &mut Buffers| {
                if !self.read_row((&array, row), first + row as u64, &mut text, batch) {
                    skipped.push(row);
                }
                batch.goes_on()
            };
            let columns: Option<Vec<_>> = self.paths.paths.iter().map(|path| column(&array, path)).collect();
            let goes_on = (kernels.as_mut().zip(columns))
                .and_then(|(kernels, columns)| kernels.read(&columns, batch, &mut read_plainly))
                .unwrap_or_else(|| (0..array.len()).all(|row| read_plainly(row, batch)));
            batch.side_fields = side_fields;
            if batch.side_fields.is_some() || batch.rows.is_some() {
                let mut rows: Vec<_> = (0..batch.boards.len() - before + skipped.len()).collect();
                if !skipped.is_empty() {
                    rows.retain(|row| skipped.binary_search(row).is_err());
                }
                side_fields::add(&array, &self.paths.side_fields, &rows, batch);
                if let Some(spans) = &mut batch.rows {
                    spans.extend(rows.iter().map(|row| RowSpan { start: first as usize + row, ..RowSpan::default() }));
                    batch.arrays.push(array.clone());
                }
            }
            if !goes_on {
                break;
            }
            batch.summary.end.line += array.len() as u64;
        }
    }

    /// Spells the fields of a row into `text` for the plain parser, and gives whether that made a record.
    fn read_row(&self, row: (&dyn Array, usize), line: u64, text: &mut Vec<u8>, batch: &mut Buffers) -> bool {
        text.clear();
        let mut is_null = true;
        let mut write = |path: &Path| {
            let value = locate(row, path);
            let start = text.len();
            is_null &= value.is_none();
            write_field(value, usize::MAX, text);
            text.push(b' ');
            start..text.len() - 1
        };
        let places: Vec<_> = self.paths.paths.iter().map(&mut write).collect();
        let mut record =
            RawRecord { fields: places.iter().map(|place| &text[place.clone()]).collect(), ..RawRecord::default() };
        // Among several columns a null is a missing cell or move, as an empty field is. So is one in a row of a log.
        let is_missing = is_null && places.len() == 1 && self.coding.row_parts().is_none();
        let read =
            if is_missing { Err(ParseError::new(text, ParseErrorKind::Null)) } else { self.coding.read(&mut record) };
        let word = |error: ParseError| {
            let mut error = error.into_error(text, text.trim_ascii_end());
            // No more of a row can come.
            error.cut_off = false;
            error.in_line(line)
        };
        batch.settle(&self.coding, (&record, read), (line, 0..0), word)
    }
}
