//! What it changes in a record, to be told who opened it or whose turn it is.

use tictally_rules::game::{Move, Player, Record};
use tictally_rules::notation::Coding;
pub use tictally_rules::notation::move_object::letter;
use tictally_rules::syntax::text::is_one_of;

use super::options::ReadOptions;
use super::wants::Role;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    None,
    /// The players of its moves are the other way round.
    Swap,
    /// Its marks are level, and it is O's turn.
    OMoves,
    /// Its marks show that it cannot be so.
    Contradiction,
}

/// Whether an answer depends on who opens or moves, and neither the records nor the options say.
pub fn could_matter(coding: Option<&Coding>, options: &ReadOptions) -> bool {
    let is_unmarked = matches!(coding, Some(Coding::Moves(coding)) if !coding.is_marked);
    let needs_mover = (options.wants.turns || options.wants.has(Role::Grade)) && !options.has_move_rows();
    options.turn().is_none() && (is_unmarked || needs_mover)
}

/// Whether a column that no option names would change `record`, if it has this `role`.
pub fn would_change(record: Record, coding: Option<&Coding>, role: Role, player: Player) -> bool {
    match (coding, record.moves) {
        // Nobody is to move once a game is over, so a mover's column could hold anything there. But it may be none.
        (Some(Coding::Moves(coding)), Some(moves @ [_, ..])) if !coding.is_marked && role == Role::Mover => {
            player != Player::on_turn(moves.len())
        }
        _ => matches!(change(record, coding, role, player), Change::Swap | Change::OMoves),
    }
}

/// `record` was read under `coding`, as if X opened.
pub fn change(record: Record, coding: Option<&Coding>, role: Role, player: Player) -> Change {
    let first = record.moves.and_then(<[Move]>::first).map(|first| first.player());
    let is_unmarked = first == Some(Player::X) && matches!(coding, Some(Coding::Moves(coding)) if !coding.is_marked);
    let is_level = record.board.x.count_ones() == record.board.o.count_ones();
    let assumed = match role {
        Role::Opener => first.or(record.to_move().filter(|_| is_level)),
        _ => record.to_move(),
    };
    match assumed.filter(|&assumed| assumed != player) {
        None => Change::None,
        Some(_) if is_unmarked => Change::Swap,
        Some(_) if first.is_none() && is_level => Change::OMoves,
        // Marks go before an opener.
        Some(_) if role == Role::Opener => Change::None,
        Some(_) => Change::Contradiction,
    }
}

pub fn swapped(moves: &[Move]) -> Vec<Move> {
    moves.iter().map(|played| played.swapped()).collect()
}

/// The player that a value in a column of sides names.
pub fn player(value: &[u8]) -> Option<Player> {
    let names = [(Player::X, ["x", "a", "first"]), (Player::O, ["o", "b", "second"])];
    let named = names.into_iter().find(|(_, names)| is_one_of(value, names));
    named.map(|(side, _)| side).or_else(|| letter(value))
}
