//! Rows of delimited fields.

use super::{Frame, Framed, Next};
use crate::read::MAX_RECORD_BYTES;
use crate::read::fault::Fault;
use crate::read::notation::Record;
use crate::read::text::{self, first_line, is_blank, plural, quoted, span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    /// The number of fields in a row.
    pub width: usize,
    /// The fields that hold the record, and how to name them in a message.
    pub columns: Vec<usize>,
    pub column_names: String,
    pub label: Option<usize>,
    /// Rows may be short, and the fields that they lack are blank.
    pub may_end_early: bool,
    /// Rows may be long. If the record's columns run to the end, the extra fields are part of it.
    pub may_run_on: bool,
    /// However long a row is, its last field is a word that belongs in the last column.
    pub ends_in_label: bool,
    /// A row of blank fields is a record and no spacer.
    pub has_blank_records: bool,
    /// Quoted fields hold line ends, so no line can be taken for the start of a row unseen.
    pub has_multiline_fields: bool,
}

impl Table {
    pub fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let (first, first_length) = first_line(text);
        let (mut last, mut end) = (first, first_length);
        let mut is_quoting = self.opens_quote(first);
        while is_quoting {
            if end > MAX_RECORD_BYTES {
                return Some((Frame::Broken(Fault::too_long(first)), first_length));
            } else if end == text.len() && next == Next::Unread {
                return None;
            }
            let (line, length) = first_line(&text[end..]);
            if length == 0 || self.starts_frame(line) {
                return Some((
                    Frame::Broken(Fault::new(first, "a quote in this row is never closed: close it")),
                    first_length,
                ));
            }
            (last, end, is_quoting) = (line, end + length, text::count(line, b'"').is_multiple_of(2));
        }
        let row = span(text, first, last);
        let has_no_values = row.iter().all(|&byte| byte == self.delimiter || byte.is_ascii_whitespace());
        if !has_no_values || (self.has_blank_records && row.contains(&self.delimiter)) {
            return Some((Frame::Record(row), end));
        }
        Some((if is_blank(row) { Frame::Blank } else { Frame::PassedOver }, end))
    }

    /// Whether `line` ends inside a quoted field. A quote in the middle of a field is plain text.
    fn opens_quote(&self, line: &[u8]) -> bool {
        let is_open =
            |field: &[u8]| field.trim_ascii_start().starts_with(b"\"") && quoted(field.trim_ascii_start()).is_none();
        text::count(line, b'"') % 2 == 1 && self.fields(line).any(is_open)
    }

    pub(super) fn starts_frame(&self, line: &[u8]) -> bool {
        let is_wide_enough = self.may_end_early || self.fields(line).count() >= self.width;
        !self.has_multiline_fields && text::count(line, b'"').is_multiple_of(2) && is_wide_enough
    }

    /// The fields of `row` as they are written. Quotes or brackets keep a delimiter inside one.
    pub fn fields<'a>(&self, row: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let (delimiter, is_spaced) = (self.delimiter, self.delimiter == b' ');
        let mut rest = Some(if is_spaced { row.trim_ascii() } else { row });
        std::iter::from_fn(move || {
            let text = rest?;
            let start = text.iter().take_while(|&&byte| byte == b' ').count();
            let enclosed =
                start + quoted(&text[start..]).map_or_else(|| bracketed(&text[start..]), |(_, length)| length);
            let end = text[enclosed..].iter().position(|&byte| byte == delimiter || (is_spaced && byte == b'\t'));
            rest =
                end.map(|end| &text[enclosed + end + 1..]).map(|it| if is_spaced { it.trim_ascii_start() } else { it });
            Some(end.map_or(text, |end| &text[..enclosed + end]))
        })
    }

    pub(super) fn split<'a>(&self, row: &'a [u8], record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        let all = &mut record.others;
        all.extend(self.fields(row));
        if self.ends_in_label {
            return self.split_before_label(row, record);
        }
        let found = all.len();
        // Blank fields past the end come from a trailing delimiter, unless blanks are cells.
        let is_padded =
            found > self.width && all[self.width..].iter().all(|field| is_blank(field)) && !self.has_blank_records;
        if (found < self.width && !self.may_end_early) || (found > self.width && !self.may_run_on && !is_padded) {
            let problem = format!(
                "this row has {} and the table has {}: add or remove fields",
                plural(found, "field"),
                self.width
            );
            return Err(Fault::new(all.get(self.width).copied().unwrap_or(&row[row.len()..]), problem));
        }
        all.resize(found.max(self.width), &row[row.len()..]);
        record.label = self.label.map(|column| all[column]);
        record.fields.extend(self.columns.iter().map(|&column| all[column]));
        if self.may_run_on && self.columns.last() == Some(&(self.width - 1)) {
            record.fields.extend(all.drain(self.width..));
        }
        let mut columns = 0..;
        all.retain(|_| columns.next().is_some_and(|column| !self.columns.contains(&column)));
        Ok(())
    }

    /// The moves run from the first of the columns up to the label.
    fn split_before_label<'a>(&self, row: &'a [u8], record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        let (all, first) = (&mut record.others, self.columns[0]);
        let last = all.len() - 1;
        if last < first || !Self::is_label(all[last]) {
            return Err(Fault::new(&row[row.len()..], "the other rows end in a label: add one here"));
        }
        record.label = self.label.map(|column| all[if column < first { column } else { last }]);
        record.fields.extend(all.drain(first..last));
        // One field would be read as a whole list.
        record.fields.resize(record.fields.len().max(2), &row[row.len()..]);
        Ok(())
    }

    /// Whether `field` can be told from a move.
    pub fn is_label(field: &[u8]) -> bool {
        !is_blank(field) && !field.iter().any(u8::is_ascii_digit)
    }

    pub(super) fn describe(&self) -> String {
        let delimiter = match self.delimiter {
            b',' => "commas",
            b';' => "semicolons",
            b'\t' => "tabs",
            b'|' => "bars",
            _ => "spaces",
        };
        format!("table ({delimiter}, {})", self.column_names)
    }
}

/// The length of the bracketed group that starts `text`; 0 if none does, or it never closes.
fn bracketed(text: &[u8]) -> usize {
    let mut depth = 0;
    // The limit keeps a row of unclosed brackets from taking quadratic time.
    for (at, byte) in text.iter().enumerate().take(1024) {
        match byte {
            b'[' | b'(' => depth += 1,
            // A move may carry its player, as in `x(0,0)`.
            b'x' | b'o' | b'X' | b'O' if at == 0 => {}
            _ if depth == 0 => break,
            b']' | b')' if depth == 1 => return at + 1,
            b']' | b')' => depth -= 1,
            _ => {}
        }
    }
    0
}
