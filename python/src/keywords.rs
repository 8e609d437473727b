//! From keyword arguments to the library's settings.

use std::fmt;
use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Class, Engine, Error, Filter, Play, Policy, ReadFlag, ReadOptions, Rules, Split};

use crate::error::exception;

/// Calls a builder's method if its keyword was given.
pub trait IfGiven: Sized {
    fn if_given<V>(self, value: Option<V>, method: impl FnMut(Self, V) -> Self) -> Self {
        value.into_iter().fold(self, method)
    }
}

impl<T> IfGiven for T {}

/// The keywords of a call. Each is removed as it is read, so that any left over are unknown.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn for_reading(self, usual_rules: Rules) -> PyResult<(Engine, Rules, ReadOptions)> {
        let mut options = ReadOptions::new();
        for flag in ReadFlag::ALL {
            if let Some(value) = self.value::<Option<Typed>>(flag.name)?.flatten() {
                options = flag.apply(options, &value.to_string()).map_err(exception)?;
            }
        }
        let rules = self.named("rules")?.unwrap_or(usual_rules);
        Ok((self.into_engine()?, rules, options))
    }

    /// Takes the keywords that pick and multiply records.
    pub fn filter(&self) -> PyResult<Filter> {
        let split = self.named("split")?.map(Split::new);
        let holdout = self.value("holdout")?;
        let validation = self.value("validation")?;
        let seed = self.value("split_seed")?;
        if split.is_none() && (holdout.or(validation).is_some() || seed.is_some()) {
            return Err(PyValueError::new_err("holdout, validation and split_seed need split"));
        }
        let split = split.map(|split| {
            split.if_given(holdout, Split::holdout).if_given(validation, Split::validation).if_given(seed, Split::seed)
        });
        let class = |name: &Bound<PyAny>| extract::<String>("only", name)?.parse::<Class>().map_err(exception);
        let only = self
            .value::<Bound<PyAny>>("only")?
            .map(|names| one_or_many(names).iter().map(class).collect::<PyResult<Vec<_>>>());
        Ok(Filter::new()
            .if_given(only.transpose()?, Filter::only)
            .if_given(split, Filter::split)
            .if_given(self.value("symmetries")?, Filter::symmetries)
            .if_given(self.value("unique")?, Filter::unique))
    }

    /// The last item is the number of `games`.
    pub fn for_playing<'t>(self, games: &Bound<PyAny>, [x, o]: [Policy<'t>; 2]) -> PyResult<(Engine, Play<'t>, u64)> {
        let games = extract("games", games)?;
        let play = Play::new(games)
            .if_given(self.value("seed")?, Play::seed)
            .if_given(self.value("start")?, Play::start)
            .x_policy(x)
            .o_policy(o)
            .if_given(self.value("unfinished")?, Play::unfinished);
        Ok((self.into_engine()?, play, games))
    }

    fn into_engine(self) -> PyResult<Engine> {
        let engine = Engine::new()
            .if_given(self.named("backend")?, Engine::backend)
            .if_given(self.value::<Bound<PyAny>>("device")?.map(one_or_many), Engine::devices)
            .if_given(self.value("require_hardware")?, Engine::require_hardware)
            .if_given(self.value("threads")?, Engine::threads)
            .if_given(self.named("simd")?, Engine::simd);
        match self.0.iter().next() {
            Some((unknown, _)) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{unknown}'"))),
            None => Ok(engine),
        }
    }

    /// `None` stands for the default.
    pub fn value<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(key)? else { return Ok(None) };
        self.0.del_item(key)?;
        extract(key, &value)
    }

    pub fn named<T: FromStr<Err = Error>>(&self, key: &str) -> PyResult<Option<T>> {
        self.value::<String>(key)?.map(|name| name.parse().map_err(exception)).transpose()
    }
}

/// The value of an option of reading.
#[derive(FromPyObject)]
enum Typed {
    Answer(bool),
    Whole(i64),
    Text(String),
    Number(f64),
    Items(Vec<Typed>),
}

/// As it would be typed for the command.
impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(answer) => f.write_str(if *answer { "yes" } else { "no" }),
            Self::Whole(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Items(items) => f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// The items of a list or a tuple, or else the value itself.
fn one_or_many(value: Bound<PyAny>) -> Vec<Bound<PyAny>> {
    value.extract().unwrap_or_else(|_| vec![value])
}

/// Names the keyword in any error, and makes a number that is out of range a `ValueError`.
fn extract<'py, T: FromPyObjectOwned<'py>>(key: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(|error| {
        let (py, error): (_, PyErr) = (value.py(), error.into());
        let message = format!("{key}={value:?}: {}", error.value(py));
        if error.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(message)
        } else {
            PyValueError::new_err(message)
        }
    })
}
