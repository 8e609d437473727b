//! The lines that stand in and around a drawn board.

use tictally_rules::notation::Mark;
use tictally_rules::notation::drawing::is_bar;
use tictally_rules::syntax::text::{chars, has_word, is_blank, tokens};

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
