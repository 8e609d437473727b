use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tictally::{Files, Input, ReadOptions, Reader, Wants};

use crate::columns::Columns;
use crate::error::exception;

/// A corpus, as `_source.py` prepares it. The first field of a tuple is its name in messages.
#[derive(FromPyObject)]
pub enum Source<'py> {
    /// The dtype, the shape and the bytes of a C-ordered array.
    Array(String, String, Vec<usize>, PyReadonlyArray1<'py, u8>),
    /// A JSON value a line, so that no record can pass for a title or run into the next.
    Records(String, PyBackedBytes),
    Columns(String, Bound<'py, Columns>),
    Paths(Vec<PathBuf>),
}

impl Source<'_> {
    pub fn inputs(&self, options: ReadOptions, wants: Wants) -> PyResult<Inputs<'_>> {
        let (origin, options) = match self {
            Self::Array(name, dtype, shape, items) => {
                (Origin::Data(Input::array(name, dtype, shape, items.as_slice()?).into()), options)
            }
            Self::Columns(name, columns) => (Origin::Data(columns.get().take(name).into()), options),
            Self::Records(name, lines) => (Origin::Data(Input::bytes(name, lines).into()), options.list()),
            Self::Paths(paths) => (Origin::Paths(paths), options),
        };
        Ok(Inputs { origin, options, wants })
    }
}

/// The files that some paths, folders and globs name.
#[pyfunction]
pub fn files(paths: Vec<PathBuf>) -> PyResult<Vec<PathBuf>> {
    Ok(Files::find(paths).map_err(exception)?.paths().map(Into::into).collect())
}

pub struct Inputs<'a> {
    origin: Origin<'a>,
    options: ReadOptions,
    wants: Wants,
}

enum Origin<'a> {
    Data(Box<Input<'a>>),
    Paths(&'a [PathBuf]),
}

impl Inputs<'_> {
    /// Opens each in turn and has `read` read it.
    pub fn for_each(self, mut read: impl FnMut(Reader) -> tictally::Result<()>) -> tictally::Result<()> {
        let mut read =
            |input: Input| read(Reader::open(input.options(self.options.clone()).wants(self.wants.clone()))?);
        match self.origin {
            Origin::Data(input) => read(*input),
            Origin::Paths(paths) => Files::find(paths)?.for_each(read),
        }
    }
}
