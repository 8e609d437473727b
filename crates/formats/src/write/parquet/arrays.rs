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

use crate::write::notation::MARKS;
use crate::write::table::{Column, NULL, Table};

/// The cells of each mask.
static CELLS: LazyLock<[Vec<u8>; 512]> = LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).collect()));
/// The mask's bits as digits in base 3. With X as 2 and O as 1, they give a board's place in [`ALL_BOARDS`].
static TERNARY: LazyLock<[u16; 512]> =
    LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).map(|cell| 3u16.pow(8 - u32::from(cell))).sum()));
static ALL_BOARDS: LazyLock<ArrayRef> = LazyLock::new(|| strings(&Set::Boards.boards().collect::<Vec<_>>(), None));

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
                let ternary = &*TERNARY;
                let keys = boards.iter().map(|board| 2 * ternary[usize::from(board.x)] + ternary[usize::from(board.o)]);
                looked_up(keys.collect(), ALL_BOARDS.clone())
            }
            Column::Boards(boards) => strings(&boards, nulls),
            Column::Cells(masks) => lists(masks.iter().map(|&mask| CELLS[usize::from(mask)].iter().copied()), nulls),
            Column::Moves(all) => lists(all.iter().map(|moves| moves.iter().map(|played| played.cell())), nulls),
        }
    };
    table.columns.into_iter().map(array).collect()
}

fn strings(boards: &[Board], nulls: Option<NullBuffer>) -> ArrayRef {
    let text: Vec<_> = boards.iter().flat_map(|board| board.marks(MARKS)).collect();
    Arc::new(StringArray::new(OffsetBuffer::from_repeated_length(9, boards.len()), text.into(), nulls))
}

fn lists(lists: impl Iterator<Item = impl Iterator<Item = u8>>, nulls: Option<NullBuffer>) -> ArrayRef {
    let rows = lists.size_hint().0;
    let mut offsets = vec![0];
    let mut cells = Vec::with_capacity(9 * rows);
    offsets.reserve(rows);
    for list in lists {
        cells.extend(list);
        offsets.push(cells.len() as i32);
    }
    let item = Arc::new(Field::new_list_field(DataType::UInt8, false));
    Arc::new(ListArray::new(item, OffsetBuffer::new(offsets.into()), Arc::new(UInt8Array::from(cells)), nulls))
}
