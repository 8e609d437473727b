//! An output: the sink for its format, and the place that its bytes go.

use std::fs::File;
use std::io::{self, Seek, Write};

use tictally_rules::errors::{Error, Result, Setting};
use tictally_rules::game::{Board, Game, Move, MoveLists, Rules};

use super::kept_text::KeptText;
use super::notation::TextNotation;
use super::npy::{Arrays, Npy};
use super::read_back::{self, SAMPLE_BYTES};
use super::sink::{Encoded, Kept, Sink};
use super::table::{Column, Schema, Table};
use super::target::Target;
use super::text::{Csv, JsonLines};
use crate::read::{Partition, Reader};
use crate::report::Details;

/// Writes boards or games in one format. It does no buffering of its own.
///
/// ```
/// # use tictally_formats as tictally;
/// use tictally::{Target, Writer};
///
/// let mut writer = Writer::new(Vec::new(), Target::Csv);
/// writer.write_game(&"0 3 1 4 2".parse()?)?;
/// assert_eq!(writer.finish()?.output, b"board,moves,outcome\nXXXOO....,0 3 1 4 2,x\n");
/// # Ok::<(), tictally_rules::Error>(())
/// ```
#[must_use = "the output is whole only after `finish`"]
pub struct Writer<W> {
    outlet: Outlet<W>,
    /// Nothing if the format is that of the inputs, whose rows are kept.
    target: Option<Target>,
    /// The format that the name of the output promises, if rows are kept.
    promised: Option<Target>,
    verdicts: Option<Details>,
    /// Those that rows which are kept get as columns.
    partitions: Vec<Partition>,
    /// Both are settled by the first records.
    begun: Option<(Schema, Box<dyn Sink>)>,
}

/// Where the bytes go.
pub struct Outlet<W> {
    output: W,
    name: String,
    rewind: Option<fn(&mut W) -> io::Result<()>>,
    /// Holds the records back if the header has to count them and the output cannot rewind.
    spool: Option<File>,
    header: Vec<u8>,
    sample: Vec<u8>,
    records: u64,
}

/// A writer that is ready for some records. Any thread may use its `sink`, and one at a time its `outlet`.
pub struct OpenSink<'a, W> {
    pub schema: Schema,
    pub target: Option<Target>,
    pub sink: &'a dyn Sink,
    pub outlet: &'a mut Outlet<W>,
}

/// What a [`Writer`] has written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written<W> {
    /// Where it went, flushed.
    pub output: W,
    /// How many records.
    pub records: u64,
    /// The settings that it needs to be read back, if detection does not find them. A few short games may hold no 0 to
    /// show their base, or look like numeric cells.
    pub settings_to_read: Vec<Setting>,
}

impl<W: Write> Writer<W> {
    /// A writer to any output. An array passes through a temporary file, since its header holds its length.
    pub fn new(output: W, target: Target) -> Self {
        Self { target: Some(target), ..Self::rows(output) }
    }

    /// A writer to the start of a file or the like, which needs no temporary file. It must not be open for appending.
    pub fn seekable(output: W, target: Target) -> Self
    where
        W: Seek,
    {
        let mut writer = Self::new(output, target);
        writer.outlet.rewind = Some(W::rewind);
        writer
    }

    /// A writer of the inputs' own rows, which must have been opened with [`Wants::rows`](crate::Wants::rows).
    ///
    /// Text stays as it is, byte for byte, and typed columns become Parquet.
    pub fn rows(output: W) -> Self {
        let name = "output".into();
        let header = Vec::new();
        let sample = Vec::new();
        let outlet = Outlet { output, name, rewind: None, spool: None, header, sample, records: 0 };
        Self { outlet, target: None, promised: None, verdicts: None, partitions: Vec::new(), begun: None }
    }

    /// Writes each record's outcome, what `details` ask for, and its grade if it proposes a move. These stand beside rows
    /// that are kept, and else in place of the records.
    pub fn verdicts(self, details: Details) -> Self {
        Self { verdicts: Some(details), ..self }
    }

    /// Refuses to keep rows whose format is not the one that `target` promises, as the output's name may.
    pub fn promising(self, target: Option<Target>) -> Self {
        Self { promised: target, ..self }
    }

    /// Names the output, for messages.
    pub fn named(mut self, name: impl ToString) -> Self {
        self.outlet.name = name.to_string();
        self
    }

    /// Writes one record: a board, and the moves that led to it if they are known.
    ///
    /// It is an error if the target cannot express it, as `digits` cannot a board without moves. An outcome that
    /// is written beside it is that under [`Rules::Lines`]. The first record settles whether a table has moves.
    pub fn write(&mut self, board: Board, moves: Option<&[Move]>) -> Result<()> {
        let open = self.begin(Coming { has_moves: moves.is_some(), ..Coming::default() })?;
        let OpenSink { schema: schema @ Schema::Records { .. }, target: Some(target), sink, outlet } = open else {
            return Err(Error::options("this writer takes only the records of an input"));
        };
        target.check(schema.has_moves(), board, moves).map_err(|refusal| Error::input(&outlet.name, refusal))?;
        let mut lists = MoveLists::default();
        lists.push(moves.unwrap_or_default());
        let table = Table::of_records(schema, &[board], Some(&lists), &[0], |_| board.outcome(Rules::Lines));
        outlet.append(1, sink.encode(table, Kept::default()))
    }

    /// Writes one game.
    pub fn write_game(&mut self, game: &Game) -> Result<()> {
        self.write(game.board, game.in_turn().get())
    }

    /// Writes `table` as the whole output.
    #[doc(hidden)]
    pub fn write_table(mut self, table: Table) -> Result<Written<W>> {
        if !self.target.is_some_and(Target::is_table) || self.begun.is_some() {
            return Err(Error::options("totals are an output of their own, in csv, jsonl or parquet"));
        }
        let sink = self.start_sink(Schema::Groups, &table, Coming { threads: 1, ..Coming::default() })?;
        self.outlet.append(table.rows, sink.encode(table, Kept::default()))?;
        self.begun = Some((Schema::Groups, sink));
        self.finish()
    }

    /// Gets ready for what is `coming`, and writes the header if that is the first.
    #[doc(hidden)]
    pub fn begin(&mut self, coming: Coming) -> Result<OpenSink<'_, W>> {
        if let Some((reader, promised)) = coming.reader.zip(self.promised) {
            promised.check_kept(reader.row_style(false)?)?;
        }
        let schema = self.schema_for(coming)?;
        let partitions =
            coming.reader.iter().flat_map(|reader| &reader.layout.partitions).filter(|_| self.target.is_none());
        let partitions: Vec<_> = partitions.map(|(_, partition)| partition.clone()).collect();
        if let Some(reader) = coming.reader.filter(|_| self.begun.is_some() && partitions != self.partitions) {
            return Err(reader.unlike_first_input());
        }
        let mut columns = Table::empty(schema);
        for partition in &partitions {
            columns.add(&partition.key, Column::of_partition(partition, Vec::new()));
        }
        self.partitions = partitions;
        let begun = match self.begun.take() {
            Some(begun) => begun,
            None => (schema, self.start_sink(schema, &columns, coming)?),
        };
        let (first, sink) = self.begun.insert(begun);
        if *first != schema && !matches!((*first, schema), (Schema::Records { .. }, Schema::Records { .. })) {
            return Err(Error::options("an output holds records, positions or verdicts, and no mix of them"));
        }
        if let Some(reader) = coming.reader {
            sink.begin_input(reader, &mut |bytes| self.outlet.put(bytes))?;
        }
        Ok(OpenSink { schema: *first, target: self.target, sink: &**sink, outlet: &mut self.outlet })
    }

    fn schema_for(&self, coming: Coming) -> Result<Schema> {
        let grades = coming.reader.is_some_and(Reader::has_proposals);
        let schema = match (self.target, self.verdicts) {
            (None, _) | (_, Some(_)) if coming.has_positions || coming.has_images => {
                return Err(Error::options("positions and images have no rows or verdicts of their own"));
            }
            (_, Some(details)) => Schema::Verdicts(Details { grades, ..details }),
            (None, None) => Schema::Empty,
            (Some(target), None) if coming.has_positions && target.is_table() => Schema::Positions,
            (Some(target), None) => target.schema(coming.has_moves && !coming.has_positions),
        };
        match (self.target.filter(|target| !target.is_table()), schema) {
            (Some(target), _) if coming.has_positions && schema.has_moves() => {
                Err(Error::options(format!("positions cannot be written as {target}: use csv, jsonl or parquet")))
            }
            (Some(target), Schema::Verdicts(details)) if target != Target::Npy || details != Details::new() => {
                Err(Error::options(format!(
                    "these verdicts cannot be written as {target}: ask for the outcomes alone, or name a text file"
                )))
            }
            _ => Ok(schema),
        }
    }

    /// Makes the sink, and writes its header.
    fn start_sink(&mut self, schema: Schema, columns: &Table, coming: Coming) -> Result<Box<dyn Sink>> {
        let sink: Box<dyn Sink> = match (self.target, coming.reader) {
            (Some(Target::Csv), _) => Box::new(Csv(columns.names().map(String::from).collect())),
            (Some(Target::Jsonl), _) => Box::new(JsonLines),
            (Some(Target::Npy | Target::NpyMoves), _) => Box::new(Npy(Arrays::of(Table::empty(schema)))),
            #[cfg(feature = "arrow")]
            (Some(Target::Parquet), _) => {
                super::parquet::of_tables(schema, columns, &self.outlet.name, coming.threads)?
            }
            #[cfg(not(feature = "arrow"))]
            (Some(Target::Parquet), _) => {
                return Err(Error::options("Parquet needs tictally's `arrow` feature"));
            }
            (Some(target), _) => Box::new(TextNotation(target)),
            (None, Some(reader)) => match reader.row_style(self.verdicts.is_some())? {
                #[cfg(feature = "arrow")]
                crate::read::RowStyle::Columns => {
                    super::parquet::of_rows(reader, columns, &self.outlet.name, coming.threads)?
                }
                style => Box::new(KeptText::new(reader, style, columns)),
            },
            (None, None) => return Err(Error::options("rows can be kept only from an input")),
        };
        let outlet = &mut self.outlet;
        outlet.header = sink.header(coming.records.unwrap_or(0));
        outlet.sample.clone_from(&outlet.header);
        if sink.header(0) != sink.header(1) && coming.records.is_none() && outlet.rewind.is_none() {
            outlet.spool = Some(tempfile::tempfile().map_err(spool_error)?);
        } else {
            outlet.output.write_all(&outlet.header).map_err(|cause| Error::io(&outlet.name, cause))?;
        }
        Ok(sink)
    }

    /// Completes the output.
    pub fn finish(mut self) -> Result<Written<W>> {
        // Even with no record, there is a header, or a schema.
        if self.begun.is_none() && self.target.is_some() {
            self.begin(Coming { records: Some(0), ..Coming::default() })?;
        }
        let mut outlet = self.outlet;
        let mut settings_to_read = Vec::new();
        if let Some((schema, mut sink)) = self.begun {
            sink.finish(&mut |bytes| outlet.put(bytes))?;
            outlet.complete(&sink.header(outlet.records)).map_err(|cause| Error::io(&outlet.name, cause))?;
            if let Some(target) = self.target.filter(|_| schema.has_moves() && outlet.records > 0) {
                settings_to_read = read_back::settings(target, &outlet.sample);
            }
        }
        Ok(Written { output: outlet.output, records: outlet.records, settings_to_read })
    }
}

impl<W> std::fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("name", &self.outlet.name).field("target", &self.target).finish_non_exhaustive()
    }
}

/// What a writer is about to be given.
#[derive(Clone, Copy, Default)]
pub struct Coming<'a, 'r> {
    pub reader: Option<&'a Reader<'r>>,
    pub has_moves: bool,
    pub has_positions: bool,
    pub has_images: bool,
    /// How many records there are in all, if that is known.
    pub records: Option<u64>,
    pub threads: usize,
}

impl<W: Write> Outlet<W> {
    /// Writes a `part` of so many `records`.
    pub fn append(&mut self, records: usize, part: Encoded) -> Result<()> {
        self.records += records as u64;
        part(&mut |bytes| self.put(bytes))
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.sample.extend(bytes.iter().take(SAMPLE_BYTES.saturating_sub(self.sample.len())));
        match &mut self.spool {
            Some(spool) => spool.write_all(bytes).map_err(spool_error),
            None => self.output.write_all(bytes).map_err(|cause| Error::io(&self.name, cause)),
        }
    }

    /// Puts the final `header` in place, and flushes.
    fn complete(&mut self, header: &[u8]) -> io::Result<()> {
        match (&mut self.spool, self.rewind) {
            (Some(spool), _) => {
                self.output.write_all(header)?;
                spool.rewind()?;
                io::copy(spool, &mut self.output)?;
            }
            _ if header == self.header => {}
            (None, Some(rewind)) => rewind(&mut self.output).and_then(|()| self.output.write_all(header))?,
            (None, None) => {
                return Err(io::Error::other("its header was written for other records: use a seekable writer"));
            }
        }
        self.output.flush()
    }
}

fn spool_error(cause: io::Error) -> Error {
    Error::io(format_args!("a temporary file in {}", std::env::temp_dir().display()), cause)
}
