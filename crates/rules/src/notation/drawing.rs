//! What is drawn around the cells of a board: bars, rules and labels.

use crate::syntax::text::{chars, is_blank};

/// The ways to label three rows or columns.
const LABELS: [&[u8; 3]; 4] = [b"123", b"012", b"abc", b"ABC"];

/// Whether `symbol` is an upright stroke, as stands between cells.
pub fn is_bar(symbol: &[u8]) -> bool {
    symbol == b"|" || starts_with_bar(symbol)
}

pub fn starts_with_bar(text: &[u8]) -> bool {
    text.first() == Some(&0xE2) && ["│", "┃", "║"].iter().any(|bar| text.starts_with(bar.as_bytes()))
}

/// Whether `line` is drawn between or around rows. With `dash_rows`, `---` and `-|-|-` are rows.
pub fn is_rule(line: &[u8], dash_rows: bool) -> bool {
    let mut dashes = 0;
    let mut underscores = 0;
    let mut strokes = 0;
    for symbol in chars(line) {
        match symbol {
            b"-" => dashes += 1,
            b"_" => underscores += 1,
            b"+" | b"=" => strokes += 1,
            b" " | b"\t" | b"|" | b":" => {}
            _ if starts_with_bar(symbol) => {}
            // The block of box-drawing characters.
            [0xE2, 0x94 | 0x95, _] => strokes += 1,
            _ => return false,
        }
    }
    strokes > 0 || dashes > 3 || underscores > 3 || (dashes == 3 && !dash_rows)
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
    let trimmed = row.trim_ascii_start();
    let bars = chars(row).filter(|symbol| is_bar(symbol)).count();
    chars(trimmed).next().filter(|symbol| is_bar(symbol) && bars % 2 == 1).map_or(row, |bar| &trimmed[bar.len()..])
}
