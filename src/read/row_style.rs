//! What has to be known of an input to write its rows again.

use super::framing::json::Shape;
use super::framing::{Columns, Dialect, Framing, Table};
use super::json;
use super::layout::{Body, Layout};
use crate::diagnosis::{Diagnosis, Problem, Setting};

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
    /// A record to a line, with no columns.
    Lines,
    /// Records of several lines, to which no field can be added.
    Blocks,
    #[cfg(feature = "arrow")]
    Columns,
}

impl Layout {
    /// How the rows are written, if they can be kept, and if need be given more fields.
    pub(crate) fn row_style(&self, adds_fields: bool) -> Result<RowStyle, Diagnosis> {
        let refuse = |cause| Err(Diagnosis::new(Problem::BadOptions, cause).offer("drop", Setting::open("keep")));
        let is_arff = || self.findings.preamble.to_ascii_lowercase().windows(10).any(|text| text == b"@attribute");
        let has_rule = || self.findings.preamble.windows(3).any(|text| text == b"---");
        let style = match &self.body {
            _ if !self.keeps_rows => {
                return Err(Diagnosis::new(Problem::BadOptions, "its rows were not read")
                    .offer("open it with", Setting::on("keep")));
            }
            _ if self.findings.is_derived => {
                return refuse("its records are not the rows of the file, so those cannot be kept");
            }
            Body::Array(_) => return refuse("an array has no other columns to keep"),
            #[cfg(feature = "arrow")]
            Body::Columns(_) => RowStyle::Columns,
            Body::Text(text) => match &text.framing {
                Framing::Prose(_) => return refuse("prose has no rows to keep"),
                Framing::Json(json) if text.game_end.is_some() && json.shape == Shape::Array => {
                    return refuse("games that span the items of an array cannot be kept");
                }
                _ if text.game_end.is_some() || is_arff() => RowStyle::Blocks,
                Framing::Table(Table { dialect: Dialect { delimiter: b'|', .. }, .. }) if has_rule() => {
                    RowStyle::Blocks
                }
                Framing::Grid(_) => RowStyle::Blocks,
                Framing::Line { .. } | Framing::MoveList => RowStyle::Lines,
                Framing::Json(json) => RowStyle::Json { is_array: json.shape == Shape::Array },
                Framing::Table(Table { dialect, width, columns, is_uneven, .. }) => RowStyle::Table {
                    dialect: *dialect,
                    width: *width,
                    may_be_short: *is_uneven || matches!(columns, Columns::Span { .. }),
                },
            },
        };
        if adds_fields && style == RowStyle::Blocks {
            return refuse("no field can be added to grids, ARFF, Markdown tables or games of several rows");
        }
        Ok(style)
    }
}

impl RowStyle {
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
