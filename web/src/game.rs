//! Judging one game, step by step.

use serde_json::{Value, json};
use tictally::{Board, Input, Move, Outcome, Player, Reader, Record, Result, Rules, cells_of};
use wasm_bindgen::prelude::*;

use crate::{cpu, reading, view};

/// The first record in `text`, as a `Judged`.
#[wasm_bindgen]
pub fn judge(text: &str, settings: &str) -> String {
    let as_it_is = first_record(text, settings);
    view::answer(match worked_example(text).filter(|_| as_it_is.is_err()) {
        Some(inputs) => first_record(&inputs, settings).map(|mut judged| {
            judged["isExample"] = true.into();
            judged
        }),
        None => as_it_is,
    })
}

/// Of a text such as `Input: moves = [[0,0]]` with more lines beneath, the lists alone, each in its place.
fn worked_example(text: &str) -> Option<String> {
    let list_in = |line: &str| {
        let (label, list) = line.split_once('=').filter(|(_, list)| list.trim_start().starts_with('['))?;
        Some(" ".repeat(label.chars().count() + 1) + list)
    };
    let lists: Vec<_> = text.lines().map(list_in).collect();
    lists.iter().any(Option::is_some).then(|| lists.into_iter().map(|list| list.unwrap_or_default() + "\n").collect())
}

fn first_record(text: &str, settings: &str) -> Result<Value> {
    let (options, rules) = reading::options(settings)?;
    let input = || Input::text(text).options(options.clone().typed());
    let report = cpu().count(input(), rules)?;
    let reader = Reader::open(input())?;
    let a_and_b = reader.calls_players_a_and_b();
    let batches: Vec<_> = reader.batches().collect::<Result<_>>()?;
    // With no record yet, a click begins a game.
    let record = batches.iter().flat_map(|batch| batch.records()).next().unwrap_or(Record::of_moves(&[]));
    let at_fault = record.why_invalid(rules).and_then(|why| why.at_move);
    let moves = record.moves.map(|moves| &moves[..at_fault.map_or(moves.len(), usize::from)]);
    let mut steps: Vec<_> = match moves {
        None => vec![step(record, rules, a_and_b)],
        Some(moves) => {
            (0..=moves.len()).map(|length| step(Record::of_moves(&moves[..length]), rules, a_and_b)).collect()
        }
    };
    // The library solves a game of no moves for X.
    if moves.and_then(<[_]>::first).is_some_and(|first| first.player() == Player::O) {
        steps[0]["solution"] = Value::Null;
    }
    Ok(json!({
        "steps": steps,
        "players": ([Outcome::X, Outcome::O].map(|winner| view::outcome_name(winner, a_and_b))),
        "moves": moves.unwrap_or_default().iter().map(|played| played.cell()).collect::<Vec<_>>(),
        "records": report.tally.boards(),
        "readAs": report.read_as.first().filter(|_| report.tally.boards() > 0),
        "warnings": view::warnings(&report),
    }))
}

/// What is shown of `record`, with the text that a click on each cell leads to.
fn step(record: Record, rules: Rules, a_and_b: bool) -> Value {
    let (outcome, name) = (record.board.outcome(rules), |outcome| view::outcome_name(outcome, a_and_b));
    let solution = record.solve().filter(|_| outcome == Outcome::Pending);
    let after = |cell| {
        let next = Move::at(solution?.to_move, cell).filter(|_| record.board.get(cell).is_none())?;
        Some(match record.moves {
            Some(moves) => json!({"game": format(&[moves, &[next]].concat(), a_and_b), "settings": {}}),
            None => board_after(record.board, next),
        })
    };
    let mut step = view::board(record.board, rules);
    step["verdict"] = name(outcome).into();
    step["why"] = json!(view::why_invalid(record, rules));
    step["solution"] = json!(solution.map(|solution| {
        json!({"toMove": name(solution.to_move.win()), "value": name(solution.value), "best": cells_of(solution.best).collect::<Vec<_>>()})
    }));
    step["after"] = (0..9).map(after).collect();
    step
}

/// Level marks are taken for X's turn, so it has to be said where they are not.
fn board_after(board: Board, next: Move) -> Value {
    let mark = |cell| if cell == next.cell() { Some(next.player()) } else { board.get(cell) };
    let board = Board::from_cells(std::array::from_fn(|cell| mark(cell as u8)));
    let settings = if board.to_move() == Some(next.player()) { json!({"mover": "o"}) } else { json!({}) };
    json!({"game": board.to_string(), "settings": settings})
}

/// In a notation that keeps the players' names, and needs no base.
fn format(moves: &[Move], a_and_b: bool) -> String {
    let is_in_turn = moves.iter().enumerate().all(|(turn, played)| played.player() == Player::on_turn(turn));
    let format = |played: &Move| {
        let row = played.cell() / 3;
        let column = played.cell() % 3;
        let mark = if is_in_turn { String::new() } else { format!("{}:", played.player()) };
        if a_and_b && is_in_turn {
            format!("[{row},{column}]")
        } else {
            format!("{mark}{}{}", char::from(b'a' + column), row + 1)
        }
    };
    moves.iter().map(format).collect::<Vec<_>>().join(if a_and_b && is_in_turn { "," } else { " " })
}
