//! How an input would be read, for a user to see before trusting a total.

use serde_json::json;
use tictally_rules::errors::{Error, RecordError, Result, Setting};
use tictally_rules::game::Board;
use tictally_rules::syntax::text::lines;

use super::detect::findings::{Alternative, Findings};
use super::input_state::InputState;
use super::layout::Layout;
use super::parser::Parser;
use crate::report::Report;

const SHOWN_RECORDS: usize = 5;
/// A record is shown by no more lines than a boxed grid has.
const SHOWN_LINES: usize = 7;
const CHUNK_BYTES: usize = 1 << 14;

/// How an input will be read, as [`Reader::sniff`](crate::Reader::sniff) tells it.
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

    /// The other readings that fit.
    pub alternatives: Vec<Alternative>,
}

impl Sniffed {
    pub(super) fn of(name: &str, layout: &Layout, mut parser: Parser) -> Result<Self> {
        let mut state = InputState::new(name, layout);
        let mut report = Report::default();
        let mut records = Vec::new();
        let mut malformed = None;
        while records.is_empty() && malformed.is_none() && parser.advance(CHUNK_BYTES)?.is_some() {
            let summary = parser.parse();
            let written = parser.places(SHOWN_RECORDS - 1).into_iter().map(|(_, written)| show(written));
            records.extend(written.zip(parser.records().boards.iter().copied()).take(SHOWN_RECORDS));
            malformed = match state.add(records.len(), summary, &mut report) {
                Err(Error::Record(error)) => Some(*error),
                added => added.map(|()| report.skipped_examples.first().cloned())?,
            };
        }
        let Findings { settings, columns, alternatives, .. } = layout.findings.clone();
        let name = name.into();
        let read_as = layout.describe(0, 0);
        Ok(Self { name, read_as, settings, columns, records, malformed, alternatives })
    }
}

fn show(written: &[u8]) -> String {
    lines(written.trim_ascii_end()).take(SHOWN_LINES).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
}

/// As `tictally sniff --json` prints it.
impl serde::Serialize for Sniffed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let flags = |settings: &[Setting]| settings.iter().flat_map(Setting::arguments).collect::<Vec<_>>();
        let column = |(name, role): &(String, &str)| json!({"name": name, "role": role});
        let record = |(text, board): &(String, Board)| json!({"text": text, "board": board.to_string()});
        let malformed = |error: &RecordError| json!({"line": error.line, "column": error.column, "problem": error.diagnosis.to_string()});
        let alternative = |Alternative { read_as, settings, records, read, illegal }: &Alternative| json!({"read_as": read_as, "flags": flags(settings), "records": records, "read": read, "illegal": illegal});
        let object = json!({
            "name": self.name,
            "read_as": self.read_as,
            "flags": flags(&self.settings),
            "columns": self.columns.iter().map(column).collect::<Vec<_>>(),
            "records": self.records.iter().map(record).collect::<Vec<_>>(),
            "malformed": self.malformed.as_ref().map(malformed),

            "alternatives": self.alternatives.iter().map(alternative).collect::<Vec<_>>(),
        });
        object.serialize(serializer)
    }
}
