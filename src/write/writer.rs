//! Writing a corpus: its header, its records and its end.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::encoder::{Encoder, Target};
use crate::error::{Error, Result};
use crate::game::{Board, Game, Move, Rules};

/// How much of the output is kept, to see what detection will.
const SAMPLE_BYTES: usize = 1 << 18;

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
    name: String,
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
        }
    }

    /// A writer to the start of a file or the like, which needs no temporary file.
    pub fn seekable(output: W, target: Target) -> Self
    where
        W: Seek,
    {
        Self { rewind: Some(W::rewind), ..Self::new(output, target) }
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
    /// is written beside it is that under [`Rules::Lines`].
    pub fn write(&mut self, board: Board, moves: Option<&[Move]>) -> Result<()> {
        let (encoder, mut bytes) = (self.begin(moves.is_some(), None)?, Vec::new());
        let encoded = encoder.encode(board, moves, board.outcome(Rules::Lines), &mut bytes);
        encoded.map_err(|diagnosis| Error::input(&self.name, diagnosis))?;
        self.append(&bytes, 1)
    }

    /// Writes one game.
    pub fn write_game(&mut self, game: &Game) -> Result<()> {
        let (moves, length) = game.in_turn();
        self.write(game.board, Some(&moves[..length]))
    }

    /// Writes the header unless that has been done, for `records` in all if that is known.
    pub(crate) fn begin(&mut self, has_moves: bool, records: Option<u64>) -> Result<Encoder> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.encoder.writes_moves = Encoder::new(self.encoder.target, has_moves).writes_moves;
            (self.announced, self.sample) = (records, self.encoder.header(records.unwrap_or(0)));
            if self.encoder.counts_in_header() && records.is_none() && self.rewind.is_none() {
                self.spool = Some(tempfile::tempfile().map_err(spool_error)?);
            } else {
                self.output.write_all(&self.sample).map_err(|cause| Error::io(&self.name, cause))?;
            }
        }
        Ok(self.encoder)
    }

    /// Writes `records` that the encoder has turned into `bytes`.
    pub(crate) fn append(&mut self, bytes: &[u8], records: u64) -> Result<()> {
        self.records += records;
        self.sample.extend(bytes.iter().take(SAMPLE_BYTES.saturating_sub(self.sample.len())));
        match &mut self.spool {
            Some(spool) => spool.write_all(bytes).map_err(spool_error),
            None => self.output.write_all(bytes).map_err(|cause| Error::io(&self.name, cause)),
        }
    }

    /// Completes the output.
    pub fn finish(mut self) -> Result<Written<W>> {
        self.begin(false, Some(0))?;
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
