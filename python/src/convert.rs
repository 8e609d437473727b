//! The jobs that turn a corpus into another, or into arrays.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Arrays, Details, Error, Filter, Report, Rules, Target, Wants, Writer};

use crate::error::exception;
use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::source::Source;
use crate::summary::Summary;

fn summary(report: Report, filter: &Filter) -> Summary {
    let mut summary = Summary::from(report);
    let warning = |outcome| {
        format!("this side of the split has no {outcome}, though the data has: try another split_seed or holdout")
    };
    summary.warnings.extend(filter.missing_outcomes().into_iter().map(warning));
    summary
}

/// Writes the new file `path`, in the format `to`, and gives the number of its records.
#[pyfunction]
pub fn convert(py: Python, data: Source, path: PathBuf, to: &str, options: Bound<PyDict>) -> PyResult<(u64, Summary)> {
    let keywords = Keywords(options);
    let flag = |name| keywords.value::<bool>(name).map(Option::unwrap_or_default);
    let keep = flag("keep")?;
    let why = flag("why")?;
    let best = flag("best")?;
    let grade = keywords.value::<String>("grade")?;
    let verdicts = (flag("verdicts")? || why || best || grade.is_some()).then(|| Details::new().why(why).best(best));
    let keep = keep || verdicts.is_some();
    let mut filter = keywords.filter()?.positions(flag("positions")?);
    let (engine, rules, options) = keywords.for_reading(Rules::Lines)?;
    let inputs = data.inputs(options, Wants::new().rows(keep).turns(best).if_given(grade, Wants::grade))?;
    let named = to.parse::<Target>();
    let output = BufWriter::new(File::create(&path)?);

    let mut writer = match keep {
        true => Writer::rows(output).promising(named.ok()).if_given(verdicts, Writer::verdicts),
        false => Writer::seekable(output, named.map_err(exception)?),
    };
    interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        inputs.for_each(|reader| job.convert(reader, &mut filter, &mut writer))?;
        let written = writer.finish()?;
        written.output.get_ref().sync_all().map_err(|cause| Error::io("output", cause))?;
        Ok((written.records, summary(job.finish(), &filter)))
    })
}

/// A column's name, dtype, items a row and bytes.
type Array<'py> = (String, &'static str, usize, Bound<'py, PyArray1<u8>>);

/// The columns of the positions if those are asked for, and else of the verdicts.
#[pyfunction]
pub fn collect<'py>(
    py: Python<'py>,
    data: Source,
    positions: bool,
    why: bool,
    best: bool,
    grade: Option<String>,
    options: Bound<PyDict>,
) -> PyResult<(Vec<Array<'py>>, Summary)> {
    let keywords = Keywords(options);
    let mut arrays = Arrays::default();
    let mut filter = if positions { keywords.filter()?.positions(true) } else { Filter::new() };
    let (engine, rules, options) = keywords.for_reading(Rules::Lines)?;
    let inputs = data.inputs(options, Wants::new().turns(best).if_given(grade, Wants::grade))?;
    let report = interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        let details = Details::new().why(why).best(best);
        inputs.for_each(|reader| job.collect(reader, &mut filter, details, &mut arrays)).map(|()| job.finish())
    })?;
    let arrays = arrays.0.into_iter().map(|array| (array.name, array.dtype, array.width, array.bytes.into_pyarray(py)));
    Ok((arrays.collect(), summary(report, &filter)))
}
