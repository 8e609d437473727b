//! What the page shows of a board or a problem.

use js_sys::Function;
use serde_json::{Value, json};
use tictally::{
    Board, Diagnosis, Error, Move, Outcome, Player, Record, RecordError, Remedy, Report, Rules, Setting, SettingValue,
    cells_of,
};
use wasm_bindgen::JsValue;

pub fn board(board: Board, rules: Rules) -> Value {
    let outcome = board.outcome(rules);
    let winner = [Player::X, Player::O].into_iter().find(|player| player.win() == outcome);
    let line: Vec<_> = cells_of(winner.map_or(0, |winner| board.winning_cells(winner))).collect();
    json!({"cells": board.to_string(), "outcome": outcome, "line": line})
}

pub fn outcome_name(outcome: Outcome, a_and_b: bool) -> &'static str {
    [if a_and_b { "A" } else { "X" }, if a_and_b { "B" } else { "O" }, "Draw", "Pending", "Invalid"][outcome as usize]
}

/// Some settings that go together, as an object from each name to its value.
pub fn choice(settings: &[Setting]) -> Value {
    let member = |setting: &Setting| {
        (
            setting.name.to_owned(),
            Value::from(setting.arguments().pop().filter(|_| setting.value != SettingValue::On).unwrap_or_default()),
        )
    };
    Value::Object(settings.iter().map(member).collect())
}

/// A remedy whose settings are all known becomes a control. Any other is told in words.
pub fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let is_control = |remedy: &&Remedy| {
        !remedy.choices.is_empty() && remedy.choices.iter().flatten().all(|setting| setting.value != SettingValue::Open)
    };
    let mut in_words = diagnosis.clone();
    in_words.remedies.retain(|remedy| !is_control(&remedy));
    let choices: Vec<_> = diagnosis
        .remedies
        .iter()
        .filter(is_control)
        .flat_map(|remedy| &remedy.choices)
        .map(|settings| choice(settings))
        .collect();
    json!({"message": in_words.to_string(), "choices": choices})
}

pub fn record_error(error: &RecordError) -> Value {
    let mut problem = diagnosis(&error.diagnosis);
    problem["place"] =
        json!({"line": error.line, "column": error.column, "excerpt": error.excerpt().trim_start_matches('\n')});
    problem
}

/// The JSON of `result`, or of an object whose `problem` words its error.
pub fn answer(result: tictally::Result<Value>) -> String {
    let problem = |error: Error| match &error {
        Error::Record(record) => record_error(record),
        _ => error.diagnosis().map_or_else(|| json!({"message": error.to_string(), "choices": []}), diagnosis),
    };
    result.unwrap_or_else(|error| json!({"problem": problem(error)})).to_string()
}

pub fn warnings(report: &Report) -> Vec<Value> {
    report.diagnoses.iter().map(|warning| diagnosis(&warning.diagnosis)).collect()
}

/// Calls back into the worker, which only posts a message.
pub fn tell(callback: &Function, progress: &Value) {
    _ = callback.call1(&JsValue::NULL, &progress.to_string().into());
}

pub fn invalid_record(record: Record, rules: Rules) -> Value {
    let written = record.moves.map_or_else(|| record.board.to_string(), marked);
    // An illegal list's board tells only that it is so.
    let why = record.moves.and_then(|moves| crate::game::why_invalid(moves, rules)).or(record.board.why_invalid(rules));
    json!({"message": why.map_or("", |why| why.describe()), "choices": [], "place": {"line": record.line, "excerpt": written}})
}

/// Each move with its player, as in `X4 O0`.
pub fn marked(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
