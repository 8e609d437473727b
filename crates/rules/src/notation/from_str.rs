//! One board or one game from text, in the notations that a corpus may have.

use std::str::FromStr;

use super::drawing::is_rule;
use super::letters::{guess_letters, guess_spaces};
use super::move_spelling::Style;
use super::{CellCoding, Coding, MoveCoding, RawRecord};
use crate::errors::{Error, RecordError, Result};
use crate::game::{Board, Game, Move, Player};
use crate::syntax::parse_error::ParseError;

/// Reads `X` or `O`, in either case.
impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::X, Self::O].into_iter().find(|player| text.eq_ignore_ascii_case(&player.to_string()));
        found.ok_or_else(|| Error::options(format!("unknown player {text:?}: use X or O")))
    }
}

/// Reads nine cells in any notation, such as `XO.X..O..`, `XO./X../O..` or three rows.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines = dedented_lines(text);
        let without_rules =
            |dash_rows| lines.iter().copied().filter(|line| !is_rule(line, dash_rows)).collect::<Vec<_>>();
        let whole = lines.join(&b'\n');
        // Three rows, or else one field that holds all nine cells.
        let rows = [false, true].into_iter().map(without_rules).find(|rows| rows.len() == 3);
        let fields = rows.unwrap_or_else(|| vec![&whole]);
        let read = board_in(&fields);
        if read.is_err() && lines.len() > 1 && lines.iter().all(|line| board_in(&[line]).is_ok()) {
            return Err(Error::options(format!("this text holds {} records: give one", lines.len())));
        }
        read.map_err(|error| placed(error, if fields.len() == 3 { text.as_bytes() } else { &whole }))
    }
}

/// The lines that are not empty. A board that is drawn in a program starts on a line of its own, and is indented.
fn dedented_lines(text: &str) -> Vec<&[u8]> {
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let margin = if text.starts_with('\n') { filled.map(indent).min().unwrap_or(0) } else { 0 };
    text.lines().filter_map(|line| line.as_bytes().get(margin..)).filter(|line| !line.is_empty()).collect()
}

fn board_in<'a>(fields: &[&'a [u8]]) -> Result<Board, ParseError<'a>> {
    let (spaces, spelled) = guess_spaces(&[fields.to_vec()]);
    let cells: Vec<_> = spelled.into_iter().flatten().collect();
    let mut record = RawRecord::of(fields);
    Coding::Cells(CellCoding { marks: guess_letters(&cells), spaces }).read(&mut record)?;
    Ok(record.board)
}

/// Reads a legal game in any notation, such as `4 0 8`, `[1,1],[0,0]` or `b2 a1`. Numbers start at 0.
impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let moves = moves_in(text.trim().as_bytes()).map_err(|error| placed(error, text.as_bytes()))?;
        if !Move::are_in_turn(&moves) {
            return Err(Error::options("this is no legal game: its players do not take turns from X"));
        }
        let cells: Vec<_> = moves.iter().map(|played| played.cell()).collect();
        Self::from_moves(cells).map_err(|illegal| Error::options(format!("this is no legal game: {illegal}")))
    }
}

/// The moves in the first style that spells them. `[0,2]` is a pair, and `0 2` is what `Display` writes.
fn moves_in(text: &[u8]) -> Result<Vec<Move>, ParseError<'_>> {
    let pairs = MoveCoding::new(Style::Pairs, 0);
    let numbers = MoveCoding::new(Style::Numbers, 0);
    let squares = MoveCoding::new(Style::Squares, 1);
    let prefers_pairs = text.iter().any(|byte| b"[(-".contains(byte));
    let codings = if prefers_pairs { [pairs, numbers, squares] } else { [numbers, pairs, squares] };
    let spells = |coding: &&MoveCoding| coding.spell(&[text], &mut Vec::new()).is_ok();
    let mut record = RawRecord::of(&[text]);
    codings.iter().find(spells).unwrap_or(&codings[0]).read(&mut record)?;
    Ok(record.moves)
}

fn placed(error: ParseError, text: &[u8]) -> Error {
    let error = error.into_error(text, text);
    Error::Record(Box::new(RecordError {
        name: "text".into(),
        line: error.line + 1,
        column: error.column + 1,
        ..error
    }))
}
