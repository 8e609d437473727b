//! The lines that stand in and around a drawn board.

use crate::read::notation::Mark;
use crate::read::notation::cell_spelling::is_bar;
use crate::read::text::{chars, has_word, is_blank, tokens};

/// The ways to label three rows or columns.
const LABELS: [&[u8; 3]; 4] = [b"123", b"012", b"abc", b"ABC"];

/// Whether `line` is words, such as `Game 2` or `X won`, or an ornament.
pub fn is_caption(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let has_letters = line
        .iter()
        .any(|byte| matches!(byte, b'f'..=b'n' | b'p'..=b'w' | b'F'..=b'N' | b'P'..=b'W' | 0xC0..=0xE1 | 0xE3..=0xEE));
    let is_row = || {
        chars(line).filter(|symbol| is_bar(symbol)).count() > 1 && tokens(line).any(|token| Mark::of(token).is_some())
    };
    line.len() > 3 && ((has_letters && has_word(line) && !is_row()) || line.iter().all(|byte| b"*~".contains(byte)))
}

/// Whether `line` holds brackets around a digit, as a move list does.
pub fn has_list(line: &[u8]) -> bool {
    line.windows(3).any(|three| matches!(three, [b'[' | b'(', b'0'..=b'9', b',']))
}

/// Whether `line` is nothing but bars.
pub fn is_spacer(line: &[u8]) -> bool {
    !is_blank(line) && chars(line).all(|symbol| is_bar(symbol) || is_blank(symbol))
}

/// Whether `line` is like `_X_|_O_|___`.
pub fn is_underlined(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'_', _, b'_', b'|', b'_', _, b'_', b'|', b'_', _, b'_'])
}

/// Whether `line` is like `  1 2 3` or `| | a | b | c |`.
pub fn is_column_labels(line: &[u8]) -> bool {
    let symbols = || chars(line).filter(|symbol| !is_blank(symbol) && !is_bar(symbol));
    LABELS.iter().any(|labels| symbols().eq(labels.chunks(1)))
}

/// The three rows without the labels that start them, in the order in which they are drawn.
pub fn without_row_labels(rows: [&[u8]; 3]) -> Option<[&[u8]; 3]> {
    let is_margin = |symbol: &&[u8]| is_blank(symbol) || is_bar(symbol);
    let rows = rows.map(|row| &row[chars(row).take_while(is_margin).map(<[u8]>::len).sum()..]);
    let labels = rows.map(|row| row.first().copied().unwrap_or_default());
    // On a chess board the rows count upwards.
    let is_labelled = LABELS.contains(&&labels) || &labels == b"321";
    is_labelled.then(|| rows.map(|row| without_margin(&row[1..])))
}

/// `row` without the punctuation of its label, or a bar that has no twin on the right.
fn without_margin(row: &[u8]) -> &[u8] {
    let row = row.strip_prefix(b":").or(row.strip_prefix(b")")).unwrap_or(row);
    let (trimmed, bars) = (row.trim_ascii_start(), chars(row).filter(|symbol| is_bar(symbol)).count());
    chars(trimmed).next().filter(|symbol| is_bar(symbol) && bars % 2 == 1).map_or(row, |bar| &trimmed[bar.len()..])
}
