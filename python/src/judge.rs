//! The jobs that read a corpus.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::audit::Auditor;
use tictally::{Details, Groups, Input, Player, ReadOptions, Reader, Rules};

use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::source::Source;
use crate::summary::Summary;
use crate::verdicts::Arrays;

#[pyfunction]
pub fn count(py: Python, data: Source, options: Bound<PyDict>) -> PyResult<Summary> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let input = data.input(options)?;
    Ok(interruptibly(py, &engine, || engine.count(input, rules))?.into())
}

/// The total and then each group, as JSON.
#[pyfunction]
pub fn count_groups(
    py: Python,
    data: Source,
    by: Vec<String>,
    grade: Option<String>,
    side: Option<String>,
    options: Bound<PyDict>,
) -> PyResult<(String, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let player = side.as_ref().and_then(|name| name.parse::<Player>().ok());
    let options = options.by(by).if_given(grade, ReadOptions::grade);
    let input = data.input(options.if_given(side.filter(|_| player.is_none()), ReadOptions::side))?;
    interruptibly(py, &engine, || {
        let (job, mut groups) = (engine.job(rules)?, Groups::new().if_given(player, Groups::side));
        job.count_groups(Reader::open(input)?, &mut groups)?;
        Ok((json!([groups.total(), groups.sorted()]).to_string(), job.finish().into()))
    })
}

#[pyfunction]
pub fn evaluate<'py>(
    py: Python<'py>,
    data: Source,
    why: bool,
    best: bool,
    grade: Option<String>,
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyDict>, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let input = data.input(options.if_given(grade, ReadOptions::grade))?;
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
    let input = data.input(options.if_given(label, ReadOptions::label))?;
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
