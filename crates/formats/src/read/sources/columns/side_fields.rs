//! Spelling out the values that stand beside the records of a table.

use std::hash::BuildHasher;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, downcast_dictionary_array, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use foldhash::HashMap;
use tictally_rules::syntax::json::Path;

use super::format::write_field;
use super::values::{Strings, Value, column, locate, present};
use crate::read::batch::Buffers;

/// A value of this length is copied faster than it is looked up.
const SHORT_BYTES: usize = 32;

/// Adds the side fields at `paths` of some `rows` of `array`.
pub fn add(array: &dyn Array, paths: &[Path], rows: &[usize], batch: &mut Buffers) {
    let Some(side_fields) = &mut batch.side_fields else { return };
    let text = &mut batch.side_text;
    let spell = |path: &Path| match column(array, path) {
        Some(column) => of_column(column, text),
        None => of_values((0..array.len()).map(|row| locate((array, row), path)), text),
    };
    let columns: Vec<_> = paths.iter().map(spell).collect();
    match &columns[..] {
        // This is the usual case: one column, and no row that was left out.
        [only] if rows.len() == only.len() => side_fields.extend_from_slice(only),
        _ => side_fields.extend(rows.iter().flat_map(|&row| columns.iter().map(move |places| places[row].clone()))),
    }
}

/// Adds the values of `array` to `text`, and gives the place of each.
fn of_column(array: &dyn Array, text: &mut Vec<u8>) -> Vec<Range<usize>> {
    let is_small = |entries: &dyn Array| entries.get_buffer_memory_size() <= SHORT_BYTES * array.len();
    let dictionary = array.as_any_dictionary_opt().filter(|dictionary| is_small(dictionary.values()));
    let has_values = array.logical_null_count() == 0;
    if let Some(dictionary) = dictionary.filter(|_| has_values) {
        let entries = of_column(dictionary.values(), text);
        downcast_dictionary_array! {
            array => return array.keys().values().iter().map(|key| entries[key.as_usize()].clone()).collect(),
            _ => {}
        }
    } else if has_values {
        let mut digits = itoa::Buffer::new();
        downcast_integer_array! {
            array => return array.values().iter().map(|&value| append(digits.format(value).as_bytes(), text)).collect(),
            _ => {}
        }
    }
    of_values((0..array.len()).map(|row| present((array, row))), text)
}

fn append(value: &[u8], text: &mut Vec<u8>) -> Range<usize> {
    text.extend_from_slice(value);
    text.len() - value.len()..text.len()
}

/// A long value that many rows share is kept once. A string shows that by its address, and a list by its text.
fn of_values<'a>(values: impl Iterator<Item = Option<Value<'a>>>, text: &mut Vec<u8>) -> Vec<Range<usize>> {
    let mut by_address = HashMap::default();
    let mut by_text = HashMap::<u64, Range<usize>>::default();
    let place = |value: Option<Value>| match value.and_then(|(array, row)| Some(Strings::of(array)?.span(row).text())) {
        Some(short) if short.len() <= SHORT_BYTES => append(short, text),
        Some(long) => by_address.entry(long.as_ptr_range()).or_insert_with(|| append(long, text)).clone(),
        None => {
            let start = text.len();
            write_field(value, usize::MAX, text);
            if text.len() - start > SHORT_BYTES {
                let first =
                    by_text.entry(by_text.hasher().hash_one(&text[start..])).or_insert(start..text.len()).clone();
                if first.start < start && text[first.clone()] == text[start..] {
                    text.truncate(start);
                    return first;
                }
            }
            start..text.len()
        }
    };
    values.map(place).collect()
}
