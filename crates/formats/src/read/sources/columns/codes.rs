//! Columns and lists of cells or moves, as the one-byte codes that the fast path for numbers reads.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use fearless_simd::Level;
use tictally_rules::notation::move_object::MovePart;
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{Coding, MoveCoding};
use tictally_rules::syntax::text::unquote;

use super::values::{Lists, Strings, dtype, fixed_width};
use crate::read::fast::rows::{CodeBook, OTHER, PADDING};

/// The code of each item of `array`, if its type has codes.
pub fn of_items(array: &dyn Array, coding: &Coding, level: Level) -> Option<Vec<u8>> {
    let role = |text: &[u8]| match coding {
        Coding::Cells(cells) => cells.role(unquote(text)).map_or(OTHER, |role| role as u8),
        _ => OTHER,
    };
    let mut codes = Vec::new();
    if array.logical_null_count() == array.len() {
        codes.resize(array.len(), OTHER);
    } else if let Some(dtype) = dtype(array) {
        CodeBook::new(coding, dtype).encode(level, &fixed_width(array)?.0, &mut codes);
    } else if let Some(dictionary) = array.as_any_dictionary_opt() {
        let entries = of_items(dictionary.values(), coding, level)?;
        codes.extend(dictionary.normalized_keys().into_iter().map(|key| entries[key]));
    } else {
        let strings = Strings::of(array).filter(|_| !coding.has_moves())?;
        let (by_byte, nulls): (Vec<_>, _) = ((0..=u8::MAX).map(|byte| role(&[byte])).collect(), array.nulls());
        codes.extend((0..array.len()).map(|row| {
            match nulls.is_none_or(|nulls| nulls.is_valid(row)).then(|| strings.span(row).text()) {
                Some(&[byte]) => by_byte[usize::from(byte)],
                text => text.map_or(OTHER, role),
            }
        }));
    }
    let null = if coding.has_moves() { PADDING } else { role(b"null") };
    if let Some(nulls) = array.logical_nulls() {
        for (code, is_valid) in codes.iter_mut().zip(&nulls) {
            *code = if is_valid { *code } else { null };
        }
    }
    Some(codes)
}

/// The code of each move in `array`, if they are objects of a row and a column alone.
fn of_objects(array: &dyn Array, coding: &Coding, level: Level) -> Option<Vec<u8>> {
    let objects = array.as_struct_opt().filter(|objects| objects.null_count() == 0 && objects.num_columns() == 2)?;
    let codes = |part| {
        let field = objects.fields().iter().position(|field| MovePart::named(field.name().as_bytes()) == Some(part))?;
        of_items(objects.column(field), coding, level)
    };
    Some(
        codes(MovePart::Row)?
            .into_iter()
            .zip(codes(MovePart::Column)?)
            .map(|(row, column)| cell(row, column))
            .collect(),
    )
}

fn cell(row: u8, column: u8) -> u8 {
    if row < 3 && column < 3 { 3 * row + column } else { OTHER }
}

/// No record has more codes.
const WIDEST: usize = 32;

/// The codes in a column of lists, each of which is a record.
pub struct ListCodes<'a> {
    array: &'a dyn Array,
    lists: Lists<'a>,
    /// Of the items from `first` on, each of which has `per_item`, and then [`WIDEST`] more.
    codes: Vec<u8>,
    first: usize,
    per_item: usize,
}

impl<'a> ListCodes<'a> {
    /// Nothing unless `array`, which has rows, is lists of cells or moves, or of regular lists of them.
    pub fn of(array: &'a dyn Array, coding: &Coding, level: Level) -> Option<Self> {
        let lists = Lists::in_order(array)?;
        let used = lists.range(0).start..lists.range(array.len() - 1).end;
        let items = lists.items.slice(used.start, used.len());
        let is_pairs = matches!(coding, Coding::Moves(MoveCoding { style: Style::Pairs, .. }));
        let (mut codes, per_item) = match Lists::in_order(&items).filter(|_| !items.is_empty()) {
            None if is_pairs => (of_objects(&items, coding, level)?, 1),
            None => (of_items(&items, coding, level)?, 1),
            Some(inner) => {
                let length = inner.range(0).len();
                (items.null_count() == 0 && (0..items.len()).all(|item| inner.range(item).len() == length))
                    .then_some(())?;
                let leaves = || of_items(&inner.items.slice(inner.range(0).start, length * items.len()), coding, level);

                match (coding, length) {
                    (_, 2) if is_pairs => {
                        (leaves()?.as_chunks().0.iter().map(|&[row, column]| cell(row, column)).collect(), 1)
                    }
                    (Coding::Cells(_), 3) => (leaves()?, 3),
                    (Coding::Planes(_), _) => {
                        ListCodes::of(&items, coding, level).map(|inner| (inner.codes, length * inner.per_item))?
                    }
                    _ => return None,
                }
            }
        };
        codes.extend([OTHER; WIDEST]);
        Some(Self { array, lists, codes, first: used.start, per_item })
    }

    /// Adds `width` codes for each of `rows`. A shorter list is filled up with `filler`.
    pub fn add_rows(&self, rows: Range<usize>, width: usize, filler: u8, codes: &mut Vec<u8>) {
        let nulls = self.array.nulls();
        let length = rows.len() * width;
        codes.resize(length + 2 * WIDEST, filler);
        for (row, start) in rows.zip((0..).step_by(width)) {
            let items = self.lists.range(row);
            let own = items.len() * self.per_item;
            let out = &mut codes[start..][..2 * WIDEST];
            if own <= width && nulls.is_none_or(|nulls| nulls.is_valid(row)) {
                // Copies of one size need no branch, and the next row overwrites what is too much.
                out[..WIDEST].copy_from_slice(&self.codes[(items.start - self.first) * self.per_item..][..WIDEST]);
                out[own..][..WIDEST].fill(filler);
            } else {
                out.fill(OTHER);
            }
        }
        codes.truncate(length);
    }
}
