//! Choosing a back end, and spreading a job over it.
//!
//! An [`Engine`] holds settings. Each job is a [`Run`], whose threads each have a [`Worker`] that
//! sends a batch to the GPU or the CPU, and whose results `pipeline` puts back in order.

mod convert;
mod games;
mod gpus;
mod pipeline;
mod progress;
mod read_back;
mod report;
mod run;
mod settings;
mod spread;
mod stream;
mod worker;

pub use convert::{Filter, LeftOut, Side, Split};
pub use report::{Evaluation, Generated, Report};
pub use run::Run;
#[cfg(feature = "testing")]
pub use settings::Tuning;
pub use settings::{Backend, Engine};
pub use stream::{ChunkStart, Parsed};
pub use worker::Worker;

use crate::error::{Error, Result};
use crate::game::{Board, Game, Outcome, Rules, Tally};
use crate::gpu::Resident;
use crate::play::{Plan, Play};
use crate::read::{Input, Reader};

impl Engine {
    /// Counts the outcomes in a file, stream, text or slice of boards, in flat memory.
    pub fn count<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Report> {
        let run = Run::new(self, rules)?;
        run.count(Reader::open(input.into())?)?;
        Ok(run.finish())
    }

    /// The verdict on each record, in order.
    ///
    /// ```
    /// use tictally::{Engine, Input, Outcome, Rules};
    ///
    /// let games = Input::text("[0,0],[2,0],[1,1],[2,1],[2,2]\n[1,1],[1,1]");
    /// let outcomes = Engine::new().evaluate(games, Rules::Lines)?.outcomes;
    /// assert_eq!(outcomes, [Outcome::X, Outcome::Invalid]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn evaluate<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Evaluation> {
        let (run, mut outcomes) = (Run::new(self, rules)?, Vec::new());
        let keep = |part: Vec<Outcome>, _: &ChunkStart| {
            outcomes.extend(part);
            Ok(())
        };
        run.read(Reader::open(input.into())?, false, |worker, parsed| worker.verdicts(parsed.records.boards), keep)?;
        let tally = Tally::of(&outcomes);
        Ok(Evaluation { outcomes, report: Report { tally, ..run.finish() } })
    }

    /// Plays games and counts their outcomes, without storing any.
    pub fn simulate(&self, play: &Play) -> Result<Report> {
        let run = Run::new(self, Rules::Lines)?;
        run.simulate(play)?;
        Ok(run.finish())
    }

    /// The games of `play`, at 16 bytes each. Make a larger corpus in parts, with [`Play::start`].
    ///
    /// ```
    /// use tictally::{Engine, Play};
    ///
    /// let engine = Engine::new();
    /// let whole = engine.generate(&Play::new(100).seed(3))?.games;
    /// assert_eq!(engine.generate(&Play::new(10).seed(3).start(90))?.games, whole[90..]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn generate(&self, play: &Play) -> Result<Generated> {
        let count = Plan::new(play)?.games;
        let mut games = Vec::new();
        games
            .try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX))
            .map_err(|_| Error::Options(format!("{count} games do not fit in memory: generate them in parts")))?;
        let (run, mut tally) = (Run::new(self, Rules::Lines)?, Tally::default());
        let copy = |part: &[Game]| (part.to_vec(), part.iter().map(Game::outcome).collect());
        run.generate(play, copy, |(part, counts): (Vec<Game>, Tally)| {
            games.extend(part);
            tally += counts;
            Ok(())
        })?;
        Ok(Generated { games, report: Report { tally, ..run.finish() } })
    }

    /// Copies `boards` to the GPU, whatever the back end, to be judged there many times.
    ///
    /// Of several adapters it takes the first that opens, which [`Resident::device`] names.
    pub fn upload(&self, boards: &[Board]) -> Result<Resident> {
        let mut resident = Resident::allocate(self.open_gpus()?.gpus[0], boards.len(), self.thread_count())?;
        resident.upload(boards)?;
        Ok(resident)
    }
}
