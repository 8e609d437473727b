//! What a player does on one board: nine weights, or one cell and its weight.

use super::proposal::{ProposalCoding, ProposalPlace};
use crate::errors::{Diagnosis, Problem, Setting};
use crate::play::PolicyTable;
use crate::play::table::{MOST_WEIGHT, evenly};
use crate::syntax::text::shown;

/// The names of a column that weighs an action.
pub const NAMES: [&str; 3] = ["weight", "probability", "count"];
/// A column with one of these names may weigh it too, so it is neither used nor passed over.
const DOUBTFUL_NAMES: [&str; 15] = [
    "weights",
    "counts",
    "probabilities",
    "probs",
    "prob",
    "p",
    "n",
    "visits",
    "visitcount",
    "frequency",
    "freq",
    "actionprob",
    "actionprobability",
    "moveprob",
    "moveprobability",
];

/// Which of the columns with these `names` weighs a player's action, if any does.
pub fn find_column(names: &[String]) -> Result<Option<usize>, Diagnosis> {
    let plain: Vec<_> = names.iter().map(|name| plain_name(name)).collect();
    let weights: Vec<_> = (0..names.len()).filter(|&column| NAMES.contains(&plain[column].as_str())).collect();
    let name = |column: usize| shown(names[column].as_bytes());
    match (&weights[..], plain.iter().position(|name| may_weigh(name))) {
        (&[first, second, ..], _) => {
            let cause = format!("both {} and {} could weigh the action", name(first), name(second));
            Err(Diagnosis::new(Problem::Ambiguous, cause).advise("remove or rename one of them"))
        }
        (&[only], _) => Ok(Some(only)),
        ([], Some(doubtful)) => {
            let cause = format!("the column {} may weigh the action", name(doubtful));
            Err(Diagnosis::new(Problem::Ambiguous, cause)
                .advise("move it to a column `weight` if it does")
                .advise("remove it"))
        }
        ([], None) => Ok(None),
    }
}

/// A nested key, such as `meta.weight`, may be about something else than the action.
fn may_weigh(name: &str) -> bool {
    let key = name.rsplit('.').next().unwrap_or(name);
    NAMES.contains(&key) || DOUBTFUL_NAMES.contains(&key)
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "")
}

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
    let coding =
        ProposalCoding { place: ProposalPlace::Whole, pair_base: base, cell_base: Some(base), is_base_given: true };
    let cell = coding.read(field).ok().filter(|&cell| cell < 9).ok_or_else(|| {
        let cause = format!("{} is no cell from {base} to {}", shown(field.as_bytes()), base + 8);
        Diagnosis::new(Problem::BadMove, cause)
            .advise("correct this action")
            .offer("say where cells start with", Setting::open("base"))
    })?;
    Ok(evenly(1 << cell))
}

/// The weight beside an action.
pub fn of_weight(field: &str) -> Result<f64, Diagnosis> {
    let cause = match field.trim().parse::<f64>() {
        Ok(weight) if (0.0..=MOST_WEIGHT).contains(&weight) => return Ok(weight),
        Ok(weight) if weight < 0.0 => format!("the weight {} is negative", shown(field.as_bytes())),
        _ if field.trim().is_empty() => "this action has no weight".into(),
        _ => format!("{} is no weight", shown(field.as_bytes())),
    };
    Err(Diagnosis::new(Problem::BadRow, cause).advise("give each action a number from 0 to 1e100"))
}

/// The refusal of a weight under a key that the first records do not have.
pub fn comes_late() -> Diagnosis {
    Diagnosis::new(Problem::Changed, "this action has a weight under a key that the first records lack")
        .advise("give every record one weight, under the same key")
}
