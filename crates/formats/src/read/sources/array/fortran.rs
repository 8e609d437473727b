//! An array in Fortran order, a tile at a time.
//!
//! ```text
//! stored   a a a a a a a b b b b b b b c c c c c c c     a column after another
//! tiles    a a a b b b c c c | a a a b b b c c c | a b c
//! ```
//!
//! A tile holds whole rows and is still in Fortran order, so making it takes one read for each column.

use std::io;

use super::rows::ArrayReading;
use crate::read::bytes::chunks::Chunk;
use crate::read::bytes::seekable::Seekable;

pub struct Tiles<'a> {
    file: Box<dyn Seekable + 'a>,
    /// Where the column of each item of a row starts.
    columns: Vec<u64>,
    item_bytes: u64,
    rows: u64,
    pub next_row: u64,
}

impl<'a> Tiles<'a> {
    /// The items of `array` lie in `file` from `start` to its end.
    pub fn new(array: &ArrayReading, file: Box<dyn Seekable + 'a>, start: u64) -> Self {
        let shape = &array.header.shape;
        let item_bytes = array.header.dtype.bytes as u64;
        let is_one_record = array.rows == 1 && shape.iter().product::<u64>() == array.width as u64;
        // The first axis changes fastest, so an item's indices are taken in reverse.
        let reverse = |(column, rest): (u64, u64), length: &u64| (column * length + rest % length, rest / length);
        let column = |item| shape[usize::from(!is_one_record)..].iter().rev().fold((0, item), reverse).0;
        let items = 0..if array.rows == 0 { 0 } else { array.width as u64 };
        let columns = items.map(|item| start + column(item) * array.rows * item_bytes).collect();
        Self { file, columns, item_bytes, rows: array.rows, next_row: 0 }
    }

    /// Makes `chunk` the next tile, of about `size` bytes, and gives its length.
    pub fn next(&mut self, chunk: &mut Chunk, size: usize) -> io::Result<Option<usize>> {
        let rows =
            (size as u64 / self.item_bytes / self.columns.len().max(1) as u64).max(1).min(self.rows - self.next_row);
        let length = (rows * self.item_bytes) as usize;
        let tile = chunk.resize(length * self.columns.len());
        for (start, part) in self.columns.iter().zip(tile.chunks_mut(length.max(1))) {
            self.file.read_exact_at(start + self.next_row * self.item_bytes, part)?;
        }
        self.next_row += rows;
        Ok((rows > 0).then_some(tile.len()))
    }
}
