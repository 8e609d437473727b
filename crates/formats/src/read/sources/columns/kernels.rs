//! Handing each type of column to the fast path that suits it.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray, downcast_dictionary_array};
use arrow_buffer::ArrowNativeType;
use fearless_simd::Level;
use tictally_rules::game::Board;
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{Coding, MoveCoding};

use super::codes::{self, ListCodes};
use super::values::Strings;
use crate::read::batch::Buffers;
use crate::read::fast::rows::{BLOCK_ROWS, OTHER, Order, PADDING, Rows};
use crate::read::fast::spans::Spans;
use crate::read::records::Framing;

/// Reads a row that no kernel takes, and says whether to go on.
pub type ReadPlainly<'a> = &'a mut dyn FnMut(usize, &mut Buffers) -> bool;

/// One thread's fast paths for one table. Each gives whether to go on, or nothing if the columns are not of its kind.
pub struct Kernels<'a> {
    coding: &'a Coding,
    rows: Rows,
    spans: Spans,
    /// The latest dictionary, and a record for each of its strings. Those that are left to the plain code are malformed.
    dictionary: Option<(ArrayRef, Buffers)>,
}

impl<'a> Kernels<'a> {
    pub fn new(coding: &'a Coding, level: Level) -> Self {
        let spans = Spans::new(Framing::Line { spaces_are_cells: false }, coding, level);
        Self { coding, rows: Rows::new(level), spans, dictionary: None }
    }

    /// Reads the records in `columns`, which have rows.
    pub(super) fn read(&mut self, columns: &[&dyn Array], batch: &mut Buffers, plainly: ReadPlainly) -> Option<bool> {
        match *columns {
            [only] if Strings::of(only).is_some() => self.strings(only, batch, plainly),
            [only] if only.as_any_dictionary_opt().is_some() => self.dictionary(only, batch, plainly),
            _ if self.coding.row_parts().is_some() => None,
            [only] => self.lists(only, batch, plainly),
            _ => self.side_by_side(columns, batch, plainly),
        }
    }

    fn strings(&mut self, array: &dyn Array, batch: &mut Buffers, plainly: ReadPlainly) -> Option<bool> {
        let strings = Strings::of(array)?;
        let nulls = array.nulls();
        let mut spans = Vec::new();
        for start in (0..array.len()).step_by(BLOCK_ROWS) {
            spans.clear();
            spans.extend((start..array.len().min(start + BLOCK_ROWS)).map(|row| match nulls {
                Some(nulls) if nulls.is_null(row) => Default::default(),
                _ => strings.span(row),
            }));
            let mut read = self.spans.read(&spans, batch);
            while read < spans.len() {
                if !plainly(start + read, batch) {
                    return Some(false);
                }
                read += 1 + self.spans.read(&spans[read + 1..], batch);
            }
        }
        Some(true)
    }

    /// Each string of the dictionary is read once, and a row only looks its record up.
    fn dictionary(&mut self, array: &dyn Array, batch: &mut Buffers, plainly: ReadPlainly) -> Option<bool> {
        let strings = array.as_any_dictionary_opt()?.values();
        if !self.dictionary.as_ref().is_some_and(|(known, _)| known.to_data().ptr_eq(&strings.to_data())) {
            let mut entries = Buffers { moves: batch.moves.as_ref().map(|_| Default::default()), ..Buffers::default() };
            self.strings(strings, &mut entries, &mut |_, entries| {
                entries.push(Board::MALFORMED, &[]);
                true
            })?;
            // A list that is not in turn has no fixed size, so it is read where it is used.
            let lists = entries.moves.iter().flat_map(|lists| &lists.in_turn);
            for (board, _) in entries.boards.iter_mut().zip(lists).filter(|(_, list)| list.get().is_none()) {
                *board = Board::MALFORMED;
            }
            self.dictionary = Some((strings.clone(), entries));
        }
        let entries = &self.dictionary.as_ref()?.1;
        downcast_dictionary_array!(array => Some(look_up(array.keys(), entries, batch, plainly)), _ => None)
    }

    fn lists(&mut self, array: &dyn Array, batch: &mut Buffers, plainly: ReadPlainly) -> Option<bool> {
        let (width, filler) = match self.coding {
            Coding::Cells(_) => (9, OTHER),
            Coding::Planes(planes) => (9 * planes.order.len(), OTHER),
            Coding::Moves(MoveCoding { style: Style::Numbers | Style::Pairs, .. }) => (12, PADDING),
            _ => return None,
        };
        let lists = ListCodes::of(array, self.coding, self.rows.level)?;
        Some((0..array.len()).step_by(BLOCK_ROWS).all(|start| {
            lists.add_rows(start..array.len().min(start + BLOCK_ROWS), width, filler, &mut self.rows.codes);
            self.rows.read(self.coding, width, Order::ByRow, batch, |row, _, batch| plainly(start + row, batch))
        }))
    }

    /// A cell or a move to each column.
    fn side_by_side(&mut self, columns: &[&dyn Array], batch: &mut Buffers, plainly: ReadPlainly) -> Option<bool> {
        let width = columns.len();
        let rows = columns.first().filter(|_| Rows::fits(self.coding, columns.len()))?.len();
        let codes: Vec<_> = columns
            .iter()
            .map(|&column| codes::of_items(column, self.coding, self.rows.level))
            .collect::<Option<_>>()?;
        Some((0..rows).step_by(BLOCK_ROWS).all(|start| {
            for column in codes.iter() {
                self.rows.codes.extend(&column[start..rows.min(start + BLOCK_ROWS)]);
            }
            self.rows.read(self.coding, width, Order::ByColumn, batch, |row, _, batch| plainly(start + row, batch))
        }))
    }
}

/// Adds the record among `entries` for each of `keys`, and gives whether to go on.
fn look_up<Key: ArrowPrimitiveType>(
    keys: &PrimitiveArray<Key>,
    entries: &Buffers,
    batch: &mut Buffers,
    plainly: ReadPlainly,
) -> bool {
    let board = |key: &Key::Native| entries.boards.get(key.as_usize()).copied().unwrap_or(Board::MALFORMED);
    let mut boards: Vec<_> = keys.values().iter().map(board).collect();
    if let Some(nulls) = keys.nulls().filter(|nulls| nulls.null_count() > 0) {
        for (board, _) in boards.iter_mut().zip(nulls).filter(|(_, is_valid)| !is_valid) {
            *board = Board::MALFORMED;
        }
    }
    let mut start = 0;
    loop {
        // Unlike `position`, `contains` vectorises.
        let sound = bytemuck::cast_slice::<_, u32>(&boards[start..])
            .chunks(64)
            .take_while(|block| !block.contains(&bytemuck::cast(Board::MALFORMED)));
        let skipped = start + sound.map(<[u32]>::len).sum::<usize>();
        let end = boards[skipped..]
            .iter()
            .position(|&board| board == Board::MALFORMED)
            .map_or(boards.len(), |at| skipped + at);
        batch.boards.extend_from_slice(&boards[start..end]);
        if let Some((kept, lists)) = batch.moves.as_mut().zip(entries.moves.as_ref()) {
            kept.in_turn.extend(keys.values()[start..end].iter().map(|key| lists.in_turn[key.as_usize()]));
        }
        if end == boards.len() || !plainly(end, batch) {
            return end == boards.len();
        }
        start = end + 1;
    }
}
