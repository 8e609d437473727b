//! Taking records from a reader or a generator through a filter, a bounded number at a time.

use tictally_formats::parallel::Sequencer;
use tictally_formats::read::{InputState, Reader, Records};
use tictally_formats::report::{Class, Details, Verdicts};
use tictally_rules::errors::{Diagnosis, Error, Problem, RecordError, Result, Setting};
use tictally_rules::game::{Board, Game, MoveLists};
use tictally_rules::play::{Play, Set};

use super::chunk_filter::ChunkFilter;
use super::filter::Filter;
use crate::engine::{Parsed, Run, Worker};

/// Text that is written can be ten times as long as what is read. Typed columns are shorter, and cost more for each batch.
const CHUNK_BYTES: usize = 1 << 18;
const COLUMNS_CHUNK_BYTES: usize = 1 << 21;
/// The games of a set that one thread takes at a time.
const CHUNK_GAMES: usize = 1 << 13;

/// Where the records come from.
pub enum RecordSource<'a> {
    Input(Box<Reader<'a>>),
    Games(&'a Play<'a>),
    Set(Set),
}

/// What has to be known of each record.
#[derive(Clone, Copy)]
pub struct Needs {
    pub verdicts: Option<Details>,
    pub moves: bool,
    /// Whether they become typed columns, and no text.
    pub is_typed: bool,
}

/// The index of a record that cannot be written, and why. Those before it are.
pub type Refused = Option<(usize, Diagnosis)>;

impl RecordSource<'_> {
    /// Has the job's threads `make` something of each chunk's records, and gives that to `sink` in order.
    pub fn run<T: Send>(
        self,
        job: &Run,
        filter: &mut Filter,
        needs: Needs,
        make: impl Fn(&mut ChunkFilter) -> Result<(T, Refused), Diagnosis> + Sync,
        mut sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let Filter { steps, memory, account } = filter;
        steps.split.map_or(Ok(()), |split| split.check())?;
        let name = if let Self::Input(reader) = &self { reader.name.clone() } else { "the games".into() };
        memory.kept_games.clear();
        let memory = (steps.unique || steps.positions).then(|| Sequencer::new(memory));
        let moves = needs.moves || steps.positions;
        let details = needs.verdicts.or((!steps.changes_nothing()).then(Details::new));
        let work = |worker: &mut Worker, records: &Records| {
            let ticket = memory.as_ref().map(|memory| memory.ticket(worker.piece));
            let verdicts = &match details {
                Some(details) => job.judge(worker, records, details)?,
                None => worker.tally(records.boards).map(|()| Verdicts::default())?,
            };
            let mut chunk_filter = ChunkFilter { steps, records, verdicts, ticket, account: Default::default() };
            let (made, refused) = make(&mut chunk_filter).map_err(|refusal| Error::input(&name, refusal))?;
            Ok(((made, chunk_filter.account), refused))
        };
        let mut deliver = |(made, its_account)| {
            account.add(its_account);
            sink(made)
        };
        // Generated records have no place to name.
        let whole =
            |(made, refused): (_, Refused)| refused.map_or(Ok(made), |(_, why)| Err(Error::options(why.to_string())));
        let of_games = |worker: &mut Worker, games: &[Game]| {
            let boards: Vec<_> = games.iter().map(Game::board).collect();
            whole(work(worker, &Records::new(&boards, moves.then(|| MoveLists::of_games(games)).as_ref()))?)
        };
        // Each thread has a chunk in hand, so with more threads those that grow have to start smaller.
        let shrink = if steps.multiplies() { steps.shrink() * job.threads.div_ceil(2).min(16) } else { 1 };
        let chunk_bytes = if needs.is_typed { COLUMNS_CHUNK_BYTES } else { CHUNK_BYTES } / shrink;
        let chunk_games = (chunk_bytes / size_of::<Game>()).min(CHUNK_GAMES);
        match self {
            Self::Games(play) => job.generate(play, steps.multiplies().then_some(chunk_games), of_games, deliver),
            Self::Set(Set::Games) => {
                let games = Game::all();
                let mut parts = games.chunks(chunk_games);
                job.spread(
                    job.threads,
                    || (),
                    |()| Ok(parts.next()),
                    |worker, (), games| of_games(worker, games),
                    deliver,
                )
            }
            Self::Set(set) => {
                let mut all = Some(set.boards().collect::<Vec<_>>());
                let of_boards = |worker: &mut Worker, (): &mut (), boards: Vec<_>| {
                    whole(work(worker, &Records::new(&boards, None))?)
                };
                job.spread(1, || (), |()| Ok(all.take()), of_boards, deliver)
            }
            Self::Input(reader) => {
                let of_chunk = |worker: &mut Worker, parsed: &Parsed| {
                    let (made, refused) = work(worker, &parsed.records)?;
                    Ok((made, refused.map(|(index, why)| place(parsed, index, why))))
                };
                let keeps_moves = moves || reader.has_proposals();

                job.read_by(chunk_bytes, *reader, keeps_moves, of_chunk, |(made, refused), input: &InputState| {
                    deliver(made)?;
                    refused.map_or(Ok(()), |error| Err(Error::Record(input.anchor(error).into())))
                })
            }
        }
    }

    /// Refuses a filter that asks for what the records do not have.
    pub fn check(&self, filter: &Filter) -> Result<()> {
        let asks_for_grades = filter.steps.only.iter().flatten().any(|class| !matches!(class, Class::Outcome(_)));
        let (reader, refusal) = match self {
            Self::Set(set) if filter.steps.positions && !self.has_moves() => {
                return Err(Error::options(format!("positions come from games, and the set `{set}` holds boards")));
            }
            Self::Input(reader) if filter.steps.positions && !self.has_moves() => {
                let refusal =
                    Diagnosis::new(Problem::BadOptions, "positions come from move lists, and this holds boards");
                (reader, refusal.offer("drop", Setting::open("positions")))
            }
            Self::Input(reader) if asks_for_grades && !reader.has_proposals() => {
                let refusal = Diagnosis::new(Problem::BadOptions, "only proposed moves have grades");
                (reader, refusal.offer("name their column with", Setting::open("grade")))
            }
            _ => return Ok(()),
        };
        Err(Error::input(&reader.name, refusal))
    }

    pub fn has_moves(&self) -> bool {
        match self {
            Self::Input(reader) => reader.has_moves(),
            Self::Games(_) => true,
            Self::Set(set) => *set == Set::Games,
        }
    }
}

/// The error for record `index` of a chunk.
fn place(parsed: &Parsed, index: usize, why: Diagnosis) -> RecordError {
    let board = Some(parsed.records.boards[index]).filter(|&board| board != Board::MALFORMED);
    let error = RecordError::new(why, board.map(|board| board.to_string()).unwrap_or_default());
    error.in_line(parsed.lines(index)[index])
}
