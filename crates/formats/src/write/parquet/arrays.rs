//! A table's columns as Arrow arrays.

use std::sync::{Arc, LazyLock};

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int64Array, ListArray, StringArray, UInt8Array, UInt16Array,
    UInt64Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef};
use tictally_rules::game::{Board, cells_of};
use tictally_rules::play::Set;
use tictally_rules::play::table::{ROWS, row_of};

use crate::write::notation::MARKS;
use crate::write::table::{Column, NULL, Table};

/// In the order of [`row_of`].
static ALL_BOARDS: LazyLock<ArrayRef> = LazyLock::new(|| {
    let mut boards = vec![Board::EMPTY; ROWS];
    for board in Set::Boards.boards() {
        boards[row_of(board)] = board;
    }
    strings(&boards, None)
});

/// The fields that a file declares for the columns of `table`.
pub fn fields(table: &Table, names: impl IntoIterator<Item = impl Into<String>>, is_nullable: bool) -> Vec<FieldRef> {
    let field = |(name, (_, column)): (_, &(_, Column))| {
        let kind = match column {
            Column::Counts(_) => DataType::UInt64,
            Column::Bytes(_) => DataType::UInt8,
            Column::Names(..) | Column::Boards(_) | Column::Text(_) | Column::TextOrNull(_) => DataType::Utf8,
            Column::Integers(_) => DataType::Int64,
            Column::Shares(_) => DataType::Float64,
            Column::Flags(_) => DataType::Boolean,
            Column::Cells(_) | Column::Moves(_) => DataType::new_list(DataType::UInt8, false),
        };
        Arc::new(Field::new(name, kind, is_nullable || column.has_nulls()))
    };
    names.into_iter().zip(&table.columns).map(field).collect()
}

/// Text is given as a dictionary, which spares the encoder from hashing it in every row.
pub fn arrays(table: Table) -> Vec<ArrayRef> {
    let array = |(_, column): (_, Column)| -> ArrayRef {
        let nulls = column.has_nulls().then(|| (0..table.rows).map(|row| !column.is_null(row)).collect::<NullBuffer>());
        let looked_up = |keys: Vec<u16>, values| {
            Arc::new(DictionaryArray::new(UInt16Array::new(keys.into(), nulls.clone()), values))
        };
        match column {
            Column::Counts(counts) => Arc::new(UInt64Array::from(counts)),
            Column::Bytes(bytes) => Arc::new(UInt8Array::new(bytes.into(), nulls)),
            Column::Shares(shares) => Arc::new(Float64Array::from(shares)),
            Column::Text(texts) => Arc::new(StringArray::from(texts)),
            Column::TextOrNull(texts) => {
                Arc::new(texts.iter().map(|text| (!text.is_empty()).then_some(text)).collect::<StringArray>())
            }
            Column::Integers(numbers) => Arc::new(Int64Array::from(numbers)),
            Column::Flags(flags) => Arc::new(BooleanArray::from(flags)),
            Column::Names(codes, names) => {
                let keys = codes.iter().map(|&code| if code == NULL { 0 } else { code.into() });
                looked_up(keys.collect(), Arc::new(StringArray::from_iter_values(names)))
            }
            Column::Boards(boards) if boards.iter().all(|board| board.is_drawable()) => {
                looked_up(boards.iter().map(|&board| row_of(board) as u16).collect(), ALL_BOARDS.clone())
            }
            Column::Boards(boards) => strings(&boards, nulls),
            Column::Cells(masks) => {
                let cells = masks.iter().flat_map(|&mask| cells_of(mask)).collect();
                lists(masks.iter().map(|mask| mask.count_ones() as usize), cells, nulls)
            }
            Column::Moves(all) => lists(all.iter().map(<[_]>::len), all.to_bytes(0, 0, |moves| moves), nulls),
        }
    };
    table.columns.into_iter().map(array).collect()
}

fn strings(boards: &[Board], nulls: Option<NullBuffer>) -> ArrayRef {
    let text: Vec<_> = boards.iter().flat_map(|board| board.marks(MARKS)).collect();
    Arc::new(StringArray::new(OffsetBuffer::from_repeated_length(9, boards.len()), text.into(), nulls))
}

fn lists(lengths: impl Iterator<Item = usize>, cells: Vec<u8>, nulls: Option<NullBuffer>) -> ArrayRef {
    let item = Arc::new(Field::new_list_field(DataType::UInt8, false));
    Arc::new(ListArray::new(item, OffsetBuffer::from_lengths(lengths), Arc::new(UInt8Array::from(cells)), nulls))
}
