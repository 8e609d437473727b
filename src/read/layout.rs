//! Everything that was decided about one input.

use super::MAX_RECORD_BYTES;
use super::array::Array;
use super::fast::after_late_closer;
use super::fault::{Fault, FaultKind};
use super::framing::json::Shape;
use super::framing::{Frame, Framed, Framing, Json, Next};
use super::input::Malformed;
use super::notation::{Coding, Record};
use super::text::{first_line, line_start, plural};

/// How many lines from the end of a chunk are tried as the place to cut it.
const LINES_TRIED: usize = 64;

/// How to read one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub(super) body: Body,
    pub(super) malformed: Malformed,
    /// The compressions and encodings that were undone.
    pub(super) layers: Vec<&'static str>,
    /// What detection decided that the user should know.
    pub(super) notes: Vec<String>,
    /// The number of records that a line above them announces.
    pub(super) announced: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Text(TextLayout),
    Array(Array),
}

impl Layout {
    fn coding(&self) -> Option<&Coding> {
        match &self.body {
            Body::Text(text) => Some(&text.coding),
            Body::Array(array) => array.coding.as_ref(),
        }
    }

    pub(crate) fn is_packed(&self) -> bool {
        self.coding().is_none()
    }

    /// Whether the records are move lists.
    pub fn has_moves(&self) -> bool {
        matches!(self.coding(), Some(Coding::Moves(_)))
    }

    /// Whether the players go by the names A and B.
    pub fn calls_players_a_and_b(&self) -> bool {
        self.coding().is_some_and(Coding::calls_players_a_and_b)
    }

    /// The decisions, as they follow "read as", given how many lines were passed over among the records.
    pub fn describe(&self, passed_over: u64, blanks: u64) -> String {
        let framing = match &self.body {
            Body::Text(text) => text.framing.describe(),
            Body::Array(array) => array.describe(),
        };
        let coding = self.coding().map_or("packed boards".into(), Coding::describe);
        let mut parts = vec![[&[&*framing, &*coding], &self.layers[..]].concat().join(", ")];
        parts.extend(self.notes.iter().cloned());
        if passed_over > 0 {
            parts.push(format!(
                "passed over {} among the records (comments, headings or spacers)",
                plural(passed_over, "line")
            ));
        }
        if blanks > 0 && matches!(&self.body, Body::Text(text) if text.may_hide_boards_in_blank_lines()) {
            parts.push(format!("{} taken for spacing, not for empty boards", plural(blanks, "blank line")));
        }
        parts.join("; ")
    }

    /// What is wrong if the input held `records` in all, malformed ones included.
    pub(super) fn check_count(&self, records: u64) -> Result<(), String> {
        match self.announced {
            Some(announced) if announced > records => Err(format!(
                "its first line announces {} and it holds {records}: restore the rest, or pass over the line with --header yes",
                plural(announced, "board")
            )),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextLayout {
    pub framing: Framing,
    pub coding: Coding,
    /// The titles and header above the data, trimmed. They recur where logs were appended.
    pub headings: Vec<Vec<u8>>,
    /// Whether comments and `end` are passed over. They are not where each line must get a verdict.
    pub passes_remarks: bool,
}

impl TextLayout {
    /// The first frame of `text`, which is not empty.
    pub fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let (frame, length) = if self.framing.is_made_of_lines() && self.is_passed_over(first_line(text).0) {
            (Frame::PassedOver, first_line(text).1)
        } else {
            self.framing.frame(text, next)?
        };
        let is_too_long = length > MAX_RECORD_BYTES && (self.framing.is_made_of_lines() || frame != Frame::Blank);
        Some(if is_too_long { (Frame::Broken(Fault::too_long(text)), MAX_RECORD_BYTES) } else { (frame, length) })
    }

    fn is_passed_over(&self, line: &[u8]) -> bool {
        let line = line.trim_ascii();
        (self.passes_remarks && is_remark(line)) || self.headings.iter().any(|heading| heading == line)
    }

    /// Reads the `text` of a frame into `record`.
    pub fn read<'a>(&self, text: &'a [u8], record: &mut Record<'a>) -> Result<(), Fault<'a>> {
        self.framing.split(text, record)?;
        self.coding.read(record)
    }

    /// The length of the longest start of `text` that is known to be whole frames.
    pub fn cut(&self, mut text: &[u8]) -> usize {
        if self.framing.is_made_of_lines() {
            text = &text[..line_start(text, text.len())];
            let mut at = text.len();
            for _ in 0..LINES_TRIED {
                at = line_start(text, at.saturating_sub(1));
                if at > 0 && self.framing.starts_frame(&text[..at], first_line(&text[at..]).0) {
                    return at;
                }
            }
        }
        let mut at = self.late_json_value(text).unwrap_or(0);
        while let Some((frame, length)) = text.get(at).and_then(|_| self.frame(&text[at..], Next::Unread)) {
            // Nothing is read past this fault, and the parser needs all the text that showed it.
            if matches!(frame, Frame::Broken(Fault { kind: FaultKind::Fatal, .. })) {
                return text.len();
            }
            at += length;
        }
        at
    }

    /// Where a value starts near the end of `text`, if that is JSON whose lines do not tell.
    fn late_json_value(&self, text: &[u8]) -> Option<usize> {
        match self.framing {
            Framing::Json(Json { shape: Shape::Values, .. }) => after_late_closer(text, b'}'),
            Framing::Json(Json { shape: Shape::Array, .. }) => {
                let item = text[after_late_closer(text, b',')?..].trim_ascii_start();
                (!item.is_empty()).then_some(text.len() - item.len())
            }
            _ => None,
        }
    }

    fn may_hide_boards_in_blank_lines(&self) -> bool {
        use super::notation::cell_spelling::Spaces;
        matches!((&self.framing, &self.coding), (Framing::Line { .. }, Coding::Cells(it)) if it.spaces == Spaces::Stripped)
    }
}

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
