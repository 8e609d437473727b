//! Reading the records of a chunk.

use fearless_simd::Level;

use super::batch::{Batch, Records};
use super::chunk_summary::ChunkSummary;
use super::fast::rows::Rows;
use super::fast::{Cursor, Shapes};
use super::fault::{Fault, Place};
use super::flaw::Flaw;
use super::framing::{Frame, Next};
use super::layout::{Body, Layout};
use super::notation::{Record, from_movers_side};
use super::options::Malformed;
use super::text::{self, offset_in};
use super::text_layout::TextLayout;

/// One thread's reader of one input's chunks.
pub struct Parser<'a> {
    layout: &'a Layout,
    batch: Batch,
    shapes: Option<Shapes>,
    rows: Option<Rows>,
}

impl<'a> Parser<'a> {
    /// Without a `fast_path`, every record goes through the plain code.
    pub fn new(layout: &'a Layout, keeps_moves: bool, fast_path: Option<Level>) -> Self {
        let text = if let Body::Text(text) = &layout.body { Some(text) } else { None };
        let batch = Batch {
            boards: Vec::new(),
            moves: (keeps_moves && layout.has_moves()).then(Default::default),
            labels: text.is_some_and(|text| text.framing.has_label()).then(Vec::new),
        };
        let rows = fast_path.filter(|_| text.is_none() && !layout.is_packed()).map(Rows::new);
        Self { layout, batch, rows, shapes: text.zip(fast_path).and_then(|(text, level)| Shapes::new(text, level)) }
    }

    /// Reads `chunk`.
    pub fn parse<'b>(&'b mut self, chunk: &'b [u8], is_last: bool) -> (Records<'b>, ChunkSummary) {
        if let Body::Array(array) = &self.layout.body
            && let Some(boards) = array.boards_in_place(chunk)
        {
            let end = Place { line: boards.len() as u64, column: 0 };
            return (Records::new(boards, None), ChunkSummary { end, ..ChunkSummary::default() });
        }
        let mut summary = self.fill_batch(chunk, is_last, |_, _| true);
        summary.error = summary.error.map(|error| self.layout.with_remedies(error, !summary.is_fatal));
        if self.layout.is_relative {
            self.batch.boards.iter_mut().for_each(|board| *board = from_movers_side(*board));
        }
        let Batch { boards, moves, labels } = &self.batch;
        (Records { boards, moves: moves.as_ref(), labels: labels.as_deref().unwrap_or_default(), chunk }, summary)
    }

    /// The line within `chunk` and the text of each of its records up to index `last`. This reads it
    /// again, which spares every other job from storing places that it never shows.
    pub fn places_of_records<'b>(layout: &Layout, chunk: &'b [u8], is_last: bool, last: usize) -> Vec<(u64, &'b [u8])> {
        let mut places = Vec::new();
        Parser::new(layout, false, None).fill_batch(chunk, is_last, |line, text| {
            places.push((line, text));
            places.len() <= last
        });
        places
    }

    /// `on_record` gets the line and the text of each record that the plain code adds, and says whether to go on.
    fn fill_batch<'b>(
        &mut self,
        chunk: &'b [u8],
        is_last: bool,
        mut on_record: impl FnMut(u64, &'b [u8]) -> bool,
    ) -> ChunkSummary {
        self.batch.clear();
        match &self.layout.body {
            Body::Text(text) => {
                self.parse_text(text, chunk, if is_last { Next::Nothing } else { Next::Record }, on_record)
            }
            Body::Array(array) => {
                array
                    .parse(chunk, self.layout.malformed, self.rows.as_mut(), &mut self.batch, |row| on_record(row, &[]))
            }
        }
    }

    fn parse_text<'b>(
        &mut self,
        layout: &TextLayout,
        chunk: &'b [u8],
        next: Next,
        mut on_record: impl FnMut(u64, &'b [u8]) -> bool,
    ) -> ChunkSummary {
        let mut summary = ChunkSummary::default();
        let mut record = Record::default();
        let (mut at, mut lines) = (0, 0);
        // A grid's shape takes in the blank lines above it, so that a run of grids never leaves the fast path.
        let mut shape_start = 0;
        let has_a_record_a_line = layout.framing.has_a_record_a_line() && layout.game_end.is_none();
        let blank_is_missing_record = self.layout.malformed == Malformed::Invalid && has_a_record_a_line;
        // The last record is left to the plain parser, which knows how an input may end.
        let all_but_end = chunk.trim_ascii_end();
        while summary.error.is_none() {
            if let Some(shapes) = self.shapes.as_mut().filter(|_| shape_start == at) {
                let mut cursor = Cursor { at, lines };
                shapes.read(all_but_end, &mut cursor, &mut self.batch);
                Cursor { at, lines } = cursor;
                shape_start = at;
            }
            let Some((frame, length)) = chunk.get(at).and_then(|_| layout.frame(&chunk[at..], next)) else { break };
            let (frame_text, records_before) = (&chunk[at..at + length], self.batch.boards.len());
            let joins_next_shape = frame == Frame::Blank && !has_a_record_a_line;
            at += length;
            let outcome = match frame {
                Frame::Record(text) => layout.read(text, &mut record).map(|()| {
                    let label = record
                        .label
                        .map_or(0..0, |label| offset_in(chunk, label)..offset_in(chunk, label) + label.len());
                    self.batch.push(record.board, &record.moves, label);
                    if let Some(shapes) = &mut self.shapes {
                        shapes.learn(layout, &chunk[shape_start..at], &record, chunk.len() - shape_start);
                    }
                }),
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
                let malformed = if summary.is_fatal { Malformed::Stop } else { self.layout.malformed };
                summary.reject(malformed, &mut self.batch, || fault.into_error(chunk, frame_text));
            }
            if self.batch.boards.len() > records_before && !on_record(lines, frame_text) {
                break;
            }
            lines += text::count(frame_text, b'\n') as u64;
            if !joins_next_shape {
                shape_start = at;
            }
        }
        ChunkSummary { end: Place::after_lines(chunk, lines), ..summary }
    }
}
