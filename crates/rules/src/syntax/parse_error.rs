//! What is wrong with a record, and where.

use std::ops::Add;

use super::error_kind::ParseErrorKind;
use super::text::{self, chars, offset_in};
use crate::errors::{RecordError, printable};

/// The characters shown on either side of a fault.
const CONTEXT: usize = 40;

/// A reason why a record cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct ParseError<'a> {
    /// The slice of the input that is at fault.
    pub at: &'a [u8],
    pub kind: ParseErrorKind,
}

impl<'a> ParseError<'a> {
    pub fn new(at: &'a [u8], kind: ParseErrorKind) -> Self {
        Self { at, kind }
    }

    /// The error, placed relative to the start of `chunk`. Only text from `frame` is quoted, so
    /// that the message does not depend on where chunks were cut.
    pub fn into_error(self, chunk: &[u8], frame: &[u8]) -> RecordError {
        let at = offset_in(frame, self.at);
        let before: Vec<_> = chars(text::first_line(&frame[text::line_start(frame, at)..at]).0).collect();
        let show = |part: &[u8]| printable(&String::from_utf8_lossy(part).replace('\t', " "));
        let before = show(&before[before.len().saturating_sub(CONTEXT)..].concat());
        let after = show(&chars(text::first_line(&frame[at..]).0).take(CONTEXT).collect::<Vec<_>>().concat());
        let Place { line, column } = Place::after(&chunk[..offset_in(chunk, frame) + at]);
        let caret = before.chars().count();
        let error = RecordError::new(self.kind.diagnose(self.at), before + &after);
        RecordError { line, column, caret, cut_off: self.kind.is_cut_off(), ..error }
    }
}

/// A line and a column, from 0. Adding a place that is relative to it gives an absolute one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub line: u64,
    pub column: u64,
}

impl Place {
    /// The place just after `text`.
    pub fn after(text: &[u8]) -> Self {
        Self::after_lines(text, text::count(text, b'\n') as u64)
    }

    /// The same, where the number of line ends is known.
    pub fn after_lines(text: &[u8], line: u64) -> Self {
        let last = &text[text::line_start(text, text.len())..];
        let last = text::without_mark(last);
        Self { line, column: last.iter().filter(|&&byte| !text::continues_char(byte)).count() as u64 }
    }
}

impl Add for Place {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        Self { line: self.line + next.line, column: next.column + if next.line == 0 { self.column } else { 0 } }
    }
}
