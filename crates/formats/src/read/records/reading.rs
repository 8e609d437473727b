//! How to read one text: its framing and notation, and the lines that are no records.

use fearless_simd::Level;
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::remark::{is_remark, is_set_off};
use tictally_rules::syntax::text::{BYTE_ORDER_MARK, bare, count, first_line, line_start, number, words};

use super::json::JsonShape;
use super::table::{TOTALS, is_summary, starts_with_total};
use super::{Columns, Frame, Framed, Framing, Json, Next, TableFraming};
use crate::read::fast::nesting::after_late_closer;
use crate::read::fast::table_index::standard_length;
use crate::read::options::Notation;

/// How many lines from the end of a chunk are tried as the place to cut it.
const LINES_TRIED: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub framing: Framing,
    pub coding: Coding,
    /// The titles and header above the data, trimmed. They recur where logs were appended.
    pub headings: Vec<Vec<u8>>,
    /// Whether comments and `end` are passed over. They are not where each line must get a verdict.
    pub passes_remarks: bool,
    /// What the first records on a page were, unless an option says what to extract. All must be of that kind.
    pub page_kind: Option<Notation>,
}

impl Reading {
    /// The first frame of `text`, which is not empty.
    pub fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let (frame, length) = self.frame_row(text, next)?;
        let is_too_long = length > MAX_RECORD_BYTES && (self.framing.is_made_of_lines() || frame != Frame::Blank);
        Some(if is_too_long {
            (Frame::Broken(ParseError::new(text, ParseErrorKind::TooLong)), MAX_RECORD_BYTES)
        } else {
            (frame, length)
        })
    }

    fn frame_row<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        if !self.framing.is_made_of_lines() {
            return self.framing.frame(text, next);
        }
        let (line, line_length) = first_line(text);
        let is_heading = self.is_heading(line);
        if !(is_heading || (self.passes_remarks && is_remark(line.trim_ascii()))) {
            return self.framing.frame(text, next);
        }
        // In a table the quotes alone say where a row ends, so that a chunk can be cut by them.
        if let Framing::Table(table) = &self.framing
            && let (Frame::Record(row), length) = self.framing.frame(text, next)?
            && (length > line_length || (!is_heading && self.is_row(table, row)))
        {
            return Some((Frame::Record(row), length));
        }
        Some((Frame::PassedOver, line_length))
    }

    #[inline]
    fn is_heading(&self, line: &[u8]) -> bool {
        self.headings.iter().any(|heading| heading == line.trim_ascii())
    }

    /// Whether a row or an object may be no record, though its fields read as one.
    #[inline]
    pub fn may_pass_over(&self, row: &[u8]) -> bool {
        row.starts_with(BYTE_ORDER_MARK)
            || self.is_heading(row)
            || matches!(row.trim_ascii_start(), [b'#' | b'%' | b'/' | b'`', ..] if is_set_off(row))
            || matches!(&self.framing, Framing::Table(table) if table.has_no_values(row) || (self.coding.has_moves() && starts_with_total(row)))
    }

    /// For each byte, whether [`Reading::may_pass_over`] can hold for a row that starts with it.
    pub fn odd_starts(&self) -> [bool; 256] {
        let delimiter = if let Framing::Table(table) = &self.framing { Some(table.dialect.delimiter) } else { None };
        std::array::from_fn(|byte| {
            let byte = byte as u8;
            let may_be_total =
                byte == b'"' || TOTALS.iter().any(|word| word.as_bytes()[0] == byte.to_ascii_lowercase());
            byte.is_ascii_whitespace()
                || b"#%/`\xEF".contains(&byte)
                || delimiter == Some(byte)
                || self.headings.iter().any(|heading| heading.first() == Some(&byte))
                || (self.coding.has_moves() && may_be_total)
        })
    }

    /// Whether a line that starts like a comment is a row all the same, as that of a player called `#1fan` is.
    fn is_row(&self, table: &TableFraming, line: &[u8]) -> bool {
        let mut record = RawRecord::default();
        let is_set_off = is_set_off(line);
        // As in `# 2,XO.X..O..`: a row with an id, which has been commented out.
        let first = table.dialect.fields(line).next().and_then(|field| words(field).last());
        if is_set_off
            && words(line).nth(1).is_some_and(|word| word[0].is_ascii_digit())
            && first.and_then(number).is_some()
        {
            return false;
        }
        let reads = self.read_row(line, &mut record).is_ok() && !self.is_void(&record);
        let is_full = table.width > 1 && table.dialect.fields(line).count() == table.width;
        if table.dialect.delimiter == b' ' { reads && !is_set_off } else { reads || (is_full && !is_set_off) }
    }

    /// Reads the `text` of a frame into `record`.
    pub fn read<'a>(&self, text: &'a [u8], record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let read = self.read_row(text, record);
        if read.is_ok() && self.page_kind.is_some_and(|kind| (kind == Notation::Boards) != record.moves.is_empty()) {
            return Err(ParseError::new(text, ParseErrorKind::OtherKind));
        }
        let Framing::Table(table) = &self.framing else { return read };
        let has_no_game = read.is_err() || self.is_void(record);
        let is_total = || starts_with_total(text) && self.may_be_total(record) && !record.board.is_over();
        let kind = if self.hides_rows(table, text) {
            ParseErrorKind::HiddenRows
        } else if has_no_game && table.is_other_header(text) {
            ParseErrorKind::OtherHeader
        } else if (has_no_game && record.others.iter().any(|field| is_summary(field))) || is_total() {
            ParseErrorKind::SummaryRow
        } else if read.is_err() && table.may_be_header(text) {
            ParseErrorKind::RowOfWords
        } else {
            return read;
        };
        Err(ParseError::new(text, kind))
    }

    /// Whether the moves of `record` are written as one number, as a total would be.
    pub fn may_be_total(&self, record: &RawRecord) -> bool {
        let is_number = matches!(record.fields[..], [only] if number(bare(only)).is_some());
        matches!(self.framing, Framing::Table(_)) && self.coding.has_moves() && !record.others.is_empty() && is_number
    }

    /// Whether a `row` of several lines starts and ends with a line that is a whole row with a game.
    #[inline]
    pub fn hides_rows(&self, table: &TableFraming, row: &[u8]) -> bool {
        let is_row = |line: &[u8]| {
            let mut record = RawRecord::default();
            // What the quotes were meant to enclose may hold the delimiter too.
            let line = table.dialect.first_fields(line, table.width);
            count(line, table.dialect.delimiter) + 1 >= table.width
                && self.read_row(line, &mut record).is_ok()
                && !self.is_void(&record)
        };
        // Lines of prose are the usual case, and their first bytes give them away.
        let may_be_row = |line: &[u8]| {
            let Columns::Fixed(columns) = &table.columns else { return true };
            let field = match columns[..] {
                // To find it from the end is quicker, unless it is quoted.
                [only]
                    if only + 1 == table.width
                        && !table.is_uneven
                        && table.dialect.is_standard()
                        && line
                            .trim_ascii_end()
                            .last()
                            .is_some_and(|&last| last != b'"' && last != table.dialect.delimiter) =>
                {
                    memchr::memrchr(table.dialect.delimiter, line).map(|at| &line[at + 1..]).or(Some(line))
                }
                _ => columns.first().and_then(|&column| table.dialect.fields(line).nth(column)),
            };
            let is_wordy = |byte: &&u8| byte.is_ascii_lowercase() && !b"xoabe".contains(byte);
            let is_prose = |field: &[u8]| {
                matches!(field, [b'"', first, ..] | [first, ..] if first.is_ascii_alphabetic())
                    && field.iter().take(12).filter(is_wordy).nth(2).is_some()
            };
            field.is_some_and(|field| !is_prose(field.trim_ascii_start()))
        };
        let first = first_line(row).0;
        let last = || &row[line_start(row, row.len())..];
        let spans_lines = table.doubts_quotes && table.width > 1 && first.len() < row.len();
        spans_lines && may_be_row(first) && last().len() < row.len() && is_row(first) && is_row(last())
    }

    fn read_row<'a>(&self, text: &'a [u8], record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        self.framing.split(text, record)?;
        self.coding.read(record)
    }

    /// Whether nothing was written for a `record` that has been read.
    pub fn is_void(&self, record: &RawRecord) -> bool {
        self.coding.is_void(record)
    }

    /// The length of the longest start of `text` that is known to be whole frames.
    pub fn cut(&self, mut text: &[u8], fast_path: Option<Level>) -> usize {
        if self.framing.is_made_of_lines() {
            text = &text[..line_start(text, text.len())];
        }
        if let Some(at) = self.late_line(text) {
            return at;
        }
        let mut at = fast_path.and_then(|level| self.late_frame(level, text)).unwrap_or(0);
        let mut whole = at;
        while let Some((frame, length)) = text.get(at).and_then(|_| self.frame(&text[at..], Next::Unread)) {
            // Nothing is read past this fault, and the parser needs all the text that showed it.
            if frame.is_fatal() {
                return text.len();
            }
            at += length;
            // In prose, what is a record depends on the rest of its line.
            if !matches!(self.framing, Framing::Prose(_)) || text[at - 1] == b'\n' || at - whole > MAX_RECORD_BYTES {
                whole = at;
            }
        }
        whole
    }

    /// Where a frame starts near the end of `lines`, if those around it tell.
    fn late_line(&self, lines: &[u8]) -> Option<usize> {
        if let Framing::Table(table) = &self.framing {
            return table.dialect.late_row(lines);
        }
        let starts = std::iter::successors(Some(lines.len()), |at| Some(line_start(lines, at.checked_sub(1)?)));
        let mut starts = starts.skip(1).take(if self.framing.is_made_of_lines() { LINES_TRIED } else { 0 });
        starts.find(|&at| at > 0 && self.framing.starts_frame(&lines[..at], first_line(&lines[at..]).0))
    }

    /// Where a frame starts late in `text`, as a vector scan of its quotes and brackets finds.
    fn late_frame(&self, level: Level, text: &[u8]) -> Option<usize> {
        match self.framing {
            Framing::Table(TableFraming { dialect, .. }) if dialect.is_standard() => {
                Some(standard_length(level, text, dialect.delimiter))
            }
            Framing::Json(Json { shape: JsonShape::Values, .. }) => after_late_closer(level, text, b'}'),
            Framing::Json(Json { shape: JsonShape::Array, .. }) => {
                let item = text[after_late_closer(level, text, b',')?..].trim_ascii_start();
                (!item.is_empty()).then_some(text.len() - item.len())
            }
            _ => None,
        }
    }
}
