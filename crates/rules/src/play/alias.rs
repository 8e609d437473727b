//! Walker's alias method, by which one random word and one load pick a cell with any nine weights.
//!
//! ```text
//! column      0     1     2    ...  15     the word's top four bits pick a column,
//!           [ 4 ] [ 4 ] [ 2 ]      [ 1 ]   and the rest a height in it:
//!           [ 0 ] [ 4 ] [ 2 ]      [ 1 ]   its own cell below, and its alias above
//! ```

use std::cmp::Reverse;

pub const COLUMNS: usize = 16;
const HEIGHT: u64 = 1 << 28;

/// For each column, sixteen times the height of its own cell, plus its alias.
pub type AliasColumns = [u32; COLUMNS];

/// `docs/reference.md` fixes every step of this, since the games depend on it.
pub fn columns(weights: [f64; 9]) -> AliasColumns {
    let total: f64 = weights.iter().sum();
    let mut parts = [0; COLUMNS];
    let mut sum = 0.0;
    let mut before = 0;
    for (part, weight) in parts.iter_mut().zip(weights) {
        sum += weight;
        let up_to = (sum / total * (COLUMNS as u64 * HEIGHT) as f64).round() as u64;
        *part = up_to - before;
        before = up_to;
    }
    let mut columns = [0; COLUMNS];
    let mut open = Vec::from_iter(0..COLUMNS);
    while let Some(&least) = open.iter().min_by_key(|&&column| parts[column]) {
        let most = open.iter().copied().min_by_key(|&column| Reverse(parts[column])).unwrap_or(least);
        // A full column has a height of 0 here, and is its own alias.
        columns[least] = (parts[least] % HEIGHT) as u32 * 16 + most as u32;
        parts[most] -= HEIGHT - parts[least];
        open.retain(|&column| column != least);
    }
    columns
}

/// The cell that `word` picks.
pub fn pick(columns: &AliasColumns, word: u32) -> u8 {
    let column = word / HEIGHT as u32;
    let height = word % HEIGHT as u32;
    let own_height = columns[column as usize] / 16;
    let alias = columns[column as usize] % 16;
    (if height < own_height { column } else { alias }) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::threefry::threefry;

    #[test]
    fn each_cell_gets_its_share_of_all_words() {
        let weight = |[kind, size]: [u32; 2]| [0.0, 1.0, f64::from(size), f64::from(size).powi(-1)][kind as usize % 4];
        let tables = (0..2000).map(|table| std::array::from_fn(|cell| weight(threefry([table, 0], [cell as u32, 0]))));
        for weights in tables.filter(|weights: &[f64; 9]| weights.iter().any(|&weight| weight > 0.0)) {
            let mut words = [0.0; COLUMNS];
            for (column, entry) in columns(weights).into_iter().enumerate() {
                words[column] += f64::from(entry / 16);
                words[entry as usize % 16] += HEIGHT as f64 - f64::from(entry / 16);
            }
            for (words, weight) in words.into_iter().zip(weights.into_iter().chain([0.0; 7])) {
                let due = weight / weights.iter().sum::<f64>() * 2f64.powi(32);
                assert!((words - due).abs() <= if weight == 0.0 { 0.0 } else { 1.01 }, "{weights:?}");
            }
        }
    }
}
