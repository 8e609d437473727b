//! The jobs that read a corpus.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::audit::Auditor;
use tictally::{Details, Input, ReadOptions, Reader, Rules};

use crate::interrupt::interruptibly;
use crate::keywords::Keywords;
use crate::set_if::SetIf;
use crate::source::Source;
use crate::summary::Summary;
use crate::verdicts::Arrays;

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
    let (arrays, report) = interruptibly(py, &engine, || {
        let (job, mut arrays) = (engine.job(rules)?, Arrays::default());
        job.evaluate(Reader::open(input)?, Details::new().why(why).best(best), Arrays::of, |part| arrays.append(part))?;
        Ok((arrays, job.finish()))
    })?;
    Ok((arrays.into_dict(py)?, report.into()))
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
    let read = |input: Input| -> tictally::Result<_> {
        let mut auditor = Auditor::new(&engine, rules)?;
        auditor.add(Reader::open(input)?).map(|()| auditor)
    };
    interruptibly(py, &engine, || {
        let (corpus, train) = (read(input)?, against.map(read).transpose()?);
        let mut findings = json!(corpus.audit(train.as_ref()));
        findings["read_as"] = json!(corpus.report().read_as);
        Ok((findings.to_string(), [corpus].into_iter().chain(train).map(|auditor| auditor.report().into()).collect()))
    })
}
