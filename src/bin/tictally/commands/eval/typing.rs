//! Answering records as they are typed.

use std::io::stdin;

use tictally::{Backend, Engine, Error, Format, Input, Malformed, ReadOptions, Reader, Report, Result, Rules};

use crate::stderr::say;
use crate::summary;

/// Has `answer` read each record as soon as it has been typed. Each is an input of its own, so a mistake costs only
/// that record. Gives the number of mistakes.
pub fn converse(options: &ReadOptions, mut answer: impl FnMut(Reader) -> Result<Report>) -> Result<usize> {
    say("Type a board or a move list, such as XO./.X./..O or [0,0],[1,1]. Ctrl-D ends.");
    let options = options.clone().typed();
    let mut typed = String::new();
    let mut mistakes = 0;
    let mut last_read_as = Vec::new();
    loop {
        let length = stdin().read_line(&mut typed).map_err(|cause| Error::io("stdin", cause))?;
        let may_go_on = typed[typed.len() - length..].trim() != "";
        if may_go_on && is_unfinished(&typed, options.clone()) {
            continue;
        }
        match Reader::open(Input::bytes("stdin", typed.as_bytes()).options(options.clone())).and_then(&mut answer) {
            Err(error @ (Error::Record(_) | Error::Input { .. })) => {
                say(format_args!("error: {error}"));
                mistakes += 1;
            }
            Ok(report) if may_go_on && report.read_as != last_read_as => {
                summary::tell(&report);
                last_read_as = report.read_as;
            }
            other => summary::warn(&other?),
        }
        typed.clear();
        if length == 0 {
            return Ok(mistakes);
        }
    }
}

/// Whether `typed` is the start of a record that goes on in the next line.
fn is_unfinished(typed: &str, options: ReadOptions) -> bool {
    let engine = Engine::new().backend(Backend::Cpu);
    let options = options.malformed(Malformed::Stop);
    let read =
        |text: &str, options: &ReadOptions| engine.count(Input::text(text).options(options.clone()), Rules::Lines);
    let is_cut_off = |options| matches!(read(typed, options), Err(Error::Record(record)) if record.is_cut_off());
    // One row alone cannot be told from a bad board, but three of it make a grid.
    let as_grid = options.clone().format(Format::Grid);
    let starts_grid = || {
        let row = typed.lines().last().unwrap_or_default();
        let is_row = read(&[row; 3].join("\n"), &as_grid).is_ok();
        is_row && read(typed, &options).is_err() && is_cut_off(&as_grid)
    };
    typed.trim_end().ends_with("],") || is_cut_off(&options) || starts_grid()
}
