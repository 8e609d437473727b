//! A player's exact strength, from the game tree.

use std::collections::BTreeMap;

use serde::Serialize;

use super::policy::{Play, Policy, shares};
use super::table::{PolicyTable, evenly};
use super::tree::walk;
use crate::errors::Result;
use crate::game::{Board, Outcome, Player, Rules, cells_of, solver};

/// How many of the positions that cost most are given.
const WORST: usize = 5;
/// Values that differ by less are equal but for rounding.
const TIE: f64 = 1e-12;

/// How strong a player is. Its JSON form is the output of `tictally rate`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// When it opens.
    pub as_x: Strength,
    /// When it moves second.
    pub as_o: Strength,
    /// What the best answer to it gains in a game, as the mean of both sides. A win is 1 and a loss -1.
    pub exploitability: f64,
    /// The share of its weight that was on taken cells.
    pub illegal_share: f64,
    /// The positions in which it can come to move, as X or as O, against any opponent.
    pub positions_reached: u64,
    /// How many of those its table has a weight for, if it is a table. In the rest it plays as [`Unseen`](crate::Unseen) says.
    pub positions_from_table: Option<u64>,
    /// The positions that cost it most against the best answer, the dearest first.
    pub worst: Vec<Weakness>,
}

/// A player's results from one side.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Strength {
    /// Against [`Policy::Random`].
    pub vs_random: Shares,
    /// Against [`Policy::Perfect`].
    pub vs_perfect: Shares,
    /// Against the opponent who gains most from it, and picks uniformly among equal moves.
    pub vs_best_response: Shares,
}

/// The probability of each result.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// That it wins.
    pub win: f64,
    /// That the game is drawn.
    pub draw: f64,
    /// That it loses.
    pub loss: f64,
}

/// A position in which a player gives up value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Weakness {
    /// The position.
    #[serde(serialize_with = "as_text")]
    pub board: Board,
    /// The probability that a game against the best answer comes to it.
    pub reach: f64,
    /// That, times the value that the player gives up there on average.
    pub cost: f64,
    /// The probability of each of its moves.
    pub policy: [f64; 9],
    /// The cells that keep the value.
    pub best: Vec<u8>,
}

fn as_text<S: serde::Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(board)
}

impl Policy<'_> {
    /// Its exact strength.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// let rating = tictally::Policy::Random.rate()?;
    /// assert!((rating.as_x.vs_random.win - 737.0 / 1260.0).abs() < 1e-12);
    /// assert!((rating.exploitability - 0.959_829_695_767_195_7).abs() < 1e-12);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn rate(self) -> Result<Rating> {
        let mut worst = Vec::new();
        let as_x = strength(self, Player::X, &mut worst)?;
        let as_o = strength(self, Player::O, &mut worst)?;
        worst.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        worst.truncate(WORST);
        let gain = |side: Strength| side.vs_best_response.loss - side.vs_best_response.win;
        let table = if let Self::Table(table) = self { Some(table) } else { None };
        let reached = [reached(self, Player::X)?, reached(self, Player::O)?].concat();
        Ok(Rating {
            as_x,
            as_o,
            exploitability: (gain(as_x) + gain(as_o)) / 2.0,
            illegal_share: table.map_or(0.0, PolicyTable::illegal_share),
            positions_reached: reached.len() as u64,
            positions_from_table: table.map(|table| reached.iter().filter(|&&board| table.has(board)).count() as u64),
            worst,
        })
    }
}

/// The positions in which `player` can come to move as `side`. A random opponent leads to all that any other does.
fn reached(player: Policy, side: Player) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    walk(|board, mover, _| {
        if mover != side {
            return Ok(shares(evenly(board.empty_cells())));
        }
        boards.push(board);
        player.chances(board, side)
    })?;
    Ok(boards)
}

/// The results of `player` as `side`. Adds the positions in which it gives up value to `weaknesses`.
fn strength(player: Policy, side: Player, weaknesses: &mut Vec<Weakness>) -> Result<Strength> {
    let seen = |ends: [f64; 5]| Shares {
        win: ends[side.win() as usize],
        draw: ends[Outcome::Draw as usize],
        loss: ends[side.opponent().win() as usize],
    };
    let against = |other| {
        let [x, o] = if side == Player::X { [player, other] } else { [other, player] };
        Play::new(1).x_policy(x).o_policy(o).probabilities().map(seen)
    };
    let vs_random = against(Policy::Random)?;
    let vs_perfect = against(Policy::Perfect)?;
    let mut answer = BestResponse { player, side, gains: BTreeMap::new() };
    let ends = walk(|board, mover, reach| {
        if mover != side {
            return answer.chances(board);
        }
        let policy = player.chances(board, side)?;
        let given_up = |cell: u8| value(board, side) + value(board.with(side, cell), side.opponent());
        let cost =
            reach * cells_of(board.empty_cells()).map(|cell| policy[usize::from(cell)] * given_up(cell)).sum::<f64>();
        let best = cells_of(solver::best_moves(board, side)).collect();
        weaknesses.extend((cost > 0.0).then_some(Weakness { board, reach, cost, policy, best }));
        Ok(policy)
    })?;
    Ok(Strength { vs_random, vs_perfect, vs_best_response: seen(ends) })
}

/// 1, 0 or -1: what `board` is worth to its `mover` under perfect play.
fn value(board: Board, mover: Player) -> f64 {
    let outcome = if board.is_over() { board.outcome(Rules::Lines) } else { solver::solve_for(board, mover).value };
    f64::from(i8::from(outcome == mover.win()) - i8::from(outcome == mover.opponent().win()))
}

/// The opponent who knows how `player` plays as `side`.
struct BestResponse<'t> {
    player: Policy<'t>,
    side: Player,
    gains: BTreeMap<Board, f64>,
}

impl BestResponse<'_> {
    fn chances(&mut self, board: Board) -> Result<[f64; 9]> {
        let own = self.side.opponent();
        let mut best = 0;
        let most = self.gain(board, own)?;
        for cell in cells_of(board.empty_cells()) {
            best |= u16::from(self.gain(board.with(own, cell), self.side)? > most - TIE) << cell;
        }
        Ok(shares(evenly(best)))
    }

    /// What it can expect from `board`, on which it is the turn of `mover`.
    fn gain(&mut self, board: Board, mover: Player) -> Result<f64> {
        if board.is_over() {
            return Ok(value(board, self.side.opponent()));
        } else if let Some(&gain) = self.gains.get(&board) {
            return Ok(gain);
        }
        let is_own = mover != self.side;
        let chances = if is_own { evenly(board.empty_cells()) } else { self.player.chances(board, mover)? };
        let mut most = f64::MIN;
        let mut mean = 0.0;
        for (cell, chance) in (0..).zip(chances).filter(|&(_, chance)| chance > 0.0) {
            let gain = self.gain(board.with(mover, cell), mover.opponent())?;
            most = most.max(gain);
            mean += chance * gain;
        }
        Ok(*self.gains.entry(board).or_insert(if is_own { most } else { mean }))
    }
}
