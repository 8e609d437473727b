//! What one thread takes of a table at a time.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef};
use tictally_rules::errors::Diagnosis;

use super::damage::ArrayStream;
use super::parquet::ParquetFile;

/// A longer array is shared out in slices.
const SLICE_ROWS: usize = 1 << 16;
/// A row stands for about as many bytes as a short line of text.
const ROW_BYTES: usize = 8;

pub enum RowRange {
    Array(ArrayRef),
    /// It is decoded by the thread that takes it.
    RowGroup(Arc<ParquetFile>, usize),
}

impl RowRange {
    pub(super) fn arrays(&self) -> ArrayStream<'static> {
        match self {
            Self::Array(array) => Box::new(std::iter::once(Ok(array.clone()))),
            Self::RowGroup(file, group) => file.arrays(*group, usize::MAX),
        }
    }

    /// Roughly how much of the input it stands for.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Array(array) => ROW_BYTES * array.len(),
            Self::RowGroup(file, group) => file.size(*group).1,
        }
    }
}

/// The rows that have yet to be handed out: the `rest` of an array, then `arrays`, then row `groups`.
pub struct Pieces<'a> {
    rest: Option<ArrayRef>,
    arrays: ArrayStream<'a>,
    groups: Option<(Arc<ParquetFile>, Range<usize>)>,
    /// All of the arrays, if they are to be read twice.
    held: Vec<ArrayRef>,
}

impl<'a> Pieces<'a> {
    pub(super) fn of_arrays(arrays: ArrayStream<'a>) -> Self {
        Self { rest: None, arrays, groups: None, held: Vec::new() }
    }

    pub(super) fn of_groups(file: ParquetFile) -> Self {
        let groups = 0..file.groups().len();
        Self { groups: Some((Arc::new(file), groups)), ..Self::of_arrays(Box::new(std::iter::empty())) }
    }

    /// The same, with any arrays that could be read only once held in memory.
    pub(super) fn rewindable(mut self) -> Result<Self, Diagnosis> {
        self.held = self.arrays.by_ref().collect::<Result<_, _>>()?;
        self.rewind();
        Ok(self)
    }

    pub(super) fn rewind(&mut self) {
        self.arrays = Box::new(self.held.clone().into_iter().map(Ok));
        if let Some((_, groups)) = &mut self.groups {
            groups.start = 0;
        }
    }

    /// The rows that stand for about `size` bytes of text. A larger row group is decoded here, a batch at a time.
    pub fn next(&mut self, size: usize) -> Result<Option<RowRange>, Diagnosis> {
        let most_rows = size.div_ceil(ROW_BYTES);
        loop {
            if let Some(array) = self.rest.take().map(Ok).or_else(|| self.arrays.next()).transpose()? {
                let rows = array.len().min(most_rows).min(SLICE_ROWS);
                self.rest = (rows < array.len()).then(|| array.slice(rows, array.len() - rows));
                return Ok(Some(RowRange::Array(array.slice(0, rows))));
            }
            let Some((file, groups)) = &mut self.groups else { return Ok(None) };
            let Some(group) = groups.next() else { return Ok(None) };
            let (rows, bytes) = file.size(group);
            if rows <= most_rows && bytes / ROW_BYTES <= size {
                return Ok(Some(RowRange::RowGroup(file.clone(), group)));
            }
            self.arrays = file.arrays(group, usize::MAX);
        }
    }

    /// All of them, decoded at most `most_rows` at a time.
    pub(super) fn into_arrays(self, most_rows: usize) -> ArrayStream<'a> {
        let of_groups = move |(file, groups): (Arc<ParquetFile>, Range<usize>)| {
            groups.flat_map(move |group| file.arrays(group, most_rows))
        };
        Box::new(self.rest.map(Ok).into_iter().chain(self.arrays).chain(self.groups.into_iter().flat_map(of_groups)))
    }
}
