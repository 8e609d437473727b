//! Reports as JSON.

use serde::Serialize;
use tictally::{Report, Tally};
use tictally_rules::errors::printable;

/// `value` on a line, with nothing in it that could steer a terminal.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default() + "\n";
    // JSON itself escapes only the controls below 32. The others can stand only in strings, where this is safe.
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    let mut line = String::new();
    for letter in json.chars() {
        if letter < '\x7f' || printable(&letter.to_string()).starts_with(letter) {
            line.push(letter);
        } else {
            line += &format!("\\u{:04x}", u32::from(letter));
        }
    }
    line
}

/// The keys of one object, and then those of another.
#[derive(Serialize)]
pub struct Both<A, B> {
    #[serde(flatten)]
    pub first: A,
    #[serde(flatten)]
    pub then: B,
}

/// The keys that `count` and `simulate` share.
#[derive(Serialize)]
pub struct Totals<'a> {
    boards: u64,
    #[serde(flatten)]
    tally: Tally,
    skipped: u64,
    backend: &'a str,
    device: &'a str,
}

impl<'a> Totals<'a> {
    pub fn of(report: &'a Report) -> Self {
        let Report { tally, skipped, ran_on, device, .. } = report;
        Self { boards: tally.boards(), tally: *tally, skipped: *skipped, backend: ran_on.name(), device }
    }
}
