//! A lone move as it is written, before its base is known.

use super::move_spelling::{self, Style};
use super::padding::Padding;
use crate::syntax::text::number;

/// No move in brackets is longer.
const MOST_BYTES: usize = 80;

/// A move with its numbers as they are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrittenMove {
    Cell(u32),
    Pair([u32; 2]),
    /// The row from 1, and the column from 1 for `a`.
    Square([u32; 2]),
}

impl WrittenMove {
    /// Whether it has this `style`, and `number` among its numbers.
    pub fn shows(self, style: Style, number: u32) -> bool {
        match (self, style) {
            (Self::Cell(cell), Style::Numbers) => cell == number,
            (Self::Pair(pair), Style::Pairs) => pair.contains(&number),
            _ => false,
        }
    }

    pub(super) fn whole(text: &[u8]) -> Option<Self> {
        // A number below 0 is off the board under either base, as is the largest.
        let whole_number = |text| {
            number(text)
                .filter(|value| value.fract() == 0.0)
                .map(|value| if value < 0.0 { u32::MAX } else { value as u32 })
        };
        if let Some(cell) = whole_number(text) {
            return Some(Self::Cell(cell));
        }
        // A list may end in a separator, but `0,` is a pair that was cut off.
        if text.last().is_some_and(|last| b",;:/|-?".contains(last)) {
            return None;
        }
        let listed = if text.starts_with(b"{") { [b"[", text, b"]"].concat() } else { text.to_vec() };
        let mut tokens = Vec::new();
        [Style::Pairs, Style::Numbers, Style::Squares].into_iter().filter(|_| text.len() <= MOST_BYTES).find_map(
            |style| {
                move_spelling::spell(&[&listed], style, Padding::NONE, &mut tokens).ok()?;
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
}
