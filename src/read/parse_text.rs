//! The plain parser's loop over a chunk of text, which lends every stretch that it can to a fast path.

use super::batch::{Buffers, RowSpan};
use super::chunk_summary::ChunkSummary;
use super::empty::Empty;
use super::fast::{Cursor, TextPaths};
use super::fault::{Fault, Place};
use super::flaw::Flaw;
use super::framing::{Frame, Next};
use super::notation::Record;
use super::options::Malformed;
use super::text::{self, offset_in};
use super::text_layout::TextLayout;

pub fn parse_text<'b>(
    layout: &TextLayout,
    (chunk, is_last): (&'b [u8], bool),
    (malformed, empty): (Malformed, Empty),
    mut fast: Option<&mut TextPaths>,
    batch: &mut Buffers,
    mut on_record: impl FnMut(u64, &'b [u8]) -> bool,
) -> ChunkSummary {
    let next = if is_last { Next::Nothing } else { Next::Record };
    let mut summary = ChunkSummary::default();
    let mut record = Record::default();
    let (mut at, mut lines) = (0, 0);
    // A grid's shape takes in the blank lines above it, so that a run of grids never leaves the fast path.
    let mut shape_start = 0;
    let has_a_record_a_line = layout.framing.has_a_record_a_line() && layout.game_end.is_none();
    let blank_is_missing_record = malformed == Malformed::Invalid && has_a_record_a_line;
    // The last record is left to the plain parser, which knows how an input may end.
    let all_but_end = chunk.trim_ascii_end();
    while summary.error.is_none() {
        if let Some(fast) = fast.as_mut().filter(|_| shape_start == at) {
            let mut cursor = Cursor { at, lines };
            fast.read(all_but_end, &mut cursor, batch);
            Cursor { at, lines } = cursor;
            shape_start = at;
        }
        let Some((frame, length)) = chunk.get(at).and_then(|_| layout.frame(&chunk[at..], next)) else { break };
        let (frame_text, records_before) = (&chunk[at..at + length], batch.boards.len());
        let joins_next_shape = frame == Frame::Blank && !has_a_record_a_line;
        at += length;
        let row = if let Frame::Record(text) = frame { text } else { frame_text.trim_ascii_end() };
        let is_aside = frame == Frame::PassedOver || (frame == Frame::Blank && !blank_is_missing_record);
        let outcome = match frame {
            Frame::Record(text) => {
                layout.read(text, &mut record).and_then(|()| layout.coding.check_empty(&record, empty)).map(|()| {
                    batch.push(record.board, &record.moves);
                    if let Some(fast) = &mut fast {
                        fast.learn(layout, &chunk[shape_start..at], &record, chunk.len() - shape_start);
                    }
                })
            }
            Frame::Blank if blank_is_missing_record => Err(Fault::new(frame_text, Flaw::BlankLine)),
            Frame::Blank => {
                summary.blanks += 1;
                Ok(())
            }
            Frame::PassedOver => {
                summary.passed_over += 1;
                Ok(())
            }
            Frame::Broken(fault) => Err(fault),
        };
        if let Err(fault) = outcome {
            summary.is_fatal = fault.flaw.is_fatal();
            let malformed = if summary.is_fatal { Malformed::Stop } else { malformed };
            summary.reject(malformed, batch, || fault.into_error(chunk, frame_text));
            record.labels = layout.framing.labels_in(row);
        }
        let place = |part: &[u8]| offset_in(chunk, part)..offset_in(chunk, part) + part.len();
        if batch.boards.len() > records_before {
            batch.labels.iter_mut().for_each(|labels| labels.extend(record.labels.iter().map(|label| place(label))));
            batch
                .rows
                .iter_mut()
                .for_each(|rows| rows.push(RowSpan { start: at - length, text_end: place(row).end, end: at }));
            if !on_record(lines, frame_text) {
                break;
            }
        } else if is_aside && batch.rows.is_some() {
            batch.asides.push(place(frame_text));
        }
        lines += text::count(frame_text, b'\n') as u64;
        if !joins_next_shape {
            shape_start = at;
        }
    }
    ChunkSummary { end: Place::after_lines(chunk, lines), ..summary }
}
