//! Records that lie in lists, as at `games.*.moves`.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt64Array};
use arrow_schema::DataType;
use arrow_select::take::take;
use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::syntax::json::Path;

use super::values::Lists;
use crate::read::bytes::unnest::{EVERY, EVERY_KEY, is_wildcard};

/// The items that `path`, which ends in a wildcard, leads to in all rows of `array`. The empty path leads to the rows.
pub fn items(array: ArrayRef, path: &[String]) -> Result<ArrayRef, Diagnosis> {
    path.iter().try_fold(array, |array, step| {
        let found = if is_wildcard(step) { flattened(&array, step) } else { field(&array, step) };
        found.ok_or_else(|| {
            Diagnosis::new(Problem::MissingField, format!("`{}` leads to no list here", path.join(".")))
                .offer("correct", Setting::open("columns"))
        })
    })
}

fn field(array: &dyn Array, name: &str) -> Option<ArrayRef> {
    let table = array.as_struct_opt()?;
    // Unlike a plain look-up, this makes the field null where its struct is.
    Some(table.flatten().1.swap_remove(table.fields().find(name)?.0))
}

fn flattened(array: &dyn Array, wildcard: &str) -> Option<ArrayRef> {
    let lists = Lists::of(array)?;
    let indices = (0..array.len()).filter(|&row| array.is_valid(row)).flat_map(|row| lists.range(row));
    let items = take(lists.items, &UInt64Array::from_iter_values(indices.map(|index| index as u64)), None).ok()?;
    match array.data_type() {
        DataType::Map(..) => Some(items.as_struct().column(usize::from(wildcard != EVERY_KEY)).clone()),
        _ => (wildcard == EVERY).then_some(items),
    }
}

/// The paths to the lists of structs, lists or strings in a column of this `kind`, which lies at `path`.
pub fn collections(kind: &DataType, path: Path) -> Vec<Path> {
    let below = |step: &str| [&path[..], &[step.into()]].concat();
    match kind {
        DataType::Struct(fields) => {
            fields.iter().flat_map(|field| collections(field.data_type(), below(field.name()))).collect()
        }
        DataType::List(item) | DataType::LargeList(item) if !item.data_type().is_primitive() && !path.is_empty() => {
            [vec![below(EVERY)], collections(item.data_type(), below(EVERY))].concat()
        }
        _ => Vec::new(),
    }
}
