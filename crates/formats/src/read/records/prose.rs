//! Boards and move lists amid free text.

use tictally_rules::notation::extract::{Finder, MOST_BYTES, Piece};

use super::frame::{Frame, Framed, Next};

/// The record that starts `text`, or else the prose up to the next record or line.
pub fn frame<'a>(finder: &Finder, text: &'a [u8], next: Next) -> Framed<'a> {
    let mut at = 0;
    while at < text.len() && !text[..at].ends_with(b"\n") && (next != Next::Unread || at + MOST_BYTES <= text.len()) {
        match finder.step(&text[at..]) {
            (Piece::Move | Piece::Prose, length) => at += length,
            (_, length) if at == 0 => return Some((Frame::Record(&text[..length]), length)),
            _ => break,
        }
    }
    (at > 0).then_some((Frame::Blank, at))
}
