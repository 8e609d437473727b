//! Boards drawn as three rows.

use super::{Frame, Framed, Next};
use crate::read::fault::{Fault, FaultKind};
use crate::read::notation::cell_spelling::is_rule;
use crate::read::text::{self, first_line, is_blank, lines, lines_upwards, plural};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid {
    /// `---` is a row of empty cells and no rule.
    pub dash_rows: bool,
    /// Three spaces are a row of empty cells and no blank line.
    pub space_rows: bool,
    /// A blank line follows every line.
    pub double_spaced: bool,
}

/// The lines between two rows.
#[derive(Clone, Copy, Default)]
struct Gap {
    blanks: usize,
    rules: usize,
}

impl Grid {
    /// Adds `line` to `gap`, unless it is a row.
    fn widens(&self, gap: &mut Gap, line: &[u8]) -> bool {
        let blank = is_blank(line) && !(self.space_rows && line == b"   ");
        let rule = !blank && is_rule(line, self.dash_rows);
        gap.blanks += usize::from(blank);
        gap.rules += usize::from(rule);
        blank || rule
    }

    /// Whether the rows on either side of `gap` belong to different grids.
    fn parts(&self, gap: Gap) -> bool {
        gap.rules > 1 || (gap.rules == 0 && gap.blanks > usize::from(self.double_spaced))
    }

    pub fn rows<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        lines(text).filter(|line| !self.widens(&mut Gap::default(), line))
    }

    pub(super) fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let (top, mut end) = first_line(text);
        if self.widens(&mut Gap::default(), top) {
            // One or two lines such as `---` are rules, but three are an empty board, which must not vanish.
            let dashes = lines(text).take(3).take_while(|line| is_rule(line, false) && !is_rule(line, true)).count();
            let length = (0..dashes).fold(0, |at, _| at + first_line(&text[at..]).1);
            return match dashes {
                3 => Some((
                    Frame::Broken(Fault::new(top, "dashes were taken for rules: write `.` for an empty cell")),
                    length,
                )),
                1 | 2 if length == text.len() && next == Next::Unread => None,
                _ => Some((Frame::Blank, end)),
            };
        }
        // A caption must not take the place of a row, or the grid below it would be lost too.
        if is_caption(top.trim_ascii()) {
            let problem =
                format!("{} is no row of a grid: remove it, or start it with #", text::shown(top.trim_ascii()));
            return Some((Frame::Broken(Fault::new(top, problem)), end));
        }
        let (mut rows, mut at, mut gap, mut first_rules) = (1, end, Gap::default(), None);
        while rows < 3 && at < text.len() {
            let (line, length) = first_line(&text[at..]);
            if !self.widens(&mut gap, line) {
                // A grid has a rule under both of its upper rows, or under neither.
                if self.parts(gap) || *first_rules.get_or_insert(gap.rules) != gap.rules {
                    break;
                }
                (rows, end, gap) = (rows + 1, at + length, Gap::default());
            }
            at += length;
        }
        if rows == 3 {
            return Some((Frame::Record(&text[..end]), end));
        } else if at == text.len() && next == Next::Unread {
            return None;
        }
        let problem = format!(
            "this grid has {} and needs 3: add what is missing, with `.` for an empty cell",
            plural(rows, "row")
        );
        let is_cut_off = at == text.len() && next == Next::Nothing;
        let kind = if is_cut_off { FaultKind::CutOff } else { FaultKind::Malformed };
        Some((Frame::Broken(Fault::new(top, problem).of_kind(kind)), end))
    }

    pub(super) fn starts_frame(&self, above: &[u8], line: &[u8]) -> bool {
        let mut gap = Gap::default();
        !self.widens(&mut gap, line) && lines_upwards(above).any(|line| !self.widens(&mut gap, line)) && self.parts(gap)
    }
}

/// Whether `line` is words, such as `Game 2` or `X wins`, with nothing between cells in it.
fn is_caption(line: &[u8]) -> bool {
    let letters = line.iter().filter(|byte| byte.is_ascii_alphabetic() && !b"xoabeXOABE".contains(byte)).count();
    letters > 1 && line.len() > 3 && !line.iter().any(|byte| b"|,[\xE2".contains(byte))
}
