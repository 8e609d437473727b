//! Records and positions as Arrow columns.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, ListArray, RecordBatch, StringArray, UInt8Array, UInt64Array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field};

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

pub fn of_positions(positions: &[Position]) -> Result<RecordBatch, ArrowError> {
    let numbers =
        |field: fn(&Position) -> u8| Arc::new(UInt8Array::from_iter_values(positions.iter().map(field))) as ArrayRef;
    let outcomes =
        |field: fn(&Position) -> Outcome| names(positions.iter().map(|position| Some(field(position).name())));
    let columns = [
        ("game", Arc::new(UInt64Array::from_iter_values(positions.iter().map(|position| position.game))) as ArrayRef),
        ("ply", numbers(|position| position.ply)),
        ("board", boards(positions.iter().map(|position| position.board))),
        ("to_move", outcomes(|position| position.to_move.win())),
        ("action", numbers(|position| position.action)),
        ("value", outcomes(|position| position.value)),
        ("best", cell_lists(positions.iter().map(|position| cells_of(position.best)), None)),
        ("result", outcomes(|position| position.result)),
    ];
    table(columns.map(Some))
}
