//! The mapping from random bits to moves, in its plainest form.

use super::alias::{self, AliasColumns};
use super::policy::{Play, Policy};
use super::table::row_of;
use super::threefry::{threefry, words};
use super::tree::walk;
use crate::errors::{Error, Result};
use crate::game::{Game, Player, cells_of, solver};

/// The stream whose 64 bits choose all of a game's moves.
pub const CHOICES: usize = 0;
/// The stream that decides whether a game is cut, and where.
pub const CUT: usize = 1;
/// The first of five streams that each toss a coin for one move by X and one by O.
pub const COINS: usize = 2;
/// How many streams a seed gives.
pub const STREAMS: usize = 7;

impl Play<'_> {
    /// Fails if a job would refuse these settings.
    pub fn check(&self) -> Result<()> {
        Plan::new(self).map(drop)
    }
}

/// A checked [`Play`], in the integers that the kernels use.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'t> {
    pub start: u64,
    pub games: u64,
    /// The games of the whole job that these are a part of.
    pub job_games: u64,
    /// A Threefry key for each stream. The counter is the game's number.
    pub keys: [[u32; 2]; STREAMS],
    /// The thresholds for a perfect move by X and by O.
    pub perfect: [u32; 2],
    /// The rows of X's table and of O's, for a player that is one.
    pub tables: [Option<&'t [AliasColumns]>; 2],
    /// The threshold for cutting a game.
    pub unfinished: u32,
}

impl<'t> Plan<'t> {
    /// The threshold of a certain event. Coins have 31 bits so that this fits a `u32`.
    pub const ALWAYS: u32 = 1 << 31;

    pub fn new(play: &Play<'t>) -> Result<Self> {
        let Play { games, start, seed, policies, unfinished } = *play;
        if start.checked_add(games.saturating_sub(1)).is_none() {
            return Err(Error::options(format!(
                "{games} games from number {start} would pass the last game, 2^64 - 1: lower the start or the count"
            )));
        }
        let threshold = |what, chance: f64| match chance {
            0.0..=1.0 => Ok((chance * f64::from(Self::ALWAYS)).round() as u32),
            _ => Err(Error::options(format!("{what} is {chance}: use a probability from 0 to 1"))),
        };
        let [x, o] = policies.map(|policy| threshold("the chance of a perfect move", policy.chance_of_perfect()));
        let perfect = [x?, o?];
        let unfinished = threshold("the unfinished share", unfinished)?;
        let tables =
            policies.map(|policy| if let Policy::Table(table) = policy { Some(table.columns()) } else { None });
        // No kernel may come to a position that its table lacks.
        if tables.iter().any(Option::is_some) {
            walk(|board, mover, _| policies[mover as usize].chances(board, mover))?;
        }
        Ok(Self {
            start,
            games,
            job_games: games,
            keys: std::array::from_fn(|stream| threefry(words(seed), [stream as u32, 0])),
            perfect,
            tables,
            unfinished,
        })
    }

    /// Removes up to `games` games from the front, and returns them as a plan of their own.
    pub fn take(&mut self, games: u64) -> Option<Self> {
        let front = Self { games: games.min(self.games), ..*self };
        self.start = self.start.wrapping_add(front.games);
        self.games -= front.games;
        (front.games > 0).then_some(front)
    }

    /// Whether the solver is ever asked.
    pub fn has_perfect_moves(&self) -> bool {
        self.perfect != [0, 0]
    }

    pub fn has_tables(&self) -> bool {
        self.tables.iter().any(Option::is_some)
    }

    /// Whether any move hangs on a coin.
    pub fn tosses_coins(&self) -> bool {
        self.has_tables() || self.perfect.iter().any(|&threshold| threshold != 0 && threshold != Self::ALWAYS)
    }

    /// Game `number`: the reference that the kernels are checked against.
    pub fn game(&self, number: u64) -> Game {
        let random = |stream: usize| threefry(self.keys[stream], words(number));
        let [low, high] = random(CHOICES);
        let mut fraction = u64::from(high) << 32 | u64::from(low);
        let mut game = Game::default();
        while !game.board.is_over() {
            let turn = game.moves().len();
            let coin = random(COINS + turn / 2)[turn % 2];
            if let Some(rows) = self.tables[turn % 2] {
                game = game.then(alias::pick(&rows[row_of(game.board)], coin));
                continue;
            }
            let candidates = if coin >> 1 < self.perfect[turn % 2] {
                solver::best_moves(game.board, Player::on_turn(turn))
            } else {
                game.board.empty_cells()
            };
            // The whole part of the product picks a candidate; the rest is the next fraction.
            let product = u128::from(fraction) * u128::from(candidates.count_ones());
            fraction = product as u64;
            game = cells_of(candidates).skip((product >> 64) as usize).take(1).fold(game, Game::then);
        }
        let [coin, place] = random(CUT);
        if coin >> 1 < self.unfinished {
            let kept = 1 + ((u64::from(place) * (u64::from(game.length) - 1)) >> 32) as usize;
            game = game.moves()[..kept].iter().copied().fold(Game::default(), Game::then);
        }
        game
    }
}
