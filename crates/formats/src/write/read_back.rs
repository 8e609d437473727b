//! Whether an output will be read as it is meant.

use tictally_rules::errors::{Setting, SettingValue};

use super::target::Target;
use crate::read::{Format, Input, Notation, ReadOptions, Reader};

/// How much of an output is kept, to see what detection will.
pub const SAMPLE_BYTES: usize = 1 << 18;

/// The settings that some move lists need to be read back, given the `sample` with which their file starts.
pub fn settings(target: Target, sample: &[u8]) -> Vec<Setting> {
    let moves = ReadOptions::new().notation(Notation::Moves).base(0);
    let notation = Setting::text("notation", "moves");
    let base = Setting::new("base", SettingValue::Number(0));
    let (options, settings) = match target {
        Target::Pairs | Target::Digits => (moves.format(Format::Moves), vec![Setting::text("format", "moves"), base]),
        Target::Parquet if sample.len() == SAMPLE_BYTES => return Vec::new(),
        Target::NpyMoves => (moves, vec![notation, base]),
        _ => (moves.columns("moves"), vec![Setting::text("columns", "moves"), notation, base]),
    };
    let whole_lines = || &sample[..memchr::memrchr(b'\n', sample).map_or(0, |end| end + 1)];
    let whole = if target.is_binary() { sample } else { whole_lines() };
    let layout = |options| Reader::open(Input::bytes("", whole).options(options)).ok().map(|reader| reader.layout);
    let found = layout(ReadOptions::new());
    let meant = layout(options);
    if found.zip(meant).is_some_and(|(found, meant)| found.reads_like(&meant)) { Vec::new() } else { settings }
}
