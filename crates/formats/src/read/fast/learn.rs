//! Generalising from one record to its shape, never further than the plain parser would agree.

use std::ops::{Range, RangeInclusive};

use tictally_rules::game::{Board, Move, Player};
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{CellCoding, Coding, MoveCoding, RawRecord};
use tictally_rules::syntax::remark::is_remark;
use tictally_rules::syntax::text::{self, offset_in};

use super::shape::{DigitLines, Ending, Filler, MAX_BYTES, O_OPENS, Remembered, Shape};
use crate::read::records::reading::Reading;
use crate::read::records::table::TOTALS;
use crate::read::records::{Frame, Framing, Json, Next, json};

/// What a text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// A whole record, whose shape must also show where it ends.
    Frame,
    /// A field whose end is known.
    Field,
}

/// The shape of `text`, which was read as `record`, if it can have one.
pub fn shape_of(
    layout: &Reading,
    text: &[u8],
    record: &RawRecord,
    extent: Extent,
    symbols: &mut [Option<u8>; 3],
) -> Option<Shape> {
    // Whether a void row or a comment is a record depends on more than its shape.
    if text.len() >= MAX_BYTES || record.was_copied || layout.is_void(record) || is_remark(text.trim_ascii()) {
        return None;
    }
    let closer = if extent == Extent::Frame { closer(layout, text) } else { text.len().checked_sub(1) };
    let mut shape = Shape::exactly(text, closer?);
    for field in &record.others {
        loosen(&mut shape, &layout.framing, field, offset_in(text, field));
    }
    shape.side_field = side_field(text, record);
    match &layout.coding {
        Coding::Cells(coding) => {
            vary_cells(&mut shape, coding, text, record, symbols, |probe| read_plainly(layout, probe, extent))
        }
        Coding::Moves(coding) => vary_moves(&mut shape, coding, text, record)?,
        Coding::Planes(_) | Coding::Mixed(_) => return None,
    }
    let indent = offset_in(text, text::first_line(text).0.trim_ascii_start());
    let fits = |heading: &Vec<u8>| heading.iter().enumerate().all(|(at, &byte)| shape.allows(indent + at, byte));
    let could_be_heading = layout
        .headings
        .iter()
        .any(|heading| heading.len() == text::first_line(text).0.trim_ascii().len() && fits(heading));
    let start = usize::from(text.starts_with(b"\""));
    let spells = |word: &&str| {
        (start..)
            .zip(word.bytes())
            .all(|(at, letter)| shape.allows(at, letter) || shape.allows(at, letter.to_ascii_uppercase()))
    };
    let could_be_total = layout.may_be_total(record) && TOTALS.iter().any(spells);
    (!could_be_heading && !could_be_total).then_some(shape)
}

/// What to remember of the whole record `text`, which was read as `record`, and how it ends.
pub fn seen_of(layout: &Reading, text: &[u8], record: &RawRecord) -> Option<(Remembered, Ending)> {
    let ending = Ending::of(text, closer(layout, text).filter(|_| text.len() < MAX_BYTES && !layout.is_void(record))?);
    let lines = text::count(text, b'\n') as u8;
    Some((Remembered { board: record.board, lines, side_field: side_field(text, record) }, ending))
}

fn side_field(text: &[u8], record: &RawRecord) -> Range<u8> {
    record
        .side_fields
        .first()
        .map_or(0..0, |field| offset_in(text, field) as u8..(offset_in(text, field) + field.len()) as u8)
}

/// The filler that `lines` are, if the `frame` that ends them is no record wherever it stands.
pub fn filler_of(layout: &Reading, lines: &[u8], frame: &Frame) -> Option<Filler> {
    let last = text::lines_upwards(lines).next().filter(|_| lines.len() < MAX_BYTES && lines.ends_with(b"\n"))?;
    let mut shape = Shape::exactly(lines, lines.len() - 1);
    match (frame, &layout.framing) {
        (Frame::Blank, framing) if framing.has_a_record_a_line() => Some(Filler { shape, is_reported: false }),
        // Between bars, a number could turn a caption into a row.
        (Frame::PassedOver, Framing::Grid(grid))
            if grid.passes_over(last) && last.is_ascii() && !last.contains(&b'|') =>
        {
            for at in (0..lines.len()).filter(|&at| lines[at].is_ascii_digit()) {
                shape.allow(at, b'0'..=b'9');
            }
            Some(Filler { shape, is_reported: true })
        }
        _ => None,
    }
}

/// The kind of line of digits that `text` is, if it is one. It has a shape, and was read as `record`.
pub fn digits_of(coding: &Coding, text: &[u8], record: &RawRecord) -> Option<DigitLines> {
    let Coding::Moves(MoveCoding { style: Style::Numbers, base, .. }) = coding else { return None };
    let (digits, end) = text.split_at_checked(record.moves.len())?;
    (digits.iter().all(u8::is_ascii_digit) && matches!(end, b"\n" | b"\r\n")).then(|| DigitLines {
        first: b'0' + base,
        ends_in_return: end.len() == 2,
        counts: 1 << digits.len(),
    })
}

/// The offset of the byte that closes the record in `text`, if its frame ends there whatever follows.
fn closer(layout: &Reading, text: &[u8]) -> Option<usize> {
    let closed = match &layout.framing {
        Framing::Json(Json { shape: json::JsonShape::Array, .. }) => {
            text.trim_ascii_end().strip_suffix(b",")?.trim_ascii_end()
        }
        Framing::Json(Json { shape: json::JsonShape::Values, .. }) | Framing::Grid(_) => text,
        _ => text
            .get(..text::first_line(text).1)
            .filter(|line| *line == text && layout.frame(text, Next::Unread).is_some())?,
    };
    closed
        .last()
        .filter(|byte| if layout.framing.is_made_of_lines() { **byte == b'\n' } else { b"}]\"".contains(byte) })?;
    Some(closed.len() - 1)
}

/// Lets a field that is not read hold other text that would be delimited in the same way.
fn loosen(shape: &mut Shape, framing: &Framing, field: &[u8], start: usize) {
    const DIGITS: RangeInclusive<u8> = b'0'..=b'9';
    const LOWER_CASE: RangeInclusive<u8> = b'a'..=b'z';
    // Capitals, digits, and the `-` and `.` of an empty cell.
    const UPPER_CASE: RangeInclusive<u8> = b'-'..=b'Z';
    // A quote or bracket might begin to enclose something if the letter before it changed.
    // So might `#1` begin a comment.
    if field.iter().any(|byte| b"\\'({".contains(byte)) || matches!(field.trim_ascii(), [_, b'[', ..] | [b'#', ..]) {
        return;
    }
    let mut is_in_string = false;
    for (at, &byte) in field.iter().enumerate() {
        is_in_string ^= byte == b'"';
        let is_digit_at = |at: usize| field.get(at).is_some_and(u8::is_ascii_digit);
        let ranges: &[_] = match framing {
            // A label must not turn into a move.
            Framing::Table(table) if table.ends_in_word && start > 0 => &[b'A'..=b'Z', LOWER_CASE],
            Framing::Table(table) if b";:".contains(&table.dialect.delimiter) => {
                &[b'-'..=b'9', b'A'..=b'Z', LOWER_CASE]
            }
            // A row must not turn into a `//` comment.
            Framing::Table(_) if start + at < 2 + offset_in(field, field.trim_ascii_start()) => {
                &[b'0'..=b'Z', LOWER_CASE]
            }
            Framing::Table(_) => &[UPPER_CASE, LOWER_CASE],
            _ if is_in_string => &[UPPER_CASE, LOWER_CASE],
            // A JSON number may not start with a zero.
            _ if !is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1) => &[b'1'..=b'9'],
            _ => &[DIGITS],
        };
        let splits = |range: &RangeInclusive<u8>| matches!(framing, Framing::Table(table) if range.contains(&table.dialect.delimiter));
        if let Some(range) = ranges.iter().find(|range| range.contains(&byte) && !splits(range)) {
            shape.allow(start + at, range.clone());
        }
    }
}

fn vary_cells(
    shape: &mut Shape,
    coding: &CellCoding,
    text: &[u8],
    record: &RawRecord,
    symbols: &mut [Option<u8>; 3],
    read: impl Fn(&[u8]) -> Option<Board>,
) {
    // A cell can vary if its first byte alone says what it is, as in `X`, `1` or `1.0`.
    let role =
        |cell: &[u8]| coding.role(cell).filter(|&role| !cell.is_empty() && coding.role(&cell[..1]) == Some(role));
    for cell in record.cells {
        if let Some(role) = role(cell) {
            symbols[role] = Some(cell[0]);
        }
    }
    // Trying each symbol in every such cell at once finds those that would change how the record
    // is split, as a space or a dash may.
    let mut varying: Vec<_> = (0..9)
        .filter(|&cell| role(record.cells[cell]).is_some_and(|role| symbols[role] == Some(record.cells[cell][0])))
        .collect();
    let mut safe = [true; 3];
    for role in (0..3).rev() {
        let reads_right = |symbol| {
            let mut probe = text.to_vec();
            let mut expected = record.board;
            for &cell in &varying {
                probe[offset_in(text, record.cells[cell])] = symbol;
                expected = Board::new(expected.x & !(1 << cell), expected.o & !(1 << cell));
                expected =
                    [Player::X, Player::O].get(role).map_or(expected, |&player| expected.with(player, cell as u8));
            }
            read(&probe) == Some(expected)
        };
        safe[role] = symbols[role].is_some_and(reads_right);
        if !safe[role] {
            varying.retain(|&cell| coding.role(record.cells[cell]) != Some(role));
        }
    }
    let mask: u16 = varying.iter().map(|cell| 1 << cell).sum();
    for cell in varying {
        let at = offset_in(text, record.cells[cell]);
        shape.allow(at, 0..=u8::MAX);
        shape.gather(at, cell);
    }
    shape.cells.symbols = symbols.map(|symbol| [symbol.unwrap_or_default(); 16]);
    shape.cells.allowed = safe.map(|is_safe| if is_safe { mask } else { 0 });
    shape.cells.varying = mask;
    shape.cells.fixed = Board::new(record.board.x & !mask, record.board.o & !mask);
}

/// The board in `text`, if it is one record and nothing else but the blank lines above a grid.
fn read_plainly(layout: &Reading, mut text: &[u8], extent: Extent) -> Option<Board> {
    let frame = loop {
        match if extent == Extent::Frame { layout.frame(text, Next::Record)? } else { break text } {
            (Frame::Blank, length) if length < text.len() => text = &text[length..],
            (Frame::Record(frame), length) if length == text.len() => break frame,
            _ => return None,
        }
    };
    let mut record = RawRecord::default();
    layout.read(frame, &mut record).ok().map(|()| record.board)
}

fn vary_moves(shape: &mut Shape, coding: &MoveCoding, text: &[u8], record: &RawRecord) -> Option<()> {
    let first_digit = b'0' + coding.base;
    let could_be_move = |pad: &String| match text::number(pad.as_bytes()) {
        Some(value) => (0.0..9.0).contains(&(value - f64::from(coding.base))),
        None => pad.bytes().any(|byte| byte.is_ascii_digit()),
    };
    let count = record.moves.len();
    if !(1..=9).contains(&count) || !Move::alternate(&record.moves) || coding.pads.named().any(could_be_move) {
        return None;
    }
    for turn in count - 1..8 {
        shape.moves.unused[2 * turn + 1] = 9;
    }
    for (turn, token) in record.tokens.iter().enumerate() {
        let (lowest, span) = match coding.style {
            Style::Numbers => (first_digit, 8),
            Style::Pairs => (first_digit, 2),
            Style::Squares => (if token.last[0].is_ascii_uppercase() { b'A' } else { b'a' }, 2),
        };
        if token.last.len() != 1 || token.row.is_some_and(|row| row.len() != 1) {
            return None;
        }
        let row = token.row.map(|row| offset_in(text, row));
        let last = offset_in(text, token.last);
        shape.allow(last, lowest..=lowest + span);
        if let Some(row) = row {
            shape.allow(row, first_digit..=first_digit + 2);
        }
        if turn + 1 < count {
            shape.gather(last, 2 * turn + 1);
            if let Some(row) = row {
                shape.gather(row, 2 * turn);
            }
        } else {
            shape.moves.last = [row.unwrap_or(last) as u8, last as u8];
            shape.moves.weight = if row.is_some() { 3 } else { 0 };
            // The scan computes `weight * row byte + last byte + bias`, and that one sum gives two results:
            //
            //   bits 8 and up   the number of moves
            //   bit 5           whether O opened
            //   bit 4           who made the last one   } the byte of a `Move`, if X opened
            //   bits 0 to 3     its cell                }
            //
            // The bytes are ASCII, so the bias also takes away what they add up to for cell 0.
            let first_cell = u32::from(first_digit) * shape.moves.weight + u32::from(lowest);
            let length = (count as u32) << 8;
            let player = (turn as u32 % 2) << 4;
            let opener = O_OPENS * record.moves[0].player() as u32;
            shape.moves.bias = (length + opener + player).wrapping_sub(first_cell);
        }
    }
    Some(())
}
