//! Judging a file: how it is read, its totals, and its first bad records.

use std::collections::BTreeSet;
use std::time::Duration;

use js_sys::Function;
use serde_json::{Value, json};
use tictally::{
    Board, Engine, Error, Malformed, Outcome, Problem, ReadOptions, Reader, Report, Result, Rules, Sniffed, Tally,
};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::file::Bytes;
use crate::reading::Settings;
use crate::view;

const TICK: Duration = Duration::from_millis(100);
/// The boards that are sent along to be shown: enough of the first for a small file, and then a few each time.
const FIRST_SHOWN: usize = 300;
const LATER_SHOWN: usize = 4;
const INVALID_EXAMPLES: usize = 5;
/// Finding lines is slow, so only so many records are searched for those examples.
const SEARCHED_RECORDS: usize = 200_000;

/// How the file will be read, as a `Reading`.
#[wasm_bindgen]
pub fn sniff(name: &str, bytes: &Bytes, settings: &str) -> String {
    let sniffed = Settings::parse(settings).and_then(|settings| bytes.open(name, &settings.options)?.sniff());
    view::answer(sniffed.map(|sniffed| {
        let others = sniffed
            .alternatives
            .iter()
            .map(|other| json!({"readAs": other.read_as, "choice": view::choice(&other.settings)}));
        json!({"readAs": sniffed.read_as, "looks": looks(&sniffed), "alternatives": others.collect::<Vec<_>>()})
    }))
}

/// What files that are written alike have in common: their columns, and the signs in their first records.
fn looks(sniffed: &Sniffed) -> Value {
    let names: Vec<_> = sniffed.columns.iter().map(|(name, _)| name).collect();
    let letters = sniffed.records.iter().flat_map(|(text, _)| text.chars());
    let signs: BTreeSet<_> = letters.filter(|letter| " ,;:|/[({".contains(*letter)).collect();
    json!([names, signs]).to_string().into()
}

/// Counts the file, and gives a `Counted`. `tell` gets a `Counting` several times a second.
#[wasm_bindgen]
pub async fn count(name: &str, bytes: &Bytes, settings: &str, on_gpu: bool, tell: &Function) -> String {
    view::answer(count_file(name, bytes, settings, on_gpu, tell).await)
}

async fn count_file(name: &str, bytes: &Bytes, settings: &str, on_gpu: bool, tell: &Function) -> Result<Value> {
    let Settings { options, rules, .. } = Settings::parse(settings)?;
    let reader = bytes.open(name, &options)?;
    let engine = Engine::new().threads(1);
    let mut last_told = None::<Instant>;
    let opened = if on_gpu { Some(engine.open_gpu().await) } else { None };
    let unopened = opened.as_ref().and_then(|opened| opened.as_ref().err()).map(ToString::to_string);
    let watch = async |boards: &[Board], report: &Report| {
        if last_told.is_none_or(|told| told.elapsed() > TICK) {
            let shown = boards.iter().take(if last_told.is_none() { FIRST_SHOWN } else { LATER_SHOWN });
            let shown: Vec<_> = shown.map(|&board| view::board(board, rules)).collect();
            view::tell(tell, &json!({"totals": totals(report), "shown": shown, "bytesRead": bytes.taken()}));
            last_told = Some(Instant::now());
        }
        bytes.read_ahead().await;
    };
    let job = engine.job(rules)?;
    job.count_async(reader, opened.and_then(Result::ok), watch).await?;
    let mut report = job.finish();
    let failure = report.warnings.extract_if(.., |warning| warning.diagnosis.problem == Problem::GpuFailed).last();
    let reopen = |options: ReadOptions| bytes.again().open(name, &options);
    let mut invalid =
        if report.tally.invalid > 0 { first_invalid(reopen(options.clone())?, rules)? } else { Vec::new() };
    // A record that was counted as invalid has lost its fault, which skipping it brings out.
    if invalid.iter().any(Value::is_null) {
        invalid.retain(|problem| !problem.is_null());
        invalid.extend(first_unreadable(reopen(options.malformed(Malformed::Skip))?).await);
        invalid.sort_by_key(|problem| problem["place"]["line"].as_u64());
        invalid.truncate(INVALID_EXAMPLES);
    }
    Ok(json!({
        "totals": totals(&report),
        "backend": report.ran_on,
        "gpuFailure": unopened.or(failure.map(|warning| warning.diagnosis.cause)),
        "readAs": report.read_as.first(),
        "warnings": view::warnings(&report),
        "malformed": report.skipped_examples.iter().map(view::record_error).collect::<Vec<_>>(),
        "invalid": invalid,
    }))
}

/// With the keys of `count --json`.
fn totals(report: &Report) -> Value {
    let tally @ Tally { x, o, draw, pending, invalid } = report.tally;
    json!({"boards": tally.boards(), "x": x, "o": o, "draw": draw, "pending": pending, "invalid": invalid, "skipped": report.skipped})
}

async fn first_unreadable(reader: Reader<'_>) -> Vec<Value> {
    let mut found = Vec::new();
    let mut searched = 0;
    let search = async |boards: &[Board], so_far: &Report| {
        found = so_far.skipped_examples.iter().map(view::record_error).collect();
        searched += boards.len();
        if found.len() < INVALID_EXAMPLES && searched < SEARCHED_RECORDS { Ok(()) } else { Err(Error::Cancelled) }
    };
    _ = reader.for_each_batch(search).await;
    found
}

/// One that could not be read is null.
fn first_invalid(reader: Reader, rules: Rules) -> Result<Vec<Value>> {
    let mut found = Vec::new();
    let mut searched = 0;
    for batch in reader.batches() {
        let batch = batch?;
        let invalid = batch.records().filter(|record| record.board.outcome(rules) == Outcome::Invalid);
        found.extend(
            invalid
                .take(INVALID_EXAMPLES - found.len())
                .map(|record| json!((record.board != Board::MALFORMED).then(|| view::invalid_record(record, rules)))),
        );
        searched += batch.boards().len();
        if found.len() == INVALID_EXAMPLES || searched >= SEARCHED_RECORDS {
            break;
        }
    }
    Ok(found)
}
