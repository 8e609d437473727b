//! The start of a text, as detection sees it.

use tictally_rules::syntax::remark::is_remark;
use tictally_rules::syntax::text::{first_line, is_blank, line_start, lines, offset_in};

use crate::read::options::{Malformed, ReadOptions};
use crate::read::records::{Frame, Framing, Next};

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// The start of the text, or all of it.
    pub text: &'a [u8],
    pub next: Next,
    pub options: &'a ReadOptions,
    /// The most records that are looked at.
    pub most: usize,
    /// Whether the readings are wanted only to offer their settings.
    pub is_for_advice: bool,
    /// Whether the records are the items of a collection, in which a number is an index from 0.
    pub is_nested: bool,
}

/// The text of one frame, and the fields in it. A broken frame has none.
#[derive(Clone)]
pub struct SampledRow<'a> {
    pub text: &'a [u8],
    pub fields: Vec<&'a [u8]>,
}

impl<'a> Sample<'a> {
    /// The frames from offset `start` on, each with its text.
    pub fn frames(self, start: usize, framing: &Framing) -> impl Iterator<Item = (Frame<'a>, &'a [u8])> {
        let is_cut_anywhere = self.next == Next::Unread && framing.is_made_of_lines();
        let end = if is_cut_anywhere { line_start(self.text, self.text.len()) } else { self.text.len() };
        let mut rest = self.text.get(start..end).unwrap_or_default();
        std::iter::from_fn(move || {
            let (line, length) = if framing.is_made_of_lines() { first_line(rest) } else { (rest, 0) };
            // In a table only the columns tell a comment from a row.
            let is_comment = length > 0 && is_remark(line.trim_ascii()) && !matches!(framing, Framing::Table(_));
            let (frame, length) = if is_comment {
                (Frame::PassedOver, length)
            } else {
                rest.first().and_then(|_| framing.frame(rest, self.next))?
            };
            let text = rest.split_off(..length)?;
            rest = if frame.is_fatal() { &[] } else { rest };
            Some((frame, text))
        })
    }

    /// The first records from offset `start` on, as `split` gives their fields.
    pub fn rows(
        self,
        start: usize,
        framing: &Framing,
        mut split: impl FnMut(&'a [u8]) -> Vec<&'a [u8]>,
    ) -> Vec<SampledRow<'a>> {
        let rows = self.frames(start, framing).filter_map(|(frame, text)| match frame {
            Frame::Record(text) => Some(SampledRow { text, fields: split(text) }),
            Frame::Broken(_) => Some(SampledRow { text, fields: Vec::new() }),
            Frame::Blank | Frame::PassedOver => None,
        });
        rows.take(self.most).collect()
    }

    /// The first line that is neither blank nor a comment, or else the first that is not blank.
    pub fn first_line(self) -> &'a [u8] {
        let mut filled = lines(self.text).filter(|line| !is_blank(line)).peekable();
        let first = filled.peek().copied().unwrap_or_default();
        filled.find(|line| !is_remark(line.trim_ascii())).unwrap_or(first)
    }

    pub fn offset(self, part: &[u8]) -> usize {
        offset_in(self.text, part)
    }

    /// Whether each line must get a verdict, so that a title cannot be told from a bad answer.
    pub fn grades_each_line(self) -> bool {
        self.options.malformed == Malformed::Invalid
    }
}
