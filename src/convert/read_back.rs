//! How an output relates to the input that it came from, and to its own reading.

use super::writer::{SAMPLE_BYTES, Written};
use crate::diagnosis::{Setting, SettingValue};
use crate::read::{Format, Input, Notation, ReadOptions, Reader, RowStyle};
use crate::write::Target;

impl<W> Written<W> {
    /// The settings that the output needs to be read back; none if detection finds them.
    ///
    /// A few short games may hold no 0 to show their base, or look like numeric cells.
    pub fn settings_to_read(&self) -> Vec<Setting> {
        let moves = ReadOptions::new().notation(Notation::Moves).base(0);
        let (notation, base) = (Setting::text("notation", "moves"), Setting::new("base", SettingValue::Number(0)));
        let (options, settings) = match self.encoder.target {
            _ if !self.encoder.writes_moves || self.records == 0 || self.sample.is_empty() => return Vec::new(),
            Target::Pairs | Target::Digits => {
                (moves.format(Format::Moves), vec![Setting::text("format", "moves"), base])
            }
            Target::Parquet if self.sample.len() == SAMPLE_BYTES => return Vec::new(),
            Target::NpyMoves => (moves, vec![notation, base]),
            _ => (moves.columns("moves"), vec![Setting::text("columns", "moves"), notation, base]),
        };
        let whole = match self.encoder.target {
            Target::NpyMoves | Target::Parquet => &self.sample[..],
            _ => &self.sample[..memchr::memrchr(b'\n', &self.sample).map_or(0, |end| end + 1)],
        };
        let layout = |options| Reader::open(Input::bytes("", whole).options(options)).ok().map(|reader| reader.layout);
        let (found, meant) = (layout(ReadOptions::new()), layout(options));
        if found.zip(meant).is_some_and(|(found, meant)| found.reads_like(&meant)) { Vec::new() } else { settings }
    }
}

impl Reader<'_> {
    /// The target that is most like the rows that [`Writer::rows`](crate::Writer::rows) would write for this input:
    /// `Csv` for any table, `Jsonl` for any JSON, or `Parquet`.
    pub fn rows_are_like(&self) -> Option<Target> {
        match self.layout.row_style(false).ok()? {
            RowStyle::Table { .. } => Some(Target::Csv),
            RowStyle::Json { .. } => Some(Target::Jsonl),
            #[cfg(feature = "arrow")]
            RowStyle::Columns => Some(Target::Parquet),
            RowStyle::Lines | RowStyle::Blocks => None,
        }
    }
}
