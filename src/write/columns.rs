//! Records and positions as Arrow columns.

use std::sync::{Arc, LazyLock};

use arrow_array::builder::StringBuilder;
use arrow_array::{
    ArrayRef, DictionaryArray, ListArray, RecordBatch, StringArray, UInt8Array, UInt16Array, UInt64Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};

use crate::game::{Board, Move, Outcome, Position, cells_of};
use crate::play::Set;

pub fn names<'a>(names: impl ExactSizeIterator<Item = Option<&'a str>>) -> ArrayRef {
    let mut column = StringBuilder::with_capacity(names.len(), 4 * names.len());
    column.extend(names);
    Arc::new(column.finish())
}

fn boards(boards: impl ExactSizeIterator<Item = Board>) -> ArrayRef {
    let (offsets, mut text) =
        (OffsetBuffer::from_repeated_length(9, boards.len()), Vec::with_capacity(9 * boards.len()));
    boards.for_each(|board| text.extend_from_slice(&board.marks(b".XO#")));
    Arc::new(StringArray::new(offsets, text.into(), None))
}

/// A list of cells for each item. Those that `nulls` leaves out must be empty.
pub fn cell_lists(lists: impl Iterator<Item = impl Iterator<Item = u8>>, nulls: Option<NullBuffer>) -> ArrayRef {
    let (mut cells, mut offsets) = (Vec::new(), vec![0]);
    for list in lists {
        cells.extend(list);
        offsets.push(cells.len() as i32);
    }
    let item = Arc::new(Field::new_list_field(DataType::UInt8, false));
    Arc::new(ListArray::new(item, OffsetBuffer::new(offsets.into()), Arc::new(UInt8Array::from(cells)), nulls))
}

fn table<const N: usize>(columns: [Option<(&str, ArrayRef)>; N]) -> Result<RecordBatch, ArrowError> {
    RecordBatch::try_from_iter_with_nullable(columns.into_iter().flatten().map(|(name, column)| (name, column, false)))
}

/// `board`, `moves` if it `has_moves`, and `outcome`.
pub fn of_records(records: &[(Board, Option<&[Move]>, Outcome)], has_moves: bool) -> Result<RecordBatch, ArrowError> {
    let moves = records.iter().map(|(_, moves, _)| moves.unwrap_or_default().iter().map(|played| played.cell()));
    table([
        Some(("board", boards(records.iter().map(|&(board, ..)| board)))),
        has_moves.then(|| ("moves", cell_lists(moves, None))),
        Some(("outcome", names(records.iter().map(|(.., outcome)| Some(outcome.name()))))),
    ])
}

/// The mask's bits as digits in base 3. With X as 2 and O as 1, they give a board's place in [`Set::Boards`].
static TERNARY: LazyLock<[u16; 512]> =
    LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).map(|cell| 3u16.pow(8 - u32::from(cell))).sum()));

/// The cells of each mask.
static CELLS: LazyLock<[Vec<u8>; 512]> = LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).collect()));

/// Each board at its ternary number.
static ALL_BOARDS: LazyLock<ArrayRef> = LazyLock::new(|| boards(Set::Boards.boards().collect::<Vec<_>>().into_iter()));

static ALL_OUTCOMES: LazyLock<ArrayRef> =
    LazyLock::new(|| names(Outcome::ALL.iter().map(|outcome| Some(outcome.name()))));

static POSITIONS_IN_MEMORY: LazyLock<SchemaRef> =
    LazyLock::new(|| schema_of_positions(DataType::Dictionary(DataType::UInt16.into(), DataType::Utf8.into())));

fn schema_of_positions(text: DataType) -> SchemaRef {
    let columns = [
        ("game", DataType::UInt64),
        ("ply", DataType::UInt8),
        ("board", text.clone()),
        ("to_move", text.clone()),
        ("action", DataType::UInt8),
        ("value", text.clone()),
        ("best", DataType::new_list(DataType::UInt8, false)),
        ("result", text),
    ];
    Arc::new(Schema::new(columns.map(|(name, data_type)| Field::new(name, data_type, false)).to_vec()))
}

/// Their text is in shared dictionaries, which spares the Parquet encoder from hashing it in every row.
pub fn of_positions(positions: &[Position]) -> Result<RecordBatch, ArrowError> {
    let numbers =
        |field: fn(&Position) -> u8| Arc::new(UInt8Array::from_iter_values(positions.iter().map(field))) as ArrayRef;
    let looked_up = |keys: Vec<u16>, values: &ArrayRef| {
        DictionaryArray::try_new(UInt16Array::from(keys), values.clone()).map(|column| Arc::new(column) as ArrayRef)
    };
    let outcomes = |field: fn(&Position) -> Outcome| {
        looked_up(positions.iter().map(|position| field(position) as u16).collect(), &ALL_OUTCOMES)
    };
    let ternary = &*TERNARY;
    let best_cells = &*CELLS;
    let best = positions.iter().map(|position| best_cells[usize::from(position.best)].iter().copied());
    let number = |Position { board, .. }: &Position| 2 * ternary[usize::from(board.x)] + ternary[usize::from(board.o)];
    let columns = vec![
        Arc::new(UInt64Array::from_iter_values(positions.iter().map(|position| position.game))) as ArrayRef,
        numbers(|position| position.ply),
        looked_up(positions.iter().map(number).collect(), &ALL_BOARDS)?,
        outcomes(|position| position.to_move.win())?,
        numbers(|position| position.action),
        outcomes(|position| position.value)?,
        cell_lists(best, None),
        outcomes(|position| position.result)?,
    ];
    RecordBatch::try_new(POSITIONS_IN_MEMORY.clone(), columns)
}

/// If `schema` is that of positions, the types that a file declares for them: plain text in place of each dictionary.
pub fn positions_as_stored(schema: &SchemaRef) -> Option<SchemaRef> {
    (*schema == *POSITIONS_IN_MEMORY).then(|| schema_of_positions(DataType::Utf8))
}
