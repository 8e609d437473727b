//! Boards and move lists amid free text.

use tictally_rules::notation::extract::{Finder, Fragment, MOST_BYTES};

use super::frame::{Frame, Framed, Next};

/// The record that starts `text`, or else the prose up to the next record or line.
pub fn frame<'a>(finder: &Finder, text: &'a [u8], next: Next) -> Framed<'a> {
    let mut at = 0;
    let sees_enough = |at: usize| next != Next::Unread || at + MOST_BYTES <= text.len();
    while at < text.len() && !text[..at].ends_with(b"\n") && sees_enough(at) {
        match finder.step(&text[at..]) {
            (Fragment::Move | Fragment::Prose, length) => at += length,
            (_, length) if at == 0 => return Some((Frame::Record(&text[..length]), length)),
            _ => break,
        }
    }
    (at > 0).then_some((Frame::Blank, at))
}
