//! How an option names columns.

use std::collections::HashSet;

use tictally_rules::errors::{Diagnosis, Problem, Setting};

use crate::read::records::Columns;

/// The columns that `spec` picks among `names`: names, numbers from 1 and ranges of either, between commas.
/// `2..` runs to the end of each row, and `2..-2` to its last field but one.
pub fn find_columns(names: &[String], spec: &str, flag: &'static str) -> Result<Columns, Diagnosis> {
    let by_name = |name: &str| {
        let find =
            |is_same: fn(&str, &str) -> bool| names.iter().position(|known| !known.is_empty() && is_same(known, name));
        find(str::eq).or_else(|| find(str::eq_ignore_ascii_case))
    };
    let one = |item: &str| match item.trim().parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&column| column < names.len()),
        Err(_) => by_name(item.trim()),
    };
    let range = |item: &str| {
        let (first, last) = item.split_once('-')?;
        Some(one(first)?..=one(last)?).filter(|range| !range.is_empty())
    };
    let span = || {
        let (first, last) = spec.split_once("..")?;
        let after = if last.is_empty() { 0 } else { last.strip_prefix('-')?.parse::<u8>().ok()?.checked_sub(1)? };
        let first = one(first)?;
        let after = usize::from(after);
        (first + after < names.len()).then_some(Columns::Span { first, after })
    };
    if let Some(columns) = one(spec).map(|only| Columns::Fixed(vec![only])).or_else(span) {
        return Ok(columns);
    }
    let mut columns = Vec::new();
    for item in spec.split(',') {
        columns.extend(
            one(item)
                .map(|column| column..=column)
                .or_else(|| range(item))
                .ok_or_else(|| no_such_column(names, item, flag))?,
        );
    }
    let mut sorted = columns.clone();
    sorted.sort_unstable();
    match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Diagnosis::new(Problem::BadOptions, format!("column {} is named twice", pair[0] + 1))
            .offer("name each once in", Setting::open(flag))),
        None => Ok(Columns::Fixed(columns)),
    }
}

pub fn no_such_column(names: &[String], item: &str, flag: &'static str) -> Diagnosis {
    let refusal = Diagnosis::new(Problem::MissingField, format!("`{item}` is no column here"));
    if names.is_empty() {
        return refusal.offer("the input has none, so drop", Setting::open(flag));
    }
    let or_name = Some(listed(names)).filter(|names| !names.is_empty()).map(|names| format!(", or one of {names},"));
    let advice = format!("give a number from 1 to {}{} to", names.len(), or_name.unwrap_or_default());
    refusal.offer(advice, Setting::open(flag))
}

pub fn no_player() -> Diagnosis {
    Diagnosis::new(
        Problem::MissingField,
        "a player is a table with a `board`, and a `policy` of nine weights or an `action`",
    )
    .advise("name its columns so, with the weights in one quoted field")
    .advise("make one of some games with `tictally convert --positions -o player.csv`")
}

/// The first few of `names`, for a message.
fn listed(names: &[String]) -> String {
    let shown = names.iter().filter(|name| !name.is_empty()).take(16);
    shown.map(|name| name.chars().take(40).collect::<String>()).collect::<Vec<_>>().join(", ")
}

/// `columns` as [`find_columns`] would take them.
pub fn format_columns(names: &[String], columns: &Columns) -> String {
    let finds = |column: usize| can_name(&names[column]) && !names[..column].contains(&names[column]);
    match columns {
        Columns::Span { first, after: 0 } => format!("{}..", first + 1),
        Columns::Span { first, after } => format!("{}..-{}", first + 1, after + 1),
        Columns::Fixed(columns) => match columns[..] {
            [only] if finds(only) => names[only].clone(),
            [first, .., last] if columns.windows(2).all(|pair| pair[0] + 1 == pair[1]) => {
                format!("{}-{}", first + 1, last + 1)
            }
            _ => columns.iter().map(|column| (column + 1).to_string()).collect::<Vec<_>>().join(","),
        },
    }
}

/// The same for each column by itself, in time that follows their number.
pub fn format_each(names: &[String]) -> Vec<String> {
    let mut earlier = HashSet::new();
    let format = |(number, name): (usize, &String)| {
        if can_name(name) && earlier.insert(name.clone()) { name.clone() } else { number.to_string() }
    };
    (1..).zip(names).map(format).collect()
}

/// Whether an option would take `name` for a name.
fn can_name(name: &str) -> bool {
    !name.is_empty() && name == name.trim() && name.parse::<usize>().is_err()
}
