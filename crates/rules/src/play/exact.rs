//! Exact probabilities from the game tree, and whether a sample agrees with them.

use super::Play;
use super::tree::walk;
use crate::errors::Result;
use crate::game::{Outcome, Tally};

impl Play<'_> {
    /// The exact probability of each outcome, indexed by its code.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// let [x, ..] = tictally::Play::new(1).probabilities()?;
    /// assert!((x - 737.0 / 1260.0).abs() < 1e-12);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn probabilities(&self) -> Result<[f64; 5]> {
        self.check()?;
        let whole = walk(|board, mover, _| self.policies[mover as usize].chances(board, mover))?;
        // Cutting a game always leaves it pending.
        let mut ends = whole.map(|chance| chance * (1.0 - self.unfinished));
        ends[Outcome::Pending as usize] = self.unfinished;
        Ok(ends)
    }
}

impl Tally {
    /// Whether it is within sampling error of `probabilities`, such as those of [`Play::probabilities`].
    ///
    /// Chernoff's bound holds for any number of games, unlike a normal approximation. A right sample
    /// fails less than once in 10,000 times; for a large one the limit is 4.8 standard errors.
    pub fn agrees_with(&self, probabilities: [f64; 5]) -> bool {
        const FALSE_ALARMS: f64 = 1e-4;
        const TAILS: f64 = 10.0;
        let games = self.boards() as f64;
        let surprise = |seen: f64, chance: f64| if seen == 0.0 { 0.0 } else { seen * (seen / games / chance).ln() };
        Outcome::ALL.iter().zip(probabilities).all(|(&outcome, chance)| {
            let seen = self[outcome] as f64;
            surprise(seen, chance) + surprise(games - seen, 1.0 - chance) <= (TAILS / FALSE_ALARMS).ln()
        })
    }
}
