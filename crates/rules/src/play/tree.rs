//! Following every game at once, with its probability.

use std::collections::BTreeMap;

use crate::errors::Result;
use crate::game::{Board, Player, Rules};

/// The probability of each outcome, indexed by its code. `chances` gives those of the cells, once for each position that
/// play can reach; it also gets the mover, and the probability of getting there.
pub fn walk(mut chances: impl FnMut(Board, Player, f64) -> Result<[f64; 9]>) -> Result<[f64; 5]> {
    let mut ends = [0.0; 5];
    let mut boards = BTreeMap::from([(Board::EMPTY, 1.0)]);
    for mover in (0..=9).map(Player::on_turn) {
        for (board, reach) in std::mem::take(&mut boards) {
            if board.is_over() {
                ends[board.outcome(Rules::Lines) as usize] += reach;
                continue;
            }
            for (cell, chance) in (0..).zip(chances(board, mover, reach)?).filter(|&(_, chance)| chance > 0.0) {
                *boards.entry(board.with(mover, cell)).or_default() += reach * chance;
            }
        }
    }
    // Rounding must not leave a certain outcome just off 1.
    let total: f64 = ends.iter().sum();
    Ok(ends.map(|chance| chance / total))
}
