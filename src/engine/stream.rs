//! Running a job over the chunks of an input.

use tictally_formats::parallel::lock;
use tictally_formats::read::{FastPaths, InputState, Layout, Pace, Parser, Reader, Records};
use tictally_rules::errors::Result;

use super::run::Run;
use super::worker::Worker;

/// A chunk that is copied should still be in the L2 cache when it is parsed.
const COPIED_CHUNK_BYTES: usize = 1 << 18;
/// One that is read in place need only be large beside the cost of handing it out.
const IN_PLACE_CHUNK_BYTES: usize = 1 << 21;
/// Some inputs are counted so fast that handing out a chunk would show: packed boards, where unmapping it interrupts
/// every core, and tables, where the last MiB of it is searched for an open quote.
const BULK_CHUNK_BYTES: usize = 1 << 23;

/// Counting keeps so little of a row that each thread can take a whole row group, even a large one.
const ROW_GROUP_CHUNK_BYTES: usize = 1 << 25;

fn usual_chunk_bytes(reader: &Reader) -> usize {
    match reader.layout.pace {
        Pace::RowGroups => IN_PLACE_CHUNK_BYTES,
        // Side fields are read in a second pass, for which the chunk should still be in the cache too.
        Pace::InPlace | Pace::Bulk if reader.layout.findings.roles.is_empty() => IN_PLACE_CHUNK_BYTES,
        _ => COPIED_CHUNK_BYTES,
    }
}

/// A chunk that has been read.
pub struct Parsed<'a> {
    pub records: Records<'a>,
    pub layout: &'a Layout,
    parser: &'a Parser<'a>,
}

impl Parsed<'_> {
    /// The line within the chunk of each record up to index `last`, for [`InputState::locate`].
    /// This is slow: use it for faults.
    pub fn lines(&self, last: usize) -> Vec<u64> {
        self.parser.places(last).into_iter().map(|(line, _)| line).collect()
    }
}

impl Run<'_> {
    /// Adds the outcomes in an input to the tally.
    pub fn count(&self, reader: Reader) -> Result<()> {
        let chunk_bytes = match reader.layout.pace {
            _ if !reader.layout.findings.roles.is_empty() => usual_chunk_bytes(&reader),
            Pace::Bulk => BULK_CHUNK_BYTES,
            Pace::RowGroups => ROW_GROUP_CHUNK_BYTES,
            _ => usual_chunk_bytes(&reader),
        };
        self.read_by(chunk_bytes, reader, false, |worker, parsed| worker.tally(parsed.records.boards), |(), _| Ok(()))
    }

    /// Has threads parse the chunks of an input and `work` on them; `sink` gets the results in order.
    pub(crate) fn read<T: Send>(
        &self,
        reader: Reader,
        keeps_moves: bool,
        work: impl Fn(&mut Worker, &Parsed) -> Result<T> + Sync,
        sink: impl FnMut(T, &InputState) -> Result<()> + Send,
    ) -> Result<()> {
        self.read_by(usual_chunk_bytes(&reader), reader, keeps_moves, work, sink)
    }

    pub(crate) fn read_by<T: Send>(
        &self,
        chunk_bytes: usize,
        reader: Reader,
        keeps_moves: bool,
        work: impl Fn(&mut Worker, &Parsed) -> Result<T> + Sync,
        mut sink: impl FnMut(T, &InputState) -> Result<()> + Send,
    ) -> Result<()> {
        let layout = &reader.layout;
        let tuning = self.engine.tuning;
        let mut input = InputState::new(&reader.name, &reader.layout);
        let chunk_bytes = tuning.chunk_bytes.unwrap_or(chunk_bytes);
        let threads = if layout.is_short && tuning.chunk_bytes.is_none() { 1 } else { self.threads };
        let fast =
            (!tuning.no_fast_path).then_some(FastPaths { level: self.level, prefers_fields: tuning.prefers_fields });
        let parse = |worker: &mut Worker, parser: &mut Parser, bytes: usize| {
            let summary = parser.parse();
            let result = work(worker, &Parsed { records: parser.records(), layout, parser })?;

            self.engine.progress.advance(bytes as u64);
            Ok((result, parser.records().boards.len(), summary))
        };
        let deliver = |(result, records, mut summary)| {
            input.enter(&mut summary, layout, &mut lock(&self.report));
            sink(result, &input)?;
            input.add(records, summary, &mut lock(&self.report))
        };
        self.spread_and_tidy(
            threads,
            || reader.parser(keeps_moves, fast),
            |parser| parser.advance(chunk_bytes),
            parse,
            deliver,
            |parser| parser.release(threads),
        )?;
        reader.close(&input, &mut lock(&self.report))
    }
}
