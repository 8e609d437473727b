//! The library's verdicts, in the codes that NumPy gets.

use std::io::ErrorKind;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Error, Result, Verdicts};

/// The fields of the Python class `Verdicts`. Those that were not asked for stay empty.
#[derive(Default)]
pub struct Arrays {
    outcome: Vec<u8>,
    reason: Vec<u8>,
    at_move: Vec<u8>,
    value: Vec<u8>,
    best: Vec<[bool; 9]>,
    grade: Vec<u8>,
    missed_win: Vec<bool>,
}

/// A boolean for each cell.
pub fn cell_flags(mask: u16) -> [bool; 9] {
    std::array::from_fn(|cell| mask >> cell & 1 == 1)
}

/// Appends `part`. A lack of memory becomes a `MemoryError`, where `extend` would abort the interpreter.
pub fn try_extend<T>(all: &mut Vec<T>, part: Vec<T>) -> Result<()> {
    all.try_reserve(part.len()).map_err(|_| Error::io("the result", ErrorKind::OutOfMemory.into()))?;
    all.extend(part);
    Ok(())
}

impl Arrays {
    pub fn of(Verdicts { outcomes, why, solutions, grades, .. }: Verdicts) -> Self {
        let why = why.iter().map(|why| why.map_or((0, 0), |why| (why.reason as u8 + 1, why.at_move.unwrap_or(0))));
        let solved = solutions.iter().zip(&outcomes).map(|(solution, &outcome)| {
            let (value, best) = solution.map_or((outcome, 0), |solution| (solution.value, solution.best));
            (value as u8, cell_flags(best))
        });
        let ((reason, at_move), (value, best)) = (why.unzip(), solved.unzip());
        let (grade, missed_win) = grades.iter().map(|graded| (graded.grade as u8, graded.missed_win)).unzip();
        Self {
            outcome: outcomes.iter().map(|&outcome| outcome as u8).collect(),
            reason,
            at_move,
            value,
            best,
            grade,
            missed_win,
        }
    }

    pub fn append(&mut self, part: Self) -> Result<()> {
        try_extend(&mut self.outcome, part.outcome)?;
        try_extend(&mut self.reason, part.reason)?;
        try_extend(&mut self.at_move, part.at_move)?;
        try_extend(&mut self.value, part.value)?;
        try_extend(&mut self.grade, part.grade)?;
        try_extend(&mut self.missed_win, part.missed_win)?;
        try_extend(&mut self.best, part.best)
    }

    /// Flat arrays by name, which take over the memory.
    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let arrays = PyDict::new(py);
        arrays.set_item("outcome", self.outcome.into_pyarray(py))?;
        arrays.set_item("reason", self.reason.into_pyarray(py))?;
        arrays.set_item("move", self.at_move.into_pyarray(py))?;
        arrays.set_item("value", self.value.into_pyarray(py))?;
        arrays.set_item("best", self.best.into_flattened().into_pyarray(py))?;
        arrays.set_item("grade", self.grade.into_pyarray(py))?;
        arrays.set_item("missed_win", self.missed_win.into_pyarray(py))?;
        Ok(arrays)
    }
}
