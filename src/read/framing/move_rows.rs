//! Games that have a row, or a JSON value, for each move.

use super::frame::{Frame, Framed, Next};
use crate::read::limits::MAX_RECORD_BYTES;

/// What ends a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GameEnd {
    /// The first of a row's picked fields changes.
    Column,
    BlankLine,
    /// Only the end of the input, as in a JSON array.
    Input,
}

/// The rows of the game that starts `text`. `row` frames one, and `game_of` gives its game if it can be split.
pub fn frame<'a>(
    text: &'a [u8],
    next: Next,
    game_end: GameEnd,
    row: impl Fn(&'a [u8]) -> Framed<'a>,
    game_of: impl Fn(&'a [u8]) -> Option<&'a [u8]>,
) -> Framed<'a> {
    let (mut at, mut end, mut game) = (0, 0, None);
    while at < text.len() && at <= MAX_RECORD_BYTES {
        let (frame, length) = row(&text[at..])?;
        let is_fatal = frame.is_fatal();
        let ends_game = match frame {
            Frame::Blank | Frame::PassedOver if at == 0 => return Some((frame, length)),
            Frame::Broken(_) if is_fatal && at == 0 => return Some((frame, length)),
            Frame::Blank => game_end == GameEnd::BlankLine,
            Frame::Record(row) if game_end == GameEnd::Column => {
                game_of(row).is_some_and(|id| *game.get_or_insert(id) != id)
            }
            // A broken row spoils its game, and must not split it in two.
            _ => is_fatal,
        };
        if ends_game {
            return Some((Frame::Record(&text[..end]), end));
        }
        at += length;
        if !matches!(frame, Frame::Blank | Frame::PassedOver) {
            end = at;
        }
    }
    (next != Next::Unread || at > MAX_RECORD_BYTES).then_some((Frame::Record(&text[..end]), end))
}
