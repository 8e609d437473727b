use std::fmt;
use std::str::FromStr;

use super::table::{PolicyTable, evenly};
use crate::errors::{Diagnosis, Error, Problem, Result, Setting};
use crate::game::{Board, Player, solver};

/// How a player picks moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Policy<'t> {
    /// Uniformly among the empty cells.
    #[default]
    Random,
    /// Uniformly among the moves that keep the position's win, draw or loss.
    Perfect,
    /// Perfect with this probability at each move, else random.
    Mixed(f64),
    /// By the weights in a table.
    Table(&'t PolicyTable),
}

impl Policy<'_> {
    pub(super) fn chance_of_perfect(self) -> f64 {
        match self {
            Self::Random | Self::Table(_) => 0.0,
            Self::Perfect => 1.0,
            Self::Mixed(chance) => chance,
        }
    }

    /// The probability of each cell, where it is `mover` on `board`.
    pub(super) fn chances(self, board: Board, mover: Player) -> Result<[f64; 9]> {
        if let Self::Table(table) = self {
            return table.weights(board).map(shares).ok_or_else(|| unseen(board, mover));
        }
        let best = shares(evenly(solver::best_moves(board, mover)));
        let any = shares(evenly(board.empty_cells()));
        let perfect = self.chance_of_perfect();
        Ok(std::array::from_fn(|cell| perfect * best[cell] + (1.0 - perfect) * any[cell]))
    }
}

pub fn shares(weights: [f64; 9]) -> [f64; 9] {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

fn unseen(board: Board, mover: Player) -> Error {
    let cause = format!("play can reach {board}, where the table has no weight on an empty cell for {mover}");
    let ways = ["random", "perfect"].map(|way| vec![Setting::text("unseen", way)]);
    let refusal = Diagnosis::new(Problem::MissingField, cause).offer_any("say how it plays there with", ways.into());
    Error::Options(refusal.advise(format!("add a row for this position\n{board:#}")).into())
}

/// Reads `random`, `perfect` or `mixed:P`.
impl FromStr for Policy<'_> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        let chance = lower.strip_prefix("mixed:").and_then(|chance| chance.trim().parse().ok());
        match (lower.as_str(), chance) {
            ("random", _) => Ok(Self::Random),
            ("perfect", _) => Ok(Self::Perfect),
            (_, Some(chance @ 0.0..=1.0)) => Ok(Self::Mixed(chance)),
            _ => Err(Error::options(format!(
                "unknown policy {text:?}: use random, perfect, mixed:P with P from 0 to 1, or a table in a file that exists"
            ))),
        }
    }
}

impl fmt::Display for Policy<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Perfect => f.write_str("perfect"),
            Self::Mixed(chance) => write!(f, "mixed:{chance}"),
            Self::Table(_) => f.write_str("table"),
        }
    }
}

/// A run of numbered synthetic games.
///
/// Game number `i` depends on `i`, the seed, the policies and the unfinished share alone: not on
/// the back end, the threads or how the run is split. It is the same in every release.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Play<'t> {
    #[doc(hidden)]
    pub games: u64,
    #[doc(hidden)]
    pub start: u64,
    #[doc(hidden)]
    pub seed: u64,
    #[doc(hidden)]
    pub policies: [Policy<'t>; 2],
    #[doc(hidden)]
    pub unfinished: f64,
}

impl<'t> Play<'t> {
    /// This many whole random games of seed 0, numbered from 0.
    pub const fn new(games: u64) -> Self {
        Self { games, start: 0, seed: 0, policies: [Policy::Random; 2], unfinished: 0.0 }
    }

    /// Sets the number of the first game, so that shards of a run can be made apart.
    pub const fn start(self, start: u64) -> Self {
        Self { start, ..self }
    }

    /// Sets the seed.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how X plays.
    pub const fn x_policy(self, policy: Policy<'t>) -> Self {
        Self { policies: [policy, self.policies[1]], ..self }
    }

    /// Sets how O plays.
    pub const fn o_policy(self, policy: Policy<'t>) -> Self {
        Self { policies: [self.policies[0], policy], ..self }
    }

    /// Sets the share of games, from 0 to 1, that are cut at a random earlier move.
    pub const fn unfinished(self, unfinished: f64) -> Self {
        Self { unfinished, ..self }
    }
}
