//! How some move lists are coded.

use std::collections::HashSet;

use super::coding::{Guess, Records};
use crate::game::{Outcome, Rules, play_out};
use crate::read::input::ReadOptions;
use crate::read::notation::move_spelling::{self, Style, Token};
use crate::read::notation::{Coding, MoveCoding};
use crate::read::text::number;

/// `lists_games` says that each record is known to be a whole game, and no single move.
pub fn guess_moves(records: &Records, options: &ReadOptions, lists_games: bool) -> Guess {
    let spell = |style| {
        let (mut games, mut reach) = (Vec::<Vec<Token>>::new(), 0);
        for fields in records.iter().filter(|fields| !fields.is_empty()) {
            let mut tokens = Vec::new();
            match move_spelling::spell(fields, style, &options.pad, &mut tokens) {
                Ok(()) => games.push(tokens),
                Err(_) => reach += tokens.len(),
            }
        }
        (style, games, reach)
    };
    // `[0,2]` and `0-2` are one pair or two cells. They are a pair unless other records show otherwise.
    let has = |bytes: &[u8]| records.iter().flatten().any(|field| field.iter().any(|byte| bytes.contains(byte)));
    let lists_games = lists_games || (options.is_list && !has(b"\""));
    let prefers_pairs = !lists_games && (has(b"[(-") || records.iter().any(|fields| fields.len() > 1));
    let order = if prefers_pairs {
        [Style::Squares, Style::Numbers, Style::Pairs]
    } else {
        [Style::Squares, Style::Pairs, Style::Numbers]
    };
    let [first, second, third] = order.map(spell);
    // Of styles that fit equally, the one that gets furthest into the other records words their errors best.
    let (style, games, _) = [second, third]
        .into_iter()
        .fold(first, |best, it| std::cmp::max_by_key(best, it, |(_, games, reach)| (games.len(), *reach)));

    let tokens = || games.iter().flatten();
    let holds =
        |value: f64| tokens().flat_map(|it| it.row.into_iter().chain([it.last])).any(|it| number(it) == Some(value));
    let highest = if style == Style::Pairs { 3 } else { 9 };
    let (mut notes, mut needs) = (Vec::new(), None);
    let base = match options.base {
        _ if style == Style::Squares => 1,
        Some(base) => base,
        None if holds(0.0) => 0,
        None if holds(f64::from(highest)) => {
            notes.push(format!("numbered from 1, since it holds a {highest} and no 0"));
            1
        }
        None => {
            let is_open = style == Style::Numbers && tokens().next().is_some();
            needs = is_open.then(|| {
                "its cell numbers hold no 0 and no 9, so they could start at either: give --base 0 or --base 1".into()
            });
            0
        }
    };
    let mark = tokens().find_map(|token| token.mark);
    let is_bracketed = style == Style::Pairs && has(b"[");
    let a_and_b = mark.map_or(is_bracketed, |mark| matches!(mark, b'a' | b'b'));
    let coding = MoveCoding { style, base, pads: options.pad.clone(), a_and_b };
    if style == Style::Numbers && mark.is_none() && options.wanted_notation().is_none() {
        needs =
            doubt(&games, &coding).map(|doubt| format!("{doubt}, or give --notation moves if all are moves")).or(needs);
    }
    let most_moves = games.iter().map(Vec::len).max().unwrap_or(0);
    Guess { most_moves, notes, needs, ..Guess::new(Coding::Moves(coding), records, games.len()) }
}

/// What lists of numbers that would be illegal games seem to be instead. A label is spelled like a move.
fn doubt<'a>(games: &[Vec<Token<'a>>], coding: &MoveCoding) -> Option<&'static str> {
    let spelled = |tokens: &[Token<'a>]| tokens.iter().map(|token| token.last).collect::<Vec<_>>();
    let distinct = || games.iter().map(|game| spelled(game)).collect::<HashSet<_>>().len();
    let holds_cells = |game: &Vec<Token<'a>>| {
        game.len() == games[0].len()
            && game.len() > 9
            && game.windows(9).any(|nine| HashSet::<_>::from_iter(spelled(nine)).len() <= 3)
    };
    if games.iter().all(holds_cells) && distinct() > 1 {
        return Some("each record seems to hold nine numeric cells and more: give --cells X,O,EMPTY");
    }
    let outcome = |tokens: &[Token]| {
        let mut moves = Vec::new();
        coding.moves(tokens, &mut moves).map_or(Outcome::Invalid, |()| play_out(&moves).0.outcome(Rules::Lines))
    };
    let is_labelled = |at_end: bool| {
        let split = games.iter().filter_map(|game| if at_end { game.split_last() } else { game.split_first() });
        let kinds: HashSet<_> = split.map(|(label, moves)| (label.last, outcome(moves))).collect();
        kinds.len() <= 3 && kinds.iter().all(|(_, outcome)| !matches!(outcome, Outcome::Pending | Outcome::Invalid))
    };
    let illegal = games.iter().filter(|game| outcome(game) == Outcome::Invalid).count();
    (2 * illegal > games.len() && distinct() > 4 && (is_labelled(true) || is_labelled(false)))
        .then_some("each record seems to be a whole game and a number for its result: part them with another delimiter")
}
