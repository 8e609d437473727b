//! A game of two random players as a number.
//!
//! The stream multiplies its fraction by 9, 8, 7... and each whole part picks an empty cell. Those are the digits of
//! `floor(fraction * 9!)`, so that one number is an order of all nine cells. The game is its start, up to the first line.

use std::collections::HashMap;

use crate::game::{Board, Outcome, Player, Rules, cells_of};

/// 9!, the orders of nine cells.
pub const ORDERS: usize = 362_880;

/// The number of the game that a `fraction` of 2^64 plays.
#[inline(always)]
pub fn number_of(fraction: u64) -> usize {
    ((u128::from(fraction) * ORDERS as u128) >> 64) as usize
}

/// How many numbers lead to `board` by the same moves.
fn orders_after(board: Board) -> usize {
    (1..=board.empty_cells().count_ones() as usize).product()
}

/// The outcome of each number.
pub fn outcomes() -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(ORDERS);
    add_outcomes(Board::EMPTY, 0, &mut outcomes, &mut HashMap::new());
    outcomes
}

/// `known` says where the outcomes after a board start, since they are the same however play came to it.
fn add_outcomes(board: Board, turn: usize, outcomes: &mut Vec<Outcome>, known: &mut HashMap<Board, usize>) {
    if board.is_over() {
        outcomes.resize(outcomes.len() + orders_after(board), board.outcome(Rules::Lines));
    } else if let Some(&start) = known.get(&board) {
        outcomes.extend_from_within(start..start + orders_after(board));
    } else {
        known.insert(board, outcomes.len());
        for cell in cells_of(board.empty_cells()) {
            add_outcomes(board.with(Player::on_turn(turn), cell), turn + 1, outcomes, known);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn each_number_has_the_outcome_of_the_least_and_the_greatest_of_its_fractions() {
        let outcomes = outcomes();
        assert_eq!(outcomes.len(), ORDERS);
        let least = |number: usize| ((number as u128) << 64).div_ceil(ORDERS as u128);
        for (number, outcome) in outcomes.into_iter().enumerate() {
            for mut fraction in [least(number) as u64, (least(number + 1) - 1) as u64] {
                assert_eq!(number_of(fraction), number);
                let mut played = Game::new();
                while !played.board.is_over() {
                    let empty = played.board.empty_cells();
                    let product = u128::from(fraction) * u128::from(empty.count_ones());
                    fraction = product as u64;
                    played = played.then(cells_of(empty).nth((product >> 64) as usize).unwrap());
                }
                assert_eq!(played.outcome(), outcome);
            }
        }
    }
}
