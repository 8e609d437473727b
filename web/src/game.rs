//! Judging one game, step by step.

use serde_json::{Value, json};
use tictally::{Board, Input, Move, Outcome, Player, Reader, Record, Result, Rules, cells_of};
use wasm_bindgen::prelude::*;

use crate::reading::Settings;
use crate::{cpu, example, view};

/// The first record in `text`, as a `Judged`.
#[wasm_bindgen]
pub fn judge(text: &str, settings: &str) -> String {
    let example = example::game_in(text);
    view::answer(first_record(example.as_deref().unwrap_or(text), settings).map(|mut judged| {
        judged["isExample"] = example.is_some().into();
        judged
    }))
}

fn first_record(text: &str, settings: &str) -> Result<Value> {
    let Settings { options, rules, opener, base } = Settings::parse(settings)?;
    let input = || Input::text(text).options(options.clone().typed());
    let report = cpu().count(input(), rules)?;
    let reader = Reader::open(input())?;
    let a_and_b = reader.calls_players_a_and_b();
    let batches: Vec<_> = reader.batches().collect::<Result<_>>()?;
    // With no record yet, a click begins a game.
    let record = batches.iter().flat_map(|batch| batch.records()).next().unwrap_or(Record::of_moves(&[]));
    let at_fault = record.why_invalid(rules).and_then(|why| why.at_move);
    let moves = record.moves.map(|moves| &moves[..at_fault.map_or(moves.len(), usize::from)]);
    let steps: Vec<_> = match moves {
        None => vec![step(record, rules, a_and_b, base)],
        Some(moves) => {
            let opener = moves.first().map_or(opener, |first| first.player());
            (0..=moves.len()).map(|length| step(opened_by(opener, &moves[..length]), rules, a_and_b, base)).collect()
        }
    };
    Ok(json!({
        "steps": steps,
        "players": ([Outcome::X, Outcome::O].map(|winner| view::outcome_name(winner, a_and_b))),
        "moves": moves.unwrap_or_default().iter().map(|played| played.cell()).collect::<Vec<_>>(),
        "records": report.tally.boards(),
        "readAs": report.read_as.first().filter(|_| report.tally.boards() > 0),
        "warnings": view::warnings(&report),
    }))
}

fn opened_by(opener: Player, moves: &[Move]) -> Record<'_> {
    Record::new(Record::of_moves(moves).board, Some(moves), Some(opener), 0)
}

/// What is shown of `record`, with the text that a click on each cell leads to.
fn step(record: Record, rules: Rules, a_and_b: bool, base: u8) -> Value {
    let (outcome, name) = (record.board.outcome(rules), |outcome| view::outcome_name(outcome, a_and_b));
    let solution = record.solve().filter(|_| outcome == Outcome::Pending);
    let after = |cell| {
        let next = Move::at(solution?.to_move, cell).filter(|_| record.board.get(cell).is_none())?;
        Some(match record.moves {
            Some(moves) => game_of(&[moves, &[next]].concat(), a_and_b, base),
            None => board_after(record.board, next, a_and_b),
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
fn board_after(board: Board, next: Move, a_and_b: bool) -> Value {
    let mark = |cell| if cell == next.cell() { Some(next.player()) } else { board.get(cell) };
    let board = Board::from_cells(std::array::from_fn(|cell| mark(cell as u8)));
    let mover = if board.to_move() == Some(next.player()) { "o" } else { "" };
    let cells = if a_and_b { board.to_string().replace('X', "A").replace('O', "B") } else { board.to_string() };
    json!({"game": cells, "settings": {"mover": mover, "opener": ""}})
}

/// In a notation that keeps the players' names, and the `base` of the options.
fn game_of(moves: &[Move], a_and_b: bool, base: u8) -> Value {
    let o_opens = moves.first().is_some_and(|first| first.player() == Player::O);
    let written = |played: &Move| {
        let row = played.cell() / 3;
        let column = played.cell() % 3;
        let square = format!("{}{}", char::from(b'a' + column), row + 1);
        match (a_and_b, o_opens) {
            (true, _) => format!("[{},{}]", row + base, column + base),
            (false, true) => format!("{}:{square}", played.player()),
            (false, false) => square,
        }
    };
    let moves: Vec<_> = moves.iter().map(written).collect();
    if a_and_b {
        json!({"game": moves.join(","), "settings": {"base": base.to_string(), "opener": if o_opens { "o" } else { "" }}})
    } else {
        json!({"game": moves.join(" "), "settings": {"opener": ""}})
    }
}
