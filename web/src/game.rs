//! Judging one game, step by step.

use serde_json::{Value, json};
use tictally::{
    Board, Details, Format, Input, Move, Outcome, Player, ReadOptions, Reader, Reason, Report, Result, Rules, Verdicts,
    cells_of,
};
use wasm_bindgen::prelude::*;

use crate::{cpu, reading, view};

/// The first record in `text`, as a `Judged`.
#[wasm_bindgen]
pub fn judge(text: &str, settings: &str) -> String {
    view::answer(first_record(text, settings))
}

fn evaluate(reader: Reader, rules: Rules) -> Result<(Verdicts, Report)> {
    let (engine, mut first) = (cpu(), None);
    let job = engine.job(rules)?;
    job.evaluate(
        reader,
        Details::new().moves(true).why(true).best(true),
        |verdicts| verdicts,
        |verdicts| {
            first.get_or_insert(verdicts);
            Ok(())
        },
    )?;
    Ok((first.unwrap_or_default(), job.finish()))
}

fn first_record(text: &str, settings: &str) -> Result<Value> {
    let (options, rules) = reading::options(settings)?;
    let reader = Reader::open(Input::text(text).options(options))?;
    let a_and_b = reader.calls_players_a_and_b();
    let (verdicts, report) = evaluate(reader, rules)?;
    let why = verdicts.why.first().copied().flatten();
    // With no record yet, a click begins a game.
    let moves = if verdicts.boards.is_empty() { Some(&[][..]) } else { verdicts.moves(0) };
    let mut steps: Vec<_> = match moves {
        None => vec![step(&verdicts, rules, a_and_b, |cell| Some(verdicts.boards[0].play(cell).ok()?.to_string()))],
        Some(moves) => {
            let made = why.and_then(|why| why.at_move).map_or(moves.len(), usize::from);
            (0..=made).map(|length| step_after(&moves[..length], rules, a_and_b)).collect::<Result<_>>()?
        }
    };
    // The library solves a game of no moves for X.
    if moves.and_then(<[_]>::first).is_some_and(|first| first.player() == Player::O) {
        steps[0]["solution"] = Value::Null;
    }
    Ok(json!({
        "steps": steps,
        "players": ([Outcome::X, Outcome::O].map(|winner| view::outcome_name(winner, a_and_b))),
        "moves": moves.unwrap_or_default().iter().take(steps.len() - 1).map(|played| played.cell()).collect::<Vec<_>>(),
        "records": report.tally.boards(),
        "readAs": report.read_as.first().filter(|_| report.tally.boards() > 0),
        "warnings": view::warnings(&report),
    }))
}

/// The library judges any moves as it would a game that was typed.
fn judge_moves(moves: &[Move], rules: Rules) -> Result<Verdicts> {
    let (list, options) = (format!("[{}]", view::marked(moves)), ReadOptions::new().format(Format::Moves).base(0));
    Ok(evaluate(Reader::open(Input::text(&list).options(options))?, rules)?.0)
}

pub fn why_invalid(moves: &[Move], rules: Rules) -> Option<Reason> {
    Some(judge_moves(moves, rules).ok()?.why.pop()??.reason)
}

fn step_after(moves: &[Move], rules: Rules, a_and_b: bool) -> Result<Value> {
    let verdicts = judge_moves(moves, rules)?;
    let mover = verdicts.solutions.first().copied().flatten().map(|solution| solution.to_move);
    Ok(step(&verdicts, rules, a_and_b, |cell| {
        let next = Move::at(mover?, cell).filter(|_| verdicts.boards[0].get(cell).is_none())?;
        Some(spell(&[moves, &[next]].concat(), a_and_b))
    }))
}

/// The first of `verdicts`. `after` gives the text that a click on a cell leads to.
fn step(verdicts: &Verdicts, rules: Rules, a_and_b: bool, after: impl Fn(u8) -> Option<String>) -> Value {
    let mut step = view::board(verdicts.boards.first().copied().unwrap_or(Board::EMPTY), rules);
    step["verdict"] =
        view::outcome_name(verdicts.outcomes.first().copied().unwrap_or(Outcome::Pending), a_and_b).into();
    step["why"] = json!(verdicts.why.first().copied().flatten().map(|why| why.reason.describe()));
    step["solution"] = json!(verdicts.solutions.first().copied().flatten().map(|solution| {
        let name = |outcome| view::outcome_name(outcome, a_and_b);
        json!({"toMove": name(solution.to_move.win()), "value": name(solution.value), "best": cells_of(solution.best).collect::<Vec<_>>()})
    }));
    step["after"] = (0..9).map(after).collect();
    step
}

/// In a notation that keeps the players' names, and needs no base.
fn spell(moves: &[Move], a_and_b: bool) -> String {
    let is_in_turn = moves.iter().enumerate().all(|(turn, played)| played.player() == Player::on_turn(turn));
    let spell = |played: &Move| {
        let (row, column) = (played.cell() / 3, played.cell() % 3);
        let mark = if is_in_turn { String::new() } else { format!("{}:", played.player()) };
        if a_and_b && is_in_turn {
            format!("[{row},{column}]")
        } else {
            format!("{mark}{}{}", char::from(b'a' + column), row + 1)
        }
    };
    moves.iter().map(spell).collect::<Vec<_>>().join(if a_and_b && is_in_turn { "," } else { " " })
}
