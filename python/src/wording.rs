//! The library's diagnoses in Python's terms: keywords for flags, and indices for the lines of data in memory.

use std::fmt;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use tictally::{Diagnosis, RecordError, Setting, SettingValue};

use tictally_rules::errors::printable;

/// The cause and its remedies, after the `name` of the input if it is about one.
pub fn diagnosis(name: Option<&str>, diagnosis: &Diagnosis) -> String {
    let problem = diagnosis.worded(|choice| choice.iter().map(keyword).collect::<Vec<_>>().join(", "));
    // One that is about no input may end in a drawn board.
    let by_line = || problem.lines().map(printable).collect::<Vec<_>>().join("\n");
    name.map_or_else(by_line, |name| printable(&format!("{name}: {problem}")))
}

pub fn record(error: &RecordError) -> String {
    let RecordError { name, line, column, .. } = error;
    // These are the names that `_source.py` gives to lists and arrays.
    let place = match name.as_str() {
        "<data>" | "<against>" | "<player>" => format!("row {line} ({}[{}])", name.trim_matches(['<', '>']), line - 1),
        _ => format!("{name}:{line}:{column}"),
    };
    diagnosis(Some(&place), &error.diagnosis) + &error.excerpt()
}

/// The `settings` as keyword arguments.
pub fn keywords<'py>(py: Python<'py>, settings: &[Setting]) -> PyResult<Bound<'py, PyDict>> {
    settings.iter().map(|setting| (setting.name, Value::of(setting))).into_py_dict(py)
}

/// As it is typed in a call. A value that the user has to choose is left out.
fn keyword(setting: &Setting) -> String {
    format!("{}={}", setting.name, Value::of(setting).map(|value| value.to_string()).unwrap_or_default())
}

/// The Python value of a keyword.
#[derive(IntoPyObject)]
enum Value {
    Bool(bool),
    Item(Item),
    Triple(Item, Item, Item),
    List(Vec<Item>),
}

#[derive(IntoPyObject)]
enum Item {
    Int(i64),
    Float(f64),
    Text(String),
}

impl Value {
    fn of(setting: &Setting) -> Option<Self> {
        Some(match &setting.value {
            SettingValue::On => Self::Bool(true),
            SettingValue::Answer(answer) => Self::Bool(*answer),
            SettingValue::Number(number) => Self::Item(Item::Int((*number).into())),
            SettingValue::Text(text) => Self::Item(Item::Text(text.clone())),
            SettingValue::List(items) => match (setting.name, &items[..]) {
                ("cells", [x, o, empty]) => Self::Triple(Item::number(x), Item::number(o), Item::number(empty)),
                _ => Self::List(items.iter().map(|item| Item::token(item)).collect()),
            },
            _ => return None,
        })
    }
}

impl Item {
    fn number(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Float(text.parse().unwrap_or(f64::NAN)), Self::Int)
    }

    /// A token is matched as it is written, so `09` stays text.
    fn token(text: &str) -> Self {
        let number = text.parse().ok().filter(|number: &i64| number.to_string() == text);
        number.map_or_else(|| Self::Text(text.into()), Self::Int)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(answer) => f.write_str(if *answer { "True" } else { "False" }),
            Self::Item(item) => item.fmt(f),
            Self::Triple(x, o, empty) => write!(f, "({x}, {o}, {empty})"),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Item::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Float(number) if number.is_finite() => number.fmt(f),
            Self::Float(number) => write!(f, "float(\"{}\")", number.to_string().to_lowercase()),
            // A JSON string is a Python one too.
            Self::Text(text) => serde_json::json!(text).fmt(f),
        }
    }
}
