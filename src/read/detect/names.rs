//! What the name of a column says about it.

/// What a name suggests, from the best column to read to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Moves,
    Board,
    Nothing,
    /// An index, a result, a next move or the like.
    Label,
}

const LABELS: &[&str] = &[
    "id",
    "idx",
    "index",
    "unnamed",
    "class",
    "label",
    "target",
    "winner",
    "result",
    "outcome",
    "player",
    "turn",
    "best",
    "next",
    "legal",
    "valid",
    "optimal",
    "available",
    "possible",
    "score",
    "value",
    "reward",
    "num",
    "number",
    "count",
    "length",
    "n",
    "y",
    "seed",
    "time",
    "timestamp",
    "date",
    "parents",
    "children",
];
const MOVES: &[&str] = &["moves", "movelist", "sequence", "history", "actions"];
const BOARDS: &[&str] = &["board", "boards", "cells", "state", "position", "grid", "squares"];

/// The words in `name`, whether it is `snake_case`, `camelCase` or prose.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn hint(name: &str) -> Hint {
    let words = words(name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        _ if has(LABELS) => Hint::Label,
        _ if has(MOVES) => Hint::Moves,
        ["move", "list" | "order"] => Hint::Moves,
        _ if has(BOARDS) => Hint::Board,
        ["move" | "action"] => Hint::Label,
        _ => Hint::Nothing,
    }
}

/// The text before the first number in `name`, and that number.
fn stem_and_number(name: &str) -> Option<(&str, u32)> {
    let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    Some((stem, rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
}

/// Whether `next` follows `name` in a series such as `c1`, `c2` or `Move 1-X`, `Move 2-O`.
pub fn continues_series(name: &str, next: &str) -> bool {
    matches!((stem_and_number(name), stem_and_number(next)), (Some((a, i)), Some((b, j))) if a == b && j.checked_sub(i) == Some(1))
}

/// Whether `text` is a word that labels a result.
pub fn is_result(text: &[u8]) -> bool {
    let results = [
        "draw", "drawn", "tie", "pending", "invalid", "ongoing", "win", "loss", "lose", "positive", "negative", "true",
        "false",
    ];
    crate::read::text::is_one_of(text, &results)
}
