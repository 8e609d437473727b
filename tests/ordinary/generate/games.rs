//! Which games a file holds, and in what order.

use super::notation::Notation;
use crate::dice::Dice;
use crate::game::Game;

#[derive(Clone, Copy, Debug)]
pub enum Order {
    Random,
    ByMoves,
    ByBoard,
    ByVerdict,
    ShortestFirst,
    LongestFirst,
    /// The first half is one game, as from players that have yet to explore.
    RepeatedStart,
    /// Each game comes as its positions, one after another.
    MoveByMove,
}

impl Order {
    pub fn choose(dice: &mut Dice) -> Self {
        use Order::*;
        let skewed = [ByMoves, ByBoard, ByVerdict, ShortestFirst, LongestFirst, RepeatedStart, MoveByMove];
        if dice.percent(65) { Random } else { dice.pick(&skewed) }
    }
}

pub fn choose_size(dice: &mut Dice) -> usize {
    let range = match dice.below(100) {
        0..15 => 1..=3,
        15..35 => 4..=9,
        35..70 => 10..=40,
        70..94 => 41..=300,
        _ => 301..=1500,
    };
    dice.within(range)
}

pub fn choose(dice: &mut Dice, size: usize, order: Order, notation: &Notation) -> Vec<Game> {
    // With no longer list beside it, nobody can tell whether `[0,2]` is one move or two.
    let fewest_moves = if size < 4 { 3 } else { 1 };
    let unfinished_percent = dice.pick(&[0, 0, 10, 30, 80]);
    let play = |dice: &mut Dice| {
        if dice.percent(unfinished_percent) { Game::unfinished(dice, fewest_moves) } else { Game::finished(dice) }
    };
    let mut games: Vec<_> = (0..size).map(|_| play(dice)).collect();
    match order {
        Order::Random => {}
        Order::ByMoves => games.sort_by(|left, right| left.moves.cmp(&right.moves)),
        Order::ByBoard => games.sort_by_key(|game| game.board),
        Order::ByVerdict => games.sort_by_key(Game::verdict),
        Order::ShortestFirst => games.sort_by_key(|game| game.moves.len()),
        Order::LongestFirst => games.sort_by_key(|game| 9 - game.moves.len()),
        Order::RepeatedStart => {
            let first = games[0].clone();
            games[..size / 2].fill(first);
        }
        Order::MoveByMove => {
            let first_length = if notation.shows_an_empty_board() { 0 } else { fewest_moves };
            let positions = games
                .iter()
                .flat_map(|game| (first_length..=game.moves.len()).map(|length| Game::of(&game.moves[..length])));
            games = positions.take(size).collect();
        }
    }
    if size >= 10 && dice.percent(20) {
        for _ in 0..dice.within(1..=size.div_ceil(25)) {
            games[dice.below(size)] =
                if notation.has_moves() { Game::with_illegal_move(dice) } else { Game::with_two_winners(dice) };
        }
    }
    games
}
