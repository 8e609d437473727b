//! Finding boards and move lists in free text, by how they are spelled.

use std::borrow::Cow;

use super::cell_spelling::{self, Spaces, is_rule};
use super::cells::{CellCoding, Mark, Marks};
use super::move_spelling::{self, Style};
use crate::read::brackets::closed_length;
use crate::read::json;
use crate::read::text::{self, first_line, is_blank, unescape, unquote};

/// No board or move list in free text is longer, so no search looks further ahead.
pub const MOST_BYTES: usize = 1024;
/// Nor has any list more items.
const MOST_ITEMS: usize = 32;

/// What to look for.
#[derive(Clone, Debug, PartialEq)]
pub struct Finder {
    pub boards: bool,
    pub moves: bool,
    /// Whether a list needs no brackets. On a page, any few numbers would then be a game.
    pub bare_lists: bool,
    pub cells: Option<[f64; 3]>,
}

/// What a piece of text was found to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Board(CellCoding),
    Moves(Style),
}

impl Finder {
    /// The kind of record that all of `text` is.
    pub fn kind(&self, text: &[u8]) -> Option<Kind> {
        self.board(text).or_else(|| self.list(text).map(|(style, _)| Kind::Moves(style)))
    }

    /// The length of the record that starts `text`, or else of the prose up to where one may start.
    pub fn step(&self, text: &[u8]) -> Result<usize, usize> {
        let ahead = &text[..text.len().min(MOST_BYTES)];
        let word = ahead.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        // A name just before a bracket is a call, whose arguments may be a list.
        let ruling = ahead.iter().take_while(|byte| ahead[0] == b'|' && b"|-: ".contains(byte)).count();
        // Nor does a grid start inside the rule or the empty head of a Markdown table.
        let ruling = if matches!(ahead[ruling..], [] | [b'\r' | b'\n', ..]) { ruling } else { 0 };
        let prose = word.max(ruling).max(text::chars(ahead).next().map_or(1, <[u8]>::len));
        let found = self.grid_length(ahead).or_else(|| self.inline_board_length(ahead));
        found.or_else(|| self.list_length(ahead)).ok_or(prose)
    }

    /// The last record in `fields`, whose strings are searched in order.
    pub fn last(&self, fields: &[&[u8]]) -> Option<Vec<u8>> {
        fields.iter().rev().find_map(|field| self.last_in_field(field))
    }

    fn last_in_field(&self, field: &[u8]) -> Option<Vec<u8>> {
        let value = field.trim_ascii();
        if matches!(value, [b'[' | b'{', ..]) && json::check(value).is_ok() && self.kind(value).is_none() {
            return self.last(&json::members(value).map(|(_, value)| value).collect::<Vec<_>>());
        }
        let inside = unquote(field);
        let plain = unescape(inside, inside.len() < field.len()).map_or(Cow::Borrowed(inside), Cow::Owned);
        let (mut rest, mut last) = (&plain[..], None);
        while !rest.is_empty() {
            let step = self.step(rest);
            last = step.map_or(last, |length| Some(&rest[..length]));
            rest = &rest[step.unwrap_or_else(|prose| prose)..];
        }
        last.map(<[u8]>::to_vec)
    }

    fn board(&self, text: &[u8]) -> Option<Kind> {
        let cells = cell_spelling::spell(&[text], Spaces::Cells).ok().filter(|_| self.boards)?;
        let has = |letters: &[u8]| {
            cells.iter().any(|cell| matches!(Mark::of(cell), Some(Mark::Letter(letter)) if letters.contains(&letter)))
        };
        let is_numbered = |first| (first..).zip(cells).all(|(number, cell)| cell == [number] || has_letter(cell));
        let marks = match self.cells {
            Some(values) if !has(b"xoab") => Marks::Numbers(values),
            _ => Marks::Letters {
                a_and_b: has(b"a") && !has(b"xo"),
                digits_are_empty: has(b"xo") && (is_numbered(b'0') || is_numbered(b'1')),
            },
        };
        let coding = CellCoding { marks, spaces: Spaces::Cells };
        // Nine zeros are no typed O's, and nine spaces no board.
        let is_drawn = has(b"xoa")
            || self.cells.is_some()
            || cells.iter().all(|cell| matches!(cell, [b'.' | b'_']))
            || (text.contains(&b'|') && cells.iter().all(|cell| Mark::of(cell) == Some(Mark::Empty)));
        (is_drawn && coding.board(&cells).is_ok()).then_some(Kind::Board(coding))
    }

    /// Three rows, with or without rules between them.
    fn grid_length(&self, text: &[u8]) -> Option<usize> {
        let is_row = |line: &[u8]| {
            let is_marks = |cells: [&[u8]; 9]| cells.iter().all(|cell| Mark::of(cell).is_some());
            line.len() < 64 && !is_blank(line) && cell_spelling::spell(&[line; 3], Spaces::Cells).is_ok_and(is_marks)
        };
        let (mut at, mut end) = (0, 0);
        for row in 0..3 {
            let (mut line, mut length) = first_line(&text[at..]);
            if row > 0 && is_rule(line, true) {
                at += length;
                (line, length) = first_line(&text[at..]);
            }
            if !self.boards || is_rule(line, true) || !is_row(line) {
                return None;
            }
            (end, at) = (at + line.len(), at + length);
        }
        // The empty head of a Markdown table is no row, if three others follow it.
        let is_head = !first_line(text).0.iter().any(u8::is_ascii_alphanumeric)
            && text::lines(&text[..end]).count() == 4
            && is_row(first_line(&text[at..]).0);
        self.board(&text[..end]).filter(|_| !is_head).map(|_| end)
    }

    /// `XO.X..O..`, `XO./X../O..` or nine cells in brackets.
    fn inline_board_length(&self, text: &[u8]) -> Option<usize> {
        let word = || text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"._-/|,".contains(byte)).count();
        let length = closed_length(text).unwrap_or_else(word);
        // A sentence's full stop or comma may follow.
        let ends = [
            length,
            length.saturating_sub(usize::from(text[..length].ends_with(b".") || text[..length].ends_with(b","))),
        ];
        ends.into_iter().find(|&end| end >= 9 && self.board(&text[..end]).is_some())
    }

    fn list_length(&self, text: &[u8]) -> Option<usize> {
        let is_bracketed = matches!(text, [b'[' | b'(', ..]);
        if !self.moves || !(is_bracketed || self.bare_lists) {
            return None;
        }
        let (mut at, mut ends) = (0, Vec::new());
        while ends.len() < MOST_ITEMS
            && let Some(length) =
                item_length(&text[at..]).filter(|_| self.bare_lists || matches!(text[at], b'[' | b'('))
        {
            ends.push(at + length);
            at += length + gap_length(&text[at + length..]);
        }
        // One number, or one pair, is more often a move or a citation than a game.
        let is_game = |&end: &usize| {
            self.list(&text[..end]).is_some_and(|(_, moves)| moves > 1 || text[..end].starts_with(b"[["))
        };
        ends.into_iter().rev().take(2).find(is_game)
    }

    /// The style of `text` and its number of moves, if it is a move list.
    fn list(&self, text: &[u8]) -> Option<(Style, usize)> {
        let mut tokens = Vec::new();
        [Style::Pairs, Style::Numbers, Style::Squares].into_iter().filter(|_| self.moves).find_map(|style| {
            move_spelling::spell(&[text], style, &[], &mut tokens).ok()?;
            // `4 0` is two cells, where `(2,0)` is one pair.
            let is_two_cells =
                style == Style::Pairs && tokens.len() == 1 && text.first().is_some_and(u8::is_ascii_digit);
            let is_on_a_board = |token: &move_spelling::Token| token.last.len() == 1;
            (!is_two_cells && tokens.iter().all(is_on_a_board)).then_some((style, tokens.len()))
        })
    }
}

fn has_letter(cell: &[u8]) -> bool {
    matches!(Mark::of(cell), Some(Mark::Letter(_)))
}

/// The length of a move or a bracketed group that starts `text`.
fn item_length(text: &[u8]) -> Option<usize> {
    let mark = match text {
        [b'x' | b'X' | b'o' | b'O', b':', ..] => 2,
        [b'x' | b'X' | b'o' | b'O', ..] => 1,
        _ => 0,
    };
    let length = match text[mark..] {
        [b'[' | b'(', ..] => return Some(mark + closed_length(&text[mark..])?),
        [b'a'..=b'c' | b'A'..=b'C', b'1'..=b'3', ..] => mark + 2,
        [b'0'..=b'9', ..] => mark + 1,
        _ => return None,
    };
    let goes_on = matches!(text[length..], [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] | [b'.', b'0'..=b'9', ..]);
    (!goes_on).then_some(length)
}

/// The length of what parts two moves. A line end does only after a comma.
fn gap_length(text: &[u8]) -> usize {
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    let joiner = ["->", "→", ",", ";", "-"].into_iter().find(|joiner| text[spaces..].starts_with(joiner.as_bytes()));
    joiner.map_or(spaces, |joiner| text.len() - text[spaces + joiner.len()..].trim_ascii_start().len())
}
