//! Tables as CSV and as JSON Lines.

use serde_json::Value;
use tictally_rules::game::cells_of;

use super::notation::{MARKS, write_moves};
use super::sink::{Encoded, Kept, Sink, ready};
use super::table::{Column, Table};

/// With the names of its columns.
pub struct Csv(pub Vec<String>);

impl Sink for Csv {
    fn header(&self, _: u64) -> Vec<u8> {
        (self.0.iter().map(|name| as_field(name)).collect::<Vec<_>>().join(",") + "\n").into()
    }

    fn encode(&self, table: Table, _: Kept) -> Encoded<'_> {
        let mut out = Vec::with_capacity(8 * table.columns.len() * table.rows);
        for row in 0..table.rows {
            for (_, column) in &table.columns {
                write_field(column, row, &mut out);
                out.push(b',');
            }
            out.pop();
            out.push(b'\n');
        }
        ready(out)
    }
}

/// An object for each row, which has no key for a null.
pub struct JsonLines;

impl Sink for JsonLines {
    fn encode(&self, table: Table, _: Kept) -> Encoded<'_> {
        let keys: Vec<_> = table.names().map(|name| format!("{}:", Value::from(name))).collect();
        let mut out = Vec::with_capacity(24 * table.columns.len() * table.rows);
        for row in 0..table.rows {
            out.push(b'{');
            for (key, (_, column)) in keys.iter().zip(&table.columns).filter(|(_, (_, column))| !column.is_null(row)) {
                out.extend_from_slice(key.as_bytes());
                write_json(column, row, &mut out);
                out.push(b',');
            }
            out.pop();
            out.extend_from_slice(b"}\n");
        }
        ready(out)
    }
}

/// `text` as a field of CSV. An apostrophe keeps a spreadsheet from taking it for a formula.
fn as_field(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    let text = if is_formula { format!("'{text}") } else { text.into() };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// A value as a field of CSV: nothing for a null, and a list between spaces.
#[inline]
pub fn write_field(column: &Column, row: usize, out: &mut Vec<u8>) {
    if !column.is_null(row) {
        write_bare(column, row, b' ', b"", out);
    }
}

#[inline]
pub fn write_json(column: &Column, row: usize, out: &mut Vec<u8>) {
    let [opener, closer] = match column {
        _ if column.is_null(row) => return out.extend_from_slice(b"null"),
        Column::Names(..) | Column::Boards(_) => *b"\"\"",
        Column::Cells(_) | Column::Moves(_) => *b"[]",
        Column::Text(texts) | Column::TextOrNull(texts) => {
            return out.extend(Value::from(&*texts[row]).to_string().bytes());
        }
        Column::Counts(_) | Column::Integers(_) | Column::Bytes(_) | Column::Flags(_) | Column::Shares(_) => {
            return write_bare(column, row, b',', b"", out);
        }
    };
    out.push(opener);
    write_bare(column, row, b',', b"\"", out);
    out.push(closer);
}

/// A list has its items between `separator`s, and those that are no numbers in `quote`s.
#[inline(always)]
fn write_bare(column: &Column, row: usize, separator: u8, quote: &[u8], out: &mut Vec<u8>) {
    match column {
        Column::Counts(counts) => out.extend_from_slice(itoa::Buffer::new().format(counts[row]).as_bytes()),
        Column::Integers(numbers) => out.extend(itoa::Buffer::new().format(numbers[row].unwrap_or(0)).bytes()),
        Column::Bytes(bytes) => out.extend_from_slice(itoa::Buffer::new().format(bytes[row]).as_bytes()),
        Column::Names(codes, names) => out.extend_from_slice(names[usize::from(codes[row])].as_bytes()),
        Column::Shares(shares) => out.extend(format!("{:.6}", shares[row]).bytes()),
        Column::Text(texts) | Column::TextOrNull(texts) => out.extend(as_field(&texts[row]).bytes()),
        Column::Flags(flags) => out.extend_from_slice(if flags[row] { b"true" } else { b"false" }),
        Column::Boards(boards) => out.extend_from_slice(&boards[row].marks(MARKS)),
        Column::Cells(masks) => {
            for cell in cells_of(masks[row]) {
                out.extend_from_slice(&[b'0' + cell, separator]);
            }
            out.pop();
        }
        Column::Moves(lists) => write_moves(lists, row, separator, quote, |cell| [b'0' + cell], out),
    }
}
