//! Players, as `_player.py` prepares them.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use tictally::{Board, Policy, PolicyTable, Rules, Set, Unseen, Wants};

use crate::error::exception;
use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::source::Source;
use crate::summary::Summary;

/// A player whose word or table has been read.
#[pyclass(frozen)]
pub struct Player(Kind);

enum Kind {
    Word(Policy<'static>),
    Table(PolicyTable),
}

impl Player {
    pub fn policy(&self) -> Policy<'_> {
        match &self.0 {
            Kind::Word(policy) => *policy,
            Kind::Table(table) => Policy::Table(table),
        }
    }
}

fn empty_table(unseen: Option<&str>) -> PyResult<PolicyTable> {
    let unseen = unseen.map(str::parse::<Unseen>).transpose().map_err(exception)?;
    Ok(PolicyTable::new().if_given(unseen, PolicyTable::unseen))
}

#[pymethods]
impl Player {
    #[staticmethod]
    fn of_word(word: &str) -> PyResult<Self> {
        word.parse().map(|policy| Self(Kind::Word(policy))).map_err(exception)
    }

    /// Packed `boards`, and nine `weights` for each.
    #[staticmethod]
    fn of_weights(
        boards: PyReadonlyArray2<u16>,
        weights: PyReadonlyArray2<f64>,
        unseen: Option<&str>,
    ) -> PyResult<Self> {
        let mut table = empty_table(unseen)?;
        for (row, (&[x, o], &weights)) in
            boards.as_slice()?.as_chunks().0.iter().zip(weights.as_slice()?.as_chunks().0).enumerate()
        {
            let board = Board::new(x, o);
            table
                .add(board, weights)
                .map_err(|error| PyValueError::new_err(format!("row {row}: {error}\n{board:#}")))?;
        }
        Ok(Self(Kind::Table(table)))
    }

    #[staticmethod]
    fn of_table(py: Python, data: Source, unseen: Option<&str>, options: Bound<PyDict>) -> PyResult<(Self, Summary)> {
        let (engine, rules, options) = Keywords(options).for_reading(Rules::XFirst)?;
        let mut table = empty_table(unseen)?;
        let inputs = data.inputs(options, Wants::new().player())?;
        let report = interruptibly(py, &engine, || {
            let job = engine.job(rules)?;
            inputs.for_each(|reader| job.read_player(reader, &mut table)).map(|()| job.finish())
        })?;
        Ok((Self(Kind::Table(table)), report.into()))
    }

    fn illegal_share(&self) -> f64 {
        if let Kind::Table(table) = &self.0 { table.illegal_share() } else { 0.0 }
    }

    /// Its rating as JSON.
    fn rate(&self) -> PyResult<String> {
        Ok(json!(self.policy().rate().map_err(exception)?).to_string())
    }
}

/// The masks of the 4,520 open positions, end to end.
#[pyfunction]
pub fn open_boards(py: Python<'_>) -> Bound<'_, PyArray1<u16>> {
    let open = Set::Positions.boards().filter(|board| board.to_move().is_some());
    open.flat_map(|board| [board.x, board.o]).collect::<Vec<_>>().into_pyarray(py)
}
