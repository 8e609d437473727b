//! Finding boards and move lists in free text, by how they are spelled.

use std::borrow::Cow;

use super::cell_spelling::{self, Spaces};
use super::cells::{CellCoding, Digits, Marks};
use super::drawing::{is_column_labels, is_rule};
use super::mark::Mark;
use super::move_spelling::{self, Style};
use super::padding::Padding;
use crate::syntax::brackets::closed_length;
use crate::syntax::json;
use crate::syntax::text::{self, first_line, is_blank, strip_prefix_ignoring_case, unescape, unquote};

/// No board or move list in free text is longer, so no search looks further ahead.
pub const MOST_BYTES: usize = 1024;
/// The words that lead from one move to the next.
const LINKS: [&str; 5] = ["and ", "then ", "followed by ", "next ", "finally "];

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
pub enum RecordKind {
    Board(CellCoding),
    Moves(Style),
}

/// What starts a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fragment {
    Board,
    /// In brackets of its own.
    List,
    /// Moves side by side, with any that words link to them. It cannot be read if there are such words.
    BareList,
    /// One move, which is more often a count or a citation than a game.
    Move,
    Prose,
}

/// What a row holds.
#[derive(Default)]
pub struct Extracted {
    /// The last board.
    pub board: Option<Vec<u8>>,
    /// The first list.
    pub list: Option<Vec<u8>>,
    /// The later lists, which have to be the same game.
    pub repeats: Vec<Vec<u8>>,
    /// Whether a lone move follows a list that no bracket ends.
    pub has_stray_move: bool,
}

impl Finder {
    /// The kind of record that all of `text` is.
    pub fn kind(&self, text: &[u8]) -> Option<RecordKind> {
        self.board(text).or_else(|| self.list(text).map(|(style, _)| RecordKind::Moves(style)))
    }

    /// What starts `text`, and its length. Prose goes up to where a record may start.
    pub fn step(&self, text: &[u8]) -> (Fragment, usize) {
        let ahead = &text[..text.len().min(MOST_BYTES)];
        if let length @ 1.. = words_length(ahead) {
            return (Fragment::Prose, length);
        }
        let word = ahead.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        // A name just before a bracket is a call, whose arguments may be a list.
        let ruling = ahead.iter().take_while(|byte| ahead[0] == b'|' && b"|-: ".contains(byte)).count();
        // Nor does a grid start inside the rule or the empty head of a Markdown table.
        let ruling = if matches!(ahead[ruling..], [] | [b'\r' | b'\n', ..]) { ruling } else { 0 };
        let prose = word.max(ruling).max(text::chars(ahead).next().map_or(1, <[u8]>::len));
        let found = self.grid_length(ahead).or_else(|| self.inline_board_length(ahead));
        found.map(|length| (Fragment::Board, length)).or_else(|| self.moves(ahead)).unwrap_or((Fragment::Prose, prose))
    }

    /// Searches the strings of `fields` in order.
    pub fn search(&self, fields: &[&[u8]]) -> Extracted {
        let mut found = Extracted::default();
        for field in fields.iter() {
            self.search_field(field, &mut found);
        }
        found
    }

    fn search_field(&self, field: &[u8], found: &mut Extracted) {
        let value = field.trim_ascii();
        if matches!(value, [b'[' | b'{', ..]) && json::check(value).is_ok() && self.kind(value).is_none() {
            for (_, value) in json::members(value) {
                self.search_field(value, found);
            }
            return;
        }
        let inside = unquote(field);
        let text = unescape(inside, inside.len() < field.len()).map_or(Cow::Borrowed(inside), Cow::Owned);
        let mut at = 0;
        let mut follows_bare_list = false;
        let mut follows_pairs = false;
        let mut has_list = false;
        let mut runs = Vec::new();
        while at < text.len() {
            let (piece, length) = self.step(&text[at..]);
            let own = &text[at..at + length];
            at += length;
            // `[0,2]` is two cells, unless it follows pairs.
            let is_short_list = own.starts_with(b"[") && !follows_pairs && (own.contains(&b',') || !self.boards);
            match piece {
                Fragment::Prose if is_run_of_cells(own) => runs.push(own.to_vec()),
                Fragment::Prose => {}
                Fragment::Board => found.board = Some(own.to_vec()),
                Fragment::Move if !is_short_list => found.has_stray_move |= follows_bare_list,
                Fragment::Move | Fragment::List | Fragment::BareList => {
                    has_list = true;
                    follows_bare_list = piece == Fragment::BareList;
                    follows_pairs = piece != Fragment::Move && self.kind(own) == Some(RecordKind::Moves(Style::Pairs));
                    match found.list {
                        None => found.list = Some(own.to_vec()),
                        Some(_) => found.repeats.push(own.to_vec()),
                    }
                }
            }
        }
        // Such a run is too often an id to be taken. But it may be the game, and the list its winning line.
        if has_list {
            found.repeats.extend(runs);
        }
    }

    fn board(&self, text: &[u8]) -> Option<RecordKind> {
        let cells = cell_spelling::spell(&[text], Spaces::Cells).ok().filter(|_| self.boards)?;
        let has = |letters: &[u8]| {
            cells.iter().any(|cell| matches!(Mark::of(cell), Some(Mark::Letter(letter)) if letters.contains(&letter)))
        };
        let is_numbered = |first| (first..).zip(cells).all(|(number, cell)| cell == [number] || has_letter(cell));
        let marks = match self.cells {
            Some(values) if !has(b"xoab") => Marks::Numbers(values),
            _ => Marks::Letters {
                a_and_b: has(b"a") && !has(b"xo"),
                digits: match has(b"xo") && (is_numbered(b'0') || is_numbered(b'1')) {
                    true => Digits::Empty,
                    false if has(b"o") => Digits::None,
                    false => Digits::ZeroIsO,
                },
            },
        };
        let coding = CellCoding { marks, spaces: Spaces::Cells };
        // Nine zeros are no typed O's, and nine spaces no board.
        let is_drawn = has(b"xoa")
            || self.cells.is_some()
            || cells.iter().all(|cell| matches!(cell, [b'.' | b'_']))
            || (text.contains(&b'|') && cells.iter().all(|cell| Mark::of(cell) == Some(Mark::Empty)));
        (is_drawn && coding.board(&cells).is_ok()).then_some(RecordKind::Board(coding))
    }

    /// Three rows, with or without rules between them.
    fn grid_length(&self, text: &[u8]) -> Option<usize> {
        let is_row = |line: &[u8]| {
            let is_marks = |cells: [&[u8]; 9]| cells.iter().all(|cell| Mark::of(cell).is_some());
            line.len() < 64 && !is_blank(line) && cell_spelling::spell(&[line; 3], Spaces::Cells).is_ok_and(is_marks)
        };
        let has_labels = is_column_labels(first_line(text).0);
        let mut at = 0;
        let mut end = 0;
        for row in 0..3 + usize::from(has_labels) {
            let (mut line, mut length) = first_line(&text[at..]);
            if row > 0 && is_rule(line, true) {
                at += length;
                (line, length) = first_line(&text[at..]);
            }
            if !self.boards || is_rule(line, true) || !(has_labels || is_row(line)) {
                return None;
            }
            end = at + line.len();
            at += length;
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

    /// The moves that start `text`, if any do.
    fn moves(&self, text: &[u8]) -> Option<(Fragment, usize)> {
        if let Some(group) = closed_length(text).map(|length| &text[..length]) {
            match self.list(group) {
                Some(_) if is_probabilities(group) => return Some((Fragment::Prose, group.len())),
                Some((_, moves)) if moves > 1 || group.starts_with(b"[[") => {
                    let (end, _) = self.linked(text, (group.len(), true));
                    return Some((if end > group.len() { Fragment::BareList } else { Fragment::List }, end));
                }
                // No part of a list of other numbers is a game.
                None if group[1..].iter().all(|byte| b"0123456789.,- ])".contains(byte)) => {
                    return Some((Fragment::Prose, group.len()));
                }
                _ => {}
            }
        }
        let (end, has_list) = self.linked(text, self.run(text)?);
        Some((if has_list { Fragment::BareList } else { Fragment::Move }, end))
    }

    /// The run of moves that starts `text`, with those that words link to it.
    fn linked(&self, text: &[u8], (mut end, mut has_list): (usize, bool)) -> (usize, bool) {
        while let Some(start) = link_length(&text[end..]).map(|link| end + link)
            && let Some((length, is_list)) = self.run(&text[start..])
        {
            end = start + length;
            has_list = has_list || is_list;
        }
        (end, has_list)
    }

    /// The length of the moves that stand side by side at the start of `text`, and whether they are several.
    fn run(&self, text: &[u8]) -> Option<(usize, bool)> {
        let is_move = |item: &[u8]| match item {
            [b'[' | b'(', ..] => !item.starts_with(b"[[") && self.list(item).is_some_and(|(_, moves)| moves == 1),
            _ => self.bare_lists && self.moves,
        };
        let mut at = 0;
        let mut end = 0;
        let mut items = 0;
        while let Some(length) = item_length(&text[at..]).filter(|&length| is_move(&text[at..at + length])) {
            end = at + length;
            items += 1;
            at = end + gap_length(&text[end..]);
        }
        (items > 0).then_some((end, items > 1))
    }

    /// The style of `text` and its number of moves, if it is a move list.
    fn list(&self, text: &[u8]) -> Option<(Style, usize)> {
        let mut tokens = Vec::new();
        [Style::Pairs, Style::Numbers, Style::Squares].into_iter().filter(|_| self.moves).find_map(|style| {
            move_spelling::spell(&[text], style, Padding::NONE, &mut tokens).ok()?;
            // `4 0` is two cells, where `(2,0)` is one pair.
            let is_two_cells =
                style == Style::Pairs && tokens.len() == 1 && text.first().is_some_and(u8::is_ascii_digit);
            let is_on_a_board = |token: &move_spelling::Token| token.last.len() == 1;
            (!is_two_cells && tokens.iter().all(is_on_a_board)).then_some((style, tokens.len()))
        })
    }
}

/// The length of the words that start `text`, as far as no record can start among them.
///
/// A list starts with a digit or a bracket, a grid has its lines to itself, and any other board is nine bytes with no
/// letter that is foreign to marks and to `null`.
fn words_length(text: &[u8]) -> usize {
    const STOP: u8 = 1;
    const FOREIGN: u8 = 2;
    static KINDS: [u8; 256] = {
        let mut kinds = [0; 256];
        let mut byte = 0;
        while byte < kinds.len() {
            kinds[byte] = match (byte as u8).to_ascii_lowercase() {
                b'0'..=b'9' | b'[' | b'(' | b'{' | b'\n' => STOP,
                b'd' | b'f'..=b'k' | b'm' | b'p'..=b't' | b'v' | b'w' | b'y' | b'z' | 0xC4..=0xE1 | 0xE4..=0xEE => {
                    FOREIGN
                }
                _ => 0,
            };
            byte += 1;
        }
        kinds
    };
    let mut end = 0;
    for (at, kind) in text.iter().take(MOST_BYTES / 2).map(|&byte| KINDS[usize::from(byte)]).enumerate() {
        if kind == STOP || at - end == 9 {
            break;
        }
        end = if kind == FOREIGN { at + 1 } else { end };
    }
    let is_of_word =
        |&&byte: &&u8| if text[end - 1].is_ascii() { byte.is_ascii_alphanumeric() } else { text::continues_char(byte) };
    if end == 0 { 0 } else { end + text[end..].iter().take_while(is_of_word).count() }
}

/// Whether `list` is like `[0.0, 1.0, 0.0]`: three or more decimals, none of them over 1.
fn is_probabilities(list: &[u8]) -> bool {
    let is_flat = !list[1..].iter().any(|byte| b"[({".contains(byte));
    is_flat && text::count(list, b'.') >= 3 && !list.iter().any(|byte| matches!(byte, b'2'..=b'9'))
}

/// Whether `word` is like `03142`: as many different digits as a whole game has.
fn is_run_of_cells(word: &[u8]) -> bool {
    let is_new_digit = |(at, byte): (usize, &u8)| byte.is_ascii_digit() && !word[..at].contains(byte);
    (5..=9).contains(&word.len()) && word.iter().enumerate().all(is_new_digit)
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

/// The length of the words such as `, and then` that start `text`.
fn link_length(text: &[u8]) -> Option<usize> {
    let after_link = |text| LINKS.iter().find_map(|link| strip_prefix_ignoring_case(text, link.as_bytes()));
    let first = after_link(&text[text.iter().take_while(|byte| b" ,;.".contains(byte)).count()..]);
    std::iter::successors(first, |rest| after_link(rest)).last().map(|rest| text.len() - rest.len())
}
