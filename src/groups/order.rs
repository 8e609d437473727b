//! The order in which a person expects values: `step-2` before `step-10`.

use std::cmp::Ordering;

/// Numbers come first, by value. In other text, runs of digits compare as numbers.
pub fn natural(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let by_meaning = match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => runs(a).cmp(runs(b)),
        (a, b) => b.is_some().cmp(&a.is_some()),
    };
    by_meaning.then_with(|| a.cmp(b))
}

/// Each run of digits after its length, and each other run after a 0.
fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run))
}
