//! Recognising boards of more than 3×3 cells, so that they are refused by name.

use tictally_rules::errors::{Diagnosis, Problem};
use tictally_rules::syntax::text::{is_blank, lines};

const LINES_SEARCHED: usize = 40;
const SIDES: std::ops::RangeInclusive<usize> = 4..=19;

pub fn refusal(side: usize) -> Diagnosis {
    Diagnosis::new(Problem::LargerBoard, format!("its boards seem to be {side}x{side}"))
        .advise("only 3x3 boards are read")
}

/// The side of the boards in `text`, if most lines hold such a board, or are a row of one.
pub fn side(text: &[u8]) -> Option<usize> {
    let first: Vec<_> = lines(text).filter(|line| !is_blank(line)).take(LINES_SEARCHED).collect();
    let lines: Vec<_> = first.iter().copied().map(most_marks).collect();
    let marked = lines.iter().filter(|(count, _)| *count > 2).count().max(lines.len() / 3);
    // A label beside the cells may be a mark too.
    let longest = |line: &&[u8]| tokens(line).map(|token| most_marks(token).0).max();
    let longest: Vec<_> = first.iter().map(longest).collect();
    SIDES.into_iter().find(|&side| {
        let is_board = |((count, _), longest): &(&(usize, bool), &Option<usize>)| {
            *count == side * side || **longest == Some(side * side)
        };
        let boards = lines.iter().zip(&longest).filter(is_board).count();
        let rows = lines.iter().filter(|&&line| line == (side, true)).count();
        2 * boards > marked || (side < 8 && rows >= side && 2 * rows > marked)
    })
}

/// The longest stretch of letter cells or of numbers from -1 to 2 in `line`, and whether that is all of it.
fn most_marks(line: &[u8]) -> (usize, bool) {
    let tokens: Vec<_> = tokens(line).collect();
    let stretches = [&b"xXoOb._-"[..], b"012"].into_iter().flat_map(|marks| {
        let cells = move |token: &[u8]| match token {
            b"-1" => usize::from(marks == b"012"),
            _ => token.len() * usize::from(token.iter().all(|byte| marks.contains(byte))),
        };
        let stretches = tokens.split(move |token| cells(token) == 0);
        stretches.map(move |stretch| (stretch.iter().map(|token| cells(token)).sum(), stretch.len()))
    });
    stretches.max().map_or((0, false), |(count, length)| (count, length == tokens.len()))
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t,;|/:[](){}'\"".contains(byte)).filter(|token| !token.is_empty()).take(1024)
}
