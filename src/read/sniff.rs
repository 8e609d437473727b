//! How an input would be read, for a user to see before trusting a total.

use serde_json::json;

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

/// How an input will be read, as [`Reader::sniff`] tells it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sniffed {
    /// The input's name.
    pub name: String,
    /// The reading, in words.
    pub read_as: String,
    /// The settings that pin this reading.
    pub settings: Vec<Setting>,
    /// The name and the role of each column.
    pub columns: Vec<(String, &'static str)>,
    /// The first records, as written and as boards. The rows of an array are not written out.
    pub records: Vec<(String, Board)>,
    /// The first record that cannot be read, if it comes early.
    pub malformed: Option<RecordError>,
    /// What speaks against this reading.
    pub warnings: Vec<Diagnosis>,
    /// The other readings that fit.
    pub alternatives: Vec<Alternative>,
}

impl Reader<'_> {
    /// Shows how the input would be read, from its start alone.
    pub fn sniff(self) -> Result<Sniffed> {
        Sniffed::of(self)
    }
}

impl Sniffed {
    fn of(mut reader: Reader) -> Result<Self> {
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
                .map(|error| reader.origin.anchor(error, &reader.name)),
            warnings: findings.warnings,
            alternatives: findings.alternatives,
            name: reader.name,
        })
    }
}

/// As `tictally sniff --json` prints it.
impl serde::Serialize for Sniffed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let flags = |settings: &[Setting]| settings.iter().flat_map(Setting::arguments).collect::<Vec<_>>();
        let column = |(name, role): &(String, &str)| json!({"name": name, "role": role});
        let record = |(text, board): &(String, Board)| json!({"text": text, "board": board.to_string()});
        let malformed =
            |error: &RecordError| json!({"line": error.line, "column": error.column, "problem": error.problem});
        let alternative = |Alternative { read_as, settings, records, read, illegal }: &Alternative| json!({"read_as": read_as, "flags": flags(settings), "records": records, "read": read, "illegal": illegal});
        let object = json!({
            "name": self.name,
            "read_as": self.read_as,
            "flags": flags(&self.settings),
            "columns": self.columns.iter().map(column).collect::<Vec<_>>(),
            "records": self.records.iter().map(record).collect::<Vec<_>>(),
            "malformed": self.malformed.as_ref().map(malformed),
            "warnings": self.warnings.iter().map(Diagnosis::to_string).collect::<Vec<_>>(),
            "alternatives": self.alternatives.iter().map(alternative).collect::<Vec<_>>(),
        });
        object.serialize(serializer)
    }
}
