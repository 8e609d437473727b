//! An open input.

use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::game::Board;

use super::batch::Batch;
use super::fast::FastPaths;
use super::input::Input;
use super::input_state::InputState;
use super::layout::Layout;
use super::parser::Parser;
use super::records::RowStyle;
use super::sniff::Sniffed;
use super::source::{Opened, Source};
use super::sources;
use super::wants::Role;
use crate::report::Report;
use crate::simd::SimdLevel;

const PLACED_CHUNK_BYTES: usize = 1 << 16;
const FAST_CHUNK_BYTES: usize = 1 << 20;

/// An open input, whose format has been detected.
///
/// Give it to a `Job`, or go through its [`batches`](Reader::batches).
pub struct Reader<'a> {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub layout: Layout,
    pub(super) source: Box<dyn Source + 'a>,
}

impl<'a> Reader<'a> {
    /// Opens `input` and detects its format, from its first MiB.
    pub fn open(input: impl Into<Input<'a>>) -> Result<Self> {
        let input = input.into();
        input.options.check().map_err(|refusal| Error::Options(refusal.into()))?;
        let name = input.name.clone();
        let Opened { layout, source } = sources::open(input)?;
        Ok(Self { name, layout, source })
    }

    /// The file name, or a stand-in such as `stdin`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the records are move lists.
    pub fn has_moves(&self) -> bool {
        self.layout.has_moves()
    }

    #[doc(hidden)]
    pub fn has_proposals(&self) -> bool {
        self.layout.has(Role::Grade)
    }

    /// Whether the input's players go by the names A and B, as in `[row,col]` lists.
    pub fn calls_players_a_and_b(&self) -> bool {
        self.layout.calls_players_a_and_b()
    }

    /// Shows how the input would be read, from its start alone.
    pub fn sniff(self) -> Result<Sniffed> {
        self.source.cut_short();
        Sniffed::of(&self.name, &self.layout, self.parser(false, None))
    }

    /// The records in batches, each with its place. It ends after an error.
    ///
    /// Finding places takes one thread and no fast path. A `Job` is many times faster.
    ///
    /// ```
    /// # use tictally_formats as tictally;
    /// use tictally::{Input, Reader};
    ///
    /// let mut lines = Vec::new();
    /// for batch in Reader::open(Input::text("board\nXXXOO....\n\nXO.......\n"))?.batches() {
    ///     lines.extend(batch?.records().map(|record| (record.line, record.board.to_string())));
    /// }
    /// assert_eq!(lines, [(2, "XXXOO....".into()), (4, "XO.......".into())]);
    /// # Ok::<(), tictally_rules::Error>(())
    /// ```
    pub fn batches(self) -> impl Iterator<Item = Result<Batch>> {
        let state = InputState::new(&self.name, &self.layout);
        PlacedBatches { reader: self, state, report: Report::default(), error: None, has_ended: false }
    }

    /// Passes the boards to `take`, some at a time, on this thread and the fast paths. `take` also gets the report so far.
    ///
    /// This is for a caller that has to wait between batches, as one with an `AsyncGpu` does.
    /// Nothing is judged, so the tally of the report that it gives stays empty.
    pub async fn for_each_batch(self, mut take: impl AsyncFnMut(&[Board], &Report) -> Result<()>) -> Result<Report> {
        let mut parser =
            self.parser(false, Some(FastPaths { level: SimdLevel::best().require()?, prefers_fields: false }));
        let mut state = InputState::new(&self.name, &self.layout);
        let mut report = Report::default();
        while parser.advance(FAST_CHUNK_BYTES)?.is_some() {
            let mut summary = parser.parse();
            let boards = parser.records().boards;
            state.enter(&mut summary, &self.layout, &mut report);
            state.add(boards.len(), summary, &mut report)?;
            take(boards, &report).await?;
        }
        self.close(&state, &mut report).map(|()| report)
    }

    /// Once it has ended: checks that it was whole, and notes how it was read.
    #[doc(hidden)]
    pub fn close(&self, state: &InputState, report: &mut Report) -> Result<()> {
        self.source.check_end().map_err(|refusal| Error::input(&self.name, refusal))?;
        state.close(&self.layout, report)
    }

    /// How its rows are written, if they can be kept, and if need be given more fields.
    pub(crate) fn row_style(&self, adds_fields: bool) -> Result<RowStyle> {
        self.layout.row_style(adds_fields).map_err(|refusal| Error::input(&self.name, refusal))
    }

    /// The error for rows that cannot join those which have been kept.
    pub(crate) fn unlike_first_input(&self) -> Error {
        let refusal = Diagnosis::new(Problem::BadOptions, "its rows cannot follow those of the first input");
        Error::input(&self.name, refusal.advise("write each input to a file of its own"))
    }

    /// A parser for one thread. Without `fast` paths, every record goes through the plain code.
    #[doc(hidden)]
    pub fn parser(&self, keeps_moves: bool, fast: Option<FastPaths>) -> Parser<'_> {
        Parser::new(&self.layout, &*self.source, keeps_moves, fast)
    }

    /// What has to be known of a table to write its rows again.
    #[cfg(feature = "arrow")]
    pub(crate) fn stored(&self) -> Option<&sources::columns::Stored> {
        self.layout.stored.as_ref()
    }
}

struct PlacedBatches<'a> {
    reader: Reader<'a>,
    state: InputState,
    report: Report,
    /// It is given after the records that stand before it.
    error: Option<Error>,
    has_ended: bool,
}

impl PlacedBatches<'_> {
    fn read(&mut self) -> Result<Option<Batch>> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let mut parser = self.reader.parser(true, None);
        if parser.advance(PLACED_CHUNK_BYTES)?.is_none() {
            self.reader.close(&self.state, &mut self.report)?;
            return Ok(None);
        }
        let mut summary = parser.parse();
        self.state.enter(&mut summary, &self.reader.layout, &mut self.report);
        let records = parser.records();
        let batch = Batch {
            boards: records.boards.to_vec(),
            moves: records.moves.cloned(),
            movers: records.movers.to_vec(),
            lines: parser.places(usize::MAX).into_iter().map(|(line, _)| self.state.locate(line).1).collect(),
            skipped: summary.skipped,
        };
        self.error = self.state.add(records.boards.len(), summary, &mut self.report).err();
        Ok(Some(batch))
    }
}

impl Iterator for PlacedBatches<'_> {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let next = self.read().transpose();
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}
