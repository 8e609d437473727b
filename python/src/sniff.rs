//! How data would be read.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::{Rules, Wants};

use crate::interrupt::interruptibly;
use crate::keywords::Keywords;
use crate::source::Source;
use crate::wording;

/// The command's JSON, and the keywords that pin the reading and then each of its alternatives.
#[pyfunction]
pub fn sniff<'py>(
    py: Python<'py>,
    data: Source,
    options: Bound<PyDict>,
) -> PyResult<(String, Vec<Bound<'py, PyDict>>)> {
    let (engine, _, options) = Keywords(options).for_reading(Rules::Lines)?;
    let inputs = data.inputs(options, Wants::new())?;
    let mut all = Vec::new();
    interruptibly(py, &engine, || inputs.for_each(|reader| reader.sniff().map(|sniffed| all.push(sniffed))))?;
    let Ok([sniffed]) = <[_; 1]>::try_from(all) else {
        return Err(PyValueError::new_err("each file has a reading of its own: give sniff one at a time"));
    };
    let mut findings = json!(sniffed);

    if let Some(record) = &sniffed.malformed {
        findings["malformed"]["problem"] = json!(wording::diagnosis(None, &record.diagnosis));
    }
    let readings = [&sniffed.settings].into_iter().chain(sniffed.alternatives.iter().map(|other| &other.settings));
    Ok((findings.to_string(), readings.map(|settings| wording::keywords(py, settings)).collect::<PyResult<_>>()?))
}
