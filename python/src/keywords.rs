//! From keyword arguments to the library's settings.

use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Engine, Error, Format, Notation, Play, ReadOptions, Rules};

use crate::error::exception;

/// The keywords of a call. Each is removed as it is read, so that any left over are unknown.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn for_reading(self, usual_rules: Rules) -> PyResult<(Engine, Rules, ReadOptions)> {
        let (format, pad) = (self.named("format")?, self.value::<Vec<Bound<PyAny>>>("pad")?);
        // A list has no format, but `format="moves"` still says what its records are.
        let implied_notation = match format {
            Some(Format::Moves) => Some(Notation::Moves),
            Some(Format::Grid | Format::Line) => Some(Notation::Boards),
            _ => None,
        };
        let options = ReadOptions::new()
            .set(format, ReadOptions::format)
            .set(self.named("notation")?.or(implied_notation), ReadOptions::notation)
            .set(self.value::<[f64; 3]>("cells")?, |options, [x, o, empty]| options.cells(x, o, empty))
            .set(self.value("base")?, ReadOptions::base)
            .set(pad, ReadOptions::pad)
            .set(self.value::<String>("columns")?, ReadOptions::columns)
            .set(self.value("header")?, ReadOptions::header)
            .set(self.named("malformed")?, ReadOptions::malformed);
        let rules = self.named("rules")?.unwrap_or(usual_rules);
        Ok((self.into_engine()?, rules, options))
    }

    /// The last item is the number of `games`.
    pub fn for_playing(self, games: &Bound<PyAny>) -> PyResult<(Engine, Play, u64)> {
        let games = extract("games", games)?;
        let play = Play::new(games)
            .set(self.value("seed")?, Play::seed)
            .set(self.value("start")?, Play::start)
            .set(self.named("x_policy")?, Play::x_policy)
            .set(self.named("o_policy")?, Play::o_policy)
            .set(self.value("unfinished")?, Play::unfinished);
        Ok((self.into_engine()?, play, games))
    }

    fn into_engine(self) -> PyResult<Engine> {
        let engine = Engine::new()
            .set(self.named("backend")?, Engine::backend)
            .set(self.value::<Bound<PyAny>>("device")?, Engine::device)
            .set(self.value("require_hardware")?, Engine::require_hardware)
            .set(self.value("threads")?, Engine::threads)
            .set(self.named("simd")?, Engine::simd);
        match self.0.iter().next() {
            Some((unknown, _)) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{unknown}'"))),
            None => Ok(engine),
        }
    }

    /// `None` stands for the default.
    fn value<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(key)? else { return Ok(None) };
        self.0.del_item(key)?;
        extract(key, &value)
    }

    fn named<T: FromStr<Err = Error>>(&self, key: &str) -> PyResult<Option<T>> {
        self.value::<String>(key)?.map(|name| name.parse().map_err(exception)).transpose()
    }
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

/// Calls a builder's method if there is a value for it.
pub trait Set: Sized {
    fn set<V>(self, value: Option<V>, method: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => method(self, value),
            None => self,
        }
    }
}

impl<T> Set for T {}
