//! Writing the rows of a text again, byte for byte but for the fields that are added.

use std::sync::Mutex;

use memchr::memmem;
use tictally_rules::errors::Result;
use tictally_rules::game::Board;

use super::sink::{Encoded, Kept, Put, Sink};
use super::table::{Column, Table, free_name};
use super::text::{write_field, write_json};
use crate::parallel::lock;
use crate::read::{Reader, RowSpan, RowStyle, Span};

const JSON_ARRAY: RowStyle = RowStyle::Json { is_array: true };

pub struct KeptText {
    style: RowStyle,
    /// Those of the added fields.
    names: Vec<String>,
    /// The row that names the columns, trimmed.
    header: Option<Vec<u8>>,
    has_begun: bool,
    ending: Mutex<RowEnding>,
}

/// How the output ends so far.
#[derive(Default)]
struct RowEnding {
    lacks_line_end: bool,
    /// Of a JSON array: what has to be written before another item, and what at the very end.
    separator: Vec<u8>,
    closer: Option<Vec<u8>>,
}

impl KeptText {
    /// For rows like those of `reader`, which get the columns of `added`.
    pub fn new(reader: &Reader, style: RowStyle, added: &Table) -> Self {
        let findings = &reader.layout.findings;
        let taken: Vec<_> = findings.columns.iter().map(|(name, _)| name.as_str()).collect();
        let names = added.names_beside(&taken);
        let header = findings.header.clone();
        Self { style, names, header, has_begun: false, ending: Mutex::default() }
    }

    /// Copies `text`, which holds no record. Where it ends in the header, that gets the new names.
    fn copy_other_lines(&self, text: &[u8], out: &mut Vec<u8>) {
        let found = self.header.as_ref().and_then(|header| Some(memmem::rfind(text, header)? + header.len()));
        let (Some(end), RowStyle::Table { dialect, .. }) = (found, self.style) else {
            return out.extend_from_slice(text);
        };
        let end = end + text[end..].iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        out.extend_from_slice(&text[..end]);
        for name in &self.names {
            out.extend([dialect.delimiter].iter().chain(name.as_bytes()));
        }
        out.extend_from_slice(&text[end..]);
    }

    /// If every sound row gets one verdict and nothing else: each row's code, and what each code adds, which is in `spelt`.
    fn only_verdicts<'a>(&self, table: &'a Table, spelt: &'a mut Vec<u8>) -> Option<(&'a [u8], Vec<Span<'a>>)> {
        let [(_, Column::Names(codes, names))] = &table.columns[..] else { return None };
        let delimiter = match self.style {
            RowStyle::Table { dialect, may_be_short: false, .. } => dialect.delimiter,
            RowStyle::Lines { delimiter } => delimiter,
            _ => return None,
        };
        let mut each = Table::of_no_columns(names.len());
        each.add("", Column::Names((0..names.len() as u8).collect(), names));
        let mut places = Vec::new();
        for row in 0..each.rows {
            let start = spelt.len();
            Added { table: &each, row, names: &self.names }.after_fields(b"", 0, delimiter, spelt);
            places.push(start..spelt.len());
        }
        let text = Span::padded(spelt).onwards;
        Some((codes, places.iter().map(|place| Span::within(text, place)).collect()))
    }

    /// The last line of a file may lack its end.
    fn end_line(&self, put: Put) -> Result<()> {
        let lacks_line_end = lock(&self.ending).lacks_line_end;
        self.append(if lacks_line_end { b"\n" } else { b"" }, RowEnding::default(), put)
    }

    fn part(&self, text: Vec<u8>, next: RowEnding, starts_file: bool) -> Encoded<'_> {
        Box::new(move |put| {
            if starts_file { self.end_line(put) } else { Ok(()) }.and_then(|()| self.append(&text, next, put))
        })
    }

    /// Writes `text`, which is followed by `next`.
    fn append(&self, text: &[u8], next: RowEnding, put: Put) -> Result<()> {
        let ending = &mut *lock(&self.ending);
        ending.closer = next.closer.or(ending.closer.take());
        if text.is_empty() {
            return Ok(());
        }
        ending.lacks_line_end = !text.ends_with(b"\n");
        put(&std::mem::replace(&mut ending.separator, next.separator))?;
        put(text)
    }
}

impl Sink for KeptText {
    /// Writes what stands above the rows of the first input. A later one has to be like it.
    fn begin_input(&mut self, reader: &Reader, put: Put) -> Result<()> {
        let findings = &reader.layout.findings;
        let mut text = Vec::new();
        if std::mem::replace(&mut self.has_begun, true) {
            let style = reader.row_style(!self.names.is_empty())?;
            if style != self.style || style == JSON_ARRAY || findings.header != self.header {
                return Err(reader.unlike_first_input());
            }
            return self.end_line(put);
        }
        self.copy_other_lines(&findings.preamble, &mut text);
        // The array has to end even if its last item is skipped, and with it the bracket.
        let is_open = self.style == JSON_ARRAY && !findings.preamble.trim_ascii_end().ends_with(b"]");
        self.append(&text, RowEnding { closer: is_open.then(|| b"]\n".into()), ..RowEnding::default() }, put)
    }

    fn encode(&self, table: Table, Kept { records, indices }: Kept) -> Encoded<'_> {
        let chunk = records.chunk;
        let mut others = records.skipped_lines.iter().peekable();
        let mut text = Vec::with_capacity(chunk.len() + 12 * self.names.len() * indices.len());
        // Detection has seen the keys of only the first objects.
        let may_clash = matches!(self.style, RowStyle::Json { .. })
            && self.names.iter().any(|name| memmem::find(chunk, format!("\"{name}\"").as_bytes()).is_some());
        let mut spelt = Vec::new();
        let is_plain = records.skipped_lines.is_empty() && !records.boards.contains(&Board::MALFORMED);
        if let Some((codes, endings)) = self.only_verdicts(&table, &mut spelt).filter(|_| is_plain) {
            add_endings(chunk, indices.iter().map(|&index| records.rows[index]), codes, &endings, &mut text);
            return self.part(text, RowEnding::default(), records.starts_file);
        }
        for (row, &index) in indices.iter().enumerate() {
            let RowSpan { start, text_end, end } = records.rows[index];
            while let Some(other) = others.next_if(|other| other.start < start) {
                self.copy_other_lines(&chunk[other.clone()], &mut text);
            }
            let own = &chunk[start..text_end];
            let is_malformed = records.boards[index] == Board::MALFORMED;
            let added = Added { table: &table, row, names: &self.names };
            match self.style {
                _ if self.names.is_empty() => Span::within(chunk, &(start..text_end)).append_to(&mut text),
                RowStyle::Json { .. } => added.after_keys(own, is_malformed, may_clash, &mut text),
                RowStyle::Table { dialect, width, .. } if is_malformed && dialect.overruns(own, width) => {
                    added.after_fields(&as_one_field(own), width.saturating_sub(1), dialect.delimiter, &mut text);
                }
                RowStyle::Table { dialect, width, may_be_short } => {
                    let present = if may_be_short || is_malformed { dialect.fields(own).count() } else { width };
                    added.after_fields(own, width.saturating_sub(present), dialect.delimiter, &mut text);
                }
                RowStyle::Lines { delimiter } => added.after_fields(own, 0, delimiter, &mut text),
                _ => added.after_fields(own, 0, b'\t', &mut text),
            }
            Span::within(chunk, &(text_end..end)).append_to(&mut text);
        }
        let mut next = RowEnding::default();
        if self.style == JSON_ARRAY {
            // The comma after an item is due only if another is kept, and the bracket even if its item is not.
            let after = |row: &RowSpan| chunk[row.text_end..row.end].to_vec();
            next.separator = indices.last().map(|&last| after(&records.rows[last])).unwrap_or_default();
            next.closer = records.rows.last().map(after).filter(|after| after.contains(&b']'));
            text.truncate(text.len() - next.separator.len());
        } else {
            for other in others {
                self.copy_other_lines(&chunk[other.clone()], &mut text);
            }
        }
        self.part(text, next, records.starts_file)
    }

    fn finish(&mut self, put: Put) -> Result<()> {
        put(&lock(&self.ending).closer.take().unwrap_or_default())
    }
}

/// Copies `rows` of `chunk`, each with the ending for its code before its line end.
#[inline(never)]
fn add_endings(chunk: &[u8], rows: impl Iterator<Item = RowSpan>, codes: &[u8], endings: &[Span], out: &mut Vec<u8>) {
    // A vector that nothing else can see keeps its length in a register.
    let mut text = std::mem::take(out);
    for (RowSpan { start, text_end, end }, &code) in rows.zip(codes) {
        Span::within(chunk, &(start..text_end)).append_to(&mut text);
        endings[usize::from(code)].append_to(&mut text);
        Span::within(chunk, &(text_end..end)).append_to(&mut text);
    }
    *out = text;
}

fn as_one_field(row: &[u8]) -> Vec<u8> {
    [b"\"", &row.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..])[..], b"\""].concat()
}

/// The fields that one row gets.
struct Added<'a> {
    table: &'a Table,
    row: usize,
    names: &'a [String],
}

impl Added<'_> {
    /// Writes the row's `own` fields, those that are `missing` from it, and these.
    #[inline]
    fn after_fields(&self, own: &[u8], missing: usize, delimiter: u8, out: &mut Vec<u8>) {
        // Between spaces, only quotes hold a list or nothing together.
        let quote = (delimiter == b' ').then_some(b'"');
        out.extend_from_slice(own);
        for _ in 0..missing {
            out.extend([Some(delimiter), quote, quote].into_iter().flatten());
        }
        for (_, column) in &self.table.columns {
            let quote = quote.filter(|_| matches!(column, Column::Cells(_)) || column.is_null(self.row));
            out.push(delimiter);
            out.extend(quote);
            write_field(column, self.row, out);
            out.extend(quote);
        }
    }

    /// What is no object becomes the value of the key `row`, and a string first if it is not even JSON.
    fn after_keys(&self, own: &[u8], is_malformed: bool, may_clash: bool, out: &mut Vec<u8>) {
        let marked = own.strip_prefix("\u{feff}".as_bytes()).unwrap_or(own);
        let value = marked.trim_ascii();
        let (before, after) = own.split_at(own.len() - marked.trim_ascii_start().len());
        let is_object = value.starts_with(b"{") && (!is_malformed || RowStyle::is_object(value));
        let members = if is_object { value[..value.len() - 1].trim_ascii_end() } else { b"{\"row\":" };
        out.extend_from_slice(before);
        out.extend_from_slice(members);
        if is_malformed && !is_object && !RowStyle::is_value(value) {
            // Writing to memory cannot fail.
            _ = serde_json::to_writer(&mut *out, &String::from_utf8_lossy(value));
        } else if !is_object {
            out.extend_from_slice(value);
        }
        for (number, (name, (_, column))) in self.names.iter().zip(&self.table.columns).enumerate() {
            out.extend_from_slice(if number == 0 && members == b"{" { b"\"" } else { b",\"" });
            let renamed = (may_clash && is_object).then(|| free_name(name, |name| RowStyle::has_key(value, name)));
            out.extend_from_slice(renamed.as_ref().unwrap_or(name).as_bytes());
            out.extend_from_slice(b"\":");
            write_json(column, self.row, out);
        }
        out.extend((!is_object).then_some(b'}'));
        out.extend_from_slice(&after[if is_object { members.len() } else { value.len() }..]);
    }
}
