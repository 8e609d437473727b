//! Move lists, one to a line unless one wraps.

use tictally_rules::syntax::brackets::opened;
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::limits::{MAX_DEPTH, MAX_RECORD_BYTES};
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{first_line, is_blank, lines_upwards, span};

use super::frame::{Frame, Framed, Next};

fn is_indented(line: &[u8]) -> bool {
    matches!(line, [b' ' | b'\t', ..]) && !is_blank(line)
}

fn ends_in_comma(line: &[u8]) -> bool {
    line.trim_ascii_end().ends_with(b",")
}

/// Whether nothing in either line suggests that `line` goes on from `above`.
fn stands_apart(above: &[u8], line: &[u8]) -> bool {
    let is_left_open = matches!(above.trim_ascii_end(), [] | [.., b',' | b'[' | b'(' | b'{']);
    !is_left_open && !is_indented(line) && !matches!(line, [] | [b',' | b']' | b')' | b'}', ..]) && opened(line) >= 0
}

pub fn starts_frame(above: &[u8], line: &[u8]) -> bool {
    lines_upwards(above).next().is_some_and(|above| stands_apart(above, line))
}

pub fn frame(text: &[u8], next: Next) -> Framed<'_> {
    let (first, first_length) = first_line(text);
    let mut last = first;
    let mut end = first_length;
    let mut depth = opened(first);
    let is_bare = depth <= 0;
    while depth > 0 || (is_bare && ends_in_comma(last)) {
        if end > MAX_RECORD_BYTES {
            return Some((Frame::Broken(ParseError::new(first, ParseErrorKind::TooLong)), first_length));
        } else if depth > MAX_DEPTH as i64 {
            // A chunk may end after the first line, so the error must follow from that line alone.
            let too_deep = ParseError::new(first, ParseErrorKind::TooDeep { is_fatal: false });
            let frame = if end == first_length { Frame::Broken(too_deep) } else { Frame::Record(first) };
            return Some((frame, first_length));
        } else if end == text.len() && next == Next::Unread {
            return None;
        }
        let (line, length) = first_line(&text[end..]);
        if depth > 0 && (length == 0 || stands_apart(last, line)) {
            // The list never closes. Only its first line is lost, since those below may be whole lists.
            return Some((Frame::Record(first), first_length));
        } else if depth <= 0 && !is_indented(line) {
            break;
        }
        last = line;
        end += length;
        depth += opened(line);
    }
    Some((Frame::Record(span(text, first, last)), end))
}
