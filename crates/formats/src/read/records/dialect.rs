//! The one splitter of delimited text.

use tictally_rules::errors::Setting;
use tictally_rules::syntax::brackets::closed_length;
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{self, first_line, offset_in, quoted, quoted_length};

use super::frame::{Frame, Framed, Next};
use crate::read::options::Quoting;

/// No list is longer. The limit keeps a row of unclosed brackets from taking quadratic time.
const MOST_BRACKETED_BYTES: usize = 1024;
/// How many quotes from the end of a chunk are tried as a place that is surely outside a field.
const QUOTES_TRIED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    pub quoting: Quoting,
    /// Whether a field in double quotes may hold a line end.
    pub spans_lines: bool,
}

impl Dialect {
    pub fn new(delimiter: u8, quoting: Quoting) -> Self {
        Self { delimiter, quoting, spans_lines: quoting == Quoting::Standard }
    }

    /// The fields of `row` as they are written.
    pub fn fields(self, row: &[u8]) -> impl Iterator<Item = &[u8]> {
        let is_spaced = self.delimiter == b' ';
        let mut rest = Some(if is_spaced { row.trim_ascii() } else { row });
        std::iter::from_fn(move || {
            let text = rest?;
            let start = leading_spaces(text);
            let enclosed = start + self.enclosed_length(&text[start..]).unwrap_or(0);
            let end = match &text[enclosed..] {
                long if long.len() > 32 && !is_spaced => memchr::memchr(self.delimiter, long),
                rest => rest.iter().position(|&byte| self.is_delimiter(byte)),
            };
            let end = end.map(|end| enclosed + end);
            rest = end.map(|end| if is_spaced { text[end..].trim_ascii_start() } else { &text[end + 1..] });
            Some(&text[..end.unwrap_or(text.len())])
        })
    }

    /// `row` without any fields after the first `count`.
    pub fn first_fields(self, row: &[u8], count: usize) -> &[u8] {
        self.fields(row).take(count).last().map_or(row, |last| &row[..offset_in(row, last) + last.len()])
    }

    /// Whether `row` has more than `width` fields or leaves a quote open, so that no column can follow it.
    pub fn overruns(self, row: &[u8], width: usize) -> bool {
        self.fields(row).count() > width || self.open_field(row).is_some()
    }

    /// Whether it is RFC 4180, but for the choice of delimiter.
    pub fn is_standard(self) -> bool {
        self.quoting == Quoting::Standard && self.delimiter != b' '
    }

    fn is_delimiter(self, byte: u8) -> bool {
        byte == self.delimiter || (self.delimiter == b' ' && byte == b'\t')
    }

    /// The length of the quotes or brackets that start `field`, if they close.
    #[inline]
    fn enclosed_length(self, field: &[u8]) -> Option<usize> {
        if self.quoting != Quoting::Loose {
            return (self.quoting == Quoting::Standard && field.starts_with(b"\""))
                .then(|| quoted_length(field, b'"'))?;
        }
        // A move may carry its player, as in `x(0,0)`.
        let mark = usize::from(matches!(field, [b'x' | b'o' | b'X' | b'O', ..]));
        let bracketed = || Some(mark + closed_length(&field[mark..field.len().min(MOST_BRACKETED_BYTES)])?);
        quoted(field).map(|(_, length)| length).or_else(bracketed)
    }

    /// Whether a field ends where `text` starts.
    fn ends_field(self, text: &[u8]) -> bool {
        let spaces = if self.delimiter == b' ' { 0 } else { leading_spaces(text) };
        text.get(spaces).is_none_or(|&byte| self.is_delimiter(byte) || b"\r\n".contains(&byte))
    }

    /// The row that starts `text`: a line, and more for as long as a quoted field goes on.
    pub fn frame(self, text: &[u8], next: Next) -> Framed<'_> {
        let (first, mut end) = first_line(text);
        let mut line = first;
        let mut rest = first;
        while let Some(opener) = self.open_field(rest) {
            let start = offset_in(text, opener);
            let ahead = &text[start..text.len().min(start + MAX_RECORD_BYTES)];
            let escape = if self.quoting == Quoting::Standard { b'"' } else { b'\\' };
            let kind = match quoted_length(ahead, escape).map(|length| &text[start + length..]) {
                Some(after) if self.ends_field(after) => {
                    let (tail, length) = first_line(after);
                    line = tail;
                    rest = tail;
                    end = offset_in(text, after) + length;
                    continue;
                }
                None if ahead.len() == MAX_RECORD_BYTES && !self.starts_like_row(first, &text[end..]) => {
                    ParseErrorKind::TooLong
                }
                None if ahead.len() < MAX_RECORD_BYTES && next == Next::Unread => return None,
                _ => ParseErrorKind::UnclosedQuote,
            };
            return Some((Frame::Broken(ParseError::new(first, kind)), end));
        }
        Some((Frame::Record(text::span(text, first, line)), end))
    }

    /// The text from the quote that opens a field of `line` and does not close in it.
    fn open_field(self, line: &[u8]) -> Option<&[u8]> {
        memchr::memchr(b'"', line).filter(|_| self.spans_lines)?;
        let mut fields = self.fields(line).map(|field| &line[offset_in(line, field) + leading_spaces(field)..]);
        fields.find(|rest| rest.starts_with(b"\"") && self.enclosed_length(rest).is_none())
    }

    /// Whether `text` starts with a line as wide as `row`, so that only `row` is lost with its quote.
    fn starts_like_row(self, row: &[u8], text: &[u8]) -> bool {
        self.fields(first_line(text).0).count() == self.fields(row).count()
    }

    /// Where a row starts near the end of `lines`, found without reading them from their start.
    pub fn late_row(self, lines: &[u8]) -> Option<usize> {
        let tail = lines.len().saturating_sub(MAX_RECORD_BYTES);
        let mut quotes = memchr::memrchr_iter(b'"', &lines[tail..]).map(|at| tail + at).peekable();
        if !self.spans_lines || quotes.peek().is_none() {
            return Some(lines.len());
        }
        // A quote between text and a delimiter either closes a field or is plain text. Both leave none open.
        let is_sure = |&at: &usize| {
            let follows_text = at > 0 && !b"\" \n\xBF".contains(&lines[at - 1]) && !self.is_delimiter(lines[at - 1]);
            follows_text && self.ends_field(&lines[at + 1..])
        };
        let sure = quotes.take(QUOTES_TRIED).filter(is_sure).filter(|_| self.quoting == Quoting::Standard);
        sure.into_iter().find_map(|at| match self.frame(&lines[at + 1..], Next::Unread)? {
            (Frame::Record(_), length) => Some(at + 1 + length),
            _ => None,
        })
    }

    pub fn describe(self) -> String {
        let name = match self.delimiter {
            b',' => "commas",
            b';' => "semicolons",
            b':' => "colons",
            b'\t' => "tabs",
            b'|' => "bars",
            b' ' => "spaces",
            other => return format!("split at {}", text::shown(&[other])),
        };
        name.into()
    }

    /// The setting that names its delimiter.
    pub fn setting(self) -> Setting {
        match self.delimiter {
            b'\t' => Setting::text("delimiter", "tab"),
            b' ' => Setting::text("delimiter", "space"),
            other => Setting::text("delimiter", char::from(other)),
        }
    }
}

fn leading_spaces(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}
