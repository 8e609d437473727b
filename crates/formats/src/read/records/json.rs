//! JSON values, and the keys in them that hold the record.

use std::collections::BTreeSet;

use tictally_rules::notation::RawRecord;
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::json::{Path, check, find, members, string, value_length};
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;
use tictally_rules::syntax::names::{is_result_name, next_in_series};
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{offset_in, without_mark};

use super::frame::{Frame, Framed, Next};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonShape {
    /// A value a line.
    Lines,
    /// Values one after another, each on any number of lines.
    Values,
    /// The items of one array, whose opening bracket has been passed.
    Array,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Json {
    pub shape: JsonShape,
    pub paths: Vec<Path>,
    pub path_names: String,
    pub side_fields: Vec<Path>,
    /// Whether an object is a record too, as it is when one is extracted from it.
    pub takes_objects: bool,
    /// The key that would follow the numbered ones which are read, and must not be there.
    pub further: Option<Path>,
    /// The paths that detection saw, if an X or O under another could change the answer.
    pub known_keys: Option<BTreeSet<String>>,
}

impl Json {
    /// Reads each value as a whole.
    pub fn new(shape: JsonShape) -> Self {
        Self {
            shape,
            paths: vec![Path::new()],
            path_names: String::new(),
            side_fields: Vec::new(),
            takes_objects: false,
            further: None,
            known_keys: None,
        }
    }

    /// If its keys are numbered, as `m1` to `m5` are, makes a record with the next one malformed.
    pub fn refuse_further_key(&mut self) {
        let [_, .., last] = &self.paths[..] else { return };
        let further = last.split_last().and_then(|(key, parents)| Some([parents, &[next_in_series(key)?]].concat()));
        self.further = further;
    }

    /// The framing of only the value that is read, if that is one member of an object.
    pub fn narrowed(&self) -> Option<Self> {
        let is_member = matches!(&self.paths[..], [path] if !path.is_empty());
        is_member.then(|| Self { takes_objects: self.takes_objects, ..Self::new(JsonShape::Lines) })
    }

    /// The path and the value of an O in a member of a record, if detection has not seen that path and so watches none.
    #[inline]
    pub fn late_mark<'a>(&self, key: &[u8], value: &'a [u8]) -> Option<(String, &'a [u8])> {
        let known = self.known_keys.as_ref()?;
        let may_hold_mark = matches!(value, b"\"O\"" | b"\"o\"" | [b'{', ..]);
        if may_hold_mark { unknown_mark(known, String::from_utf8_lossy(key).into(), value) } else { None }
    }

    pub(super) fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let value = without_mark(text).trim_ascii_start();
        let fatal = |at: &'a [u8], kind| {
            // Quoting no more than the fault keeps the message the same wherever the chunk ends.
            let end = (offset_in(text, at) + 1).min(text.len());
            Some((Frame::Broken(ParseError::new(at, kind)), end))
        };
        if value.len() < text.len() {
            let is_decided = !value.is_empty() || next != Next::Unread;
            return is_decided.then_some((Frame::Blank, text.len() - value.len()));
        }
        let length = match value_length(text) {
            Ok(Some(0)) => return fatal(text, ParseErrorKind::JsonStray),
            Ok(Some(length)) if length < text.len() || next != Next::Unread => length,
            Err(at) => return fatal(at, ParseErrorKind::TooDeep { is_fatal: true }),
            _ if text.len() > MAX_RECORD_BYTES => return fatal(text, ParseErrorKind::TooLong),
            _ if next == Next::Unread => return None,
            _ => return fatal(text, ParseErrorKind::JsonCutOff),
        };
        let value = &text[..length];
        let rest = text[length..].trim_ascii_start();
        let after = rest.get(1..).unwrap_or(rest).trim_ascii_start();
        match (self.shape, rest.first(), after.is_empty(), next) {
            (JsonShape::Lines | JsonShape::Values, ..) => Some((Frame::Record(value), length)),
            // Every chunk but the last must leave an item for the next, or a lost `]` would go unseen.
            (_, None | Some(b',' | b']'), true, Next::Unread) => None,
            (_, None | Some(b','), true, Next::Nothing) => fatal(&text[length - 1..], ParseErrorKind::JsonArrayCutOff),
            (_, Some(b','), ..) | (_, Some(b']'), true, _) => Some((Frame::Record(value), text.len() - after.len())),
            (_, Some(b']'), ..) => fatal(after, ParseErrorKind::JsonAfterArray),
            _ => fatal(rest, ParseErrorKind::JsonMissingComma),
        }
    }

    pub(super) fn split<'a>(&self, text: &'a [u8], record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let value = text.trim_ascii();
        check(value)?;
        // As in a table, a side field that the row lacks is empty.
        record.side_fields.extend(self.side_fields.iter().map(|path| find(value, path).unwrap_or(&value[..0])));
        if let Some((path, found)) = self.further.as_ref().and_then(|path| Some((path, find(value, path)?))) {
            return Err(ParseError::new(found, ParseErrorKind::FurtherKey(path.join("."))));
        }
        let find = |path: &Path| {
            find(value, path).ok_or_else(|| ParseError::new(value, ParseErrorKind::MissingKey(path.join("."))))
        };
        for path in &self.paths {
            record.fields.push(find(path)?);
        }
        if let [field] = record.fields[..]
            && (field == b"null" || (field[0] == b'{' && !self.takes_objects))
        {
            return Err(ParseError::new(field, ParseErrorKind::NoRecordValue));
        }
        if value[0] == b'{' {
            let is_read = |key: &[u8]| {
                self.paths.iter().any(|path| path.first().is_some_and(|first| first.as_bytes() == &*string(key)))
            };
            for (key, member) in members(value) {
                if let Some((column, mark)) = self.late_mark(&string(key), member) {
                    return Err(ParseError::new(mark, ParseErrorKind::OtherTurn { column, may_be_mover: true }));
                }
                // A shape lets the others vary, and this one must not turn into an O.
                let may_become_mark = member.len() == 3 && self.late_mark(&string(key), b"\"O\"").is_some();
                if !is_read(key) && !may_become_mark {
                    record.others.push(member);
                }
            }
        }
        Ok(())
    }

    pub(super) fn describe(&self) -> String {
        let shape = match self.shape {
            JsonShape::Lines => "a value a line",
            JsonShape::Values => "values",
            JsonShape::Array => "one array",
        };
        format!("json ({shape}{}{})", if self.path_names.is_empty() { "" } else { ", " }, self.path_names)
    }
}

fn unknown_mark<'a>(known: &BTreeSet<String>, path: String, value: &'a [u8]) -> Option<(String, &'a [u8])> {
    if value.starts_with(b"{") {
        let below = |key| format!("{path}.{}", String::from_utf8_lossy(&string(key)));
        let may_hold_mark = |(_, value): &(&[u8], &[u8])| value.len() == 3 || value.starts_with(b"{");
        return members(value).filter(may_hold_mark).find_map(|(key, value)| unknown_mark(known, below(key), value));
    }
    let is_unknown = value.eq_ignore_ascii_case(b"\"o\"") && !known.contains(&path) && !is_result_name(&path);
    is_unknown.then_some((path, value))
}
