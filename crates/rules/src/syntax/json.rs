//! The syntax of JSON. Values are only delimited here, and `serde_json` checks each one.

use std::borrow::Cow;

use super::brackets::{Bracketed, group};
use super::error_kind::ParseErrorKind;
use super::parse_error::ParseError;
use super::text;

/// The keys, or indices from 0, that lead to a value. The empty path is the whole value.
pub type Path = Vec<String>;

/// Checks that `value` is one well-formed JSON value.
pub fn check(value: &[u8]) -> Result<(), ParseError<'_>> {
    value_length(value).map_err(|at| ParseError::new(at, ParseErrorKind::TooDeep { is_fatal: false }))?;
    let parse = |text: &[u8]| serde_json::from_slice::<serde::de::IgnoredAny>(text).map(drop);
    // Python writes these two, though JSON has neither.
    let as_python = |error| {
        parse(String::from_utf8_lossy(value).replace("NaN", "null").replace("Infinity", "1e9").as_bytes())
            .map_err(|_| error)
    };
    parse(value).or_else(as_python).map_err(|error| {
        let line = text::lines(value).nth(error.line().saturating_sub(1)).unwrap_or(value);
        let place = format!(" at line {} column {}", error.line(), error.column());
        let kind = ParseErrorKind::NotJson { cause: error.to_string().replace(&place, ""), is_cut_off: error.is_eof() };
        ParseError::new(&line[error.column().saturating_sub(1).min(line.len())..], kind)
    })
}

/// The length of the value that starts `text`, or nothing if it does not end there.
/// The error is the text from a bracket that nests too deep.
pub fn value_length(text: &[u8]) -> Result<Option<usize>, &[u8]> {
    if !matches!(text, [b'[' | b'{' | b'"', ..]) {
        return Ok(Some(text.iter().take_while(|byte| !b"[]{}\", \t\r\n".contains(byte)).count()));
    }
    match group(text) {
        Bracketed::Closed(length) => Ok(Some(length)),
        Bracketed::Open => Ok(None),
        Bracketed::TooDeep(at) => Err(&text[at..]),
    }
}

/// The quoted keys and the values of an object; or an array's values, with empty keys. The last may be cut off.
pub fn members(value: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let is_object = value.starts_with(b"{");
    let mut rest = if is_object || value.starts_with(b"[") { value } else { &[] };
    // Each step passes one bracket, comma or colon, and takes the value after it.
    let mut take = move || {
        let text = rest.get(1..)?.trim_ascii_start();
        let (value, after) =
            text.split_at(Some(value_length(text).ok()?.unwrap_or(text.len())).filter(|&length| length > 0)?);
        rest = after.trim_ascii_start();
        Some(value)
    };
    std::iter::from_fn(move || {
        let key = if is_object { take()? } else { &[] };
        Some((key, take()?))
    })
}

/// What a quoted string stands for.
pub fn string(quoted: &[u8]) -> Cow<'_, [u8]> {
    let inside = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
    let unescaped = inside.contains(&b'\\').then(|| serde_json::from_slice::<String>(quoted).ok());
    unescaped.flatten().map_or(Cow::Borrowed(inside), |plain| plain.into_bytes().into())
}

/// The value at `path` in a checked `value`.
pub fn find<'a>(value: &'a [u8], path: &[String]) -> Option<&'a [u8]> {
    path.iter().try_fold(value, |value, step| {
        let member = match value {
            [b'[', ..] => members(value).nth(step.parse().ok()?),
            _ => members(value).find(|(key, _)| string(key) == step.as_bytes()),
        };
        member.map(|(_, value)| value)
    })
}
