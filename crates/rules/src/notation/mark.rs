//! What one cell holds, whatever the file.

use crate::syntax::text::{is_missing_value, number};

/// What a cell holds, before it is known how the file uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// `x`, `o`, `a` or `b`, in lower case.
    Letter(u8),
    Number(f64),
    Empty,
}

impl Mark {
    pub fn of(cell: &[u8]) -> Option<Self> {
        match cell {
            [] | [b' ' | b'\t' | b'.' | b'_' | b'-' | b'?' | b'E' | b'e'] => Some(Self::Empty),
            [letter @ (b'x' | b'X' | b'o' | b'O' | b'a' | b'A' | b'b' | b'B')] => {
                Some(Self::Letter(letter.to_ascii_lowercase()))
            }
            [.., 0x80..=0xFF] => Self::of_symbol(str::from_utf8(cell).ok()?),
            _ if is_missing_value(cell) => Some(Self::Empty),
            _ => number(cell).map(Self::Number),
        }
    }

    fn of_symbol(cell: &str) -> Option<Self> {
        let mut symbols = cell.trim_end_matches(['\u{fe0e}', '\u{fe0f}', '\u{20e3}']).chars();
        match symbols.next().filter(|_| symbols.next().is_none())? {
            '❌' | '❎' | '✖' | '✕' | '✗' | '✘' | '×' | '╳' | '🇽' | 'Ｘ' => Some(Self::Letter(b'x')),
            '⭕' | '○' | '◯' | '〇' | '🅾' | '🇴' | 'Ｏ' => Some(Self::Letter(b'o')),
            '⬜' | '⬛' | '◻' | '◼' | '◽' | '◾' | '▫' | '▪' | '□' | '🔲' | '🔳' | '➖' | '·' | '•' => {
                Some(Self::Empty)
            }
            // A keycap, as in 1️⃣.
            digit => digit.to_digit(10).map(|_| Self::Empty),
        }
    }

    /// The mark's value among numeric cells, where an empty one is NaN.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Letter(_) => None,
            Self::Number(value) => Some(value),
            Self::Empty => Some(f64::NAN),
        }
    }
}
