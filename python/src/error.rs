use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use tictally::Error;

/// The built-in exception that fits `error`.
pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Record(_) | Error::Input { .. } | Error::Options(_) => PyValueError::new_err(message),
        Error::Io { cause, .. } => io::Error::new(cause.kind(), message).into(),
        _ => PyRuntimeError::new_err(message),
    }
}
