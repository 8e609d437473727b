//! Writing a corpus: its header, its records and its end.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::encoded::Encoded;
use crate::engine::Details;
use crate::error::{Error, Result};
use crate::game::{Board, Game, Move, Rules};
use crate::read::RowStyle;
#[cfg(feature = "arrow")]
use crate::write::parquet::{ParquetFile, Waiting};
use crate::write::{Encoder, Target};

/// How much of the output is kept, to see what detection will.
pub(super) const SAMPLE_BYTES: usize = 1 << 18;

/// Writes boards or games in one format. It does no buffering of its own.
///
/// ```
/// use tictally::{Target, Writer};
///
/// let mut writer = Writer::new(Vec::new(), Target::Csv);
/// writer.write_game(&"0 3 1 4 2".parse()?)?;
/// assert_eq!(writer.finish()?.output, b"board,moves,outcome\nXXXOO....,0 3 1 4 2,x\n");
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the output is whole only after `finish`"]
pub struct Writer<W> {
    output: W,
    pub(super) name: String,
    rewind: Option<fn(&mut W) -> io::Result<()>>,
    /// The first records settle whether it writes moves.
    encoder: Encoder,
    has_begun: bool,
    records: u64,
    /// The number of records that the header announces, if that was known when it was written.
    announced: Option<u64>,
    /// Holds the records back if the header has to count them and the output cannot rewind.
    spool: Option<File>,
    sample: Vec<u8>,
    /// Set if it writes whole rows, and no target.
    pub(super) rows: Option<Rows>,
    #[cfg(feature = "arrow")]
    pub(super) waiting: Waiting,
    #[cfg(feature = "arrow")]
    parquet: ParquetFile,
}

/// The state of a writer of whole rows.
#[derive(Debug, Default)]
pub(super) struct Rows {
    /// Given if verdicts are added.
    pub details: Option<Details>,
    /// How the first input's rows are written, and its header.
    pub first: Option<(RowStyle, Option<Vec<u8>>)>,
    /// What has to be written before another row, and what at the very end.
    pub separator: Vec<u8>,
    pub closer: Vec<u8>,
    pub last_byte: Option<u8>,
}

/// What a [`Writer`] has written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written<W> {
    /// Where it went, flushed.
    pub output: W,
    /// How many records.
    pub records: u64,
    pub(crate) encoder: Encoder,
    pub(crate) sample: Vec<u8>,
}

fn spool_error(cause: io::Error) -> Error {
    Error::io(format_args!("a temporary file in {}", std::env::temp_dir().display()), cause)
}

impl<W: Write> Writer<W> {
    /// A writer to any output. An array passes through a temporary file, since its header holds its length.
    pub fn new(output: W, target: Target) -> Self {
        let (name, encoder) = ("output".into(), Encoder::new(target, false));
        Self {
            output,
            name,
            rewind: None,
            encoder,
            has_begun: false,
            records: 0,
            announced: None,
            spool: None,
            sample: Vec::new(),
            rows: None,
            #[cfg(feature = "arrow")]
            waiting: Waiting::default(),
            #[cfg(feature = "arrow")]
            parquet: ParquetFile::default(),
        }
    }

    /// A writer to the start of a file or the like, which needs no temporary file. It must not be open for appending.
    pub fn seekable(output: W, target: Target) -> Self
    where
        W: Seek,
    {
        Self { rewind: Some(W::rewind), ..Self::new(output, target) }
    }

    /// A writer of the inputs' own rows, which must have been opened with [`ReadOptions::keep`](crate::ReadOptions::keep).
    ///
    /// Text stays as it is, byte for byte, and typed columns become Parquet. With `verdicts`, each row gets a field
    /// `verdict`, those that the details ask for, and its grade if it proposes a move.
    ///
    /// ```
    /// use tictally::{Details, Engine, Filter, Input, ReadOptions, Reader, Rules, Writer};
    ///
    /// let reader = Reader::open(Input::text("id;board\r\n007;XXXOO....\r\n").options(ReadOptions::new().keep(true)))?;
    /// let mut writer = Writer::rows(Vec::new(), Some(Details::new()));
    /// Engine::new().job(Rules::Lines)?.convert(reader, &mut Filter::new(), &mut writer)?;
    /// assert_eq!(writer.finish()?.output, b"id;board;verdict\r\n007;XXXOO....;x\r\n");
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn rows(output: W, verdicts: Option<Details>) -> Self {
        Self {
            rows: Some(Rows { details: verdicts, ..Rows::default() }),
            has_begun: true,
            ..Self::new(output, Target::Line)
        }
    }

    /// Names the output, for messages.
    pub fn named(self, name: impl ToString) -> Self {
        Self { name: name.to_string(), ..self }
    }

    /// Writes a `.npy` array of the records' [`Outcome`](crate::Outcome) codes, whatever the target.
    pub fn outcomes_only(self) -> Self {
        Self { encoder: Encoder { writes_codes: true, ..Encoder::new(Target::Npy, false) }, ..self }
    }

    /// Writes one record: a board, and the moves that led to it if they are known.
    ///
    /// It is an error if the target cannot express it, as `digits` cannot a board without moves. An outcome that
    /// is written beside it is that under [`Rules::Lines`]. The first record settles whether a table has moves.
    pub fn write(&mut self, board: Board, moves: Option<&[Move]>) -> Result<()> {
        let encoder = self.begin(moves.is_some(), false, None)?;
        let (mut encoded, refusal) =
            Encoded::of_records(encoder, [(board, moves, board.outcome(Rules::Lines))].into_iter());
        refusal.map_or(Ok(()), |diagnosis| Err(Error::input(&self.name, diagnosis)))?;
        self.gather(&mut encoded)?;
        self.append(encoded)
    }

    /// Writes one game.
    pub fn write_game(&mut self, game: &Game) -> Result<()> {
        let (moves, length) = game.in_turn();
        self.write(game.board, Some(&moves[..length]))
    }

    /// Writes the header unless that has been done, for `records` in all if that is known.
    pub(super) fn begin(&mut self, has_moves: bool, has_positions: bool, records: Option<u64>) -> Result<Encoder> {
        let target = self.encoder.target;
        if self.rows.is_some() {
            return Err(Error::Options("rows can be kept only from an input, and only as they are".into()));
        } else if cfg!(not(feature = "arrow")) && target == Target::Parquet {
            return Err(Error::Options("Parquet needs tictally's `arrow` feature".into()));
        } else if has_positions && Encoder::new(target, false).writes_moves {
            return Err(Error::Options(format!("positions cannot be written as {target}: use csv, jsonl or parquet")));
        } else if self.has_begun && has_positions != self.encoder.writes_positions {
            return Err(Error::Options("positions and other records cannot share an output".into()));
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.encoder.writes_moves = Encoder::new(target, has_moves && !has_positions).writes_moves;
            self.encoder.writes_positions = has_positions;
            (self.announced, self.sample) = (records, self.encoder.header(records.unwrap_or(0)));
            if self.encoder.counts_in_header() && records.is_none() && self.rewind.is_none() {
                self.spool = Some(tempfile::tempfile().map_err(spool_error)?);
            } else {
                self.output.write_all(&self.sample).map_err(|cause| Error::io(&self.name, cause))?;
            }
        }
        Ok(self.encoder)
    }

    /// Has rows for Parquet join those that wait, and encodes them if they make a row group.
    fn gather(&mut self, #[cfg_attr(not(feature = "arrow"), expect(unused))] encoded: &mut Encoded) -> Result<()> {
        #[cfg(feature = "arrow")]
        encoded.gather(|batches| self.waiting.add(batches)).map_err(|cause| Error::io(&self.name, cause))?;
        Ok(())
    }

    /// Writes some more records.
    pub(super) fn append(&mut self, encoded: Encoded) -> Result<()> {
        self.records += encoded.records;
        #[cfg(feature = "arrow")]
        if let Some(group) = encoded.group {
            let bytes = self.parquet.append(group).map_err(|cause| Error::io(&self.name, io::Error::other(cause)))?;
            self.put(&bytes)?;
        }
        if let Some(rows) = &mut self.rows {
            encoded.closer.into_iter().for_each(|closer| rows.closer = closer);
            let Some(&last) = encoded.bytes.last() else { return Ok(()) };
            rows.last_byte = Some(last);
            let separator = std::mem::replace(&mut rows.separator, encoded.separator);
            self.put(&separator)?;
        }
        self.put(&encoded.bytes)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        if self.rows.is_none() {
            self.sample.extend(bytes.iter().take(SAMPLE_BYTES.saturating_sub(self.sample.len())));
        }
        match &mut self.spool {
            Some(spool) => spool.write_all(bytes).map_err(spool_error),
            None => self.output.write_all(bytes).map_err(|cause| Error::io(&self.name, cause)),
        }
    }

    /// Completes the output.
    pub fn finish(mut self) -> Result<Written<W>> {
        match &mut self.rows {
            Some(rows) => {
                let closer = std::mem::take(&mut rows.closer);
                self.put(&closer)?;
            }
            None => {
                // Even with no record, there is a header, or a schema.
                let encoder = self.begin(false, self.encoder.writes_positions, Some(0))?;
                let mut none = match encoder.writes_positions {
                    true => Encoded::of_positions(encoder, &[]),
                    false => Encoded::of_records(encoder, std::iter::empty()).0,
                };
                self.gather(&mut none)?;
                self.append(none)?;
            }
        }
        #[cfg(feature = "arrow")]
        {
            let last = std::mem::take(&mut self.waiting).encode();
            let last = last.and_then(|last| last.map_or(Ok(Vec::new()), |group| self.parquet.append(group)));
            let end = last.and_then(|last| Ok([last, self.parquet.finish()?].concat()));
            self.put(&end.map_err(|cause| Error::io(&self.name, io::Error::other(cause)))?)?;
        }
        self.complete_header().and_then(|()| self.output.flush()).map_err(|cause| Error::io(&self.name, cause))?;
        Ok(Written { output: self.output, records: self.records, encoder: self.encoder, sample: self.sample })
    }

    fn complete_header(&mut self) -> io::Result<()> {
        let header = self.encoder.header(self.records);
        match (&mut self.spool, self.rewind) {
            _ if !self.encoder.counts_in_header() || self.announced == Some(self.records) => Ok(()),
            (Some(spool), _) => {
                self.output.write_all(&header)?;
                spool.rewind()?;
                io::copy(spool, &mut self.output).map(drop)
            }
            (None, Some(rewind)) => rewind(&mut self.output).and_then(|()| self.output.write_all(&header)),
            (None, None) => Err(io::Error::other("its header was written for other records: use a seekable writer")),
        }
    }
}
