//! What a player does on one board: nine weights, or one cell.

use super::proposal::{Place, ProposalCoding};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::play::PolicyTable;
use crate::play::table::evenly;
use crate::read::syntax::text::shown;

/// Nine numbers between commas or spaces, in any brackets.
pub fn of_policy(field: &str) -> Result<[f64; 9], Diagnosis> {
    let refuse =
        |cause: String| Diagnosis::new(Problem::BadRow, cause).advise("give a number for each of the nine cells");
    let items =
        field.split(|letter: char| letter.is_whitespace() || ",;[]()".contains(letter)).filter(|item| !item.is_empty());
    let weights =
        items.map(|item| item.parse().map_err(|_| refuse(format!("{} is no weight", shown(item.as_bytes())))));
    let weights: Vec<f64> = weights.collect::<Result<_, _>>()?;
    let weights =
        weights[..].try_into().map_err(|_| refuse(format!("found {} weights where a policy has 9", weights.len())))?;
    PolicyTable::check_weights(weights).map(|()| weights)
}

/// A move in any notation, as all of the weight.
pub fn of_action(field: &str, base: u8) -> Result<[f64; 9], Diagnosis> {
    let coding = ProposalCoding { place: Place::Whole, pair_base: base, cell_base: Some(base), is_base_given: true };
    let cell = coding.read(field).ok().filter(|&cell| cell < 9).ok_or_else(|| {
        let cause = format!("{} is no cell from {base} to {}", shown(field.as_bytes()), base + 8);
        Diagnosis::new(Problem::BadMove, cause)
            .advise("correct this action")
            .offer("say where cells start with", Setting::open("base"))
    })?;
    Ok(evenly(1 << cell))
}
