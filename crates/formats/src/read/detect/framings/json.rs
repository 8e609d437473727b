//! Splitting a sample as JSON: its shape, and a column for each key.

use std::collections::HashMap;

use tictally_rules::syntax::brackets::closed_length;
use tictally_rules::syntax::json::{Path, check, find, members, string, value_length};
use tictally_rules::syntax::text::{self, first_line, is_blank, lines, number, without_mark};

use crate::read::detect::columns::sheet::{Sheet, SheetKind};
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::Sample;
use crate::read::options::ReadOptions;
use crate::read::records::json::JsonShape;
use crate::read::records::{Framing, Json, Next};

/// The most keys that are searched. One that an option names is read wherever it stands.
pub const MAX_KEYS: usize = 8192;
/// The lines that can outvote the first.
const ROWS_COMPARED: usize = 10;

/// The text from the first value on.
pub fn first_value<'a>(sample: Sample<'a>, preamble: &Preamble) -> &'a [u8] {
    let text = &sample.text[preamble.length..];
    without_mark(text).trim_ascii_start()
}

/// Whether the sample is JSON objects, and so nothing else.
pub fn holds_objects(sample: Sample, preamble: &Preamble) -> bool {
    let text = first_value(sample, preamble);
    let start: Vec<_> = lines(text).filter(|line| !is_blank(line)).take(100).collect();
    let objects = start.iter().filter(|line| line.starts_with(b"{\"") && line.trim_ascii_end().ends_with(b"}")).count();
    let has_key =
        |text: &[u8]| matches!(text, [b'{', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'"' | b'}', ..]));
    match text {
        [b'[', items @ ..] => has_key(items.trim_ascii_start()),
        _ => has_key(text) || (objects > 0 && 2 * objects >= start.len()),
    }
}

/// Whether the first value is a bracketed list with its line to itself, which no delimiter should split.
pub fn starts_with_list(sample: Sample, preamble: &Preamble) -> bool {
    let text = first_value(sample, preamble);
    let fills_line = |length| is_blank(first_line(&text[length..]).0);
    let is_cut_off = || check(text).is_err_and(|error| error.kind.is_cut_off());
    // The first row of a table may have lost all that followed its list.
    let is_row =
        |line: &&[u8]| closed_length(line).is_some_and(|length| !matches!(line[length..].trim_ascii(), b"" | b","));
    let is_table = lines(text).take(ROWS_COMPARED).filter(is_row).count() > ROWS_COMPARED / 2;
    text.starts_with(b"[")
        && !is_table
        && value_length(text).is_ok_and(|length| length.map_or_else(is_cut_off, fills_line))
}

/// The lines above the items and the bracket, if the sample is one array of values that could be records.
pub fn array_start(sample: Sample, preamble: &Preamble) -> Option<Preamble> {
    let text = first_value(sample, preamble);
    let first = *text.strip_prefix(b"[")?.trim_ascii_start().first().filter(|byte| b"[{\"".contains(byte))?;
    let is_alone = match value_length(text) {
        Ok(Some(length)) => {
            is_blank(&text[length..]) || (first == b'{' && !text[length..].trim_ascii_start().starts_with(b"[{"))
        }
        // A list on the first line may lack its bracket, with others below it.
        _ => first == b'{' || check(text).is_err_and(|error| error.kind.is_cut_off() || error.kind.is_fatal()),
    };
    // Items that are mostly pairs are one damaged game, and not many games of two moves.
    let is_pair = |item: &[u8]| {
        item.starts_with(b"[") && members(item).count() == 2 && members(item).all(|member| number(member.1).is_some())
    };
    let items: Vec<_> = members(text).take(sample.most).collect();
    let is_game = 2 * items.iter().filter(|(_, item)| is_pair(item)).count() >= items.len();
    (is_alone && !is_game && !sample.options.is_list)
        .then(|| Preamble { length: sample.offset(text) + 1, ..preamble.clone() })
}

/// Where the documents in `head` start, and the collection in them that the options name.
pub fn named_collection(head: &[u8], options: &ReadOptions) -> Option<(usize, Path)> {
    let collection = options.collection().filter(|_| !options.wants_table())?;
    let sample = Sample { text: head, next: Next::Unread, options, most: 0, is_for_advice: false, is_nested: false };
    let titles = Preamble::of_titles(sample);
    matches!(first_value(sample, &titles), [b'[' | b'{', ..]).then_some((titles.length, collection))
}

/// The shape of the sample's values, and what stands above the first.
pub fn shape(sample: Sample, titles: &Preamble) -> (JsonShape, Preamble) {
    let text = first_value(sample, titles);
    let value =
        value_length(text).ok().flatten().map(|length| text.split_at(length)).filter(|(value, _)| check(value).is_ok());
    let fills_its_line = |(value, rest): (&[u8], &[u8])| {
        // Lists between tabs are the columns of a table.
        let has_next =
            !rest.starts_with(b"\t") && matches!(first_line(rest).0.trim_ascii_start(), [b'{' | b'[' | b'"', ..]);
        !value.contains(&b'\n') && !has_next
    };
    let is_lines = sample.options.is_list || value.is_none_or(fills_its_line);
    if is_lines { (JsonShape::Lines, Preamble::above_lines(sample)) } else { (JsonShape::Values, titles.clone()) }
}

/// The values as rows, with a column for each key. Without objects, the items of each array are the columns.
pub fn sheet<'a>(sample: Sample<'a>, shape: JsonShape, preamble: &Preamble) -> Sheet<'a> {
    let json = Json::new(shape);
    let mut rows = sample.rows(preamble.length, &Framing::Json(json.clone()), |text| {
        Some(text.trim_ascii()).filter(|value| check(value).is_ok()).into_iter().collect()
    });
    let has_objects = rows.iter().any(|row| row.fields.first().is_some_and(|value| value.starts_with(b"{")));

    let mut keys = Keys::default();
    let values: Vec<_> = rows.iter_mut().map(|row| row.fields.pop()).collect();
    for (row, value) in rows.iter_mut().zip(&values) {
        if let Some(value) = value {
            keys.flatten(value, &mut Path::new(), &mut row.fields, !has_objects);
        }
    }
    let mut names: Vec<_> =
        keys.paths.iter().map(|path| if has_objects { path.join(".") } else { String::new() }).collect();
    // What an option names is used even if it lies in an array, past the last key searched, or in later records only.
    let is_path = |name: &&str| {
        !name.is_empty()
            && (sample.is_nested || (has_objects && !name.starts_with(|first: char| first.is_ascii_digit())))
    };
    let mut unseen = Vec::new();
    for name in sample.options.named_columns().filter(is_path) {
        let is_known = |name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let path: Path = name.split('.').map(String::from).collect();
        let found: Vec<_> = values.iter().map(|value| find((*value)?, &path)).collect();
        let may_come_later = sample.next != Next::Nothing || rows.len() == sample.most;
        let is_range = name.split_once('-').is_some_and(|(first, _)| is_known(first));
        let is_seen = found.iter().any(Option::is_some);
        if !is_known(name) && !is_range && (may_come_later || is_seen) {
            unseen.extend((!is_seen).then_some(names.len()));
            for (row, value) in rows.iter_mut().zip(found) {
                row.fields.resize(names.len(), &[]);
                row.fields.extend(value);
            }
            names.push(name.into());
            keys.paths.push(path);
        }
    }
    Sheet { preamble: preamble.clone(), unseen, ..Sheet::new(sample, SheetKind::Json(json, keys.paths), names, rows) }
}

#[derive(Default)]
struct Keys {
    paths: Vec<Path>,
    columns: HashMap<Path, usize>,
}

impl Keys {
    /// Puts each value in `value` that is no object into `row`, at the column of its path. A missing one is empty.
    fn flatten<'a>(&mut self, value: &'a [u8], path: &mut Path, row: &mut Vec<&'a [u8]>, opens_array: bool) {
        if value.starts_with(if opens_array { b"[" } else { b"{" }) && (path.is_empty() || !opens_array) {
            for (index, (key, value)) in members(value).enumerate().take(MAX_KEYS) {
                path.push(if opens_array {
                    index.to_string()
                } else {
                    String::from_utf8_lossy(&string(key)).into_owned()
                });
                self.flatten(value, path, row, opens_array);
                path.pop();
            }
            return;
        }
        let column = self.columns.get(path).copied().unwrap_or(self.paths.len());
        if column < MAX_KEYS && !path.is_empty() {
            if column == self.paths.len() {
                self.paths.push(path.clone());
                self.columns.insert(path.clone(), column);
            }
            row.resize(row.len().max(column + 1), &[]);
            // As in the parser, the first of two equal keys counts.
            row[column] = if text::is_blank(row[column]) { value } else { row[column] };
        }
    }
}
