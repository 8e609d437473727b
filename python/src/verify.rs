//! Comparing a user's evaluator with the reference.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::verify::CrossCheck;
use tictally::{Input, Rules, Shader, Wants};

use crate::interrupt::interruptibly;
use crate::keywords::Keywords;
use crate::source::Source;
use crate::summary::Summary;

#[derive(FromPyObject)]
pub enum ShaderSource {
    /// With its name in messages.
    Text(String, String),
    Path(PathBuf),
}

/// What was found, as JSON. One of `verdicts` and `shader` is given.
#[pyfunction]
pub fn verify(
    py: Python,
    data: Option<Source>,
    verdicts: Option<Source>,
    shader: Option<ShaderSource>,
    exhaustive: bool,
    options: Bound<PyDict>,
) -> PyResult<(String, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let inputs = data.as_ref().map(|data| data.inputs(options, Wants::new())).transpose()?;
    let verdicts = match &verdicts {
        Some(Source::Array(name, dtype, shape, items)) => Some(Input::array(name, dtype, shape, items.as_slice()?)),
        Some(Source::Paths(paths)) if paths.len() == 1 => Some(Input::path(&paths[0])),
        Some(_) => return Err(PyValueError::new_err("verdicts must be an array, a list or one path")),
        None => None,
    };
    interruptibly(py, &engine, || {
        let mut check = match (verdicts, shader) {
            (Some(verdicts), None) => CrossCheck::of_verdicts(&engine, rules, verdicts)?,
            (None, Some(ShaderSource::Text(name, text))) => {
                CrossCheck::of_shader(&engine, rules, &Shader::new(&name, &text)?)?
            }
            (None, Some(ShaderSource::Path(path))) => CrossCheck::of_shader(&engine, rules, &Shader::open(path)?)?,
            _ => return Err(tictally::Error::options("give either verdicts or a shader")),
        };
        match inputs {
            Some(inputs) => inputs.for_each(|reader| check.add(reader))?,
            None => check.add_all_boards(exhaustive)?,
        }
        let found = check.finish()?;
        Ok((json!(found).to_string(), found.report.into()))
    })
}
