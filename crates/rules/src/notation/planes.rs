//! Boards as one-hot planes: nine zeros and ones for X, nine for O, and perhaps nine for the empty cells.

use crate::game::{ALL_CELLS, Board};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::{is_one_of, number};

const NAMES: [&str; 3] = ["x", "o", "empty"];

#[derive(Clone, Debug, PartialEq)]
pub struct Planes {
    /// What each plane shows: 0 for X, 1 for O and 2 for the empty cells.
    pub order: Vec<usize>,
    /// Whether each cell's values stand together. If nothing says, the planes come one after another.
    pub are_last: Option<bool>,
}

/// The values in `fields`, whatever brackets and separators stand between them.
pub fn plane_values<'a>(fields: &[&'a [u8]]) -> impl Iterator<Item = &'a [u8]> {
    let words = fields.iter().flat_map(|field| field.split(|byte| b"[]()\"',;|/: \t\r\n".contains(byte)));
    // In `110000000` each digit is a value.
    words.flat_map(|word| word.chunks(if word.iter().all(u8::is_ascii_digit) { 1 } else { word.len() }))
}

impl Planes {
    /// From an order such as `x,o` or `empty,o,x,first`.
    pub fn parse(text: &str) -> Option<Self> {
        let lower_case = text.to_lowercase();
        let mut words: Vec<_> = lower_case.split(',').map(str::trim).collect();
        let are_last = words.pop_if(|word| matches!(*word, "first" | "last")).map(|word| word == "last");
        let order: Vec<_> =
            words.iter().map(|word| NAMES.iter().position(|name| name == word)).collect::<Option<_>>()?;
        let is_complete = order.len() > 1 && (0..order.len()).all(|plane| order.contains(&plane));
        is_complete.then_some(Self { order, are_last })
    }

    /// The order alone, as [`Planes::parse`] takes it.
    pub fn format_order(&self) -> String {
        self.order.iter().map(|&plane| NAMES[plane]).collect::<Vec<_>>().join(",")
    }

    pub fn side(&self) -> &'static str {
        if self.are_last == Some(true) { "last" } else { "first" }
    }

    pub fn board<'a>(&self, fields: &[&'a [u8]]) -> Result<Board, ParseError<'a>> {
        let mut masks = [0; 3];
        let mut found = 0;
        for value in plane_values(fields) {
            let is_set = match number(value) {
                Some(0.0) => false,
                Some(1.0) => true,
                _ if is_one_of(value, &["true", "false"]) => value.len() == "true".len(),
                _ => return Err(ParseError::new(value, ParseErrorKind::NoBit)),
            };
            if is_set && found < 9 * self.order.len() {
                let (plane, cell) = self.place(found);
                masks[plane] |= 1 << cell;
            }
            found += 1;
        }
        let start = fields.first().copied().unwrap_or_default();
        let wanted = 9 * self.order.len();
        if found != wanted {
            return Err(ParseError::new(start, ParseErrorKind::CellCount { found, wanted }));
        }
        self.board_of(masks).ok_or(ParseError::new(start, ParseErrorKind::NotOneHot))
    }

    /// What the value at `index` shows, and of which cell.
    #[inline]
    pub fn place(&self, index: usize) -> (usize, usize) {
        let count = self.order.len();
        let (plane, cell) =
            if self.are_last == Some(true) { (index % count, index / count) } else { (index / 9, index % 9) };
        (self.order[plane], cell)
    }

    /// The board with these masks for X, O and empty, unless the third contradicts the others.
    #[inline]
    pub fn board_of(&self, [x, o, empty]: [u16; 3]) -> Option<Board> {
        (self.order.len() == 2 || empty == !(x | o) & ALL_CELLS).then_some(Board::new(x, o))
    }

    pub fn describe(&self) -> String {
        format!("boards as planes {} ({})", self.side(), self.format_order())
    }
}
