//! The jobs that read a corpus.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::unstable::{Audit, Census, Reader, Run, SetIf};
use tictally::{Input, ReadOptions, Rules};

use crate::interrupt::interruptibly;
use crate::keywords::Keywords;
use crate::source::Source;
use crate::summary::Summary;
use crate::verdicts::{Extras, Verdicts};

#[pyfunction]
pub fn count(py: Python, data: Source, options: Bound<PyDict>) -> PyResult<Summary> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let input = data.input(options)?;
    Ok(interruptibly(py, &engine, || engine.count(input, rules))?.into())
}

#[pyfunction]
pub fn evaluate<'py>(
    py: Python<'py>,
    data: Source,
    why: bool,
    best: bool,
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyDict>, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let input = data.input(options)?;
    let (verdicts, report) = interruptibly(py, &engine, || Verdicts::of(&engine, input, rules, Extras { why, best }))?;
    Ok((verdicts.into_arrays(py)?, report.into()))
}

#[pyfunction]
pub fn audit(
    py: Python,
    data: Source,
    label: Option<String>,
    against: Option<Source>,
    options: Bound<PyDict>,
) -> PyResult<(String, Vec<Summary>)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::XFirst)?;
    let against = against.as_ref().map(|source| source.input(options.clone())).transpose()?;
    let input = data.input(options.set_if(label, ReadOptions::label))?;
    let census = |input: Input| -> tictally::Result<_> {
        let run = Run::new(&engine, rules)?;
        let mut census = Census::new(&run);
        census.add(&run, Reader::open(input)?)?;
        Ok((census, run.finish()))
    };
    interruptibly(py, &engine, || {
        let (corpus, report) = census(input)?;
        let (train, train_report) = against.map(census).transpose()?.unzip();
        let mut findings = json!(Audit::new(&corpus, report.skipped, train.as_ref()));
        findings["read_as"] = json!(report.read_as);
        Ok((findings.to_string(), [report].into_iter().chain(train_report).map(Summary::from).collect()))
    })
}
