//! Noticing what says who opens or moves, though no option names it.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Player;
use tictally_rules::notation::Coding;
use tictally_rules::syntax::names::{self, Turn};
use tictally_rules::syntax::text::is_filled;

use super::sheet::{Sheet, SheetKind};
use super::spec::format_each;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::speech::Voice;
use crate::read::records::Framing;
use crate::read::turns;
use crate::read::wants::Role;

/// Has each of `candidates` that could be taken read every column of X and O that could change its answer. A row in which
/// one would stops the run.
pub fn watch_all(sheet: &Sheet, candidates: &mut [Candidate]) {
    let may_be_taken = |candidate: &&mut Candidate| candidate.voice != Voice::Silent && !sheet.sample.is_for_advice;
    let mut turns = None;
    for candidate in candidates.iter_mut().filter(may_be_taken) {
        watch(sheet, candidate, turns.get_or_insert_with(|| turn_columns(sheet)));
    }
}

/// A column that may hold only X and O. One that is empty so far may.
struct TurnColumn {
    column: usize,
    spec: String,
    /// What its name says.
    turn: Option<Turn>,
    letters: usize,
}

fn watch(sheet: &Sheet, candidate: &mut Candidate, turns: &[TurnColumn]) {
    let options = sheet.sample.options;
    if !turns::could_matter(Some(&candidate.guess.coding), options) {
        return;
    }
    for own @ &TurnColumn { column, .. } in turns {
        if candidate.findings.columns.get(column).is_none_or(|(_, role)| *role != "not read") {
            continue;
        }
        let role = role(sheet, candidate, own);
        match (&mut candidate.framing, &sheet.origin) {
            (Framing::Table(table), _) => table.side_fields.push(column),
            (Framing::Json(json), SheetKind::Json(_, paths) | SheetKind::Typed(paths, _)) => {
                json.side_fields.push(paths[column].clone())
            }
            _ => return,
        }
        candidate.findings.watched.push((candidate.findings.roles.len(), role, own.spec.clone()));
        candidate.findings.roles.push(Role::Watched);
    }
    if let (Framing::Json(json), SheetKind::Json(_, paths)) = (&mut candidate.framing, &sheet.origin) {
        json.known_keys = Some(paths.iter().map(|path| path.join(".")).collect());
    }
}

fn turn_columns(sheet: &Sheet) -> Vec<TurnColumn> {
    let mut found = Vec::new();
    for (column, (name, spec)) in sheet.names.iter().zip(format_each(&sheet.names)).enumerate() {
        let filled: Vec<_> = sheet.values(column).filter(|value| is_filled(value)).collect();
        let turn = names::turn(name);
        let player = if let Some(Turn::Opener) = turn { turns::player } else { turns::letter };
        let letters = filled.iter().filter(|value| player(value).is_some()).count();
        let holds_players = match turn {
            _ if filled.is_empty() => !name.is_empty(),
            Some(_) => 2 * letters > filled.len(),
            None => letters == filled.len(),
        };
        let is_our_verdict = column == 1 && sheet.has_our_verdicts();
        if holds_players && !names::is_result_name(name) && !is_our_verdict && sheet.is_constant_in_games(column) {
            found.push(TurnColumn { column, spec, turn, letters });
        }
    }
    found
}

/// What a column would say of the records of `candidate`.
fn role(sheet: &Sheet, candidate: &Candidate, own: &TurnColumn) -> Role {
    match own.turn {
        _ if sheet.games.is_some() => Role::Opener,
        Some(Turn::Opener) => Role::Opener,
        Some(Turn::Mover) => Role::Mover,
        None if own.letters > 1 && agrees_as_mover(sheet, candidate, own.column) => Role::Mover,
        None => Role::Opener,
    }
}

/// Whether `column` names, in every row, the player whose turn comes after the row's moves, and some turns are O's.
fn agrees_as_mover(sheet: &Sheet, candidate: &Candidate, column: usize) -> bool {
    let rows = sheet.values(column).rev().zip(candidate.guess.results.iter().rev());
    let pairs = rows.filter_map(|(value, result)| Some((turns::letter(value)?, result.board()?)));
    let turns: Vec<_> =
        pairs.map(|(named, board)| (named, Player::on_turn((board.x | board.o).count_ones() as usize))).collect();
    turns.iter().all(|(named, next)| named == next)
        && [Player::X, Player::O].iter().all(|player| turns.contains(&(*player, *player)))
}

/// Notes who opens, if the names of the columns of `candidate` mark its moves, as `O1,X1,O2` do. They must take turns.
pub fn read_names(sheet: &Sheet, candidate: &mut Candidate) -> Result<(), Diagnosis> {
    let is_unmarked = matches!(&candidate.guess.coding, Coding::Moves(moves) if !moves.is_marked);
    let players: Vec<_> = candidate.columns.iter().map(|&column| names::player(&sheet.names[column])).collect();
    // An `x` alone is as often a variable.
    let are_marks =
        players.len() > 1 && players.contains(&Some(Player::O)) && candidate.guess.coding.row_parts().is_none();
    if !is_unmarked || !are_marks || sheet.sample.options.turn().is_some() {
        return Ok(());
    }
    if players.contains(&None) || players.windows(2).any(|pair| pair[0] == pair[1]) {
        let cause = "the names of these columns speak of X and O, and the two do not take turns in them";
        return Err(Diagnosis::new(Problem::Ambiguous, cause)
            .advise("list the columns in the order of the moves")
            .offer("if they are in that order and X opens, give", Setting::text("opener", "x")));
    }
    candidate.findings.opener = players[0].filter(|&opener| opener == Player::O);
    Ok(())
}

/// Drops the `candidates` whose moves are named for one player, if there are some for each. Gives whether it did.
pub fn drop_halves(sheet: &Sheet, candidates: &mut Vec<Candidate>) -> bool {
    let player = |candidate: &Candidate| {
        let mut players = candidate.columns.iter().map(|&column| names::player(&sheet.names[column]));
        let first = players.next()?.filter(|_| !candidate.guess.is_boards() && candidate.guess.spelled() > 0)?;
        players.all(|player| player == Some(first)).then_some(first)
    };
    let has_halves =
        [Player::X, Player::O].into_iter().all(|own| candidates.iter().any(|half| player(half) == Some(own)));
    candidates.retain(|candidate| !has_halves || player(candidate).is_none());
    has_halves
}

/// Whether `columns` are named for one player, and another numbered column is for the other.
pub fn are_one_players(sheet: &Sheet, columns: &[usize]) -> bool {
    let player = |column: usize| {
        names::player(&sheet.names[column]).filter(|_| names::next_in_series(&sheet.names[column]).is_some())
    };
    let Some(own) = player(columns[0]) else { return false };
    columns.iter().all(|&column| player(column) == Some(own))
        && (0..sheet.width()).any(|column| player(column).is_some_and(|other| other != own))
}

pub fn halves() -> Diagnosis {
    Diagnosis::new(Problem::NoRecords, "by their names, each player's moves stand in a column of their own")
        .advise("join them into one list, as the recipes in docs/formats.md show")
}

#[cfg(test)]
mod tests {
    use crate::read::detect::detect_text;
    use crate::read::detect::findings::Findings;
    use crate::read::detect::testing::{asks, offers};
    use crate::read::options::ReadOptions;
    use crate::read::wants::Role;
    use tictally_rules::game::Player;

    fn findings(text: &str) -> Findings {
        detect_text(text.as_bytes(), true, None, &ReadOptions::new()).unwrap().findings
    }

    #[test]
    fn a_column_of_x_and_o_is_watched_unless_it_is_named_for_a_result() {
        let watched = findings("agent,winner,late,note,whose,moves\nO,O,,so,O,0 3 1\nX,X,,so,X,0 3\n").watched;
        let roles: Vec<_> = watched.iter().map(|(_, role, name)| (&name[..], *role)).collect();
        assert_eq!(roles, [("agent", Role::Mover), ("late", Role::Opener), ("whose", Role::Mover)]);
        assert_eq!(findings("agent,moves\nO,0 3\n").watched[0].1, Role::Opener);
        assert!(findings("agent,moves\nO,X0 O3\n").watched.is_empty());
    }

    #[test]
    fn an_x_or_o_in_a_name_marks_the_move() {
        assert_eq!(findings("Move 1-O,Move 2-X,Move 3-O\n0,4,8\n").opener, Some(Player::O));
        assert!(asks("Move 1-X,Move 2-X,Move 3-O\n0,4,8\n"));
    }

    #[test]
    fn one_players_moves_are_not_offered() {
        assert_eq!(offers("x_moves,o_moves\n0 1 2,3 4\n"), [""; 0]);
    }
}
