use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tictally::{Input, ReadOptions};

use crate::columns::Columns;
use crate::wording;

/// A corpus, as `_source.py` prepares it. The first field of a tuple is its name in messages.
#[derive(FromPyObject)]
pub enum Source<'py> {
    /// The dtype, the shape and the bytes of a C-ordered array.
    Array(String, String, Vec<usize>, PyReadonlyArray1<'py, u8>),
    /// A JSON value a line, so that no record can pass for a title or run into the next.
    Records(String, PyBackedBytes),
    Columns(String, Bound<'py, Columns>),
    Path(PathBuf),
}

impl Source<'_> {
    pub fn input(&self, options: ReadOptions) -> PyResult<Input<'_>> {
        let (input, options) = match self {
            Self::Array(name, dtype, shape, items) => (Input::array(name, dtype, shape, items.as_slice()?), options),
            Self::Columns(name, columns) => (Input::columns(name, columns.get().take()), options),
            Self::Records(name, lines) => (Input::bytes(name, lines), options.list()),
            Self::Path(path) => (Input::path(path), options),
        };
        options.check().map_err(|diagnosis| PyValueError::new_err(wording::diagnosis(None, &diagnosis)))?;
        Ok(input.options(options))
    }
}
