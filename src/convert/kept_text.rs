//! Writing the rows of a text again, byte for byte but for the fields that are added.

use memchr::memmem;

use super::added::{Field, Value, free_name};
use super::encoded::Encoded;
use crate::engine::Verdicts;
use crate::game::{Board, cells_of};
use crate::read::{Records, RowSpan, RowStyle};

pub struct TextRows {
    pub style: RowStyle,
    pub fields: Vec<(Field, String)>,
    /// The row that names the columns, trimmed.
    pub header: Option<Vec<u8>>,
}

impl TextRows {
    /// Copies `text`, which holds no record. Where it ends in the header, that gets the new names.
    pub fn copy_aside(&self, text: &[u8], out: &mut Vec<u8>) {
        let found = self.header.as_ref().and_then(|header| Some(memmem::rfind(text, header)? + header.len()));
        let (Some(end), RowStyle::Table { dialect, .. }) = (found, self.style) else {
            return out.extend_from_slice(text);
        };
        let end = end + text[end..].iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        out.extend_from_slice(&text[..end]);
        self.fields.iter().for_each(|(_, name)| out.extend([dialect.delimiter].iter().chain(name.as_bytes())));
        out.extend_from_slice(&text[end..]);
    }

    /// The rows with these `indices`, and all that stands between rows.
    pub fn copy(&self, records: &Records, verdicts: &Verdicts, indices: &[usize]) -> Encoded {
        let (chunk, mut asides) = (records.chunk, records.asides.iter().peekable());
        let mut encoded = Encoded { records: indices.len() as u64, ..Encoded::default() };
        let out = &mut encoded.bytes;
        out.reserve(chunk.len() + 12 * self.fields.len() * indices.len());
        let is_json = matches!(self.style, RowStyle::Json { .. });
        // Detection has seen the keys of only the first objects.
        let may_clash = is_json
            && self.fields.iter().any(|(_, name)| memmem::find(chunk, format!("\"{name}\"").as_bytes()).is_some());
        for &index in indices {
            let RowSpan { start, text_end, end } = records.rows[index];
            while let Some(aside) = asides.next_if(|aside| aside.start < start) {
                self.copy_aside(&chunk[aside.clone()], out);
            }
            let (row, is_malformed) = (&chunk[start..text_end], records.boards[index] == Board::MALFORMED);
            let values = self.fields.iter().map(|(field, name)| (name.as_str(), field.value(verdicts, index)));
            match self.style {
                _ if self.fields.is_empty() => out.extend_from_slice(row),
                RowStyle::Json { .. } => add_keys(row, is_malformed, may_clash, values, out),
                RowStyle::Table { dialect, width, .. } if is_malformed && dialect.overruns(row, width) => {
                    let values =
                        std::iter::repeat_n(None, width.saturating_sub(1)).chain(values.map(|(_, value)| value));
                    add_columns(&as_one_field(row), dialect.delimiter, values, out);
                }
                RowStyle::Table { dialect, width, may_be_short } => {
                    let missing = if may_be_short || is_malformed {
                        width.saturating_sub(dialect.fields(row).count())
                    } else {
                        0
                    };
                    add_columns(
                        row,
                        dialect.delimiter,
                        std::iter::repeat_n(None, missing).chain(values.map(|(_, value)| value)),
                        out,
                    );
                }
                _ => add_columns(row, b'\t', values.map(|(_, value)| value), out),
            }
            out.extend_from_slice(&chunk[text_end..end]);
        }
        if self.style == (RowStyle::Json { is_array: true }) {
            // The comma after an item is due only if another is kept, and the bracket even if its item is not.
            let ending = |row: &RowSpan| chunk[row.text_end..row.end].to_vec();
            encoded.separator = indices.last().map(|&last| ending(&records.rows[last])).unwrap_or_default();
            out.truncate(out.len() - encoded.separator.len());
            encoded.closer = records.rows.last().map(ending).filter(|ending| ending.contains(&b']'));
        } else {
            asides.for_each(|aside| self.copy_aside(&chunk[aside.clone()], out));
        }
        encoded
    }
}

fn as_one_field(row: &[u8]) -> Vec<u8> {
    [b"\"", &row.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..])[..], b"\""].concat()
}

#[inline]
fn add_columns(row: &[u8], delimiter: u8, values: impl Iterator<Item = Option<Value>>, out: &mut Vec<u8>) {
    out.extend_from_slice(row);
    for value in values {
        out.push(delimiter);
        // Between spaces, only quotes hold a list or nothing together.
        let quote = (delimiter == b' ' && matches!(value, None | Some(Value::Cells(_)))).then_some(b'"');
        out.extend(quote);
        value.inspect(|&value| spell(value, b' ', out));
        out.extend(quote);
    }
}

/// What is no object becomes the value of the key `row`, and a string first if it is not even JSON.
fn add_keys<'a>(
    row: &[u8],
    is_malformed: bool,
    may_clash: bool,
    values: impl Iterator<Item = (&'a str, Option<Value>)>,
    out: &mut Vec<u8>,
) {
    let marked = row.strip_prefix("\u{feff}".as_bytes()).unwrap_or(row);
    let value = marked.trim_ascii();
    let (before, after) = row.split_at(row.len() - marked.trim_ascii_start().len());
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
    for (number, (name, field)) in values.enumerate() {
        out.extend_from_slice(if number == 0 && members == b"{" { b"\"" } else { b",\"" });
        let renamed = (may_clash && is_object).then(|| free_name(name, |name| RowStyle::has_key(value, name)));
        out.extend_from_slice(renamed.as_deref().unwrap_or(name).as_bytes());
        out.extend_from_slice(b"\":");
        let [opener, closer] = match field {
            None => ["null", ""],
            Some(Value::Word(_)) => ["\"", "\""],
            Some(Value::Cells(_)) => ["[", "]"],
            Some(_) => ["", ""],
        };
        out.extend_from_slice(opener.as_bytes());
        field.inspect(|&field| spell(field, b',', out));
        out.extend_from_slice(closer.as_bytes());
    }
    out.extend((!is_object).then_some(b'}'));
    out.extend_from_slice(&after[if is_object { members.len() } else { value.len() }..]);
}

#[inline]
fn spell(value: Value, separator: u8, out: &mut Vec<u8>) {
    match value {
        Value::Word(word) => out.extend_from_slice(word.as_bytes()),
        Value::Number(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        Value::Flag(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
        Value::Cells(mask) => out.extend(cells_of(mask).flat_map(|cell| [separator, b'0' + cell]).skip(1)),
    }
}
