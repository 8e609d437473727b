//! Trying a sample as JSON: its shape, and the keys that hold the records.

use super::columns;
use super::fits::Fit;
use super::headings::Preamble;
use super::sheet::Sheet;
use super::{Candidate, Sample, guess_coding};
use crate::read::fault::FaultKind;
use crate::read::framing::json::{Path, Shape, check, members, value_length};
use crate::read::framing::{Framing, Json};
use crate::read::text::{self, BYTE_ORDER_MARK, offset_in};

/// The most keys that are looked at.
const MAX_KEYS: usize = 256;

fn first_value<'a>(sample: Sample<'a>, preamble: &Preamble) -> &'a [u8] {
    let text = &sample.text[preamble.length..];
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii_start()
}

/// The sample as one array of records, unless its first value is one record or is not alone.
pub fn read_as_array(sample: Sample, preamble: &Preamble) -> Result<Option<Candidate>, String> {
    let text = first_value(sample, preamble);
    let preamble = Preamble { length: offset_in(sample.text, text) + 1, ..preamble.clone() };
    let holds_values = matches!(text.get(1..).map(<[u8]>::trim_ascii_start), Some([b'[' | b'{' | b'"', ..]));
    let holds_objects = holds_values && text[1..].trim_ascii_start().starts_with(b"{");
    if !text.starts_with(b"[") || !holds_values {
        return Ok(None);
    }
    match value_length(text) {
        Ok(Some(length)) if !holds_objects => {
            let is_one_record =
                guess_coding(&[vec![&text[..length]]], sample.options.wanted_notation(), sample.options).fit > 0;
            if is_one_record || !text::is_blank(&text[length..]) {
                return Ok(None);
            }
        }
        // A list on the first line that lacks its bracket, with others below it.
        Ok(None) if !holds_objects && check(text).is_err_and(|it| it.kind != FaultKind::CutOff) => return Ok(None),
        _ => {}
    }
    // Items that are mostly pairs are one damaged game, and not many games of two moves.
    let items: Vec<_> =
        sample.after(preamble.length).frames(&Framing::Json(Json::new(Shape::Array))).flatten().collect();
    let is_pair = |item: &[u8]| {
        item.starts_with(b"[") && members(item).count() == 2 && members(item).all(|it| text::number(it.1).is_some())
    };
    if !holds_objects && 2 * items.iter().filter(|item| is_pair(item)).count() >= items.len() {
        return Ok(None);
    }
    match read_with(sample, &preamble, Shape::Array) {
        Ok(candidate) => Ok((holds_objects || candidate.guess.fits_most()).then_some(candidate)),
        Err(problem) => {
            if holds_objects {
                Err(problem)
            } else {
                Ok(None)
            }
        }
    }
}

pub fn read_as_json(sample: Sample, preamble: &Preamble) -> Result<Candidate, String> {
    if sample.options.is_list {
        return read_with(sample, preamble, Shape::Lines);
    } else if let Some(array) = read_as_array(sample, preamble)? {
        return Ok(array);
    }
    let text = first_value(sample, preamble);
    let value =
        value_length(text).ok().flatten().map(|length| text.split_at(length)).filter(|(value, _)| check(value).is_ok());
    let fills_its_line = |(value, rest): (&[u8], &[u8])| {
        !value.contains(&b'\n') && !matches!(text::first_line(rest).0.trim_ascii_start(), [b'{' | b'[' | b'"', ..])
    };
    read_with(sample, preamble, if value.is_none_or(fills_its_line) { Shape::Lines } else { Shape::Values })
}

fn read_with(sample: Sample, preamble: &Preamble, shape: Shape) -> Result<Candidate, String> {
    let options = sample.options;
    let framing = Framing::Json(Json::new(shape));
    let values: Vec<_> = sample
        .after(preamble.length)
        .frames(&framing)
        .flatten()
        .map(<[u8]>::trim_ascii)
        .filter(|it| check(it).is_ok())
        .collect();
    let has_objects = values.iter().any(|value| value.starts_with(b"{"));
    let whole = || sample.read_as(framing.clone(), preamble, options.wanted_notation());
    let names_keys = options.columns.is_some() || options.label.is_some();
    if values.is_empty() || (!has_objects && !names_keys && whole().guess.fits_most()) {
        return Ok(whole());
    }
    let mut paths = Vec::new();
    let mut rows = vec![Vec::new(); values.len()];
    for (value, row) in values.iter().zip(&mut rows) {
        flatten(value, &mut Path::new(), &mut paths, row, !has_objects);
    }
    let sheet = Sheet {
        names: paths.iter().map(|path| if has_objects { path.join(".") } else { String::new() }).collect(),
        rows,
    };
    // A list among an array's items is more likely a damaged move than a game with labels.
    let is_credible = |fit: &Fit| has_objects || names_keys || fit.guess.is_boards();
    let Some(fit) = columns::choose(&sheet, options)?.filter(is_credible) else {
        let keys: Vec<_> = sheet.names.iter().take(12).map(String::as_str).collect();
        let problem = format!(
            "no key holds a board or a move list (it has {}): pick one with --columns, \
             or if one holds all the records, unpack it with jq -c '.KEY[]'",
            keys.join(", ")
        );
        return if has_objects { Err(problem) } else { Ok(whole()) };
    };
    let json = Json {
        shape,
        paths: fit.columns.iter().map(|&column| paths[column].clone()).collect(),
        path_names: format!("key{} {}", if fit.columns.len() > 1 { "s" } else { "" }, sheet.spec(&fit.columns)),
        label: sheet.label(options)?.map(|column| paths[column].clone()),
    };
    Ok(Candidate { framing: Framing::Json(json), guess: fit.guess, preamble: preamble.clone() })
}

/// Puts each value in `value` that is no object into `row`, at the index of its path in `paths`.
fn flatten<'a>(value: &'a [u8], path: &mut Path, paths: &mut Vec<Path>, row: &mut Vec<&'a [u8]>, opens_array: bool) {
    if value.starts_with(b"{") || (opens_array && value.starts_with(b"[")) {
        for (index, (key, value)) in members(value).enumerate().take(MAX_KEYS) {
            path.push(if opens_array { (index + 1).to_string() } else { String::from_utf8_lossy(key).into_owned() });
            flatten(value, path, paths, row, false);
            path.pop();
        }
        return;
    }
    let column = paths.iter().position(|known| known == path).unwrap_or(paths.len());
    if column < MAX_KEYS && !path.is_empty() {
        if column == paths.len() {
            paths.push(path.clone());
        }
        // A key that this record lacks must fit no notation.
        row.resize(row.len().max(column + 1), b"!");
        row[column] = value;
    }
}
