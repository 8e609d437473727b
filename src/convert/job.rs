//! From a reader or a generator, through a filter, to a writer.

use std::io::Write;

use super::added::Field;
use super::encoded::Encoded;
use super::filter::Filter;
use super::kept_text::TextRows;
use super::stages::{Made, Product, Stages};
use super::writer::Writer;
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::engine::{Class, Job, Ledger, Parsed, Worker, usual_chunk_bytes};
use crate::error::{Error, RecordError, Result};
use crate::game::{Board, Game, MoveLists, Position};
use crate::play::{Plan, Play, Set};
use crate::read::{Reader, Records, RowStyle};
use crate::sync::lock;
use crate::write::Target;

/// A game of ten bytes can become sixty positions.
const MULTIPLIED_CHUNK_BYTES: usize = 1 << 16;
/// If a row group took more chunks than the pipeline has in hand, the other threads would wait while it is encoded.
const ROW_GROUP_CHUNK_BYTES: usize = 1 << 19;

/// Where the records come from.
enum Supply<'a> {
    Input(Box<Reader<'a>>),
    Games(&'a Play),
    Set(Set),
}

impl Job<'_> {
    /// Writes the records of an input that pass `filter`, in order and in flat memory.
    ///
    /// It stops at a record that the writer's target cannot express.
    pub fn convert(&self, reader: Reader, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        check(&reader, filter)?;
        let product = match writer.rows {
            Some(_) if !filter.steps.multiplies() => begin_rows(&reader, writer)?,
            _ => Product::Encoded(writer.begin(reader.has_moves(), filter.steps.positions, None)?),
        };
        if let Product::Encoded(encoder) = &product
            && reader.has_moves()
            && encoder.leaves_out_moves()
        {
            let cause = "its moves are left out, since the first input had none and so the output has no such column";
            let diagnosis = Diagnosis::new(Problem::Unwritable, cause).advise("give this input first");
            lock(&self.report).warn(Some(reader.name()), diagnosis);
        }
        self.write(Supply::Input(reader.into()), filter, &product, writer)
    }

    /// Writes the games of `play` that pass `filter`, in order and in flat memory.
    pub fn write_games(&self, play: &Play, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        let (plan, is_plain) = (Plan::new(play)?, filter.steps.changes_nothing());
        let encoder = writer.begin(true, filter.steps.positions, is_plain.then_some(plan.games))?;
        if is_plain && encoder.target != Target::Parquet {
            let encode = |games: &[Game]| Encoded {
                records: games.len() as u64,
                bytes: encoder.encode_games(games),
                ..Encoded::default()
            };
            filter.account.read += plan.games;
            return self.generate(play, encode, |encoded| writer.append(encoded));
        }
        filter.memory.next_game = plan.start;
        self.write(Supply::Games(play), filter, &Product::Encoded(encoder), writer)
    }

    /// Writes the records of a whole set that pass `filter`.
    pub fn write_set(&self, set: Set, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        if filter.steps.positions && set != Set::Games {
            return Err(Error::Options(format!("positions come from games, and the set `{set}` holds boards")));
        }
        let encoder = writer.begin(set == Set::Games, filter.steps.positions, None)?;
        self.write(Supply::Set(set), filter, &Product::Encoded(encoder), writer)
    }

    /// Gives `sink` the positions of an input's games that pass `filter`, in order and in flat memory.
    ///
    /// ```
    /// use tictally::{Engine, Filter, Input, Outcome, Reader, Rules};
    ///
    /// let (reader, mut values) = (Reader::open(Input::text("0 3 1 4 2"))?, Vec::new());
    /// Engine::new().job(Rules::Lines)?.positions(reader, &mut Filter::new(), |positions| {
    ///     values.extend(positions.iter().map(|position| position.value));
    ///     Ok(())
    /// })?;
    /// assert_eq!(values, [Outcome::Draw, Outcome::Draw, Outcome::X, Outcome::X, Outcome::X]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn positions(
        &self,
        reader: Reader,
        filter: &mut Filter,
        sink: impl FnMut(&[Position]) -> Result<()> + Send,
    ) -> Result<()> {
        let was_set = std::mem::replace(&mut filter.steps.positions, true);
        let given = check(&reader, filter).and_then(|()| self.give_positions(reader, filter, sink));
        filter.steps.positions = was_set;
        given
    }

    fn give_positions(
        &self,
        reader: Reader,
        filter: &mut Filter,
        mut sink: impl FnMut(&[Position]) -> Result<()> + Send,
    ) -> Result<()> {
        let (name, Filter { steps, memory, account }) = (reader.name.clone(), filter);
        self.supply(
            Supply::Input(reader.into()),
            &Stages::new(self, &name, steps, &Product::Positions, memory),
            |made| {
                account.add(made.account);
                sink(&made.positions)
            },
        )
    }

    fn write(
        &self,
        supply: Supply,
        filter: &mut Filter,
        product: &Product,
        writer: &mut Writer<impl Write + Send>,
    ) -> Result<()> {
        let name = if let Supply::Input(reader) = &supply { reader.name.clone() } else { writer.name.clone() };
        let Filter { steps, memory, account } = filter;
        let stages = Stages::new(self, &name, steps, product, memory);
        #[cfg(feature = "arrow")]
        let stages = Stages {
            waiting: product
                .is_parquet()
                .then(|| super::turnstile::Turnstile::new(std::mem::take(&mut writer.waiting))),
            ..stages
        };
        let written = self.supply(supply, &stages, |made| {
            account.add(made.account);
            writer.append(made.encoded)
        });
        #[cfg(feature = "arrow")]
        stages.waiting.into_iter().for_each(|waiting| writer.waiting = waiting.into_inner());
        written
    }

    /// Has `stages` work on each chunk of `supply`, and gives `sink` what they make, in order.
    fn supply(&self, supply: Supply, stages: &Stages, mut sink: impl FnMut(Made) -> Result<()> + Send) -> Result<()> {
        stages.steps.split.map_or(Ok(()), |split| split.check())?;
        let of_games = |worker: &mut Worker, games: &[Game]| {
            let (boards, mut lists): (Vec<_>, _) = (games.iter().map(Game::board).collect(), MoveLists::default());
            games.iter().map(Game::in_turn).for_each(|(moves, length)| lists.push(&moves[..length]));
            stages.run(worker, &Records::new(&boards, Some(&lists)))
        };
        match supply {
            Supply::Games(play) => self.generate_with(play, stages.steps.multiplies(), of_games, sink),
            Supply::Set(Set::Games) => {
                let games = Game::all();
                let mut parts = games.chunks(1 << 13);
                self.spread(
                    self.threads,
                    || (),
                    |()| Ok(parts.next()),
                    |worker, (), games| of_games(worker, games),
                    sink,
                )
            }
            Supply::Set(set) => {
                let mut whole = Some(set.boards().collect::<Vec<_>>());
                let work = |worker: &mut Worker, (): &mut (), boards: Vec<Board>| {
                    stages.run(worker, &Records::new(&boards, None))
                };
                self.spread(
                    1,
                    || (),
                    |()| Ok(whole.take()),
                    work,
                    |made: Made| match made.refused {
                        Some((_, why)) => Err(Error::Options(why.to_string())),
                        None => sink(made),
                    },
                )
            }
            Supply::Input(reader) => {
                let work = |worker: &mut Worker, parsed: &Parsed| {
                    let mut made = stages.run(worker, &parsed.records)?;
                    let refused = made.refused.take().map(|(index, why)| {
                        let board = Some(parsed.records.boards[index]).filter(|&board| board != Board::MALFORMED);
                        let error = RecordError::new(why, board.map(|board| board.to_string()).unwrap_or_default());
                        RecordError { line: parsed.lines(index)[index], ..error }
                    });
                    Ok((made, refused))
                };
                let keeps_moves = match stages.product {
                    Product::Encoded(encoder) => {
                        encoder.writes_moves || stages.steps.positions || reader.has_proposals()
                    }
                    Product::Text(_, details) => details.needs_moves(&reader) || !stages.steps.changes_nothing(),
                    _ => true,
                };
                let chunk_bytes = match (stages.steps.positions, stages.steps.symmetries) {
                    (false, false) => usual_chunk_bytes(&reader),
                    (true, false) | (false, true) if stages.product.is_parquet() => ROW_GROUP_CHUNK_BYTES,
                    _ => MULTIPLIED_CHUNK_BYTES,
                };
                self.read_by(chunk_bytes, *reader, keeps_moves, work, |(made, refused), ledger: &Ledger| {
                    sink(made)?;
                    refused.map_or(Ok(()), |error| Err(ledger.anchor(error)))
                })
            }
        }
    }
}

/// Refuses a filter that asks for what the input does not have.
fn check(reader: &Reader, filter: &Filter) -> Result<()> {
    let asks_for_grades = filter.steps.only.iter().flatten().any(|class| matches!(class, Class::Grade(_)));
    let refusal = if filter.steps.positions && !reader.has_moves() {
        Diagnosis::new(Problem::BadOptions, "positions come from move lists, and this holds boards")
            .offer("drop", Setting::open("positions"))
    } else if asks_for_grades && !reader.has_proposals() {
        Diagnosis::new(Problem::BadOptions, "only proposed moves have grades")
            .offer("name their column with", Setting::open("grade"))
    } else {
        return Ok(());
    };
    Err(Error::input(&reader.name, refusal))
}

/// Writes what stands above the rows of the first input. A later one has to be like it.
fn begin_rows(reader: &Reader, writer: &mut Writer<impl Write>) -> Result<Product> {
    let (findings, state) = (&reader.layout.findings, writer.rows.get_or_insert_default());
    let (details, has_grades) = (state.details, reader.has_proposals());
    let style = reader.layout.row_style(details.is_some()).map_err(|refusal| Error::input(&reader.name, refusal))?;
    let (own, is_first) = ((style, findings.header.clone()), state.first.is_none());
    if *state.first.get_or_insert(own.clone()) != own || (!is_first && style == RowStyle::Json { is_array: true }) {
        let refusal = Diagnosis::new(Problem::BadOptions, "its rows cannot follow those of the first input");
        return Err(Error::input(&reader.name, refusal.advise("write each input to a file of its own")));
    }
    #[cfg(feature = "arrow")]
    if style == RowStyle::Columns {
        return Ok(Product::Columns { details, has_grades });
    }
    let taken: Vec<_> = findings.columns.iter().map(|(name, _)| name.as_str()).collect();
    let fields = details.map(|details| Field::named(details, has_grades, &taken)).unwrap_or_default();
    let (rows, mut start) = (TextRows { style, fields, header: own.1 }, Encoded::default());
    if is_first {
        rows.copy_aside(&findings.preamble, &mut start.bytes);
        // The array has to end even if its last item is skipped, and with it the bracket.
        start.closer = (style == RowStyle::Json { is_array: true }
            && !findings.preamble.trim_ascii_end().ends_with(b"]"))
        .then(|| b"]\n".into());
    } else if state.last_byte.is_some_and(|last| last != b'\n') {
        start.bytes.push(b'\n');
    }
    writer.append(start)?;
    Ok(Product::Text(rows, details.unwrap_or_default()))
}
