//! A verdict in words.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use tictally::{Board, Class, Graded, Illegality, Outcome, Player, Solution, Verdicts, cells_of};

use crate::summary::outcome_name;

/// Room for the longest plain verdict, `Pending` and a newline.
const PLAIN_BYTES: usize = 8;
const WINNING: Style = AnsiColor::Green.on_default().bold();

pub struct Printer {
    a_and_b: bool,
    has_colour: bool,
    /// Each outcome's line when there is nothing to add to it, and its length.
    plain: [([u8; PLAIN_BYTES], usize); 5],
}

/// All that is said of one record.
struct Verdict {
    outcome: Outcome,
    board: Option<Board>,
    why: Option<Illegality>,
    solution: Option<Solution>,
    graded: Option<Graded>,
}

impl Printer {
    pub fn new(a_and_b: bool, has_colour: bool) -> Self {
        let plain = std::array::from_fn(|code| {
            let line = format!("{}\n", outcome_name(Outcome::ALL[code], a_and_b));
            (std::array::from_fn(|at| line.as_bytes().get(at).copied().unwrap_or(0)), line.len())
        });
        Self { a_and_b, has_colour, plain }
    }

    /// The verdicts on all records, or on `only` those of some classes.
    pub fn print(&self, verdicts: &Verdicts, only: Option<&[Class]>) -> Vec<u8> {
        let Verdicts { outcomes, boards, why, solutions, grades, .. } = verdicts;
        let mut text = Vec::with_capacity(outcomes.len() * self.plain[Outcome::Pending as usize].1 + PLAIN_BYTES);
        for (index, &outcome) in
            outcomes.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| verdicts.is_among(index, only)))
        {
            let why = why.get(index).copied().flatten();
            let solution = solutions.get(index).copied().flatten();
            match (Verdict {
                outcome,
                board: boards.get(index).copied(),
                why,
                solution,
                graded: grades.get(index).copied(),
            }) {
                Verdict { board: None, why: None, solution: None, graded: None, .. } => {
                    // Copying a fixed length and cutting back spares a branch on the outcome.
                    let (line, length) = &self.plain[outcome as usize];
                    text.extend_from_slice(line);
                    text.truncate(text.len() - PLAIN_BYTES + length);
                }
                // Writing to memory cannot fail.
                verdict => _ = self.words(&verdict, &mut text),
            }
        }
        text
    }

    fn words(&self, verdict: &Verdict, text: &mut Vec<u8>) -> io::Result<()> {
        if let Some(board) = verdict.board.filter(|&board| board != Board::MALFORMED) {
            self.draw(board, verdict.outcome, text)?;
        }
        text.extend_from_slice(outcome_name(verdict.outcome, self.a_and_b).as_bytes());
        if let Some(Illegality { reason, at_move, .. }) = verdict.why {
            write!(text, ": {}", reason.describe())?;
            at_move.map_or(Ok(()), |at| write!(text, " (move {at})"))?;
        }
        if let Some(Solution { value, best, .. }) = verdict.solution {
            write!(text, ": value {}, best ", outcome_name(value, self.a_and_b))?;
            text.extend(cells_of(best).flat_map(|cell| [b'0' + cell, b' ']));
            text.pop();
        }
        if let Some(Graded { grade, missed_win, proposed, .. }) = verdict.graded {
            write!(text, "; grade {grade}{}", if missed_win { ", missed a win" } else { "" })?;
            proposed.map_or(Ok(()), |cell| write!(text, "; proposed {cell}"))?;
        }
        text.write_all(if verdict.board.is_some() { b"\n\n" } else { b"\n" })
    }

    fn draw(&self, board: Board, outcome: Outcome, text: &mut Vec<u8>) -> io::Result<()> {
        let winner = [Player::X, Player::O].get(outcome as usize).filter(|_| self.has_colour);
        let winning = winner.map_or(0, |&winner| board.winning_cells(winner));
        let marks = if self.a_and_b { b"_AB#" } else { b"_XO#" };
        for cell in 0..9 {
            let mark = marks[usize::from(board.holds(Player::X, cell)) + 2 * usize::from(board.holds(Player::O, cell))];
            text.extend_from_slice(if cell % 3 == 0 { b"[ " } else { b" " });
            if winning >> cell & 1 == 1 {
                write!(text, "{WINNING}{}{WINNING:#}", char::from(mark))?;
            } else {
                text.push(mark);
            }
            text.extend_from_slice(if cell % 3 == 2 { b" ]\n" } else { b"" });
        }
        Ok(())
    }
}
