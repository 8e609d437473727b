//! Rows of delimited fields, some of which hold the record.

use std::ops::Range;

use tictally_rules::notation::{Mark, RawRecord};
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{bare, has_word, is_blank, is_one_of};

use super::dialect::Dialect;
use super::frame::{Frame, Framed, Next};

/// The fields that hold the record.
#[derive(Clone, Debug, PartialEq)]
pub enum Columns {
    Fixed(Vec<usize>),
    /// A move to each field, from `first` up to the last `after` fields of a row of any length.
    Span {
        first: usize,
        after: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableFraming {
    pub dialect: Dialect,
    /// The number of fields in a row.
    pub width: usize,
    pub columns: Columns,
    /// How to name the columns in a message.
    pub column_names: String,
    /// Those of the header, or empty ones.
    pub names: Vec<String>,
    pub side_fields: Vec<usize>,
    /// Rows may lack fields, which are then blank. Between spaces they may also run on.
    pub is_uneven: bool,
    /// A span is followed by a word, so a row without one has been cut short.
    pub ends_in_word: bool,
    /// A row of blank fields is a record and no spacer.
    pub has_blank_records: bool,
    /// Two stray quotes may enclose whole rows.
    pub doubts_quotes: bool,
}

impl TableFraming {
    pub fn new(dialect: Dialect, width: usize, columns: Columns) -> Self {
        let (column_names, names, side_fields) = Default::default();
        Self {
            dialect,
            width,
            columns,
            column_names,
            names,
            side_fields,
            doubts_quotes: false,
            is_uneven: false,
            ends_in_word: false,
            has_blank_records: true,
        }
    }

    pub(super) fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let delimiter = self.dialect.delimiter;
        Some(match self.dialect.frame(text, next)? {
            (Frame::Record(row), length) if self.has_no_values(row) => {
                let is_record = self.has_blank_records && delimiter != b' ' && row.contains(&delimiter);
                let spacer = if is_blank(row) { Frame::Blank } else { Frame::PassedOver };
                (if is_record { Frame::Record(row) } else { spacer }, length)
            }
            framed => framed,
        })
    }

    #[inline]
    pub fn has_no_values(&self, row: &[u8]) -> bool {
        row.iter().all(|&byte| byte == self.dialect.delimiter || byte.is_ascii_whitespace())
    }

    /// The columns from the first that is read to the last, and a table of only those, if this one keeps to RFC 4180.
    pub fn narrowed(&self) -> Option<(Range<usize>, Self)> {
        let Columns::Fixed(columns) = &self.columns else { return None };
        let range = *columns.iter().min()?..columns.iter().max()? + 1;
        let columns = Columns::Fixed(columns.iter().map(|column| column - range.start).collect());
        let table = Self::new(self.dialect, range.len(), columns);
        (self.dialect.is_standard() && range.end <= self.width).then_some((range, table))
    }

    pub(super) fn split<'a>(&self, row: &'a [u8], record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        let all = &mut record.others;
        all.extend(self.dialect.fields(row));
        self.pick(row, all, &mut record.fields)?;
        let found = all.len();
        record.side_fields.extend(self.side_fields_among(row, all));
        let is_read = |column| match self.columns {
            Columns::Fixed(ref columns) => columns.contains(&column),
            Columns::Span { first, after } => (first..found - after).contains(&column),
        };
        let mut columns = 0..;
        all.retain(|_| columns.next().is_some_and(|column| !is_read(column)));
        Ok(())
    }

    /// The side fields among `all` the fields of `row`. One that the row lacks is empty.
    pub(super) fn side_fields_among<'a>(&self, row: &'a [u8], all: &[&'a [u8]]) -> impl Iterator<Item = &'a [u8]> {
        let place = move |column: usize| match self.columns {
            Columns::Span { first, .. } if column >= first => (all.len() + column).saturating_sub(self.width),
            _ => column,
        };
        self.side_fields.iter().map(move |&column| all.get(place(column)).copied().unwrap_or(&row[row.len()..]))
    }

    /// Adds the record's own to `fields`, given `all` those of `row`.
    pub fn pick<'a>(&self, row: &'a [u8], all: &[&'a [u8]], fields: &mut Vec<&'a [u8]>) -> Result<(), ParseError<'a>> {
        let found = all.len();
        let end = &row[row.len()..];
        let wrong_width = |wanted: usize| {
            ParseError::new(all.get(wanted).unwrap_or(&end), ParseErrorKind::RowWidth { found, wanted })
        };
        match self.columns {
            Columns::Fixed(ref columns) => {
                // Blank fields past the end come from a trailing delimiter, unless blanks are cells.
                let may_run_on = || {
                    (self.is_uneven && self.dialect.delimiter == b' ')
                        || (!self.has_blank_records && all[self.width..].iter().all(|field| is_blank(field)))
                };
                let is_short = found < self.width && !self.is_uneven;
                let is_long = found > self.width && !may_run_on();
                if is_short || is_long {
                    return Err(wrong_width(self.width));
                }
                fields.extend(columns.iter().map(|&column| all.get(column).unwrap_or(&end)));
            }
            Columns::Span { first, after } => {
                if self.ends_in_word && !all.last().is_some_and(|field| is_word_label(field)) {
                    return Err(ParseError::new(end, ParseErrorKind::MissingLabel));
                } else if found < first + after {
                    return Err(wrong_width(first + after + 1));
                }
                fields.extend(&all[first..found - after]);
                // One field would be read as a whole list.
                fields.resize(fields.len().max(2), end);
            }
        }
        Ok(())
    }

    /// Whether a `row` that holds no game names the columns, and not as the header does.
    pub(super) fn is_other_header(&self, row: &[u8]) -> bool {
        let column = |field: &[u8]| {
            let name = Some(bare(field)).filter(|name| Mark::of(name).is_none())?;
            self.names.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(name))
        };
        let named: Vec<_> = self.dialect.fields(row).map(column).collect();
        let is_read = |column: usize| matches!(&self.columns, Columns::Fixed(columns) if columns.contains(&column));
        let has_moved =
            (0..).zip(&named).any(|(place, column)| column.is_some_and(|column| column != place && is_read(column)));
        has_moved || 2 * named.iter().flatten().count() > named.len().max(2)
    }

    /// Whether a `row` is nothing but names, in a table that has a header.
    pub(super) fn may_be_header(&self, row: &[u8]) -> bool {
        let is_name =
            |field: &[u8]| has_word(field) && field.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'_');
        let names: Vec<_> = self.dialect.fields(row).map(bare).collect();
        names.len() > 1 && self.names.iter().any(|name| !name.is_empty()) && names.into_iter().all(is_name)
    }

    pub(super) fn describe(&self) -> String {
        format!("table ({}, {})", self.dialect.describe(), self.column_names)
    }
}

/// Whether `field` can be told from a move.
pub fn is_word_label(field: &[u8]) -> bool {
    !is_blank(field) && !field.iter().any(u8::is_ascii_digit)
}

/// The words that head a row of totals.
pub const TOTALS: &[&str] = &["total", "totals", "subtotal", "grand", "sum", "mean", "average", "avg", "count"];

/// Whether `text` starts with one of those.
#[inline]
pub fn starts_with_total(text: &[u8]) -> bool {
    let text = text.strip_prefix(b"\"").unwrap_or(text);
    // A name such as `mean_policy` is one word.
    let length = text.iter().take(10).take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
    is_one_of(&text[..length], TOTALS)
}

/// Whether `field` heads a row of totals, or names a unit.
pub fn is_summary(field: &[u8]) -> bool {
    const UNITS: &[&str] = &["unit", "units", "s", "ms", "sec", "seconds", "%", "points", "pts"];
    let field = bare(field);
    let is_bracketed = matches!(field, [b'(' | b'[', b'a'..=b'z' | b'%', .., b')' | b']']) && field.len() < 10;
    is_bracketed || is_one_of(field, UNITS) || starts_with_total(field)
}
