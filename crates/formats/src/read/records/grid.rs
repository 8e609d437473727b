//! Boards drawn as three rows.

use tictally_rules::notation::drawing::{is_column_labels, is_rule, without_row_labels};
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::parse_error::ParseError;
use tictally_rules::syntax::text::{first_line, is_blank, lines, lines_upwards};

use super::frame::{Frame, Framed, Next};
use super::grid_lines::{has_list, is_caption, is_spacer, is_underlined};

/// The drawings whose other lines would read as rows. Each letter is a line:
/// a `R`ow, an `U`nderlined row, a `S`pacer, a `s`pacer that may be left out, or a rule.
pub const OUTLINES: [&str; 5] = ["SRS-SRS-SRS", "SR-SR-SRs", "SRSRSRS", "RSRSR", "UUR"];
/// A Markdown table whose head is the top row, or is empty.
pub const MARKDOWN: [&str; 2] = ["R-RR", "S-RRR"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid {
    /// `---` is a row of empty cells and no rule.
    pub dash_rows: bool,
    /// Three spaces are a row of empty cells and no blank line.
    pub space_rows: bool,
    /// A blank line follows every line.
    pub double_spaced: bool,
    /// Lines of words stand between the grids.
    pub captions: bool,
    pub column_labels: bool,
    pub row_labels: bool,
    pub outline: Option<&'static str>,
}

/// The lines between two rows.
#[derive(Clone, Copy, Default)]
struct Gap {
    blanks: usize,
    rules: usize,
}

/// How many rows were found, where the last ends, and whether more text could have added to them.
struct GridExtent {
    rows: usize,
    end: usize,
    is_open: bool,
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

    pub fn passes_over(&self, line: &[u8]) -> bool {
        self.captions && is_caption(line) && !has_list(line)
    }

    fn is_gap(&self, line: &[u8]) -> bool {
        self.widens(&mut Gap::default(), line)
    }

    /// Whether the rows on either side of `gap` belong to different grids.
    fn parts(&self, gap: Gap) -> bool {
        gap.rules > 1 || (gap.rules == 0 && gap.blanks > usize::from(self.double_spaced))
    }

    /// Adds the rows of a frame's `text` to `fields`.
    pub(super) fn split<'a>(&self, text: &'a [u8], fields: &mut Vec<&'a [u8]>) -> Result<(), ParseError<'a>> {
        let text = &text[self.labels_length(text)..];
        match self.outline {
            None => fields.extend(lines(text).filter(|line| !self.is_gap(line))),
            Some(outline) => {
                fields.extend(
                    lines(text).zip(outline.bytes()).filter(|(_, kind)| b"RU".contains(kind)).map(|pair| pair.0),
                );
            }
        }
        if self.row_labels {
            let rows = fields[..].try_into().ok().and_then(without_row_labels);
            *fields = rows.ok_or(ParseError::new(text, ParseErrorKind::Unlabelled))?.into();
        } else if self.outline == Some("UUR") {
            let middle =
                |cell: &'a [u8]| if cell.len() == 3 && cell[0] == b'_' && cell[2] == b'_' { &cell[1..2] } else { cell };
            *fields = fields.iter().flat_map(|row| row.trim_ascii().split(|&byte| byte == b'|')).map(middle).collect();
        }
        Ok(())
    }

    pub(super) fn frame<'a>(&self, text: &'a [u8], next: Next) -> Framed<'a> {
        let (top, top_length) = first_line(text);
        let broken = |kind, length| Some((Frame::Broken(ParseError::new(top, kind)), length));
        if self.is_gap(top) && !(self.outline == Some("UUR") && is_underlined(top)) {
            // One or two lines such as `---` are rules, but three are an empty board, which must not vanish.
            let dashes = lines(text).take(3).take_while(|line| is_rule(line, false) && !is_rule(line, true)).count();
            let length = (0..dashes).fold(0, |at, _| at + first_line(&text[at..]).1);
            return match dashes {
                3 => broken(ParseErrorKind::DashesAsRules, length),
                1 | 2 if length == text.len() && next == Next::Unread => None,
                _ => Some((Frame::Blank, top_length)),
            };
        } else if is_caption(top) {
            // A caption must not take the place of a row, or the grid below it would be lost too.
            return if self.passes_over(top) {
                Some((Frame::PassedOver, top_length))
            } else {
                broken(ParseErrorKind::Caption, top_length)
            };
        } else if self.column_labels && !is_column_labels(top) {
            return broken(ParseErrorKind::Unlabelled, top_length);
        }
        let start = self.labels_length(text);
        let GridExtent { rows, end, is_open } = match self.outline {
            None => self.extent(&text[start..]),
            Some(outline) => outlined_extent(outline, &text[start..]),
        };
        let end = top_length.max(start + end);
        match rows {
            _ if is_open && next == Next::Unread => None,
            3 => Some((Frame::Record(&text[..end]), end)),
            found => broken(ParseErrorKind::RowCount { found, is_cut_off: is_open && next == Next::Nothing }, end),
        }
    }

    /// The length of the line of column labels that starts `text`, with any rule below it.
    fn labels_length(&self, text: &[u8]) -> usize {
        if !self.column_labels {
            return 0;
        }
        let labels = first_line(text).1;
        let (below, length) = first_line(&text[labels..]);
        labels + if self.is_gap(below) { length } else { 0 }
    }

    fn extent(&self, text: &[u8]) -> GridExtent {
        let mut rows = 0;
        let mut at = 0;
        let mut end = 0;
        let mut gap = Gap::default();
        let mut first_gap = None;
        while rows < 3 && at < text.len() {
            let (line, length) = first_line(&text[at..]);
            if !self.widens(&mut gap, line) {
                if (rows > 0 && self.parts(gap)) || (self.captions && is_caption(line)) {
                    break;
                }
                // A grid has a rule under both of its upper rows, or under neither. Else it ends at the wider gap,
                // so that a damaged border does not take a row of the next grid with it.
                match first_gap {
                    None if rows == 1 => first_gap = Some((gap, end)),
                    Some((first, end)) if first.rules > 0 && first.blanks > gap.blanks => {
                        return GridExtent { rows: 1, end, is_open: false };
                    }
                    Some((first, _)) if first.rules != gap.rules => break,
                    _ => {}
                }
                rows += 1;
                end = at + length;
                gap = Gap::default();
            }
            at += length;
        }
        GridExtent { rows, end, is_open: rows < 3 && at == text.len() }
    }

    pub(super) fn starts_frame(&self, above: &[u8], line: &[u8]) -> bool {
        let mut gap = Gap::default();
        self.outline.is_none()
            && !self.column_labels
            && !self.is_gap(line)
            && lines_upwards(above).any(|line| !self.widens(&mut gap, line))
            && self.parts(gap)
    }

    pub(super) fn describe(&self) -> String {
        let is_labelled = self.column_labels || self.row_labels;
        let extras = [(self.captions, "captions"), (is_labelled, "labels"), (self.outline.is_some(), "padding")];
        let extras: Vec<_> = extras.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect();
        if extras.is_empty() { "grid".into() } else { format!("grid (with {})", extras.join(" and ")) }
    }
}

fn outlined_extent(outline: &str, text: &[u8]) -> GridExtent {
    let mut rows = 0;
    let mut end = 0;
    for kind in outline.bytes() {
        let (line, length) = first_line(&text[end..]);
        let fits = match kind {
            b'R' => !is_blank(line),
            b'U' => is_underlined(line),
            b'-' => is_rule(line, false),
            _ => is_spacer(line),
        };
        if !fits {
            return GridExtent { rows: if kind == b's' { rows } else { rows.min(2) }, end, is_open: length == 0 };
        }
        rows += usize::from(b"RU".contains(&kind));
        end += length;
    }
    GridExtent { rows, end, is_open: false }
}
