//! The options of reading by name. The command, Python and the page all take theirs from this one list.

use tictally_rules::errors::{Error, Result};

use super::options::{Empty, Format, Malformed, Notation, Quoting, ReadOptions};

/// One of the [`ReadOptions`], as a user types it.
///
/// ```
/// # use tictally_formats as tictally;
/// use tictally::{ReadFlag, ReadOptions};
///
/// let cells = ReadFlag::ALL.iter().find(|flag| flag.name == "cells").unwrap();
/// assert_eq!(cells.apply(ReadOptions::new(), "1,-1,0")?, ReadOptions::new().cells(1, -1, 0));
/// # Ok::<(), tictally_rules::Error>(())
/// ```
#[derive(Debug)]
pub struct ReadFlag {
    /// Its name, as in a [`Setting`](tictally_rules::Setting).
    pub name: &'static str,
    /// What to call its value. It is empty for a switch, whose value is `yes` or `no`.
    pub value_name: &'static str,
    /// All the values that it takes, if they are few.
    pub choices: &'static [&'static str],
    /// What it does.
    pub help: &'static str,
    set: fn(ReadOptions, &str) -> Option<ReadOptions>,
}

const fn flag(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    set: fn(ReadOptions, &str) -> Option<ReadOptions>,
) -> ReadFlag {
    ReadFlag { name, value_name, choices: &[], help, set }
}

const fn choice(
    name: &'static str,
    choices: &'static [&'static str],
    help: &'static str,
    set: fn(ReadOptions, &str) -> Option<ReadOptions>,
) -> ReadFlag {
    ReadFlag { name, value_name: "CHOICE", choices, help, set }
}

impl ReadFlag {
    /// Every one.
    pub const ALL: &[Self] = &[
        choice("format", Format::NAMES, "Where records start and end [default: detected]", |it, value| {
            Some(it.format(value.parse().ok()?))
        }),
        choice("notation", Notation::NAMES, "What a record lists [default: detected]", |it, value| {
            Some(it.notation(value.parse().ok()?))
        }),
        flag("cells", "X,O,EMPTY", "The numbers that stand for the cells, such as 1,-1,0", |it, value| {
            let numbers: Vec<f64> = value.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
            numbers.try_into().ok().map(|[x, o, empty]: [f64; 3]| it.cells(x, o, empty))
        }),
        choice("base", &["0", "1"], "The number of the first row, column or cell [default: detected]", |it, value| {
            Some(it.base(value.parse().ok()?))
        }),
        flag("pad", "TOKENS", "More tokens that pad a move list, such as 9,10", |it, value| {
            Some(it.pad(value.split_terminator(',')))
        }),
        flag(
            "columns",
            "COLUMNS",
            "The columns or JSON keys to read: names, numbers from 1, a range, or a path",
            |it, value| Some(it.columns(value)),
        ),
        flag("game", "COLUMN", "Read each row as one move; rows with one value in COLUMN are one game", |it, value| {
            Some(it.game(value))
        }),
        flag("ply", "COLUMN", "Read each row as one move, whose place in its game COLUMN gives", |it, value| {
            Some(it.ply(value))
        }),
        flag("opener", "x|o|COLUMN", "Who makes the first move of a list without marks [default: x]", |it, value| {
            Some(it.opener(value))
        }),
        flag("mover", "x|o|COLUMN", "Whose turn it is [default: who has fewer marks, or else x]", |it, value| {
            Some(it.mover(value))
        }),
        flag(
            "answer",
            "REGEX",
            "Where a reply states its move: in the first group, or those named row and col",
            |it, value| Some(it.answer(value)),
        ),
        flag("eos", "TOKEN", "A move list ends at TOKEN, whatever follows", |it, value| Some(it.eos(value))),
        flag(
            "planes",
            "ORDER",
            "Read boards as one-hot planes in this order, such as x,o or empty,o,x",
            |it, value| Some(it.planes(value)),
        ),
        flag("relative", "", "The X of --cells or --planes is the player who sees the board", |it, value| {
            Some(it.relative(answer(value)?))
        }),
        flag("extract", "", "Take boards and move lists out of free text", |it, value| {
            Some(it.extract(answer(value)?))
        }),
        choice("header", &["yes", "no"], "Whether the first row is a header [default: detected]", |it, value| {
            Some(it.header(answer(value)?))
        }),
        flag(
            "delimiter",
            "CHAR",
            "What parts the fields of a table: a sign, tab or space [default: detected]",
            |it, value| Some(it.delimiter(value)),
        ),
        choice("quoting", Quoting::NAMES, "How a table's fields are quoted [default: detected]", |it, value| {
            Some(it.quoting(value.parse().ok()?))
        }),
        choice("empty", Empty::NAMES, "What an empty move list is [default: pending]", |it, value| {
            Some(it.empty(value.parse().ok()?))
        }),
        choice("malformed", Malformed::NAMES, "What to do with an unreadable record [default: stop]", |it, value| {
            Some(it.malformed(value.parse().ok()?))
        }),
    ];

    /// `options` with this one set to `value`.
    pub fn apply(&self, options: ReadOptions, value: &str) -> Result<ReadOptions> {
        (self.set)(options, value).ok_or_else(|| {
            let wanted = match (self.choices, self.value_name) {
                ([], "") => "yes or no".into(),
                ([], form) => format!("{form}. {}", self.help),
                (choices, _) => format!("one of {}", choices.join(", ")),
            };
            Error::options(format!("{} cannot be {value:?}: use {wanted}", self.name))
        })
    }
}

fn answer(word: &str) -> Option<bool> {
    match word {
        "yes" | "on" => Some(true),
        "no" => Some(false),
        _ => None,
    }
}
