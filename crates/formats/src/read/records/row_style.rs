//! What has to be known of a text to write its rows again.

use tictally_rules::syntax::{json, text};

use super::dialect::Dialect;
use super::framing::Framing;
use super::json::JsonShape;
use super::table::{Columns, TableFraming};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowStyle {
    /// If it `may_be_short`, even a row that was read may have fewer fields than `width`.
    Table {
        dialect: Dialect,
        width: usize,
        may_be_short: bool,
    },
    Json {
        is_array: bool,
    },
    /// A record to a line. A field is added after this `delimiter`.
    Lines {
        delimiter: u8,
    },
    /// Records of several lines, to which no field can be added.
    Blocks,
    Columns,
}

impl RowStyle {
    /// That of a text with this `preamble` above its `records`, or why it has no rows.
    pub fn of(framing: &Framing, preamble: &[u8], records: &[u8]) -> Result<Self, &'static str> {
        let is_arff = preamble.to_ascii_lowercase().windows(10).any(|text| text == b"@attribute");
        let has_rule = preamble.windows(3).any(|text| text == b"---");
        Ok(match framing {
            Framing::Prose(_) => return Err("prose has no rows to keep"),
            Framing::Table(table) if is_arff || (table.dialect.delimiter == b'|' && has_rule) => Self::Blocks,
            Framing::Grid(_) => Self::Blocks,
            Framing::Line { .. } => Self::Lines { delimiter: between_cells(records).unwrap_or(b'\t') },
            Framing::MoveList => Self::Lines { delimiter: b'\t' },
            Framing::Json(json) => Self::Json { is_array: json.shape == JsonShape::Array },
            Framing::Table(TableFraming { dialect, width, columns, is_uneven, .. }) => Self::Table {
                dialect: *dialect,
                width: *width,
                may_be_short: *is_uneven || matches!(columns, Columns::Span { .. }),
            },
        })
    }

    /// Whether `row` is one JSON object.
    pub fn is_object(row: &[u8]) -> bool {
        row.starts_with(b"{") && json::check(row).is_ok()
    }

    /// Whether `row` is one JSON value.
    pub fn is_value(row: &[u8]) -> bool {
        json::check(row).is_ok()
    }

    /// Whether the JSON `object` has this key.
    pub fn has_key(object: &[u8], key: &str) -> bool {
        json::find(object, &[key.into()]).is_some()
    }
}

/// What parts the nine cells of the first of `records`, if they are a CSV file with no header.
fn between_cells(records: &[u8]) -> Option<u8> {
    let first = text::lines(records).next().filter(|line| !line.iter().any(|byte| b"[({".contains(byte)))?;
    [b',', b';'].into_iter().find(|&delimiter| text::count(first, delimiter) == 8)
}
