//! One thread's reading of an input, a chunk at a time.

use tictally_rules::errors::Result;
use tictally_rules::game::Board;
use tictally_rules::syntax::parse_error::{ParseError, Place};

use super::batch::{Buffers, Records};
use super::fast::FastPaths;
use super::layout::Layout;
use super::options::Malformed;
use super::side_values::{BadField, SideValues};
use super::source::{Decoder, Source};
use super::summary::{ChunkSummary, EXAMPLES};

pub struct Parser<'a> {
    layout: &'a Layout,
    decoder: Box<dyn Decoder + 'a>,
    values: SideValues<'a>,
    batch: Buffers,
}

impl<'a> Parser<'a> {
    /// Without `fast` paths, every record goes through the plain code.
    pub(super) fn new(layout: &'a Layout, source: &'a dyn Source, keeps_moves: bool, fast: Option<FastPaths>) -> Self {
        let values = SideValues::new(layout);
        let has_lists = layout.has_moves() && (keeps_moves || values.changes_records());
        let batch = Buffers { moves: has_lists.then(Default::default), ..buffers(layout) };
        Self { layout, decoder: source.decoder(fast), values, batch }
    }

    /// Takes the input's next chunk, of about `size` bytes, and gives its size. One thread at a time does this.
    pub fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        self.decoder.advance(size)
    }

    /// Reads that chunk.
    pub fn parse(&mut self) -> ChunkSummary {
        self.batch.clear();
        if let Some(boards) = self.boards_in_place() {
            return ChunkSummary { end: Place { line: boards.len() as u64, column: 0 }, ..ChunkSummary::default() };
        }
        self.decoder.decode(&mut self.batch);
        let bad = self.values.read(self.decoder.text(), &mut self.batch);
        self.report(&bad);
        drop_rejected(&bad, &mut self.batch);

        let mut summary = std::mem::take(&mut self.batch.summary);
        summary.error = summary.error.map(|error| self.layout.with_remedies(error, summary.is_fatal));
        summary
    }

    /// The records that [`Parser::parse`] found.
    pub fn records(&self) -> Records<'_> {
        let batch = &self.batch;
        Records {
            boards: self.boards_in_place().unwrap_or(&batch.boards),
            moves: batch.moves.as_ref(),
            side_fields: batch.side_fields.as_deref().unwrap_or_default(),
            side_fields_each: self.layout.findings.roles.len(),
            proposals: &batch.proposals,
            sides: &batch.sides,
            weights: &batch.weights,
            movers: &batch.movers,
            rows: batch.rows.as_deref().unwrap_or_default(),
            skipped_lines: &batch.skipped_lines,
            arrays: &batch.arrays,
            games: &batch.games,
            starts_file: batch.starts_file,
            side_text: batch.side_source(self.decoder.text()),
            chunk: self.decoder.text(),
        }
    }

    /// The line within the chunk and the text of each of those, at least up to index `last`. This reads the chunk again,
    /// which spares every other job from storing places that it never shows.
    pub fn places(&self, last: usize) -> Vec<(u64, &[u8])> {
        let mut batch = self.locate(if self.values.may_reject() { usize::MAX } else { last });
        drop_rejected(&SideValues::new(self.layout).read(self.decoder.text(), &mut batch), &mut batch);
        batch.places.into_iter().flatten().map(|(line, text)| (line, &self.decoder.text()[text])).collect()
    }

    /// Lets go of the chunk. There are so many `threads` to keep supplied.
    pub fn release(&self, threads: usize) {
        self.decoder.release(threads);
    }

    fn boards_in_place(&self) -> Option<&[Board]> {
        self.decoder.boards().filter(|_| !self.values.changes_records())
    }

    fn locate(&self, last_place: usize) -> Buffers {
        let moves = self.batch.moves.as_ref().map(|_| Default::default());
        let mut batch = Buffers { places: Some(Vec::new()), last_place, moves, ..buffers(self.layout) };
        self.decoder.decode_plainly(&mut batch);
        batch
    }

    /// Treats the records with a `bad` side field as any malformed one.
    fn report(&mut self, bad: &[BadField]) {
        let stop = bad.iter().find(|side_field| side_field.stops(self.layout.malformed));
        let shown = stop.map_or(&bad[..bad.len().min(EXAMPLES)], std::slice::from_ref);
        let Some(last) = shown.last().filter(|_| stop.is_some() || self.layout.malformed == Malformed::Skip) else {
            return;
        };
        let places = self.locate(last.index).places.unwrap_or_default();
        let text = self.decoder.text();
        let error = |BadField { index, field, kind }: &BadField| {
            let (line, row) = places[*index].clone();
            let field = field.clone().map_or(&text[row.clone()], |field| &self.batch.side_source(text)[field]);
            let error = ParseError::new(field, kind.clone());
            if row.is_empty() || !self.batch.side_text.is_empty() {
                error.into_error(field, field).in_line(line)
            } else {
                error.into_error(text, &text[row])
            }
        };
        let mut errors: Vec<_> = shown.iter().map(error).collect();
        let summary = &mut self.batch.summary;
        match stop {
            Some(stop) => (summary.error, summary.is_fatal) = (errors.pop(), stop.kind.is_fatal()),
            None => summary.add_skipped(bad.len(), errors.into_iter()),
        }
    }
}

fn buffers(layout: &Layout) -> Buffers {
    Buffers {
        side_fields: (!layout.findings.roles.is_empty()).then(Vec::new),
        rows: layout.keeps_rows.then(Vec::new),
        malformed: layout.malformed,
        empty: layout.empty,
        ..Buffers::default()
    }
}

/// Takes out the records that are skipped for a `bad` side field, and all from one that stops the run.
fn drop_rejected(bad: &[BadField], batch: &mut Buffers) {
    let stop = bad.iter().find(|side_field| side_field.stops(batch.malformed)).map(|side_field| side_field.index);
    let skipped = if batch.malformed == Malformed::Skip { bad } else { &[] };
    if stop.is_some() || !skipped.is_empty() {
        let mut is_kept: Vec<_> = (0..batch.boards.len()).map(|index| stop.is_none_or(|stop| index < stop)).collect();
        for side_field in skipped.iter() {
            is_kept[side_field.index] = false;
        }
        batch.retain(&is_kept);
    }
}
