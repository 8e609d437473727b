//! Choosing among the columns that fit.

use super::SAMPLE_RECORDS;
use super::fits::{self, Fit, TRIAL_ROWS};
use super::names::Hint;
use super::sheet::Sheet;
use crate::read::input::ReadOptions;

/// Fewer different records cannot show which of two fits is right.
const DECISIVE_RECORDS: usize = 20;

/// The columns that the options name, or else the only fit. Several fits are an error.
pub fn choose(sheet: &Sheet, options: &ReadOptions) -> Result<Option<Fit>, String> {
    let label = sheet.label(options)?;
    let columns = match &options.columns {
        Some(spec) => sheet.find(spec, "--columns")?,
        None => {
            let mut fits = fits::find(sheet, options, label);
            let Some(best) = fits.iter().map(|fit| fit.hint).min() else { return Ok(None) };
            refuse_moves_of_another_kind(sheet, &fits)?;
            fits.retain(|fit| fit.hint == best);
            fits.swap_remove(pick_one(sheet, &fits)?).columns
        }
    };
    Ok(Some(Fit { guess: sheet.guess(&columns, SAMPLE_RECORDS, options), columns, hint: Hint::Nothing }))
}

/// A game's moves go before its board, but a name such as `actions` may also list the moves that are open, or one
/// player's. Those do not fill the cells that the board beside them shows.
fn refuse_moves_of_another_kind(sheet: &Sheet, fits: &[Fit]) -> Result<(), String> {
    let moves = fits.iter().find(|fit| fit.hint == Hint::Moves && fit.columns.len() == 1 && !fit.guess.is_boards());
    let Some(moves) = moves else { return Ok(()) };
    let taken = |fit: &Fit| -> Vec<_> {
        let records = sheet.records(&fit.columns, TRIAL_ROWS);
        records.iter().map(|fields| fit.guess.board(fields).map(|board| board.x | board.o)).collect()
    };
    let played = taken(moves);
    let is_plainly_named = sheet.names[moves.columns[0]].eq_ignore_ascii_case("moves");
    let is_contradicted_by = |board: &&Fit| {
        let both: Vec<_> = played.iter().copied().zip(taken(board)).filter_map(|(a, b)| a.zip(b)).collect();
        let differ = |&&(played, shown): &&(u16, u16)| {
            shown != 0 && played != shown && (!is_plainly_named || played & shown == 0)
        };
        2 * both.iter().filter(differ).count() > both.len()
    };
    let boards: Vec<_> = fits.iter().filter(|fit| fit.guess.is_boards()).collect();
    match boards.first().filter(|_| boards.iter().all(is_contradicted_by)) {
        Some(board) => Err(format!(
            "its moves do not lead to its boards: pick one with --columns {} or --columns {}",
            sheet.spec(&board.columns),
            sheet.spec(&moves.columns)
        )),
        None => Ok(()),
    }
}

/// The index of the one fit whose boards are clearly more often reachable than the others'.
fn pick_one(sheet: &Sheet, fits: &[Fit]) -> Result<usize, String> {
    if fits.len() == 1 {
        return Ok(0);
    }
    let judge = |fit: &Fit| fit.guess.distinct_and_unreachable(&sheet.records(&fit.columns, SAMPLE_RECORDS));
    let mut judged: Vec<_> = fits.iter().map(judge).zip(0..).collect();
    judged.sort_by_key(|&((distinct, unreachable), _)| unreachable * 10_000 / distinct.max(1));
    let (((distinct, unreachable), best), ((_, runner_up), _)) = (judged[0], judged[1]);
    if distinct >= DECISIVE_RECORDS && 10 * unreachable <= distinct && runner_up >= 4 * unreachable + 3 {
        return Ok(best);
    }
    let flags: Vec<_> = fits.iter().take(8).map(|fit| format!("--columns {}", sheet.spec(&fit.columns))).collect();
    let and_cells = fits[best].guess.settled().err().map(|needs| format!("; also, {needs}")).unwrap_or_default();
    Err(format!("more than one set of columns fits: pick one with {}{and_cells}", flags.join(" or ")))
}
