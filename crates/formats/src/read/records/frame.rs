//! What every framing gives.

use tictally_rules::syntax::parse_error::ParseError;

/// What follows a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// Unknown: its last record may go on.
    Unread,
    /// The start of another record.
    Record,
    Nothing,
}

#[derive(Debug, PartialEq)]
pub enum Frame<'a> {
    Record(&'a [u8]),
    /// White space, a rule between grids, or the prose that records are taken from.
    Blank,
    /// A comment, a repeated heading or the like, which is reported.
    PassedOver,
    Broken(ParseError<'a>),
}

impl Frame<'_> {
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Broken(error) if error.kind.is_fatal())
    }
}

/// A frame and its length, or nothing if that depends on text that is still unread.
pub type Framed<'a> = Option<(Frame<'a>, usize)>;
