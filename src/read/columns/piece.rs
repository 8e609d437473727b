//! What one thread takes of a table at a time.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef};

use super::damage::Arrays;
use super::parquet::ParquetFile;
use crate::diagnosis::Diagnosis;

/// A longer array is shared out in slices.
const PIECE_ROWS: usize = 1 << 16;

pub enum Piece {
    Array(ArrayRef),
    /// It is decoded by the thread that takes it.
    RowGroup(Arc<ParquetFile>, usize),
}

pub type Pieces<'a> = Box<dyn Iterator<Item = Result<Piece, Diagnosis>> + Send + 'a>;

impl Piece {
    pub(super) fn of_arrays(arrays: Arrays) -> Pieces {
        let slices = |array: ArrayRef| {
            let starts = (0..array.len()).step_by(PIECE_ROWS);
            starts.map(move |start| Ok(Self::Array(array.slice(start, PIECE_ROWS.min(array.len() - start)))))
        };
        Box::new(
            arrays.flat_map(move |array| array.clone().map(slices).into_iter().flatten().chain(array.err().map(Err))),
        )
    }

    pub(super) fn of_groups(file: ParquetFile) -> Pieces<'static> {
        let file = Arc::new(file);
        Box::new((0..file.groups().len()).map(move |group| Ok(Self::RowGroup(file.clone(), group))))
    }

    pub(super) fn arrays(&self) -> Arrays<'static> {
        match self {
            Self::Array(array) => Box::new(std::iter::once(Ok(array.clone()))),
            Self::RowGroup(file, group) => file.arrays(*group),
        }
    }

    /// Roughly how much of the input it stands for.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Array(array) => array.to_data().get_slice_memory_size().unwrap_or(0),
            Self::RowGroup(file, group) => {
                let sizes = file.groups()[*group].columns().iter().map(|chunk| chunk.compressed_size() as usize);
                sizes.fold(0, usize::saturating_add)
            }
        }
    }
}
