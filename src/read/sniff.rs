//! How an input would be read, for a user to see before trusting a total.

use super::findings::Alternative;
use super::parser::Parser;
use super::reader::Reader;
use super::text::lines;
use crate::diagnosis::{Diagnosis, Setting};
use crate::error::{Error, RecordError, Result};
use crate::game::Board;

const SHOWN_RECORDS: usize = 5;
/// A record is shown by no more lines than a boxed grid has.
const SHOWN_LINES: usize = 7;
const CHUNK_BYTES: usize = 1 << 14;

pub struct Sniffed {
    pub name: String,
    pub read_as: String,
    /// The settings that pin this reading.
    pub settings: Vec<Setting>,
    /// The name and the role of each column.
    pub columns: Vec<(String, &'static str)>,
    /// The first records, as written and as boards. The rows of an array are not written out.
    pub records: Vec<(String, Board)>,
    /// The first record that cannot be read, if it comes early.
    pub malformed: Option<RecordError>,
    pub warnings: Vec<Diagnosis>,
    pub alternatives: Vec<Alternative>,
}

impl Sniffed {
    /// Reads only the start of the input.
    pub fn of(mut reader: Reader) -> Result<Self> {
        let (layout, mut buffer) = (reader.layout.clone(), Vec::new());
        let chunk = reader.next_chunk(&mut buffer, CHUNK_BYTES, None)?;
        let content = chunk.as_ref().map(|chunk| chunk.content(&buffer)).unwrap_or_default();
        let mut parser = Parser::new(&layout, false, None);
        let (records, summary) = parser.parse(content);
        if let Some(damage) = summary.damage {
            return Err(Error::input(&reader.name, damage));
        }
        let show = |written: &[u8]| {
            lines(written.trim_ascii_end())
                .take(SHOWN_LINES)
                .map(String::from_utf8_lossy)
                .collect::<Vec<_>>()
                .join("\n")
        };
        let written = Parser::places_of_records(&layout, content, SHOWN_RECORDS - 1)
            .into_iter()
            .map(|(_, written)| show(written));
        let findings = layout.findings.clone();
        Ok(Self {
            read_as: layout.describe(0, 0),
            settings: findings.settings,
            columns: findings.columns,
            records: written
                .chain(std::iter::repeat(String::new()))
                .zip(records.boards.iter().copied())
                .take(SHOWN_RECORDS)
                .collect(),
            malformed: summary
                .error
                .or(summary.examples.into_iter().next())
                .map(|it| reader.origin.anchor(it, &reader.name)),
            warnings: findings.warnings,
            alternatives: findings.alternatives,
            name: reader.name,
        })
    }

    /// `read_as`, `flags`, `columns`, `records`, `warnings` and `alternatives`.
    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::json;
        let flags = |settings: &[Setting]| settings.iter().flat_map(Setting::arguments).collect::<Vec<_>>();
        let alternative = |it: &Alternative| json!({"read_as": it.read_as, "flags": flags(&it.settings), "records": it.records, "read": it.read, "illegal": it.illegal});
        json!({
            "name": self.name,
            "read_as": self.read_as,
            "flags": flags(&self.settings),
            "columns": self.columns.iter().map(|(name, role)| json!({"name": name, "role": role})).collect::<Vec<_>>(),
            "records": self.records.iter().map(|(text, board)| json!({"text": text, "board": board.to_string()})).collect::<Vec<_>>(),
            "malformed": self.malformed.as_ref().map(|it| json!({"line": it.line, "column": it.column, "problem": it.problem})),
            "warnings": self.warnings.iter().map(Diagnosis::to_string).collect::<Vec<_>>(),
            "alternatives": self.alternatives.iter().map(alternative).collect::<Vec<_>>(),
        })
    }
}
