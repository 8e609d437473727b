//! The first rows of a table, as detection sees them.

use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use tictally_rules::syntax::json::Path;
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;

use super::format::write_field;
use super::values::{Lists, locate};
use crate::read::detect::TypedSample;
use crate::read::options::ReadOptions;

/// The most rows that detection sees. As with text, they also lie within the first MiB.
pub const SAMPLE_ROWS: usize = 10_000;
/// Of a longer string or list it sees only the end, so that images and embeddings leave room for other rows.
const SAMPLED_ITEMS: usize = 1024;

/// A sample of no rows, with a column for each field of `kind` and for each path into a list that `options` name.
pub fn columns(kind: &DataType, collection: &Path, options: &ReadOptions) -> TypedSample {
    let mut paths = leaves(kind, Path::new());
    for path in
        options.within(collection).named_columns().map(|name| name.split('.').map(String::from).collect::<Path>())
    {
        if collection.len() + path.len() > 1 && !paths.contains(&path) && leads_somewhere(kind, &path) {
            paths.push(path);
        }
    }
    TypedSample { holds_lists: vec![false; paths.len()], paths, ..TypedSample::default() }
}

/// Adds rows of `array` to `sample`, and gives whether there is room for more.
pub fn add(sample: &mut TypedSample, array: &ArrayRef) -> bool {
    let has_room = |sample: &TypedSample| sample.rows.len() < SAMPLE_ROWS && sample.text.len() < MAX_RECORD_BYTES;
    for row in 0..array.len() {
        if !has_room(sample) {
            break;
        }
        let field = |(path, holds_lists): (&Path, &mut bool)| {
            let value = locate((array, row), path);
            let start = sample.text.len();
            *holds_lists |= value.is_some_and(|(array, _)| Lists::of(array).is_some());
            write_field(value, SAMPLED_ITEMS, &mut sample.text);
            sample.text.push(b'\t');
            start..sample.text.len() - 1
        };
        sample.rows.push(sample.paths.iter().zip(&mut sample.holds_lists).map(field).collect());
        sample.text.push(b'\n');
    }
    has_room(sample)
}

fn leaves(kind: &DataType, path: Path) -> Vec<Path> {
    let DataType::Struct(fields) = kind else { return vec![path] };
    fields.iter().flat_map(|field| leaves(field.data_type(), [&path[..], &[field.name().clone()]].concat())).collect()
}

fn leads_somewhere(kind: &DataType, path: &[String]) -> bool {
    let [step, rest @ ..] = path else { return true };
    match kind {
        DataType::Struct(fields) => {
            fields.find(step).is_some_and(|(_, field)| leads_somewhere(field.data_type(), rest))
        }
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            step.parse::<usize>().is_ok() && leads_somewhere(item.data_type(), rest)
        }
        _ => false,
    }
}
