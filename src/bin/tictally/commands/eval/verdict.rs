//! How a verdict is printed.

use std::io::Write;

use tictally::unstable::{LINES, MALFORMED, Records, Solution, cells_of};
use tictally::{Board, Outcome, Rules};

use crate::summary::outcome_name;

/// Room for the longest plain verdict, `{"outcome":"pending"}` and a newline.
const PLAIN_BYTES: usize = 24;

/// The flags of `eval` that shape a verdict.
pub struct Flags {
    pub show: bool,
    pub why: bool,
    pub best: bool,
    pub json: bool,
    pub rules: Rules,
}

pub struct Printer {
    flags: Flags,
    a_and_b: bool,
    has_colour: bool,
    /// Each outcome's line when there is nothing to add to it, and its length.
    plain: [([u8; PLAIN_BYTES], usize); 5],
}

impl Printer {
    pub fn new(flags: Flags, a_and_b: bool, has_colour: bool) -> Self {
        let plain = std::array::from_fn(|code| {
            let outcome = Outcome::ALL[code];
            let line = if flags.json {
                format!("{{\"outcome\":\"{outcome}\"}}\n")
            } else {
                format!("{}\n", outcome_name(outcome, a_and_b))
            };
            (std::array::from_fn(|at| line.as_bytes().get(at).copied().unwrap_or(0)), line.len())
        });
        Self { flags, a_and_b, has_colour, plain }
    }

    pub fn print(&self, records: &Records, outcomes: &[Outcome]) -> Vec<u8> {
        let Flags { show, why, best, json, rules } = self.flags;
        let mut text = Vec::with_capacity(outcomes.len() * self.plain[Outcome::Pending as usize].1 + PLAIN_BYTES);
        for (index, (&board, &outcome)) in records.boards.iter().zip(outcomes).enumerate() {
            let why = if why && outcome == Outcome::Invalid { records.why_invalid(index, rules) } else { None };
            let solution = if best && outcome == Outcome::Pending { records.solve(index) } else { None };
            if !show && why.is_none() && solution.is_none() {
                // Copying a fixed length and cutting back spares a branch on the outcome.
                let (line, length) = &self.plain[outcome as usize];
                text.extend_from_slice(line);
                text.truncate(text.len() - PLAIN_BYTES + length);
            } else {
                // Writing to memory cannot fail.
                _ = if json {
                    self.object(board, outcome, why, solution, &mut text)
                } else {
                    self.words(board, outcome, why, solution, &mut text)
                };
            }
        }
        text
    }

    fn object(
        &self,
        board: Board,
        outcome: Outcome,
        why: Why,
        solution: Option<Solution>,
        text: &mut Vec<u8>,
    ) -> std::io::Result<()> {
        write!(text, "{{\"outcome\":\"{outcome}\"")?;
        if self.flags.show && board != MALFORMED {
            write!(text, ",\"board\":\"{board}\"")?;
        }
        if let Some((reason, at)) = why {
            write!(text, ",\"reason\":\"{reason}\"")?;
            at.map_or(Ok(()), |at| write!(text, ",\"move\":{at}"))?;
        }
        if let Some(Solution { value, best }) = solution {
            write!(text, ",\"value\":\"{value}\",\"best\":[")?;
            write_cells(best, b',', text);
            text.push(b']');
        }
        writeln!(text, "}}")
    }

    fn words(
        &self,
        board: Board,
        outcome: Outcome,
        why: Why,
        solution: Option<Solution>,
        text: &mut Vec<u8>,
    ) -> std::io::Result<()> {
        if self.flags.show && board != MALFORMED {
            self.draw(board, outcome, text);
        }
        text.extend_from_slice(outcome_name(outcome, self.a_and_b).as_bytes());
        if let Some((reason, at)) = why {
            write!(text, ": {}", reason.describe())?;
            at.map_or(Ok(()), |at| write!(text, " (move {at})"))?;
        }
        if let Some(Solution { value, best }) = solution {
            write!(text, ": value {}, best ", outcome_name(value, self.a_and_b))?;
            write_cells(best, b' ', text);
        }
        text.write_all(if self.flags.show { b"\n\n" } else { b"\n" })
    }

    fn draw(&self, board: Board, outcome: Outcome, text: &mut Vec<u8>) {
        let winner = [board.x, board.o].get(outcome as usize).copied().filter(|_| self.has_colour).unwrap_or(0);
        let winning = LINES.into_iter().filter(|line| winner & line == *line).fold(0, |cells, line| cells | line);
        let marks = if self.a_and_b { b"_AB#" } else { b"_XO#" };
        for cell in 0..9 {
            let mark = marks[usize::from(board.x >> cell & 1 | (board.o >> cell & 1) << 1)];
            text.extend_from_slice(if cell % 3 == 0 { b"[ " } else { b" " });
            if winning >> cell & 1 == 1 {
                text.extend([&b"\x1b[1;32m"[..], &[mark], b"\x1b[0m"].concat());
            } else {
                text.push(mark);
            }
            text.extend_from_slice(if cell % 3 == 2 { b" ]\n" } else { b"" });
        }
    }
}

type Why = Option<(tictally::Reason, Option<usize>)>;

/// Writes the cells of `mask`, which is not empty.
fn write_cells(mask: u16, separator: u8, text: &mut Vec<u8>) {
    text.extend(cells_of(mask).flat_map(|cell| [b'0' + cell, separator]));
    text.pop();
}
