//! Columns as NumPy arrays, in a `.npy` file or in memory.

use tictally_rules::errors::{Error, Result};

use super::sink::{Encoded, Kept, Sink, ready};
use super::table::{Column, Table};

/// A multiple of 64, as NumPy asks, with room for any number of rows.
const HEADER_BYTES: usize = 128;

/// One column, as NumPy holds it. Outcomes, reasons and grades are their codes, and 255 stands for no value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Array {
    /// The name of the column.
    pub name: String,
    /// The type of its items, such as `<u2`.
    pub dtype: &'static str,
    /// The items in a row: two masks for a board, nine booleans for a set of cells, nine cells for a move list, else 1.
    pub width: usize,
    /// The rows, end to end.
    pub bytes: Vec<u8>,
}

impl Array {
    fn of((name, column): (String, Column)) -> Self {
        let (dtype, width, bytes) = match column {
            Column::Counts(counts) => ("<u8", 1, bytemuck::cast_slice(&counts).into()),
            Column::Bytes(codes) | Column::Names(codes, _) => ("|u1", 1, codes),
            Column::Shares(shares) => ("<f8", 1, bytemuck::cast_slice(&shares).into()),
            // Only groups and partitions have these, and those are never arrays.
            Column::Text(_) | Column::TextOrNull(_) | Column::Integers(_) => ("|S0", 1, Vec::new()),
            Column::Flags(flags) => ("|b1", 1, flags.into_iter().map(u8::from).collect()),
            Column::Boards(boards) => ("<u2", 2, bytemuck::cast_slice(&boards).into()),
            Column::Cells(masks) => ("|b1", 9, masks.into_iter().flat_map(bits).collect()),
            Column::Moves(lists) => ("|i1", 9, lists.to_bytes(0, (-1i8).cast_unsigned(), |_| 9)),
        };
        Self { name, dtype, width, bytes }
    }
}

fn bits(mask: u16) -> [u8; 9] {
    std::array::from_fn(|cell| (mask >> cell & 1) as u8)
}

/// Verdicts or positions in memory, as `Job::collect` gathers them.
#[derive(Clone, Debug, Default)]
pub struct Arrays(pub Vec<Array>);

impl Arrays {
    #[doc(hidden)]
    pub fn of(table: Table) -> Self {
        Self(table.columns.into_iter().map(Array::of).collect())
    }

    #[doc(hidden)]
    pub fn append(&mut self, more: Self) -> Result<()> {
        if self.0.is_empty() {
            *self = more;
            return Ok(());
        }
        for (array, more) in self.0.iter_mut().zip(more.0) {
            array.bytes.try_reserve(more.bytes.len()).map_err(|_| Error::out_of_memory("the result"))?;
            array.bytes.extend(more.bytes);
        }
        Ok(())
    }
}

/// A `.npy` file, version 1.0, of a table's one column. It holds that column with no rows.
pub struct Npy(pub Arrays);

impl Sink for Npy {
    fn header(&self, rows: u64) -> Vec<u8> {
        let Some(Array { dtype, width, .. }) = self.0.0.first() else { return Vec::new() };
        let shape = if *width == 1 { format!("({rows},)") } else { format!("({rows}, {width})") };
        let mut header = b"\x93NUMPY\x01\x00".to_vec();
        header.extend((HEADER_BYTES as u16 - 10).to_le_bytes());
        header.extend(format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}").bytes());
        header.resize(HEADER_BYTES - 1, b' ');
        header.push(b'\n');
        header
    }

    fn encode(&self, table: Table, _: Kept) -> Encoded<'_> {
        ready(Arrays::of(table).0.pop().map(|array| array.bytes).unwrap_or_default())
    }
}
