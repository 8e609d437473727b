//! The plain parser's loop over a chunk, which lends every stretch that it can to a fast path.

use tictally_rules::notation::RawRecord;
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::parse_error::{ParseError, Place};
use tictally_rules::syntax::text::{self, offset_in};

use crate::read::batch::{Buffers, RowSpan};
use crate::read::fast::{Cursor, TextPaths};
use crate::read::options::Malformed;
use crate::read::records::reading::Reading;
use crate::read::records::{Frame, Next};

pub fn parse(
    reading: &Reading,
    (chunk, is_last): (&[u8], bool),
    mut fast: Option<&mut TextPaths>,
    batch: &mut Buffers,
) {
    let next = if is_last { Next::Nothing } else { Next::Record };
    let mut record = RawRecord::default();
    let mut at = 0;
    let mut lines = 0;
    // A grid's shape takes in the blank lines above it, so that a run of grids never leaves the fast path.
    let mut shape_start = 0;
    let has_a_record_a_line = reading.framing.has_a_record_a_line();
    let blank_is_missing_record =
        batch.malformed == Malformed::Invalid && has_a_record_a_line && batch.breaks.is_none();
    // The last record is left to the plain parser, which knows how an input may end.
    let all_but_end = chunk.trim_ascii_end();
    let place = |part: &[u8]| offset_in(chunk, part)..offset_in(chunk, part) + part.len();
    while batch.goes_on() {
        if let Some(fast) = fast.as_mut().filter(|_| shape_start == at) {
            let mut cursor = Cursor { at, lines };
            fast.read(all_but_end, &mut cursor, batch);
            Cursor { at, lines } = cursor;
            shape_start = at;
        }
        let Some((frame, length)) = chunk.get(at).and_then(|_| reading.frame(&chunk[at..], next)) else { break };
        let frame_text = &chunk[at..at + length];
        let joins_next_shape = frame == Frame::Blank && !has_a_record_a_line;
        at += length;
        let row = if let Frame::Record(text) = frame { text } else { frame_text.trim_ascii_end() };
        let is_missing_record = frame == Frame::Blank && blank_is_missing_record;
        // In a log, a blank line ends a game.
        if let Some(fast) = fast.as_mut().filter(|_| !joins_next_shape && !is_missing_record && batch.breaks.is_none())
            && matches!(frame, Frame::Blank | Frame::PassedOver)
        {
            fast.learn_filler(reading, &chunk[shape_start..at], &frame);
        }
        let read = match frame {
            Frame::Record(text) => Some(reading.read(text, &mut record)),
            Frame::Broken(error) => Some(Err(error)),
            Frame::Blank if is_missing_record => Some(Err(ParseError::new(frame_text, ParseErrorKind::BlankLine))),
            Frame::Blank => {
                batch.summary.blanks += 1;
                if let Some(breaks) = &mut batch.breaks
                    && has_a_record_a_line
                {
                    breaks.push(batch.boards.len());
                }
                None
            }
            Frame::PassedOver => {
                batch.summary.passed_over += 1;
                None
            }
        };
        if let Some(read) = read {
            match (&read, &mut fast) {
                (Ok(()), Some(fast)) => {
                    fast.learn(reading, &chunk[shape_start..at], row, &record, chunk.len() - shape_start)
                }
                (Ok(()), None) => {}
                (Err(_), _) => record.side_fields = reading.framing.side_fields_in(row),
            }
            let word = |error: ParseError| error.into_error(chunk, frame_text);
            if batch.settle(&reading.coding, (&record, read), (lines, place(frame_text)), word) {
                if let Some(side_fields) = &mut batch.side_fields {
                    side_fields.extend(record.side_fields.iter().map(|label| place(label)));
                }
                let span = RowSpan { start: at - length, text_end: place(row).end, end: at };
                if let Some(rows) = &mut batch.rows {
                    rows.push(span);
                }
            }
        } else if batch.rows.is_some() {
            batch.skipped_lines.push(place(frame_text));
        }
        lines += text::count(frame_text, b'\n') as u64;
        if !joins_next_shape {
            shape_start = at;
        }
    }
    batch.summary.end = Place::after_lines(chunk, lines);
}
