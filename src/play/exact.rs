//! Exact probabilities from the game tree, and whether a sample agrees with them.

use std::collections::BTreeMap;

use super::{Plan, Play};
use crate::error::Result;
use crate::game::{Board, Outcome, Player, Rules, Tally, cells_of, solver};

impl Play {
    /// The exact probability of each outcome, indexed by its code.
    ///
    /// ```
    /// let [x, ..] = tictally::Play::new(1).probabilities()?;
    /// assert!((x - 737.0 / 1260.0).abs() < 1e-12);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn probabilities(&self) -> Result<[f64; 5]> {
        Plan::new(self)?;
        let mut ends = [0.0; 5];
        // Cutting a game always leaves it pending.
        ends[Outcome::Pending as usize] = self.unfinished;
        let mut boards = BTreeMap::from([(Board::default(), 1.0 - self.unfinished)]);
        for turn in 0..=9 {
            let mover = Player::on_turn(turn);
            let perfect = self.policies[turn % 2].chance_of_perfect();
            for (board, chance) in std::mem::take(&mut boards) {
                if board.is_over() {
                    ends[board.outcome(Rules::Lines) as usize] += chance;
                    continue;
                }
                let ways = [(solver::best_moves(board, mover), perfect), (board.empty_cells(), 1.0 - perfect)];
                for (candidates, share) in ways {
                    for cell in cells_of(candidates) {
                        *boards.entry(board.with(mover, cell)).or_default() +=
                            chance * share / f64::from(candidates.count_ones());
                    }
                }
            }
        }
        // Rounding must not leave a certain outcome just off 1.
        let total: f64 = ends.iter().sum();
        Ok(ends.map(|chance| chance / total))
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
