//! One proposed move, in any notation, alone in its field or amid a reply.

use super::move_spelling::{self, Style};
use crate::read::brackets::closed_length;
use crate::read::flaw::Flaw;
use crate::read::text::{bare, number, strip_prefix_ignoring_case, unescape};

/// Stands for any cell that is off the board.
const OFF_BOARD: u8 = 9;
/// No move in brackets is longer.
const MOST_BYTES: usize = 80;

/// A move with its numbers as they are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Cell(u32),
    Pair([u32; 2]),
    /// The row from 1, and the column from 1 for `a`.
    Square([u32; 2]),
}

impl Written {
    /// The move that all of `field` is or, if it `extracts`, the last one in it.
    pub fn find(field: &[u8], extracts: bool) -> Option<Self> {
        let plain = unescape(bare(field), true);
        let text = plain.as_deref().unwrap_or(bare(field)).trim_ascii();
        Self::whole(text).or_else(|| extracts.then(|| Self::last_in(text))?)
    }

    /// Whether it has this `style`, and `number` among its numbers.
    pub fn shows(self, style: Style, number: u32) -> bool {
        match (self, style) {
            (Self::Cell(cell), Style::Numbers) => cell == number,
            (Self::Pair(pair), Style::Pairs) => pair.contains(&number),
            _ => false,
        }
    }

    fn whole(text: &[u8]) -> Option<Self> {
        // A number below 0 is off the board under either base, as is the largest.
        let whole_number = |text| {
            number(text)
                .filter(|value| value.fract() == 0.0)
                .map(|value| if value < 0.0 { u32::MAX } else { value as u32 })
        };
        if let Some(cell) = whole_number(text) {
            return Some(Self::Cell(cell));
        }
        let listed = if text.starts_with(b"{") { [b"[", text, b"]"].concat() } else { text.to_vec() };
        let mut tokens = Vec::new();
        [Style::Pairs, Style::Numbers, Style::Squares].into_iter().filter(|_| text.len() <= MOST_BYTES).find_map(
            |style| {
                move_spelling::spell(&[&listed], style, &[], &mut tokens).ok()?;
                let [token] = tokens[..] else { return None };
                Some(match (style, token.row) {
                    (Style::Squares, Some(row)) => Self::Square([
                        whole_number(row)?,
                        u32::from(token.last.first()?.to_ascii_lowercase()).checked_sub(96)?,
                    ]),
                    (_, Some(row)) => Self::Pair([whole_number(row)?, whole_number(token.last)?]),
                    (_, None) => Self::Cell(whole_number(token.last)?),
                })
            },
        )
    }

    fn last_in(mut text: &[u8]) -> Option<Self> {
        let mut last = None;
        while !text.is_empty() {
            let (found, length) = Self::leading(text);
            (last, text) = (found.or(last), &text[length..]);
        }
        last
    }

    /// The move that starts `text`, if one does, and the length of it or of the word in its place.
    fn leading(text: &[u8]) -> (Option<Self>, usize) {
        if let Some(length) = closed_length(&text[..text.len().min(MOST_BYTES)])
            && let Some(found) = Self::whole(&text[..length])
        {
            return (Some(found), length);
        } else if let Some((pair, rest)) = named_pair(text) {
            return (Some(Self::Pair(pair)), text.len() - rest.len());
        }
        // A decimal point joins digits into one word, and so does the comma of a bare pair.
        let joins = |at: usize| {
            at > 0
                && text[at - 1].is_ascii_digit()
                && matches!(text[at..], [b'.' | b',', b'0'..=b'9', ..] | [b',', b' ', b'0'..=b'9', ..])
        };
        let length = (0..text.len())
            .take_while(|&at| {
                text[at].is_ascii_alphanumeric() || joins(at) || (text[at] == b' ' && at > 0 && joins(at - 1))
            })
            .count();
        let is_move = matches!(text[..length], [b'0'..=b'9'] | [b'0'..=b'9', b',', _] | [b'0'..=b'9', b',', b' ', _] | [b'a'..=b'c' | b'A'..=b'C', b'1'..=b'3']);
        (is_move.then(|| Self::whole(&text[..length])).flatten(), length.max(1))
    }
}

/// `row 1, column 2` or `col=2 row=1` at the start of `text`, and what follows it.
fn named_pair(text: &[u8]) -> Option<([u32; 2], &[u8])> {
    fn part<'a>(text: &'a [u8], names: &[&str]) -> Option<(u32, &'a [u8])> {
        let rest = names.iter().find_map(|name| strip_prefix_ignoring_case(text, name.as_bytes()))?;
        match &rest[rest.iter().take_while(|byte| b" :=*\"".contains(byte)).count()..] {
            [digit @ b'0'..=b'9', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => {
                Some((u32::from(digit - b'0'), rest))
            }
            _ => None,
        }
    }
    let both = |first: &[&str], second: &[&str]| {
        let (one, rest) = part(text, first)?;
        let rest = &rest[rest.iter().take_while(|byte| !byte.is_ascii_alphanumeric()).count()..];
        let (other, rest) = part(rest.strip_prefix(b"and ").unwrap_or(rest), second)?;
        Some(([one, other], rest))
    };
    let (row, column) = (["row"], ["column", "col"]);
    both(&row, &column).or_else(|| both(&column, &row).map(|([column, row], rest)| ([row, column], rest)))
}

/// How one input writes its proposed moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProposalCoding {
    pub pair_base: u8,
    /// The number of the first cell, if that is known.
    pub cell_base: Option<u8>,
    pub extracts: bool,
}

impl ProposalCoding {
    /// The cell that `field` proposes. It is above 8 if the move is well written and off the board.
    pub fn read(self, field: &[u8]) -> Result<u8, Flaw> {
        let index = |number: u32, base: u8, count: u32| number.checked_sub(base.into()).filter(|&index| index < count);
        let of_pair = |[row, column]: [u32; 2], base| Some(3 * index(row, base, 3)? + index(column, base, 3)?);
        let cell = match Written::find(field, self.extracts).ok_or(Flaw::NoProposal { extracts: self.extracts })? {
            Written::Cell(cell) => index(cell, self.cell_base.or((cell > 9).then_some(0)).ok_or(Flaw::UnknownBase)?, 9),
            Written::Pair(pair) => of_pair(pair, self.pair_base),
            Written::Square(square) => of_pair(square, 1),
        };
        Ok(cell.map_or(OFF_BOARD, |cell| cell as u8))
    }

    pub fn describe(self) -> String {
        let cells = self.cell_base.map(|base| format!("cell numbers from {base} and ")).unwrap_or_default();
        let which = if self.extracts { ", the last in each reply" } else { "" };
        format!("proposed moves with {cells}[row,col] from {}{which}", self.pair_base)
    }
}
