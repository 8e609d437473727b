//! Reading the rows of an array. The items of an unusual row are spelled out for the plain parser.

use std::ops::Range;

use tictally_rules::errors::{Diagnosis, Problem, RecordError, printable};
use tictally_rules::game::Board;
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::text::plural;

use super::header::Header;
use crate::read::batch::Buffers;
use crate::read::fast::memo::Memo;
use crate::read::fast::rows::{BLOCK_ROWS, CodeBook, Order, Rows};
use crate::read::span::Span;

/// How to read one array.
#[derive(Clone, Debug, PartialEq)]
pub struct ArrayReading {
    pub(super) header: Header,
    pub(super) rows: u64,
    /// The items in a row.
    pub(super) width: usize,
    /// Nothing if the rows are packed boards.
    pub coding: Option<Coding>,
}

/// One thread's fast paths for one array.
pub struct ArrayPaths {
    pub rows: Rows,
    pub boards: Memo<Board>,
}

/// Whole rows, in the array's order.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    bytes: &'a [u8],
    pub rows: usize,
}

impl ArrayReading {
    pub fn row_bytes(&self) -> usize {
        self.width * self.header.dtype.bytes
    }

    /// The length of the whole rows that start `bytes`.
    pub fn whole_rows(&self, bytes: &[u8]) -> usize {
        bytes.len() - bytes.len() % self.row_bytes()
    }

    /// What is wrong if the array's data was `bytes` long.
    pub fn check_length(&self, bytes: u64) -> Result<(), Diagnosis> {
        let found = bytes / self.row_bytes() as u64;
        let claimed = plural(self.rows, "row");
        if found < self.rows {
            let cause = format!("its header claims {claimed} and it is cut off after {found}");
            Err(Diagnosis::new(Problem::CutOff, cause).advise("copy or save the array again"))
        } else if found > self.rows || !bytes.is_multiple_of(self.row_bytes() as u64) {
            let cause = format!("more data follows the {claimed} that its header claims");
            Err(Diagnosis::new(Problem::Syntax, cause).advise("save each array to a file of its own"))
        } else {
            Ok(())
        }
    }

    pub fn describe(&self) -> String {
        format!("npy ({})", self.header)
    }

    /// The chunk itself, if it is packed boards as they lie in memory.
    pub fn boards_in_place<'a>(&self, chunk: &'a [u8]) -> Option<&'a [Board]> {
        let is_native = !self.header.dtype.is_big_endian && !self.header.is_column_major;
        bytemuck::try_cast_slice(chunk).ok().filter(|_| self.coding.is_none() && is_native)
    }

    pub(super) fn tile<'a>(&self, bytes: &'a [u8]) -> Tile<'a> {
        Tile { bytes, rows: bytes.len() / self.row_bytes() }
    }

    fn values(&self, tile: Tile, row: usize) -> impl Iterator<Item = f64> {
        self.items(tile, row).map(|item| self.header.dtype.value(item))
    }

    fn items<'a>(&self, tile: Tile<'a>, row: usize) -> impl Iterator<Item = &'a [u8]> {
        let (first, step) = if self.header.is_column_major { (row, tile.rows) } else { (row * self.width, 1) };
        let dtype = self.header.dtype;
        (0..self.width).map(move |item| &tile.bytes[(first + item * step) * dtype.bytes..])
    }

    /// The items of one row, as text.
    pub(super) fn format(&self, tile: Tile, row: usize) -> Vec<String> {
        self.items(tile, row).map(|item| self.header.dtype.format(item)).collect()
    }

    /// Adds the whole rows of `chunk` to `batch`.
    pub fn parse(&self, chunk: &[u8], fast_path: Option<&mut ArrayPaths>, batch: &mut Buffers) {
        let tile = self.tile(chunk);
        batch.summary.end.line = tile.rows as u64;
        let Some(coding) = &self.coding else {
            for row in (0..tile.rows).take(batch.places.as_ref().map_or(0, |_| usize::MAX)) {
                batch.note_place((row as u64, 0..0));
            }
            return self.add_packed(tile, &mut batch.boards);
        };
        let read_plainly = |row: usize, seems_malformed: bool, batch: &mut Buffers| {
            // A NaN of a rare kind has no code, though it may be a cell or padding.
            let may_be_nan = || self.header.dtype.kind == b'f' && self.values(tile, row).any(f64::is_nan);
            if seems_malformed && !batch.shows_errors() && !may_be_nan() {
                batch.reject_unshown();
            } else {
                self.read_row(coding, tile, row, batch);
            }
            batch.goes_on()
        };
        match fast_path {
            Some(paths) if Rows::fits(coding, self.width) && !self.header.dtype.is_string() => {
                self.read_in_blocks(coding, tile, &mut paths.rows, batch, read_plainly)
            }
            Some(paths) if !self.header.is_column_major && batch.moves.is_none() => {
                self.recall(coding, tile, &mut paths.boards, batch)
            }
            _ => (0..tile.rows).all(|row| read_plainly(row, false, batch)),
        };
    }

    /// Reads only the rows whose bytes are not among `boards`, and gives whether to go on.
    fn recall(&self, coding: &Coding, tile: Tile, boards: &mut Memo<Board>, batch: &mut Buffers) -> bool {
        (0..tile.rows).all(|row| {
            let bytes = Span { onwards: &tile.bytes[row * self.row_bytes()..], length: self.row_bytes() };
            if let Some(&board) = boards.find(bytes) {
                batch.boards.push(board);
                return true;
            }
            if let Some(board) = self.read_row(coding, tile, row, batch) {
                boards.remember(bytes, board);
            }
            batch.goes_on()
        })
    }

    /// Gives whether to go on, as `read_plainly` does for each unusual row.
    fn read_in_blocks(
        &self,
        coding: &Coding,
        tile: Tile,
        rows: &mut Rows,
        batch: &mut Buffers,
        mut read_plainly: impl FnMut(usize, bool, &mut Buffers) -> bool,
    ) -> bool {
        let book = CodeBook::new(coding, self.header.dtype);
        let mut start = 0;
        let packed = book.packed(coding).filter(|_| !self.header.is_column_major);
        while start < tile.rows {
            start += packed
                .map_or(0, |packer| packer.take(rows.level, &tile.bytes[9 * start..9 * tile.rows], &mut batch.boards));
            let order = self.encode(&book, tile, start..tile.rows.min(start + BLOCK_ROWS), rows);
            let read_plainly =
                |row, seems_malformed, batch: &mut Buffers| read_plainly(start + row, seems_malformed, batch);
            if !rows.read(coding, self.width, order, batch, read_plainly) {
                return false;
            }
            start += BLOCK_ROWS;
        }
        true
    }

    /// Gives `rows` the codes of a `block` of the tile's rows.
    fn encode(&self, book: &CodeBook, tile: Tile, block: Range<usize>, rows: &mut Rows) -> Order {
        let (order, parts, bytes) = match self.header.is_column_major {
            true => (Order::ByColumn, self.width, self.header.dtype.bytes),
            false => (Order::ByRow, 1, self.row_bytes()),
        };
        for part in tile.bytes.chunks(tile.rows * bytes).take(parts) {
            book.encode(rows.level, &part[block.start * bytes..block.end * bytes], &mut rows.codes);
        }
        order
    }

    fn add_packed(&self, tile: Tile, boards: &mut Vec<Board>) {
        let masks = tile.bytes.as_chunks::<2>().0;
        let is_big_endian = self.header.dtype.is_big_endian;
        let mask = |bytes: [u8; 2]| if is_big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) };
        if self.header.is_column_major {
            let (x, o) = masks.split_at(tile.rows);
            boards.extend(x.iter().zip(o).map(|(&x, &o)| Board::new(mask(x), mask(o))));
        } else {
            boards.extend(masks.as_chunks().0.iter().map(|&[x, o]| Board::new(mask(x), mask(o))));
        }
    }

    /// Gives the board, if the row holds one.
    fn read_row(&self, coding: &Coding, tile: Tile, row: usize, batch: &mut Buffers) -> Option<Board> {
        let items = self.format(tile, row);
        let mut record = RawRecord::of(&items.iter().map(String::as_bytes).collect::<Vec<_>>());
        let read = coding.read(&mut record);
        let board = (read.is_ok() && !coding.is_void(&record)).then_some(record.board);
        batch.settle(coding, (&record, read), (row as u64, 0..0), |error| {
            let column =
                record.fields.iter().position(|item| item.as_ptr_range().contains(&error.at.as_ptr())).unwrap_or(0);
            let mut diagnosis = error.kind.diagnose(error.at);
            diagnosis.cause.insert_str(0, "in this row of the array, ");
            let mut error = RecordError::new(diagnosis, printable(&items.join(" ")));
            error.caret = items[..column].iter().map(|item| printable(item).chars().count() + 1).sum();
            error.column = column as u64;
            error.in_line(row as u64)
        });
        board
    }
}
