//! Every job, in one place. The work itself is in `engine`, `convert`, `corpus` and `groups`.

use std::io::Write;
use std::path::Path;

use tictally_formats::read::{Files, Input, Reader, Role};
use tictally_formats::report::{Details, Report, Verdicts};
use tictally_formats::write::{Arrays, Writer};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result, Setting};
use tictally_rules::game::{Board, Game, Position, Rules};
use tictally_rules::play::{Play, PolicyTable, Set};

use crate::convert::{self, Filter, RecordSource};
use crate::corpus::{self, Corpus, Shards};
use crate::engine::{AsyncGpu, Engine, Parsed, Run, Worker};
use crate::groups::Groups;

/// Work that may span several inputs. Each method runs on every core in flat memory, and adds the outcomes of all that it
/// reads or plays to one [`Report`].
///
/// ```
/// use tictally::{Engine, Input, Reader, Rules};
///
/// let engine = Engine::new();
/// let job = engine.job(Rules::Lines)?;
/// for text in ["XXX/OO./...", "[0,0],[1,1]"] {
///     job.count(Reader::open(Input::text(text))?)?;
/// }
/// let report = job.finish();
/// assert_eq!((report.tally.x, report.tally.pending, report.read_as.len()), (1, 1, 2));
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Debug)]
pub struct Job<'e>(Run<'e>);

impl Engine {
    /// Begins a job that judges under `rules`. This opens the GPU if the settings demand one.
    pub fn job(&self, rules: Rules) -> Result<Job<'_>> {
        Run::open(self, rules).map(Job)
    }

    /// A whole job that counts one file, folder, glob, stream, text or slice of boards.
    pub fn count<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Report> {
        let job = self.job(rules)?;
        let input = input.into();
        let Some(path) = input.file_path() else { return job.count(Reader::open(input)?).map(|()| job.finish()) };
        Files::find([path])?.for_each(|next| job.count(Reader::open(next.like(&input))?))?;
        Ok(job.finish())
    }
}

impl Job<'_> {
    /// Counts the outcomes in an input.
    pub fn count(&self, reader: Reader) -> Result<()> {
        self.0.count(reader)
    }

    /// The same on this thread and without blocking, as a browser needs. If `gpu` fails, the CPU takes over with a warning.
    ///
    /// `watch` sees each batch of boards, and the report so far.
    pub async fn count_async(
        &self,
        reader: Reader<'_>,
        gpu: Option<AsyncGpu>,
        watch: impl AsyncFnMut(&[Board], &Report),
    ) -> Result<()> {
        self.0.count_async(reader, gpu, watch).await
    }

    /// Adds the records of an input to `groups`. It fails past 100,000 groups.
    pub fn count_groups(&self, reader: Reader, groups: &mut Groups) -> Result<()> {
        groups.add_input(&self.0, reader)
    }

    /// Adds the rows of an input, which was opened with [`Wants::player`](crate::Wants::player), to `table`. Nothing is tallied.
    pub fn read_player(&self, reader: Reader, table: &mut PolicyTable) -> Result<()> {
        if !reader.layout.has(Role::Policy) && !reader.layout.has(Role::Action) {
            return Err(Error::options("a player has to be opened with `Wants::player`"));
        }
        let copy =
            |_: &mut Worker, Parsed { records, .. }: &Parsed| Ok((records.boards.to_vec(), records.weights.to_vec()));
        // Sums of floats depend on their order, so one thread at a time adds the rows.
        self.0.read(reader, false, copy, |(boards, weights), _| {
            if boards.contains(&Board::MALFORMED) {
                let refusal = Diagnosis::new(Problem::BadOptions, "a player's rows cannot count as invalid");
                return Err(Error::Options(
                    refusal.offer("pass over the bad ones with", Setting::text("malformed", "skip")).into(),
                ));
            }
            for (board, weights) in boards.into_iter().zip(weights) {
                table.add_checked(board, weights);
            }
            Ok(())
        })
    }

    /// Judges each record of an input.
    ///
    /// The job's threads pass the [`Verdicts`] on each stretch of records to `map`, and `sink` gets what that returns, in
    /// order. So `map` is the place for any slow work.
    ///
    /// ```
    /// use tictally::{Details, Engine, Input, Reader, Reason, Rules};
    ///
    /// let engine = Engine::new();
    /// let mut reasons = Vec::new();
    /// let reader = Reader::open(Input::text("0 3 1 4 2\n4 0 4"))?;
    /// engine.job(Rules::Lines)?.evaluate(reader, Details::new().why(true), |verdicts| verdicts.why, |why| {
    ///     reasons.extend(why.into_iter().map(|why| Some(why?.reason)));
    ///     Ok(())
    /// })?;
    /// assert_eq!(reasons, [None, Some(Reason::RepeatedCell)]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn evaluate<T: Send>(
        &self,
        reader: Reader,
        details: Details,
        map: impl Fn(Verdicts) -> T + Sync,
        mut sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let judge = |worker: &mut Worker, parsed: &Parsed| self.0.judge(worker, &parsed.records, details).map(&map);
        let keeps_moves = details.needs_moves(&reader);
        self.0.read(reader, keeps_moves, judge, |mapped, _| sink(mapped))
    }

    /// Adds to `arrays` the verdicts on an input's records that pass `filter`, or their positions if it asks for those.
    ///
    /// The columns are those that a [`Writer`] would write.
    pub fn collect(&self, reader: Reader, filter: &mut Filter, details: Details, arrays: &mut Arrays) -> Result<()> {
        convert::collect(&self.0, reader, filter, details, arrays)
    }

    /// Gives `sink` the positions of an input's games that pass `filter`, in order.
    ///
    /// ```
    /// use tictally::{Engine, Filter, Input, Outcome, Reader, Rules};
    ///
    /// let reader = Reader::open(Input::text("0 3 1 4 2"))?;
    /// let mut values = Vec::new();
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
        convert::positions(&self.0, RecordSource::Input(reader.into()), filter, sink)
    }

    /// Writes the records of an input that pass `filter`, in order. It stops at one that the writer cannot express.
    pub fn convert(&self, reader: Reader, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        convert::write(&self.0, RecordSource::Input(reader.into()), None, filter, writer)
    }

    /// Writes the games of `play` that pass `filter`, in order.
    pub fn write_games(&self, play: &Play, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        convert::write_games(&self.0, play, filter, writer)
    }

    /// Writes the shards of `corpus` that `folder` lacks, and its manifest. Each appears whole or not at all, so this may be
    /// stopped and called again, and by several workers at once. It is an error if the folder holds anything else.
    pub fn write_corpus(&self, corpus: &Corpus, folder: impl AsRef<Path>) -> Result<Shards> {
        corpus::write(&self.0, corpus, folder.as_ref())
    }

    /// Writes the records of a whole set that pass `filter`.
    pub fn write_set(&self, set: Set, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        convert::write(&self.0, RecordSource::Set(set), None, filter, writer)
    }

    /// Generates the games of `play`. As in [`Job::evaluate`], each stretch of them goes to `map`, and then to `sink` in order.
    pub fn generate<T: Send>(
        &self,
        play: &Play,
        map: impl Fn(&[Game]) -> T + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |worker: &mut Worker, games: &[Game]| {
            worker.tally_games(games);
            Ok(map(games))
        };
        self.0.generate(play, None, work, sink)
    }

    /// Plays the games of `play` and counts their outcomes, without storing any.
    pub fn simulate(&self, play: &Play) -> Result<()> {
        self.0.simulate(play)
    }

    /// The report on all that this job has done.
    pub fn finish(self) -> Report {
        self.0.report()
    }
}
