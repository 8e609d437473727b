//! The one score. Each step keeps the candidates that are level at it, and leaves the rest to the next.

use super::candidate::{Candidate, Depth};
use super::guess::DECISIVE_RECORDS;
use super::names::Hint;
use crate::diagnosis::{Diagnosis, Problem};
use crate::game::Board;
use crate::read::framing::{Framing, Quoting};

/// Shares that differ by no more are level, so that one damaged line never flips the reading.
const BAND: f64 = 0.1;
/// The most readings that a message lists.
pub const MOST_CHOICES: usize = 8;

/// The best of some viable candidates, and the rivals that it is only simpler than.
/// If none is best, and the user has not `picked_columns`, the error lists them.
pub fn rank(mut level: Vec<&Candidate>, picked_columns: bool) -> Result<(&Candidate, Vec<&Candidate>), Diagnosis> {
    keep_best_named(&mut level)?;
    drop_beaten(&mut level, |a, b| a.guess.read() > 0 && b.guess.read() == 0);
    let best_share = level.iter().map(|candidate| candidate.guess.share()).fold(0.0, f64::max);
    level.retain(|candidate| candidate.guess.share() + BAND >= best_share);
    drop_beaten(&mut level, is_clearly_more_legal);
    drop_beaten(&mut level, is_standard_twin);
    // A wrong delimiter tears a record, and gives a part of it that is as legal as the whole.
    let is_more_regular = |a: &Candidate, b: &Candidate| {
        a.is_regular && !b.is_regular && a.guess.illegal() <= b.guess.illegal() + a.guess.read() / 10
    };
    drop_beaten(&mut level, |a, b| splits_otherwise(a, b) && is_more_regular(a, b));
    drop_beaten(&mut level, |a, b| splits_otherwise(a, b) && a.depth == b.depth && a.covers(b));

    let mut distinct: Vec<&Candidate> = Vec::new();
    for candidate in level {
        match distinct.iter_mut().find(|other| other.agrees_with(candidate)) {
            Some(twin) if tells_more(candidate, twin) => *twin = candidate,
            Some(_) => {}
            None => distinct.push(candidate),
        }
    }
    distinct.sort_by_key(|candidate| candidate.depth);
    match distinct[..] {
        [only] => Ok((only, Vec::new())),
        [first, ..] if picked_columns => Ok((first, Vec::new())),
        [first, second, ..] if first.depth == Depth::Plain || first.depth < second.depth => {
            let is_rival = |candidate: &&Candidate| {
                candidate.depth == Depth::Nested
                    || (candidate.depth > first.depth && candidate.guess.illegal() < first.guess.illegal())
            };
            Ok((first, distinct.into_iter().filter(is_rival).collect()))
        }
        _ => Err(ask("more than one set of columns fits", &distinct)),
    }
}

fn ask(cause: &str, choices: &[&Candidate]) -> Diagnosis {
    let choices = choices.iter().take(MOST_CHOICES).map(|candidate| candidate.choice()).collect();
    Diagnosis::new(Problem::Ambiguous, cause).offer_any("pick one with", choices)
}

/// What the file says of itself. A game's moves go before its board, but a name such as `actions` may also list
/// the moves that are open, or one player's. Those do not fill the cells that the board beside them shows.
fn keep_best_named(level: &mut Vec<&Candidate>) -> Result<(), Diagnosis> {
    let best = level.iter().map(|candidate| candidate.hint).min();
    let boards: Vec<_> = level
        .iter()
        .copied()
        .filter(|candidate| {
            candidate.guess.is_boards()
                && candidate.hint < Hint::Label
                && (candidate.guess.needs.is_none() || candidate.guess.illegal() == 0)
        })
        .collect();
    level.retain(|candidate| Some(candidate.hint) == best);
    let Some(moves) = level.iter().find(|candidate| candidate.hint == Hint::Moves && !candidate.guess.is_boards())
    else {
        return Ok(());
    };
    let is_plainly_named = moves.spec.as_ref().is_some_and(|spec| spec.eq_ignore_ascii_case("moves"));
    let contradicts = |board: &&Candidate| {
        // Where the moves are plainly named, or the boards' coding is a guess, only the open cells are taken for proof.
        let needs_proof = is_plainly_named || board.guess.needs.is_some();
        let differ = |(played, shown): &&(Board, Board)| {
            let (played, shown) = (played.x | played.o, shown.x | shown.o);
            shown != 0 && played != shown && (!needs_proof || played & shown == 0)
        };
        let both = moves.boards_beside(board);
        2 * both.iter().filter(differ).count() > both.len()
    };
    match boards.first().filter(|_| boards.iter().all(contradicts)) {
        Some(board) => Err(ask("its moves do not lead to its boards", &[board, moves])),
        None => Ok(()),
    }
}

fn drop_beaten(level: &mut Vec<&Candidate>, beats: impl Fn(&Candidate, &Candidate) -> bool) {
    let unbeaten: Vec<_> =
        level.iter().copied().filter(|b| !level.iter().any(|a| !std::ptr::eq(*a, *b) && beats(a, b))).collect();
    if !unbeaten.is_empty() {
        *level = unbeaten;
    }
}

/// Leaving out an evident id or label needs less proof.
fn is_clearly_more_legal(a: &Candidate, b: &Candidate) -> bool {
    let faults = |candidate: &Candidate| candidate.guess.illegal() + candidate.guess.spelled() - candidate.guess.read();
    let (own, its) = (a.guess.illegal(), b.guess.illegal());
    let is_clear = || {
        10 * own <= a.guess.read()
            && its >= 4 * own + 3
            && 10 * its > b.guess.read()
            && a.guess.distinct() >= DECISIVE_RECORDS
    };
    let is_overlong = b.guess.most_moves > 9 && its == b.guess.read() && own == 0 && its > 3;
    ((a.is_vouched || is_overlong) && b.depth < a.depth && faults(a) < faults(b)) || is_clear()
}

/// Whether `a` reads by RFC 4180 as much as `b` does of the same columns by looser quotes.
fn is_standard_twin(a: &Candidate, b: &Candidate) -> bool {
    let (Framing::Table(own), Framing::Table(its)) = (&a.framing, &b.framing) else { return false };
    let is_twin = own.dialect.delimiter == its.dialect.delimiter && a.spec == b.spec;
    is_twin
        && own.dialect.quoting == Quoting::Standard
        && its.dialect != own.dialect
        && a.guess.read() >= b.guess.read()
}

fn splits_otherwise(a: &Candidate, b: &Candidate) -> bool {
    matches!((&a.framing, &b.framing), (Framing::Table(a), Framing::Table(b)) if a.dialect != b.dialect)
}

/// Of two that agree, the one that reads more records, or gives moves as well as boards.
fn tells_more(a: &Candidate, b: &Candidate) -> bool {
    let merit = |candidate: &Candidate| (!candidate.guess.is_boards(), candidate.guess.share());
    // A table notices a row that has lost a field, where a plain list cannot.
    merit(a) > merit(b) && (a.depth >= b.depth || a.guess.read() > b.guess.read() + 1)
}
