//! Reading the records of a chunk.

use super::array::Array;
use super::batch::{Buffers, Records};
use super::chunk_summary::ChunkSummary;
#[cfg(feature = "arrow")]
use super::columns::{ColumnLayout, Kernels, Piece};
use super::fast::rows::Rows;
use super::fast::{Cursor, FastPaths, TextPaths};
use super::fault::{Fault, Place};
use super::flaw::Flaw;
use super::framing::{Frame, Next};
use super::layout::{Body, Layout};
use super::notation::{Record, from_movers_side};
use super::options::Malformed;
use super::text::{self, offset_in};
use super::text_layout::TextLayout;

/// What a chunk holds.
#[derive(Clone, Copy, Default)]
pub struct Content<'a> {
    pub bytes: &'a [u8],
    /// Typed columns, in place of bytes.
    #[cfg(feature = "arrow")]
    pub piece: Option<&'a Piece>,
    pub is_last: bool,
}

/// One thread's reader of one input's chunks.
pub struct Parser<'a> {
    layout: &'a Layout,
    batch: Buffers,
    route: Route<'a>,
}

/// A body, and its fast paths if they may run.
enum Route<'a> {
    Text(&'a TextLayout, Option<Box<TextPaths<'a>>>),
    Array(&'a Array, Option<Box<Rows>>),
    #[cfg(feature = "arrow")]
    Columns(&'a ColumnLayout, Option<Box<Kernels<'a>>>),
}

impl<'a> Parser<'a> {
    /// Without `fast` paths, every record goes through the plain code.
    pub fn new(layout: &'a Layout, keeps_moves: bool, fast: Option<FastPaths>) -> Self {
        let (route, has_label) = match &layout.body {
            Body::Text(text) => {
                (Route::Text(text, fast.map(|paths| TextPaths::new(text, paths).into())), text.framing.has_label())
            }
            Body::Array(array) => (Route::Array(array, fast.map(|paths| Rows::new(paths.level).into())), false),
            #[cfg(feature = "arrow")]
            Body::Columns(columns) => {
                let kernels = fast.map(|paths| Kernels::new(&columns.coding, paths.level).into());
                (Route::Columns(columns, kernels), columns.json.label.is_some())
            }
        };
        let moves = (keeps_moves && layout.has_moves()).then(Default::default);
        Self { layout, route, batch: Buffers { moves, labels: has_label.then(Vec::new), ..Buffers::default() } }
    }

    /// Reads `chunk`.
    pub fn parse<'b>(&'b mut self, chunk: Content<'b>) -> (Records<'b>, ChunkSummary) {
        if let Body::Array(array) = &self.layout.body
            && let Some(boards) = array.boards_in_place(chunk.bytes)
        {
            let end = Place { line: boards.len() as u64, column: 0 };
            return (Records::new(boards, None), ChunkSummary { end, ..ChunkSummary::default() });
        }
        let mut summary = self.fill_batch(chunk, |_, _| true);
        summary.error = summary.error.map(|error| self.layout.with_remedies(error, !summary.is_fatal));
        if self.layout.is_relative {
            self.batch.boards.iter_mut().for_each(|board| *board = from_movers_side(*board));
        }
        let Buffers { boards, moves, labels, label_text, plain } = &self.batch;
        let (labels, chunk) =
            (labels.as_deref().unwrap_or_default(), if chunk.bytes.is_empty() { label_text } else { chunk.bytes });
        (Records { boards, moves: moves.as_ref(), labels, chunk }, ChunkSummary { plain: *plain, ..summary })
    }

    /// The line within `chunk` and the text of each of its records up to index `last`. This reads it
    /// again, which spares every other job from storing places that it never shows.
    pub fn places_of_records<'b>(layout: &Layout, chunk: Content<'b>, last: usize) -> Vec<(u64, &'b [u8])> {
        let mut places = Vec::new();
        Parser::new(layout, false, None).fill_batch(chunk, |line, text| {
            places.push((line, text));
            places.len() <= last
        });
        places
    }

    /// `on_record` gets the line and the text of each record that the plain code adds, and says whether to go on.
    fn fill_batch<'b>(&mut self, chunk: Content<'b>, mut on_record: impl FnMut(u64, &'b [u8]) -> bool) -> ChunkSummary {
        let (batch, malformed) = (&mut self.batch, self.layout.malformed);
        batch.clear();
        match &mut self.route {
            Route::Text(text, fast) => parse_text(text, chunk, malformed, fast.as_deref_mut(), batch, on_record),
            Route::Array(array, fast) => {
                array.parse(chunk.bytes, malformed, fast.as_deref_mut(), batch, |row| on_record(row, &[]))
            }
            #[cfg(feature = "arrow")]
            Route::Columns(columns, fast) => chunk.piece.map_or_else(ChunkSummary::default, |piece| {
                columns.parse(piece, malformed, fast.as_deref_mut(), batch, |row| on_record(row, &[]))
            }),
        }
    }
}

fn parse_text<'b>(
    layout: &TextLayout,
    Content { bytes: chunk, is_last, .. }: Content<'b>,
    malformed: Malformed,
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
        let outcome = match frame {
            Frame::Record(text) => layout.read(text, &mut record).map(|()| {
                let label =
                    record.label.map_or(0..0, |label| offset_in(chunk, label)..offset_in(chunk, label) + label.len());
                batch.push(record.board, &record.moves, label);
                if let Some(fast) = &mut fast {
                    fast.learn(layout, &chunk[shape_start..at], &record, chunk.len() - shape_start);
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
            let malformed = if summary.is_fatal { Malformed::Stop } else { malformed };
            summary.reject(malformed, batch, || fault.into_error(chunk, frame_text));
        }
        if batch.boards.len() > records_before && !on_record(lines, frame_text) {
            break;
        }
        lines += text::count(frame_text, b'\n') as u64;
        if !joins_next_shape {
            shape_start = at;
        }
    }
    ChunkSummary { end: Place::after_lines(chunk, lines), ..summary }
}
