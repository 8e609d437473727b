//! Reading the records of a chunk.

use fearless_simd::Level;

use super::batch::{Batch, Records};
use super::fast::{Cursor, Rows, Shapes};
use super::fault::{Fault, FaultKind, Place};
use super::framing::{Frame, Next};
use super::input::Malformed;
use super::layout::{Body, Layout, TextLayout};
use super::notation::Record;
use super::text::{self, offset_in};
use crate::RecordError;
use crate::game::MALFORMED;

/// How many skipped records are shown.
pub const EXAMPLES: usize = 5;

/// What a chunk held beside its records. Places in it are relative to the chunk's start.
#[derive(Debug, Default)]
pub struct ChunkSummary {
    pub end: Place,
    pub skipped: u64,
    pub passed_over: u64,
    pub blanks: u64,
    /// The first few records that were skipped.
    pub examples: Vec<RecordError>,
    /// What stopped the parser. The records before it were read.
    pub error: Option<RecordError>,
}

impl ChunkSummary {
    /// Deals with a record that cannot be read as `malformed` says. `error` words it, if it is to be shown.
    pub(super) fn reject(&mut self, malformed: Malformed, batch: &mut Batch, error: impl FnOnce() -> RecordError) {
        match malformed {
            Malformed::Stop => self.error = Some(error()),
            Malformed::Invalid => batch.push(MALFORMED, &[], 0..0),
            Malformed::Skip => {
                self.skipped += 1;
                if self.examples.len() < EXAMPLES {
                    self.examples.push(error());
                }
            }
        }
    }
}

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
        Self { layout, batch, rows, shapes: text.zip(fast_path).map(|(text, level)| Shapes::new(text, level)) }
    }

    /// Reads `chunk`.
    pub fn parse<'b>(&'b mut self, chunk: &'b [u8], is_last: bool) -> (Records<'b>, ChunkSummary) {
        if let Body::Array(array) = &self.layout.body
            && let Some(boards) = array.boards_in_place(chunk)
        {
            let end = Place { line: boards.len() as u64, column: 0 };
            return (Records::new(boards, None), ChunkSummary { end, ..ChunkSummary::default() });
        }
        let summary = self.fill_batch(chunk, is_last, |_| true);
        let Batch { boards, moves, labels } = &self.batch;
        (Records { boards, moves: moves.as_ref(), labels: labels.as_deref().unwrap_or_default(), chunk }, summary)
    }

    /// The line within `chunk` of each of its records up to index `last`. This reads it again,
    /// which spares every other job from storing places that it never shows.
    pub fn lines_of_records(layout: &Layout, chunk: &[u8], is_last: bool, last: usize) -> Vec<u64> {
        let mut lines = Vec::new();
        Parser::new(layout, false, None).fill_batch(chunk, is_last, |line| {
            lines.push(line);
            lines.len() <= last
        });
        lines
    }

    /// `on_record` gets the line of each record that the plain code adds, and says whether to go on.
    fn fill_batch(&mut self, chunk: &[u8], is_last: bool, on_record: impl FnMut(u64) -> bool) -> ChunkSummary {
        self.batch.clear();
        match &self.layout.body {
            Body::Text(text) => {
                self.parse_text(text, chunk, if is_last { Next::Nothing } else { Next::Record }, on_record)
            }
            Body::Array(array) => {
                array.parse(chunk, self.layout.malformed, self.rows.as_mut(), &mut self.batch, on_record)
            }
        }
    }

    fn parse_text(
        &mut self,
        layout: &TextLayout,
        chunk: &[u8],
        next: Next,
        mut on_record: impl FnMut(u64) -> bool,
    ) -> ChunkSummary {
        let mut summary = ChunkSummary::default();
        let mut record = Record::default();
        let (mut at, mut lines) = (0, 0);
        // A grid's shape takes in the blank lines above it, so that a run of grids never leaves the fast path.
        let mut shape_start = 0;
        let blank_is_missing_record =
            self.layout.malformed == Malformed::Invalid && layout.framing.has_a_record_a_line();
        while summary.error.is_none() {
            if let Some(shapes) = self.shapes.as_mut().filter(|_| shape_start == at) {
                let mut cursor = Cursor { at, lines };
                shapes.read(chunk, &mut cursor, &mut self.batch);
                Cursor { at, lines } = cursor;
                shape_start = at;
            }
            let Some((frame, length)) = chunk.get(at).and_then(|_| layout.frame(&chunk[at..], next)) else { break };
            let (frame_text, records_before) = (&chunk[at..at + length], self.batch.boards.len());
            let joins_next_shape = frame == Frame::Blank && !layout.framing.has_a_record_a_line();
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
                Frame::Blank if blank_is_missing_record => Err(Fault::new(frame_text, "")),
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
                let malformed = if fault.kind == FaultKind::Fatal { Malformed::Stop } else { self.layout.malformed };
                summary.reject(malformed, &mut self.batch, || fault.into_error(chunk, frame_text));
            }
            if self.batch.boards.len() > records_before && !on_record(lines) {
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
