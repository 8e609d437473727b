//! Reading the records of a chunk.

use super::array::Array;
use super::batch::{Buffers, Records, retain};
use super::chunk_summary::{ChunkSummary, EXAMPLES};
#[cfg(feature = "arrow")]
use super::columns::{ColumnLayout, Kernels, Piece};
#[cfg(feature = "arrow")]
use super::empty::Empty;
use super::fast::rows::Rows;
use super::fast::{FastPaths, TextPaths};
use super::fault::{Fault, Place};
use super::label_values::{self, BadLabel};
use super::layout::{Body, Layout};
use super::notation::from_movers_side;
use super::options::Malformed;
use super::parse_text::parse_text;
use super::text_layout::TextLayout;
use crate::error::RecordError;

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
        let route = match &layout.body {
            Body::Text(text) => {
                Route::Text(text, fast.map(|paths| TextPaths::new(text, paths, layout.keeps_rows).into()))
            }
            Body::Array(array) => Route::Array(array, fast.map(|paths| Rows::new(paths.level).into())),
            #[cfg(feature = "arrow")]
            Body::Columns(columns) => {
                // The kernels take a list of no moves for a game, however it is written.
                let fast = fast.filter(|_| layout.empty == Empty::Pending);
                Route::Columns(columns, fast.map(|paths| Kernels::new(&columns.coding, paths.level).into()))
            }
        };
        let moves = (keeps_moves && layout.has_moves()).then(Default::default);
        let (labels, rows) = ((!layout.label_options.is_empty()).then(Vec::new), layout.keeps_rows.then(Vec::new));
        Self { layout, route, batch: Buffers { moves, labels, rows, ..Buffers::default() } }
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
        self.read_label_values(chunk, Some(&mut summary));
        summary.error = summary.error.map(|error| self.layout.with_remedies(error, !summary.is_fatal));
        if self.layout.is_relative {
            self.batch.boards.iter_mut().for_each(|board| *board = from_movers_side(*board));
        }
        let batch = &self.batch;
        let records = Records {
            boards: &batch.boards,
            moves: batch.moves.as_ref(),
            labels: batch.labels.as_deref().unwrap_or_default(),
            labels_each: self.layout.label_options.len(),
            proposals: &batch.proposals,
            sides: &batch.sides,
            rows: batch.rows.as_deref().unwrap_or_default(),
            asides: &batch.asides,
            #[cfg(feature = "arrow")]
            arrays: &batch.arrays,
            chunk: if chunk.bytes.is_empty() { &batch.label_text } else { chunk.bytes },
        };
        (records, ChunkSummary { plain: batch.plain, ..summary })
    }

    /// Reads the proposals and the sides, and treats a record in which one is bad as any malformed one.
    /// Gives which records are left, unless all are.
    fn read_label_values(&mut self, chunk: Content, summary: Option<&mut ChunkSummary>) -> Option<Vec<bool>> {
        let (layout, label_text) = (self.layout, std::mem::take(&mut self.batch.label_text));
        let text = if chunk.bytes.is_empty() { &label_text } else { chunk.bytes };
        let mut bad = label_values::read(layout, text, &mut self.batch);
        bad.retain(|_| layout.malformed != Malformed::Invalid);
        let is_kept = bad.first().map(|first| {
            let mut is_kept = vec![true; self.batch.boards.len()];
            match layout.malformed {
                Malformed::Skip => bad.iter().for_each(|label| is_kept[label.index] = false),
                _ => is_kept[first.index..].fill(false),
            }
            self.batch.retain(&is_kept);
            is_kept
        });
        if let Some((summary, last)) = summary.zip(bad.iter().take(EXAMPLES).next_back()) {
            let places = Self::new(layout, false, None).places(chunk, last.index);
            let mut errors = bad.iter().take(EXAMPLES).map(|BadLabel { index, field, flaw }| {
                let (fault, (line, row)) = (Fault::new(field, flaw.clone()), places[*index]);
                if row.is_empty() {
                    RecordError { line, ..fault.into_error(field, field) }
                } else {
                    fault.into_error(text, row)
                }
            });
            match layout.malformed {
                Malformed::Skip => summary.add_skipped(bad.len(), errors),
                _ => (summary.error, summary.is_fatal) = (errors.next(), false),
            }
        }
        self.batch.label_text = label_text;
        is_kept
    }

    /// The line within `chunk` and the text of each of its records, at least up to index `last`. This reads it
    /// again, which spares every other job from storing places that it never shows.
    pub fn places_of_records<'b>(layout: &Layout, chunk: Content<'b>, last: usize) -> Vec<(u64, &'b [u8])> {
        let may_lose_records = layout.label_number("grade").or(layout.label_number("side")).is_some();
        let mut parser = Parser::new(layout, false, None);
        let mut places = parser.places(chunk, if may_lose_records { usize::MAX } else { last });
        parser.read_label_values(chunk, None).inspect(|is_kept| retain(&mut places, is_kept));
        places
    }

    fn places<'b>(&mut self, chunk: Content<'b>, last: usize) -> Vec<(u64, &'b [u8])> {
        let mut places = Vec::new();
        self.fill_batch(chunk, |line, text| {
            places.push((line, text));
            places.len() <= last
        });
        places
    }

    /// `on_record` gets the line and the text of each record that the plain code adds, and says whether to go on.
    fn fill_batch<'b>(&mut self, chunk: Content<'b>, mut on_record: impl FnMut(u64, &'b [u8]) -> bool) -> ChunkSummary {
        let (batch, &Layout { malformed, empty, .. }) = (&mut self.batch, self.layout);
        batch.clear();
        match &mut self.route {
            Route::Text(text, fast) => parse_text(
                text,
                (chunk.bytes, chunk.is_last),
                (malformed, empty),
                fast.as_deref_mut(),
                batch,
                on_record,
            ),
            Route::Array(array, fast) => {
                array.parse(chunk.bytes, malformed, fast.as_deref_mut(), batch, |row| on_record(row, &[]))
            }
            #[cfg(feature = "arrow")]
            Route::Columns(columns, fast) => chunk.piece.map_or_else(ChunkSummary::default, |piece| {
                columns.parse(piece, (malformed, empty), fast.as_deref_mut(), batch, |row| on_record(row, &[]))
            }),
        }
    }
}
