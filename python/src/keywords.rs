//! From keyword arguments to the library's settings.

use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Engine, Error, Play, ReadOptions, Rules};

use crate::error::exception;
use crate::set_if::SetIf;

/// The keywords of a call. Each is removed as it is read, so that any left over are unknown.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn for_reading(self, usual_rules: Rules) -> PyResult<(Engine, Rules, ReadOptions)> {
        let options = ReadOptions::new()
            .set_if(self.named("format")?, ReadOptions::format)
            .set_if(self.named("notation")?, ReadOptions::notation)
            .set_if(self.value::<[f64; 3]>("cells")?, |options, [x, o, empty]| options.cells(x, o, empty))
            .set_if(self.value("base")?, ReadOptions::base)
            .set_if(self.value::<Vec<Bound<PyAny>>>("pad")?, ReadOptions::pad)
            .set_if(self.value::<String>("columns")?, ReadOptions::columns)
            .set_if(self.value::<String>("game")?, ReadOptions::game)
            .set_if(self.value::<String>("planes")?, ReadOptions::planes)
            .set_if(self.value("relative")?, ReadOptions::relative)
            .set_if(self.value("extract")?, ReadOptions::extract)
            .set_if(self.value("header")?, ReadOptions::header)
            .set_if(self.named("malformed")?, ReadOptions::malformed);
        let rules = self.named("rules")?.unwrap_or(usual_rules);
        Ok((self.into_engine()?, rules, options))
    }

    /// The last item is the number of `games`.
    pub fn for_playing(self, games: &Bound<PyAny>) -> PyResult<(Engine, Play, u64)> {
        let games = extract("games", games)?;
        let play = Play::new(games)
            .set_if(self.value("seed")?, Play::seed)
            .set_if(self.value("start")?, Play::start)
            .set_if(self.named("x_policy")?, Play::x_policy)
            .set_if(self.named("o_policy")?, Play::o_policy)
            .set_if(self.value("unfinished")?, Play::unfinished);
        Ok((self.into_engine()?, play, games))
    }

    fn into_engine(self) -> PyResult<Engine> {
        let engine = Engine::new()
            .set_if(self.named("backend")?, Engine::backend)
            .set_if(self.value::<Bound<PyAny>>("device")?.map(one_or_many), Engine::devices)
            .set_if(self.value("require_hardware")?, Engine::require_hardware)
            .set_if(self.value("threads")?, Engine::threads)
            .set_if(self.named("simd")?, Engine::simd);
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
