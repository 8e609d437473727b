//! What the mark in a cell means.

use std::cmp::Ordering;

use super::cell_spelling::{self, Spaces};
use super::mark::Mark;
use super::record::RawRecord;
use crate::game::{Board, Player, has_line};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;

/// Equality under which NaN, a missing value, is itself.
#[inline]
pub fn same_number(a: f64, b: f64) -> bool {
    (a == b) | (a.is_nan() & b.is_nan())
}

/// The board whose X, in `seen`, is the player who looks at it. X has more marks, or as many and O has no line.
#[inline]
pub fn from_players_side(seen: Board) -> Board {
    let is_os_view = match seen.x.count_ones().cmp(&seen.o.count_ones()) {
        Ordering::Equal => has_line(seen.x) && seen != Board::MALFORMED,
        order => order.is_lt(),
    };
    if is_os_view { seen.swapped() } else { seen }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marks {
    Letters {
        a_and_b: bool,
        digits: Digits,
    },
    /// The values of X, O and an empty cell.
    Numbers([f64; 3]),
}

/// What a digit among letters means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Digits {
    None,
    ZeroIsO,
    Empty,
}

/// How one input writes its boards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellCoding {
    pub marks: Marks,
    pub spaces: Spaces,
}

/// What X, O and an empty cell mean, in that order.
const HOLDERS: [Option<Player>; 3] = [Some(Player::X), Some(Player::O), None];

impl CellCoding {
    pub fn read<'a>(&self, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        record.cells = cell_spelling::spell(&record.fields, self.spaces)?;
        record.board = self.board(&record.cells)?;
        Ok(())
    }

    pub fn board<'a>(&self, cells: &[&'a [u8]; 9]) -> Result<Board, ParseError<'a>> {
        (0..).zip(cells).try_fold(Board::default(), |board, (cell, text)| match self.role(text) {
            Some(role) => Ok(HOLDERS[role].map_or(board, |player| board.with(player, cell))),
            None => Err(ParseError::new(text, self.kind())),
        })
    }

    /// 0 if `cell` is X's, 1 if it is O's, 2 if it is empty.
    pub fn role(&self, cell: &[u8]) -> Option<usize> {
        let mark = Mark::of(cell)?;
        match self.marks {
            Marks::Numbers(values) => {
                let value = mark.value()?;
                values.iter().position(|&known| same_number(known, value))
            }
            Marks::Letters { a_and_b, digits } => match (mark, a_and_b) {
                (Mark::Letter(b'x'), false) | (Mark::Letter(b'a'), true) => Some(0),
                (Mark::Letter(b'o'), false) | (Mark::Letter(b'b'), true) => Some(1),
                (Mark::Empty, _) | (Mark::Letter(b'b'), false) => Some(2),
                (Mark::Number(_), _) if digits == Digits::Empty && cell.len() == 1 => Some(2),
                (Mark::Number(_), false) if digits == Digits::ZeroIsO && cell == b"0" => Some(1),
                _ => None,
            },
        }
    }

    fn kind(&self) -> ParseErrorKind {
        match self.marks {
            Marks::Letters { a_and_b, .. } => ParseErrorKind::NoLetter { a_and_b },
            Marks::Numbers(values) => ParseErrorKind::NoNumber(values),
        }
    }

    pub fn describe(&self) -> String {
        match self.marks {
            Marks::Letters { a_and_b, digits } => format!(
                "boards of {}{}",
                if a_and_b { "A and B" } else { "X and O" },
                if digits == Digits::Empty { " with digits in the empty cells" } else { "" }
            ),
            Marks::Numbers([x, o, empty]) => format!("boards with X = {x}, O = {o}, empty = {empty}"),
        }
    }
}
