//! Finding the nine cells in the text of a board.

use super::drawing::{is_bar, is_column_labels, is_rule, starts_with_bar, without_row_labels};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::limits::MAX_DEPTH;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::{self, chars, is_blank, quoted, unquote, words};

/// What the spaces at either end of a run of cells, such as ` XO`, mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spaces {
    /// Nothing: empty cells have a mark.
    Ignored,
    /// They are empty cells.
    Cells,
    /// They are empty cells, and an editor has stripped those at the end.
    Stripped,
}

/// The text of each cell, from one field that holds them all, a field a row or a field a cell.
pub fn spell<'a>(fields: &[&'a [u8]], spaces: Spaces) -> Result<[&'a [u8]; 9], ParseError<'a>> {
    let mut cells: [&[u8]; 9] = [&[]; 9];
    match *fields {
        [whole] => spell_whole(unquote(whole), spaces, &mut cells)?,
        [_, _, _] => {
            for (row, cells) in fields.iter().zip(cells.chunks_mut(3)) {
                spell_row(unquote(row), spaces, cells)?;
            }
        }
        _ => fill(&mut cells, fields.iter().map(|field| unquote(field)))
            .map_err(|found| wrong_count(fields.first().unwrap_or(&cells[0]), found, 9))?,
    }
    Ok(cells)
}

fn spell_whole<'a>(text: &'a [u8], spaces: Spaces, cells: &mut [&'a [u8]; 9]) -> Result<(), ParseError<'a>> {
    if text.contains(&b'\n') {
        let rows: Vec<_> = text::lines(text).filter(|line| !line.is_empty() && !is_rule(line, false)).collect();
        let dashes: Vec<_> = text::lines(text).filter(|line| !is_blank(line) && !is_rule(line, true)).collect();
        let tokenize_rows = |lines: Vec<&'a [u8]>| match lines[..] {
            [side_fields, a, b, c] if is_column_labels(side_fields) => {
                spell(&without_row_labels([a, b, c]).unwrap_or([a, b, c]), spaces).ok()
            }
            [_, _, _] => spell(&lines, spaces).ok(),
            _ => None,
        };
        if let Some(drawn) = [rows, dashes].into_iter().find_map(tokenize_rows) {
            *cells = drawn;
            return Ok(());
        }
    }
    let pieces = pieces(text)?;
    match pieces[..] {
        [run] => spell_run(run, spaces, cells),
        // ` X | O | X ` is one row of a grid, and not three rows with spaces for empty cells.
        [_, _, _] if chars(text).any(is_bar) && pieces.iter().all(|piece| chars(piece.trim_ascii()).count() < 2) => {
            Err(wrong_count(text, 3, 9))
        }
        [_, _, _] => {
            spell(&pieces, if spaces == Spaces::Stripped { Spaces::Cells } else { spaces }).map(|rows| *cells = rows)
        }
        _ => fill(cells, pieces.into_iter()).map_err(|found| wrong_count(text, found, 9)),
    }
}

fn spell_row<'a>(text: &'a [u8], spaces: Spaces, cells: &mut [&'a [u8]]) -> Result<(), ParseError<'a>> {
    let pieces = pieces(text)?;
    let inner = match pieces[..] {
        // Bars down both sides, around three cells or around a run such as `X O _`.
        [left, .., right] if pieces.len() == 5 && is_blank(left) && is_blank(right) => &pieces[1..4],
        // A wide blank on the left is itself a cell.
        [left, run, right]
            if is_blank(left)
                && is_blank(right)
                && (left.len() < 5 || words(run).count() > 1)
                && spell_run(run, Spaces::Ignored, cells).is_ok() =>
        {
            return Ok(());
        }
        [run] => return spell_run(run, spaces, cells),
        _ => &pieces,
    };
    fill(cells, inner.iter().copied()).map_err(|found| wrong_count(text, found, 3))
}

/// Cells with no separator but white space: `X O .`, `XO.` or `XO. X.. O..`.
fn spell_run<'a>(text: &'a [u8], spaces: Spaces, cells: &mut [&'a [u8]]) -> Result<(), ParseError<'a>> {
    let wanted = cells.len();
    let trimmed = text.trim_ascii();
    // In `| X O   |` each cell has its place, and the last is empty.
    let is_set_out = matches!(text, [b' ', _, b' ', _, b' ', _, b' ']);
    if (is_set_out && fill(cells, text.chunks(1).skip(1).step_by(2)).is_ok())
        || fill(cells, words(text)).is_ok()
        || (text.contains(&b'\t') && fill(cells, text.split(|&byte| byte == b'\t')).is_ok())
        || (!trimmed.contains(&b'\t') && fill(cells, chars(trimmed)).is_ok())
        || (words(text).all(|word| chars(word).count() == 3) && fill(cells, words(text).flat_map(chars)).is_ok())
    {
        return Ok(());
    }
    let is_whole = match spaces {
        Spaces::Ignored => false,
        // With space to spare at both ends, there is no telling which are the cells.
        Spaces::Cells => text.len() == wanted || (text.len() > wanted && !text.starts_with(b" ")),
        Spaces::Stripped => true,
    };
    if is_whole && text.trim_ascii_end().len() <= wanted && text.is_ascii() && !text.contains(&b'\t') {
        let padded = chars(text).chain(std::iter::repeat(&text[text.len()..]));
        return fill(cells, padded.take(wanted)).map_err(|found| wrong_count(text, found, wanted));
    }
    let is_spaced = words(text).count() > 1 && words(text).all(|word| word.len() == 1 || text::number(word).is_some());
    Err(wrong_count(trimmed, if is_spaced { words(text).count() } else { chars(trimmed).count() }, wanted))
}

/// Fills `cells` from exactly as many `items`, or says how many there are.
fn fill<'a>(cells: &mut [&'a [u8]], items: impl Iterator<Item = &'a [u8]>) -> Result<(), usize> {
    let mut found = 0;
    for item in items {
        if let Some(cell) = cells.get_mut(found) {
            // A blank cell keeps its middle byte, where a mark would stand.
            *cell = if is_blank(item) { &item[item.len() / 2..][..item.len().min(1)] } else { item.trim_ascii() };
        }
        found += 1;
    }
    if found == cells.len() { Ok(()) } else { Err(found) }
}

fn wrong_count<'a>(at: &'a [u8], found: usize, wanted: usize) -> ParseError<'a> {
    ParseError::new(at, ParseErrorKind::CellCount { found, wanted })
}

#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    Edge,
    Separator,
    Open,
    Close,
    /// A separator just after a closing bracket or quote.
    Spent,
}

/// Splits `text` at separators, brackets and quotes. A blank between separators is a piece too.
fn pieces(text: &[u8]) -> Result<Vec<&[u8]>, ParseError<'_>> {
    use Boundary::{Close, Edge, Open, Separator, Spent};
    let mut pieces = Vec::with_capacity(9);
    let mut start = 0;
    let mut at = 0;
    let mut before = Edge;
    let mut depth = 0usize;
    // Beside another separator, a colon ends an id or a key.
    let has_only_colons = text.contains(&b':') && !text.iter().any(|byte| b",;|/".contains(byte));
    let mut is_at_start = true;
    loop {
        let (boundary, length) = match &text[at..] {
            [] => (Edge, 0),
            [b',' | b';' | b'|' | b'/', ..] => (Separator, 1),
            [b':', ..] if has_only_colons => (Separator, 1),
            rest if starts_with_bar(rest) => (Separator, 3),
            [b'[' | b'(' | b'{', ..] => (Open, 1),
            [b']' | b')' | b'}', ..] => (Close, 1),
            rest => {
                at += 1;
                if is_at_start && let Some((inside, length)) = quoted(rest) {
                    pieces.push(inside);
                    at += length - 1;
                    start = at;
                    before = Close;
                } else {
                    is_at_start &= rest[0].is_ascii_whitespace();
                }
                continue;
            }
        };
        let piece = &text[start..at];
        let is_slot = matches!((before, boundary), (Edge, Edge) | (Open, Close) | (Separator, Edge | Close))
            || (boundary == Separator && before != Close);
        if is_slot || !is_blank(piece) {
            pieces.push(piece);
        }
        match boundary {
            Edge => return Ok(pieces),
            Open if depth == MAX_DEPTH => {
                return Err(ParseError::new(&text[at..], ParseErrorKind::TooDeep { is_fatal: false }));
            }
            Open => depth += 1,
            Close => depth = depth.saturating_sub(1),
            Separator | Spent => {}
        }
        at += length;
        // The comma after a bracket or quote ends no piece, and need not start one.
        let is_spent = boundary == Separator && before == Close && is_blank(piece);
        start = at;
        before = if is_spent { Spent } else { boundary };
        is_at_start = true;
    }
}
