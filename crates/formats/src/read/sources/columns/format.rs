//! A typed value as text, for detection and for the rows that no kernel takes.

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, downcast_temporal_array};

use super::values::{Lists, Strings, Value, dtype, fixed_width, present};

/// Adds `value` to `text` as a field: a string as it is, and anything else as JSON.
///
/// Of each string only the last `most` bytes are written, and of each list as many items.
pub fn write_field(value: Option<Value>, most: usize, text: &mut Vec<u8>) {
    match value.map(|(array, row)| (array, row, Strings::of(array))) {
        Some((_, row, Some(strings))) => {
            let string = strings.span(row).text();
            text.extend_from_slice(&string[string.len().saturating_sub(most)..]);
        }
        Some((array, row, None)) => write_json(array, row, most, text),
        None => text.extend_from_slice(b"null"),
    }
}

fn write_json(array: &dyn Array, row: usize, most: usize, text: &mut Vec<u8>) {
    let Some((array, row)) = present((array, row)) else { return text.extend_from_slice(b"null") };
    if let Some(strings) = Strings::of(array) {
        let string = strings.span(row).text();
        write_string(&string[string.len().saturating_sub(most)..], text);
    } else if let Some(lists) = Lists::of(array) {
        let items = lists.range(row).skip(lists.range(row).len().saturating_sub(most));
        write_all(*b"[]", items, text, |item, text| write_json(lists.items, item, most, text));
    } else if let Some(fields) = array.as_struct_opt() {
        write_all(*b"{}", fields.fields().iter().zip(fields.columns()), text, |(field, column), text| {
            write_string(field.name().as_bytes(), text);
            text.push(b':');
            write_json(column, row, most, text);
        });
    } else if let Some(booleans) = array.as_boolean_opt() {
        text.extend(booleans.value(row).to_string().bytes());
    } else if let Some(spelled) = time_or_decimal(array, row) {
        write_string(spelled.as_bytes(), text);
    } else {
        let item = fixed_width(array).map(|(items, width)| items.slice_with_length(row * width, width));
        match (dtype(array), item.unwrap_or_default()) {
            (Some(dtype), item) => text.extend(dtype.exactly(&item).bytes()),
            // Such a value is never a record, but may tell one game or label from another.
            (None, item) => write_string(format!("{} {:02x?}", array.data_type(), item.as_slice()).as_bytes(), text),
        }
    }
}

/// A time is given in UTC.
fn time_or_decimal(array: &dyn Array, row: usize) -> Option<String> {
    downcast_temporal_array! {
        array => Some(array.value_as_datetime(row)?.to_string()),
        _ => Some(array.as_primitive_opt::<Decimal128Type>()?.value_as_string(row)),
    }
}

fn write_all<T>(
    [opener, closer]: [u8; 2],
    items: impl Iterator<Item = T>,
    text: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    text.push(opener);
    for (index, item) in items.enumerate() {
        text.extend((index > 0).then_some(b','));
        write(item, text);
    }
    text.push(closer);
}

fn write_string(string: &[u8], text: &mut Vec<u8>) {
    let plain =
        str::from_utf8(string).map_or_else(|_| string.escape_ascii().to_string().into(), std::borrow::Cow::from);
    // Writing to memory cannot fail.
    _ = serde_json::to_writer(text, &plain);
}
