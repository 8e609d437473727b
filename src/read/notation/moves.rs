//! Which cell a written move means, and who plays it.

use super::move_spelling::{Style, Token};
use crate::game::{Move, Player};
use crate::read::fault::Fault;
use crate::read::text::{number, shown};

/// How one input writes its move lists.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveCoding {
    pub style: Style,
    /// The number of the first row, column or cell.
    pub base: u8,
    /// The padding that was named, beside the usual kinds.
    pub pads: Vec<String>,
    pub a_and_b: bool,
}

impl MoveCoding {
    /// Replaces `moves` with those that `tokens` mean.
    pub fn moves<'a>(&self, tokens: &[Token<'a>], moves: &mut Vec<Move>) -> Result<(), Fault<'a>> {
        moves.clear();
        for (turn, token) in tokens.iter().enumerate() {
            let cell = match token.row {
                None => self.index(token.last, 9, "cell")?,
                Some(row) => 3 * self.index(row, 3, "row")? + self.column(token.last)?,
            };
            let player = match token.mark {
                None => Player::on_turn(turn),
                Some(b'x' | b'a') => Player::X,
                Some(_) => Player::O,
            };
            moves.push(Move::new(player, cell));
        }
        Ok(())
    }

    fn column<'a>(&self, text: &'a [u8]) -> Result<u8, Fault<'a>> {
        match (self.style, text[0].to_ascii_lowercase()) {
            (Style::Squares, letter @ b'a'..=b'c') => Ok(letter - b'a'),
            (Style::Squares, _) => {
                Err(Fault::new(text, format!("column {} is off the board: use a to c", shown(text))))
            }
            _ => self.index(text, 3, "column"),
        }
    }

    fn index<'a>(&self, text: &'a [u8], count: u8, what: &str) -> Result<u8, Fault<'a>> {
        let index = number(text).map(|value| value - f64::from(self.base));
        index.filter(|index| (0.0..f64::from(count)).contains(index)).map(|index| index as u8).ok_or_else(|| {
            let (first, last) = (self.base, self.base + count - 1);
            let flags = if self.style == Style::Numbers { "--base or --pad" } else { "--base" };
            Fault::new(text, format!("{what} {} is off the board: use {first} to {last}, or set {flags}", shown(text)))
        })
    }

    pub fn describe(&self) -> String {
        match self.style {
            Style::Pairs => format!("move lists of [row,col] from {}", self.base),
            Style::Numbers => format!("move lists of cell numbers from {}", self.base),
            Style::Squares => "move lists of squares such as a1".into(),
        }
    }
}
