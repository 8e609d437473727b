//! JSON values. They are only delimited here, and `serde_json` checks each one.

use super::{Frame, Framed, Next};
use crate::read::fault::{Fault, FaultKind};
use crate::read::notation::Record;
use crate::read::text::{self, BYTE_ORDER_MARK, offset_in};
use crate::read::{MAX_DEPTH, MAX_RECORD_BYTES};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A value a line.
    Lines,
    /// Values one after another, each on any number of lines.
    Values,
    /// The items of one array, whose opening bracket has been passed.
    Array,
}

/// The keys, or numbers from 1 in an array, that lead to a value. The empty path is the whole record.
pub type Path = Vec<String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Json {
    pub shape: Shape,
    pub paths: Vec<Path>,
    pub path_names: String,
    pub label: Option<Path>,
}

impl Json {
    /// Reads each value as a whole.
    pub fn new(shape: Shape) -> Self {
        Self { shape, paths: vec![Path::new()], path_names: String::new(), label: None }
    }

    pub(super) fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let value = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii_start();
        let fatal = |at: &'a [u8], problem: &str| {
            // Quoting no more than the fault keeps the message the same wherever the chunk ends.
            let end = (offset_in(text, at) + 1).min(text.len());
            Some((Frame::Broken(Fault::new(at, problem).of_kind(FaultKind::Fatal)), end))
        };
        if value.len() < text.len() {
            let is_decided = !value.is_empty() || next != Next::Unread;
            return is_decided.then_some((Frame::Blank, text.len() - value.len()));
        }
        let length = match value_length(text) {
            Ok(Some(0)) => return fatal(text, "a JSON value must stand here: remove the stray character"),
            Ok(Some(length)) if length < text.len() || next != Next::Unread => length,
            Err(fault) => return fatal(fault.at, &fault.problem),
            _ if text.len() > MAX_RECORD_BYTES => return fatal(text, &Fault::too_long(text).problem),
            _ if next == Next::Unread => return None,
            _ => return fatal(text, "the JSON is cut off in this value: copy or download the file again"),
        };
        let (value, rest) = (&text[..length], text[length..].trim_ascii_start());
        let after = rest.get(1..).unwrap_or(rest).trim_ascii_start();
        match (self.shape, rest.first(), after.is_empty(), next) {
            (Shape::Lines | Shape::Values, ..) => Some((Frame::Record(value), length)),
            // Every chunk but the last must leave an item for the next, or a lost `]` would go unseen.
            (_, None | Some(b',' | b']'), true, Next::Unread) => None,
            (_, None | Some(b','), true, Next::Nothing) => {
                fatal(&text[length - 1..], "the JSON array is cut off after this item: copy or download the file again")
            }
            (_, Some(b','), ..) | (_, Some(b']'), true, _) => Some((Frame::Record(value), text.len() - after.len())),
            (_, Some(b']'), ..) => fatal(after, "more follows the JSON array: keep one array to a file"),
            _ => fatal(rest, "a comma must stand here, between two items of the JSON array"),
        }
    }

    pub(super) fn split<'a>(&self, text: &'a [u8], record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        let value = text.trim_ascii();
        check(value)?;
        let find = |path: &Path| {
            let step = |value, key: &String| members(value).find(|(name, _)| *name == key.as_bytes()).map(|it| it.1);
            let item =
                |value, key: &String| members(value).nth(key.parse::<usize>().ok()?.checked_sub(1)?).map(|it| it.1);
            let found = path
                .iter()
                .try_fold(value, |it: &'a [u8], key| if it[0] == b'[' { item(it, key) } else { step(it, key) });
            found.ok_or_else(|| {
                Fault::new(value, format!("this record has no `{}`: add it, or set --columns", path.join(".")))
            })
        };
        record.label = self.label.as_ref().map(find).transpose()?;
        for path in &self.paths {
            record.fields.push(find(path)?);
        }
        if let [field @ (b"null" | [b'{', ..])] = record.fields[..] {
            return Err(Fault::new(field, "this is no board or move list: pick the key that holds one with --columns"));
        }
        if value[0] == b'{' {
            let is_read =
                |key: &[u8]| self.paths.iter().any(|path| path.first().is_some_and(|it| it.as_bytes() == key));
            record.others.extend(members(value).filter(|(key, _)| !is_read(key)).map(|(_, value)| value));
        }
        Ok(())
    }

    pub(super) fn describe(&self) -> String {
        let shape = match self.shape {
            Shape::Lines => "a value a line",
            Shape::Values => "values",
            Shape::Array => "one array",
        };
        format!("json ({shape}{}{})", if self.path_names.is_empty() { "" } else { ", " }, self.path_names)
    }
}

/// Checks that `value` is one well-formed JSON value.
pub fn check(value: &[u8]) -> Result<(), Fault<'_>> {
    value_length(value)?;
    let parse = |text: &[u8]| serde_json::from_slice::<serde::de::IgnoredAny>(text).map(drop);
    // Python writes these two, though JSON has neither.
    let as_python = |error| {
        parse(String::from_utf8_lossy(value).replace("NaN", "null").replace("Infinity", "1e9").as_bytes())
            .map_err(|_| error)
    };
    parse(value).or_else(as_python).map_err(|error| {
        let line = text::lines(value).nth(error.line().saturating_sub(1)).unwrap_or(value);
        let cause = error.to_string();
        let cause = cause.split(" at line").next().unwrap_or_default();
        let fault = Fault::new(
            &line[error.column().saturating_sub(1).min(line.len())..],
            format!("this is not JSON ({cause}): correct it"),
        );
        fault.of_kind(if error.is_eof() { FaultKind::CutOff } else { FaultKind::Malformed })
    })
}

/// The length of the value that starts `text`, or nothing if it does not end there.
pub fn value_length(text: &[u8]) -> Result<Option<usize>, Fault<'_>> {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' if depth == 0 && at > 0 => return Ok(Some(at)),
            b'"' => {
                let Some(length) = string_length(&text[at..]) else { return Ok(None) };
                at += length - 1;
            }
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Fault::too_deep(&text[at..])),
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 0 => depth -= 1,
            b']' | b'}' | b',' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 => return Ok(Some(at)),
            _ => {}
        }
        at += 1;
        if depth == 0 && matches!(byte, b'"' | b']' | b'}') {
            return Ok(Some(at));
        }
    }
    Ok((depth == 0).then_some(at))
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += text.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The keys, as they are written, and values of a checked object; or an array's values, with empty keys.
pub fn members(value: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let is_object = value.starts_with(b"{");
    let mut rest = if is_object || value.starts_with(b"[") { value } else { &[] };
    // Each step passes one bracket, comma or colon, and takes the value after it.
    let mut take = move || {
        let text = rest.get(1..)?.trim_ascii_start();
        let (value, after) = text.split_at(value_length(text).ok()?.filter(|&length| length > 0)?);
        rest = after.trim_ascii_start();
        Some(value)
    };
    std::iter::from_fn(move || {
        let key = if is_object { take()?.strip_prefix(b"\"")?.strip_suffix(b"\"")? } else { &[] };
        Some((key, take()?))
    })
}
