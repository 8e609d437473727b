//! The jobs that turn a corpus into another, or into training positions.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use numpy::{Element, IntoPyArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Details, Error, Filter, Position, ReadOptions, Reader, Report, Rules, Target, Writer};

use crate::error::exception;
use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::source::Source;
use crate::summary::Summary;
use crate::verdicts::{cell_flags, try_extend};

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
    let (keep, why, best, grade) = (flag("keep")?, flag("why")?, flag("best")?, keywords.value::<String>("grade")?);
    let verdicts = (flag("verdicts")? || why || best || grade.is_some()).then(|| Details::new().why(why).best(best));
    let (keep, mut filter) = (keep || verdicts.is_some(), keywords.filter()?.positions(flag("positions")?));
    let (engine, rules, options) = keywords.for_reading(Rules::Lines)?;
    let input = data.input(options.keep(keep).if_given(grade, ReadOptions::grade))?;
    let named = to.parse::<Target>();
    let reader = interruptibly(py, &engine, || Reader::open(input))?;
    let rows = reader.rows_are_like();
    if keep
        && rows.is_some()
        && rows != named.as_ref().ok().copied()
        && (named.is_ok() || rows == Some(Target::Parquet))
    {
        let own = rows.map(Target::name).unwrap_or_default();
        return Err(PyValueError::new_err(format!("these rows are kept as {own}: name the output so")));
    }
    let output = BufWriter::new(File::create(&path)?);
    let mut writer =
        if keep { Writer::rows(output, verdicts) } else { Writer::seekable(output, named.map_err(exception)?) };
    interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        job.convert(reader, &mut filter, &mut writer)?;
        let written = writer.finish()?;
        written.output.get_ref().sync_all().map_err(|cause| Error::io("output", cause))?;
        Ok((written.records, summary(job.finish(), &filter)))
    })
}

#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    data: Source,
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyDict>, Summary)> {
    let (keywords, mut all) = (Keywords(options), Vec::new());
    let mut filter = keywords.filter()?;
    let (engine, rules, options) = keywords.for_reading(Rules::Lines)?;
    let input = data.input(options)?;
    let report = interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        job.positions(Reader::open(input)?, &mut filter, |positions| try_extend(&mut all, positions.to_vec()))?;
        Ok(job.finish())
    })?;
    let arrays = PyDict::new(py);
    add_column(&arrays, "game", &all, |position| [position.game])?;
    add_column(&arrays, "ply", &all, |position| [position.ply])?;
    add_column(&arrays, "board", &all, |position| [position.board.x, position.board.o])?;
    add_column(&arrays, "to_move", &all, |position| [position.to_move.win() as u8])?;
    add_column(&arrays, "action", &all, |position| [position.action])?;
    add_column(&arrays, "value", &all, |position| [position.value as u8])?;
    add_column(&arrays, "best", &all, |position| cell_flags(position.best))?;
    add_column(&arrays, "result", &all, |position| [position.result as u8])?;
    Ok((arrays, summary(report, &filter)))
}

/// Adds a flat array of the `items` of each position.
fn add_column<T: Element, const N: usize>(
    arrays: &Bound<PyDict>,
    name: &str,
    positions: &[Position],
    items: impl Fn(&Position) -> [T; N],
) -> PyResult<()> {
    let mut column = Vec::new();
    column.try_reserve_exact(N * positions.len()).map_err(std::io::Error::from)?;
    column.extend(positions.iter().flat_map(items));
    arrays.set_item(name, column.into_pyarray(arrays.py()))
}
