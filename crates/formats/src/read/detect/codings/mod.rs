//! Which notation some records are in.

mod cells;
pub mod guess;
pub mod mixed;
pub mod moves;
mod planes;

use tictally_rules::errors::{Diagnosis, Setting};
use tictally_rules::notation::{CellCoding, Coding, Marks, unescaped};

use self::cells::{guess_cells, looks_like_marks};
use self::guess::{Guess, SampledFields};
use self::moves::guess_moves;
use self::planes::guess_planes;
use crate::read::options::{Notation, ReadOptions};

/// If none of about so many records is a board, the others are not tried as boards first.
const SCREENED_RECORDS: usize = 40;
/// Nine cells drawn from three numbers repeat six times. A game with mistakes does not come close.
const TOO_MANY_REPEATS: usize = 5;

/// Guesses how `records` are coded, within the `wanted` notation if there is one.
pub fn guess_coding(records: &SampledFields, wanted: Option<Notation>, options: &ReadOptions) -> Guess {
    let plain: Vec<_> = records.iter().map(|fields| unescaped(fields)).collect();
    let copies: Vec<_>;
    let records = if plain.iter().any(Option::is_some) {
        copies = records
            .iter()
            .zip(&plain)
            .map(|(fields, plain)| plain.as_deref().map_or_else(|| fields.clone(), |text| vec![text]))
            .collect();
        &copies
    } else {
        records
    };
    if wanted == Some(Notation::Moves) {
        return guess_moves(records, options, false);
    } else if let Some(planes) = guess_planes(records, options) {
        return planes;
    }
    let spread: Vec<_> = records.iter().step_by((records.len() / SCREENED_RECORDS) | 1).cloned().collect();
    let has_no_boards = wanted.is_none() && spread.len() < records.len() && guess_cells(&spread, options).read() == 0;
    if let Some(moves) = has_no_boards.then(|| guess_moves(records, options, false)).filter(Guess::fits_most) {
        return moves;
    }
    let cells = guess_cells(records, options);
    if wanted == Some(Notation::Boards) || (cells.is_letters() && cells.share() == 1.0) {
        return cells;
    }
    let moves = guess_moves(records, options, false);
    let repeats =
        |list: &[u8]| list.len() - list.iter().fold(0u16, |cells, cell| cells | 1 << cell).count_ones() as usize;
    let games = moves.lists.iter().filter(|list| !list.is_empty() && repeats(list) < TOO_MANY_REPEATS).count();
    let cells_win = match cells.coding {
        _ if cells.read() == 0 => moves.spelled() == 0 && looks_like_marks(records),
        // A short list with blanks after it has three values too.
        Coding::Cells(CellCoding { marks: Marks::Numbers(values), .. })
            if values.iter().any(|value| value.is_nan()) =>
        {
            cells.read() > games
        }
        _ => cells.read() >= games,
    };
    if !cells_win {
        return moves;
    }
    let are_games = moves.fits_most() && 2 * moves.illegal() < moves.read();
    let or_moves =
        |needs: Diagnosis| needs.offer("if they are moves, give", Setting::text("notation", Notation::Moves));
    Guess { needs: cells.needs.map(|needs| if are_games { or_moves(needs) } else { needs }), ..cells }
}
