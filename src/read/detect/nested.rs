//! Finding the collections of records that lie deep in JSON documents.

use super::names::{self, Hint};
use crate::read::json::{Path, members, string};
use crate::read::text::has_word;
use crate::read::unnest::{EVERY, EVERY_KEY, is_wildcard};

/// The most collections that are tried.
const MOST_COLLECTIONS: usize = 16;

/// The paths in `document` that end in a wildcard and may lead to records. An object is a collection
/// only in a document that `is_alone`, since in JSON Lines each is a record already.
pub fn collections(document: &[u8], is_alone: bool) -> Vec<Path> {
    let mut found = Vec::new();
    search(document, &mut Path::new(), is_alone, &mut found);
    found
}

fn search(value: &[u8], path: &mut Path, is_alone: bool, found: &mut Vec<Path>) {
    let first: Vec<_> = members(value).take(64).collect();
    let Some(&(first_key, first_value)) = first.first().filter(|_| found.len() < MOST_COLLECTIONS && path.len() < 6)
    else {
        return;
    };
    let name = |key| String::from_utf8_lossy(&string(key)).into_owned();
    let is_array = value.starts_with(b"[");
    let is_uniform =
        first.iter().all(|(key, value)| value[0] == first_value[0] && names::hint(&name(key)) == Hint::Nothing);
    let is_dictionary = !is_array && is_alone && first.len() > if path.is_empty() { 2 } else { 1 };
    if is_dictionary && !has_word(&string(first_key)) && first.iter().any(|(key, _)| key.len() > 8) {
        found.push([&path[..], &[EVERY_KEY.into()]].concat());
    }
    if (is_array || (is_dictionary && is_uniform)) && b"[{\"".contains(&first_value[0]) {
        path.push(EVERY.into());
        // The items of a top-level array are a shape of their own.
        found.extend((path.len() > 1 || !is_array || !is_alone).then(|| path.clone()));
        let richest =
            first.iter().map(|(_, value)| *value).max_by_key(|value| value.len()).filter(|value| value.len() > 12);
        richest.into_iter().for_each(|value| search(value, path, is_alone && !is_array, found));
        path.pop();
    }
    if is_array || (is_dictionary && is_uniform && members(value).nth(8).is_some()) {
        return;
    }
    for (key, value) in first {
        path.push(name(key));
        search(value, path, is_alone, found);
        path.pop();
    }
}

/// A `spec` such as `games.*.moves` as the path to its last wildcard, and what it names in each record.
pub fn split_spec(spec: &str) -> Option<(Path, Option<String>)> {
    let steps: Vec<_> = spec.split(',').next()?.split('.').collect();
    let collection = &steps[..=steps.iter().rposition(|step| is_wildcard(step))?];
    let path: Path = collection.iter().map(|step| step.to_string()).collect();
    Some((path.clone(), Some(within(&path, spec)).filter(|rest| !rest.is_empty())))
}

/// `spec` without the path of the `collection`.
pub fn within(collection: &Path, spec: &str) -> String {
    let prefix = collection.join(".");
    spec.split(',')
        .map(|item| item.strip_prefix(&prefix).map_or(item, |rest| rest.trim_start_matches('.')))
        .collect::<Vec<_>>()
        .join(",")
}

/// Whether the value at `path` lies in `collection`, or the other way round.
pub fn overlap(collection: &Path, path: &Path) -> bool {
    collection.iter().zip(path).all(|(step, other)| step == other || is_wildcard(step))
}
