//! A sample as columns, whether it came from a table or from JSON objects.

use super::coding::{Guess, guess_coding};
use super::moves::guess_moves;
use super::names::{self, Hint};
use crate::read::input::{Notation, ReadOptions};
use crate::read::text::{bare, number};

pub struct Sheet<'a> {
    /// One for each column; empty if it has none.
    pub names: Vec<String>,
    /// A row may be short, and a broken one is empty.
    pub rows: Vec<Vec<&'a [u8]>>,
}

impl<'a> Sheet<'a> {
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The values in `column`, without quotes.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.rows
            .iter()
            .filter(|row| !row.is_empty())
            .map(move |row| row.get(column).map_or(&[][..], |field| bare(field)))
    }

    /// The first `rows` records, if they are made of `columns`.
    pub fn records(&self, columns: &[usize], rows: usize) -> Vec<Vec<&'a [u8]>> {
        let pick = |row: &Vec<&'a [u8]>| match columns {
            _ if row.len() <= columns[0] => Vec::new(),
            _ => columns.iter().map(|&column| row.get(column).copied().unwrap_or_default()).collect(),
        };
        self.rows.iter().take(rows).map(pick).collect()
    }

    /// How the first `rows` records are coded, if they are made of `columns`.
    pub fn guess(&self, columns: &[usize], rows: usize, options: &ReadOptions) -> Guess {
        let records = self.records(columns, rows);
        let guess = guess_coding(&records, options.wanted_notation(), options);
        let [only] = *columns else { return guess };
        let is_illegal =
            || matches!(guess.distinct_and_unreachable(&records), (distinct, illegal) if 2 * illegal > distinct);
        match (names::hint(&self.names[only]), options.wanted_notation()) {
            // Under a name such as `moves`, `[4,0]` is two moves and no pair.
            (Hint::Moves, None | Some(Notation::Moves)) if guess.most_moves <= 1 => {
                Some(guess_moves(&records, options, true)).filter(|it| it.fit >= guess.fit).unwrap_or(guess)
            }
            // Under `board`, `12000` has lost its leading zeros and is no game.
            (Hint::Board, None)
                if guess.fit > 0
                    && !guess.is_boards()
                    && self.values(only).all(|it| number(it).is_some())
                    && is_illegal() =>
            {
                guess_coding(&records, Some(Notation::Boards), options)
            }
            _ => guess,
        }
    }

    /// The columns that `spec` picks: names, numbers from 1 and ranges of either, between commas.
    pub fn find(&self, spec: &str, flag: &str) -> Result<Vec<usize>, String> {
        let by_name = |name: &str| {
            let find =
                |is_same: fn(&str, &str) -> bool| self.names.iter().position(|it| !it.is_empty() && is_same(it, name));
            find(str::eq).or_else(|| find(str::eq_ignore_ascii_case))
        };
        let one = |item: &str| match item.trim().parse::<usize>() {
            Ok(number) => number.checked_sub(1).filter(|&column| column < self.width()),
            Err(_) => by_name(item.trim()),
        };
        let range = |item: &str| {
            let (first, last) = item.split_once('-')?;
            Some(one(first)?..=one(last)?).filter(|range| !range.is_empty())
        };
        let items = if one(spec).is_some() { vec![spec] } else { spec.split(',').collect() };
        let mut columns = Vec::new();
        for item in items {
            columns.extend(one(item).map(|column| column..=column).or_else(|| range(item)).ok_or_else(|| {
                let names: Vec<_> =
                    self.names.iter().filter(|name| !name.is_empty()).take(16).map(String::as_str).collect();
                let or_name =
                    if names.is_empty() { String::new() } else { format!(", or one of {}", names.join(", ")) };
                format!(
                    "{flag} names `{item}`, which is no column here: use a number from 1 to {}{or_name}",
                    self.width()
                )
            })?);
        }
        match (1..columns.len()).find(|&i| columns[..i].contains(&columns[i])) {
            Some(i) => Err(format!("{flag} names column {} twice: name each once", columns[i] + 1)),
            None => Ok(columns),
        }
    }

    /// The column of the labels, if the options name one.
    pub fn label(&self, options: &ReadOptions) -> Result<Option<usize>, String> {
        match options.label.as_ref().map(|label| self.find(label, "--label")).transpose()?.as_deref() {
            None => Ok(None),
            Some(&[column]) => Ok(Some(column)),
            Some(_) => Err("--label takes one column".into()),
        }
    }

    /// `columns` as `--columns` would take them.
    pub fn spec(&self, columns: &[usize]) -> String {
        match *columns {
            [only] if !self.names[only].is_empty() => self.names[only].clone(),
            [first, .., last] if columns.windows(2).all(|pair| pair[0] + 1 == pair[1]) => {
                format!("{}-{}", first + 1, last + 1)
            }
            _ => columns.iter().map(|column| (column + 1).to_string()).collect::<Vec<_>>().join(","),
        }
    }
}
