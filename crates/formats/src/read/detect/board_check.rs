//! Where moves were preferred to a board beside them, each row's moves must lead to its board.

use tictally_rules::errors::Diagnosis;
use tictally_rules::game::Board;
use tictally_rules::notation::{CellCoding, Coding, Marks};
use tictally_rules::syntax::error_kind::other_board;

use super::candidate::Candidate;
use super::codings::guess::ParseResult;
use super::findings::BoardCheck;
use super::speech::Voice;
use crate::read::options::ReadOptions;
use crate::read::records::{Columns, Framing};
use crate::read::wants::Role;

/// The ways to assign three numbers to X, O and an empty cell.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];

/// Has `moves` read the board among `candidates` that fits it best too, or asks which to read if that fits badly.
pub fn add(moves: &mut Candidate, candidates: &[Candidate], options: &ReadOptions) -> Result<(), Diagnosis> {
    let is_waived = options.columns.is_some() || options.wanted_notation().is_some();
    if is_waived || moves.guess.is_boards() || moves.is_whole() {
        return Ok(());
    }
    let is_beside = |board: &&Candidate| {
        let is_same_table = board.dialect() == moves.dialect() && board.collection == moves.collection;
        board.guess.is_boards() && board.voice > Voice::Silent && !board.is_whole() && is_same_table
    };
    let may_swap = options.turn().is_some() || moves.findings.opener.is_some() || !moves.findings.watched.is_empty();
    let fits = candidates
        .iter()
        .filter(is_beside)
        // Two values may be a mask of legal moves.
        .filter(|board| board.voice == Voice::Clear || board.guess.is_blank())
        .flat_map(|board| mismatches(moves, board, may_swap).into_iter().map(move |fit| (board, fit)));
    let Some((board, (coding, mismatches))) =
        fits.min_by_key(|(board, (_, mismatches))| (board.guess.is_blank(), *mismatches))
    else {
        return Ok(());
    };
    let choices = Box::new([board, &*moves].map(|candidate| candidate.spec.clone().unwrap_or_default()));
    if 10 * mismatches > moves.guess.results.len() {
        return Err(other_board("its moves do not lead to its boards", &choices));
    }
    match (&mut moves.framing, &board.framing) {
        (Framing::Json(own), Framing::Json(its)) => own.side_fields.extend(its.paths.clone()),
        (Framing::Table(own), Framing::Table(its)) => {
            if let Columns::Fixed(columns) = &its.columns {
                own.side_fields.extend(columns);
            }
        }
        _ => return Ok(()),
    }
    moves.findings.roles.resize(moves.framing.side_fields(), Role::Board);
    moves.findings.check = Some(BoardCheck { coding, choices });
    Ok(())
}

/// Each coding that `board` may have, with the number of rows that then fail the check.
/// Where O may open, the moves `may_swap` their players.
fn mismatches(moves: &Candidate, board: &Candidate, may_swap: bool) -> Vec<(Coding, usize)> {
    let read = |result: &ParseResult| if *result == ParseResult::Void { Some(Board::EMPTY) } else { result.board() };
    // From the end, since a first row may have been taken for a title by one of them.
    let rows = moves.guess.results.iter().rev().zip(board.guess.results.iter().rev());
    let both: Vec<_> = rows.filter_map(|(played, shown)| read(played).zip(read(shown))).collect();
    let count = |[x, o, _]: [usize; 3]| {
        let reordered = |shown: Board| [shown.x, shown.o, shown.empty_cells()];
        let fails = |played, shown| BoardCheck::fails(played, Board::new(reordered(shown)[x], reordered(shown)[o]));
        both.iter()
            .filter(|&&(played, shown)| {
                fails(played, shown) && (!may_swap || fails(Board::new(played.o, played.x), shown))
            })
            .count()
    };
    match board.guess.coding {
        _ if board.guess.needs.is_none() => vec![(board.guess.coding.clone(), count(ORDERS[0]))],
        Coding::Cells(cells @ CellCoding { marks: Marks::Numbers(values), .. }) => {
            let coding = |order: [usize; 3]| {
                Coding::Cells(CellCoding { marks: Marks::Numbers(order.map(|role| values[role])), ..cells })
            };
            ORDERS.map(|order| (coding(order), count(order))).into()
        }
        _ => Vec::new(),
    }
}
