//! Records and positions as Arrow columns.

use std::sync::{Arc, LazyLock};

use arrow_array::builder::StringBuilder;
use arrow_array::{
    ArrayRef, DictionaryArray, ListArray, RecordBatch, StringArray, UInt8Array, UInt16Array, UInt64Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, SchemaRef};

use crate::game::{Board, Move, Outcome, Position, cells_of};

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

/// The mask's bits as digits in base 3, so that every board that can be drawn has a number below 3^9.
static TERNARY: LazyLock<[u16; 512]> =
    LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).map(|cell| 3u16.pow(cell.into())).sum()));

/// The cells of each mask.
static CELLS: LazyLock<[Vec<u8>; 512]> = LazyLock::new(|| std::array::from_fn(|mask| cells_of(mask as u16).collect()));

/// Each board at its ternary number.
static ALL_BOARDS: LazyLock<ArrayRef> = LazyLock::new(|| {
    let spell = |number: u16| (0..9).map(move |cell| ['.', 'X', 'O'][usize::from(number / 3u16.pow(cell) % 3)]);
    Arc::new(StringArray::from_iter_values((0..3u16.pow(9)).map(|number| spell(number).collect::<String>())))
});

static ALL_OUTCOMES: LazyLock<ArrayRef> =
    LazyLock::new(|| names(Outcome::ALL.iter().map(|outcome| Some(outcome.name()))));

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
    let number = |Position { board, .. }: &Position| ternary[usize::from(board.x)] + 2 * ternary[usize::from(board.o)];
    let columns = [
        ("game", Arc::new(UInt64Array::from_iter_values(positions.iter().map(|position| position.game))) as ArrayRef),
        ("ply", numbers(|position| position.ply)),
        ("board", looked_up(positions.iter().map(number).collect(), &ALL_BOARDS)?),
        ("to_move", outcomes(|position| position.to_move.win())?),
        ("action", numbers(|position| position.action)),
        ("value", outcomes(|position| position.value)?),
        ("best", cell_lists(best, None)),
        ("result", outcomes(|position| position.result)?),
    ];
    table(columns.map(Some))
}

/// If `schema` is that of positions, the types that a file declares for them: plain text in place of each dictionary.
pub fn positions_as_stored(schema: &Schema) -> Option<SchemaRef> {
    let plain = |field: &FieldRef| match field.data_type() {
        DataType::Dictionary(_, text) => Field::new(field.name(), (**text).clone(), false),
        _ => (**field).clone(),
    };
    let is_of_positions = *of_positions(&[]).ok()?.schema() == *schema;
    is_of_positions.then(|| Arc::new(Schema::new(schema.fields().iter().map(plain).collect::<Vec<_>>())))
}
