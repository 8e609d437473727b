//! Lines that are written for people, among the records.

use super::text::words;

/// Whether a trimmed line is a comment, a Markdown fence, or the `end` that closes a contest's input.
pub fn is_remark(line: &[u8]) -> bool {
    match line {
        // As in `#O.X..O..` or `#,o,x,...`: a damaged first cell.
        [b'#' | b'%', b'x' | b'X' | b'o' | b'O' | b'.' | b'_' | b',' | b'|', rest @ ..] => {
            rest.iter().take(2).any(|byte| byte.is_ascii_alphabetic() && !b"xobXOB".contains(byte))
        }
        // As in `#1,XO.X..O..`: a numbered record.
        [b'#', b'0'..=b'9', rest @ ..] => {
            !rest.iter().find(|byte| !byte.is_ascii_digit()).is_some_and(|byte| b",;|\t".contains(byte))
        }
        // As in `##X#O####`: a mark for empty cells that is not read.
        [b'#', rest @ ..] if rest.contains(&b'#') && rest.iter().all(|byte| b"#xXoO ".contains(byte)) => {
            !rest.iter().any(u8::is_ascii_alphabetic)
        }
        [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        _ => line.eq_ignore_ascii_case(b"end"),
    }
}

/// Whether `line` starts with a comment's sign and a space, unlike `#1fan`.
pub fn is_set_off(line: &[u8]) -> bool {
    matches!(words(line).next(), Some(b"#" | b"##" | b"%" | b"%%" | b"//" | b"```"))
}
