//! The jobs that read a corpus.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::audit::{Auditor, LabelMeans};
use tictally::{Board, Details, Grade, Graded, Groups, Player, Rules, Target, Verdicts, Wants, Writer};

use crate::error::exception;
use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::source::{Inputs, Source};
use crate::summary::Summary;

#[pyfunction]
pub fn count(py: Python, data: Source, options: Bound<PyDict>) -> PyResult<Summary> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let inputs = data.inputs(options, Wants::new())?;
    interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        inputs.for_each(|reader| job.count(reader)).map(|()| job.finish().into())
    })
}

/// The total and then each group as JSON, or `as_table` the rows of their table as JSON Lines.
#[pyfunction]
pub fn count_groups(
    py: Python,
    data: Source,
    by: Vec<String>,
    grade: Option<String>,
    side: Option<String>,
    as_table: bool,
    options: Bound<PyDict>,
) -> PyResult<(String, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let player = side.as_ref().and_then(|name| name.parse::<Player>().ok());
    let wants = Wants::new().by(by).if_given(grade, Wants::grade);
    let inputs = data.inputs(options, wants.if_given(side.filter(|_| player.is_none()), Wants::side))?;
    interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        let mut groups = Groups::new().if_given(player, Groups::side);
        inputs.for_each(|reader| job.count_groups(reader, &mut groups))?;
        let text = match as_table {
            true => String::from_utf8_lossy(&groups.write(Writer::new(Vec::new(), Target::Jsonl))?.output).into_owned(),
            false => json!([groups.total(), groups.sorted()]).to_string(),
        };
        Ok((text, job.finish().into()))
    })
}

#[pyfunction]
pub fn audit(
    py: Python,
    data: Source,
    label: Option<String>,
    label_means: Option<&str>,
    against: Option<Source>,
    options: Bound<PyDict>,
) -> PyResult<(String, Vec<Summary>)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::XFirst)?;
    let means = label_means.map(str::parse::<LabelMeans>).transpose().map_err(exception)?;
    let against = against.as_ref().map(|source| source.inputs(options.clone(), Wants::new())).transpose()?;
    let inputs = data.inputs(options, Wants::new().if_given(label, Wants::label))?;
    let read = |inputs: Inputs| -> tictally::Result<_> {
        let mut auditor = Auditor::new(&engine, rules)?.if_given(means.clone(), Auditor::label_means);
        inputs.for_each(|reader| auditor.add(reader)).map(|()| auditor)
    };
    interruptibly(py, &engine, || {
        let mut corpus = read(inputs)?;
        corpus.prove()?;
        let train = against.map(read).transpose()?;
        let mut findings = json!(corpus.audit(train.as_ref()));
        findings["read_as"] = json!(corpus.report().read_as);
        Ok((findings.to_string(), [corpus].into_iter().chain(train).map(|auditor| auditor.report().into()).collect()))
    })
}

/// For each record and the one of `cells` that is proposed for it: the grade's code, and whether a win was missed.
#[pyfunction]
pub fn grade<'py>(
    py: Python<'py>,
    data: Source,
    cells: &[u8],
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyArray1<u8>>, Summary)> {
    let (engine, rules, options) = Keywords(options).for_reading(Rules::Lines)?;
    let inputs = data.inputs(options, Wants::new().turns(true))?;
    let mut grades = Vec::new();
    let mut add = |verdicts: Verdicts| {
        for (&board, solution) in verdicts.boards.iter().zip(verdicts.solutions) {
            let cell = cells.get(grades.len()).copied().unwrap_or(0);
            // Where O is to move though the marks are level, it stands in X's place.
            let as_seen = |mover| if board.to_move() == Some(mover) { board } else { Board::new(board.o, board.x) };
            grades.push(match solution.map(|solution| as_seen(solution.to_move).grade(cell)) {
                _ if board == Board::MALFORMED => [Grade::Malformed as u8, 0],
                Some(Graded { grade, missed_win, .. }) => [grade as u8, missed_win.into()],
                None => [Grade::Illegal as u8, 0],
            });
        }
        Ok(())
    };
    let report = interruptibly(py, &engine, || {
        let job = engine.job(rules)?;
        let details = Details::new().boards(true).best(true);
        inputs.for_each(|reader| job.evaluate(reader, details, |verdicts| verdicts, &mut add)).map(|()| job.finish())
    })?;
    Ok((grades.into_flattened().into_pyarray(py), report.into()))
}
