//! A whole job in one call.

use super::report::{Evaluation, Generated, Report};
use super::settings::Engine;
use super::verdicts::Details;
use crate::error::{Error, Result};
use crate::game::{Board, Game, Outcome, Rules, Tally};
use crate::gpu::Resident;
use crate::play::{Plan, Play};
use crate::read::{Input, Reader};

impl Engine {
    /// Counts the outcomes in a file, stream, text or slice of boards, in flat memory.
    pub fn count<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Report> {
        let job = self.job(rules)?;
        job.count(Reader::open(input.into())?)?;
        Ok(job.finish())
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
        let (job, mut outcomes) = (self.job(rules)?, Vec::new());
        let keep = |part: Vec<Outcome>| {
            outcomes.try_reserve(part.len()).map_err(|_| Error::out_of_memory("the verdicts"))?;
            outcomes.extend(part);
            Ok(())
        };
        job.evaluate(Reader::open(input)?, Details::new(), |verdicts| verdicts.outcomes, keep)?;
        Ok(Evaluation { outcomes, report: job.finish() })
    }

    /// Plays games and counts their outcomes, without storing any.
    pub fn simulate(&self, play: &Play) -> Result<Report> {
        let job = self.job(Rules::Lines)?;
        job.simulate(play)?;
        Ok(job.finish())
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
        let (job, mut tally) = (self.job(Rules::Lines)?, Tally::default());
        let copy = |part: &[Game]| (part.to_vec(), part.iter().map(Game::outcome).collect());
        job.generate(play, copy, |(part, counts): (Vec<Game>, Tally)| {
            games.extend(part);
            tally += counts;
            Ok(())
        })?;
        Ok(Generated { games, report: Report { tally, ..job.finish() } })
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
