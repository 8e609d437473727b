//! What the page shows of a board or a problem.

use js_sys::Function;
use serde_json::{Value, json};
use tictally::{
    Board, Diagnosis, Error, Move, Outcome, Player, Problem, Record, RecordError, Remedy, Report, Rules, Setting,
    SettingValue, cells_of,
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

/// Some settings that go together, as an object from each name to its value, which is null if the user must give it.
pub fn choice(settings: &[Setting]) -> Value {
    let value = |setting: &Setting| {
        (setting.value != SettingValue::Open)
            .then(|| setting.arguments().into_iter().nth(1).unwrap_or_else(|| "on".into()))
    };
    settings.iter().map(|setting| (setting.name, value(setting))).collect()
}

/// The page words the settings, by the names of its controls.
pub fn diagnosis(diagnosis: &Diagnosis) -> Value {
    json!({"message": diagnosis.cause, "remedies": diagnosis.remedies.iter().map(remedy).collect::<Value>()})
}

fn remedy(Remedy { advice, choices, .. }: &Remedy) -> Value {
    // To drop a setting is to make it blank.
    let blank = |settings: &[Setting]| settings.iter().map(|setting| (setting.name, "")).collect();
    let choices =
        choices.iter().map(|settings| if advice.ends_with("drop") { blank(settings) } else { choice(settings) });
    json!({"advice": advice, "choices": choices.collect::<Value>()})
}

pub fn record_error(error: &RecordError) -> Value {
    let mut problem = diagnosis(&error.diagnosis);
    problem["isDamage"] = (!matches!(error.diagnosis.problem, Problem::Ambiguous | Problem::Changed)).into();
    problem["place"] = json!({"line": error.line, "column": error.column, "text": error.text, "before": error.caret()});
    problem
}

/// The JSON of `result`, or of an object whose `problem` words its error.
pub fn answer(result: tictally::Result<Value>) -> String {
    let problem = |error: Error| match &error {
        Error::Record(record) => record_error(record),
        _ => error.diagnosis().map_or_else(|| json!({"message": error.to_string(), "remedies": []}), diagnosis),
    };
    result.unwrap_or_else(|error| json!({"problem": problem(error)})).to_string()
}

pub fn warnings(report: &Report) -> Vec<Value> {
    report.warnings.iter().map(|warning| diagnosis(&warning.diagnosis)).collect()
}

/// Calls back into the worker, which only posts a message.
pub fn tell(callback: &Function, progress: &Value) {
    _ = callback.call1(&JsValue::NULL, &progress.to_string().into());
}

pub fn invalid_record(record: Record, rules: Rules) -> Value {
    let written = record.moves.map_or_else(|| record.board.to_string(), marked);

    let message = format!("{}. It reads as:", why_invalid(record, rules).unwrap_or_default());
    json!({"message": message, "remedies": [], "place": {"line": record.line, "text": written}})
}

pub fn why_invalid(record: Record, rules: Rules) -> Option<String> {
    let why = record.why_invalid(rules)?;
    Some(why.at_move.map(|number| format!("at move {number}, ")).unwrap_or_default() + why.reason.describe())
}

/// Each move with its player, as in `X4 O0`.
fn marked(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
