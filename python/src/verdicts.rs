//! The columns that `evaluate` returns.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::unstable::{Parsed, Reader, Records, Run, Worker};
use tictally::{Engine, Input, Outcome, Report, Result, Rules};

/// What is wanted beside the outcomes.
#[derive(Clone, Copy)]
pub struct Extras {
    pub why: bool,
    pub best: bool,
}

/// The fields of the Python class of the same name. Those that were not asked for stay empty.
#[derive(Default)]
pub struct Verdicts {
    outcome: Vec<u8>,
    reason: Vec<u8>,
    at_move: Vec<u8>,
    value: Vec<u8>,
    best: Vec<[bool; 9]>,
}

impl Verdicts {
    pub fn of(engine: &Engine, input: Input, rules: Rules, extras: Extras) -> Result<(Self, Report)> {
        let (run, mut all) = (Run::new(engine, rules)?, Self::default());
        let judge = |worker: &mut Worker, Parsed { records, .. }: &Parsed| {
            Ok(Self::of_chunk(records, &worker.verdicts(records.boards)?, rules, extras))
        };
        run.read(Reader::open(input)?, extras.why || extras.best, judge, |chunk, _| {
            all.outcome.extend(chunk.outcome);
            all.reason.extend(chunk.reason);
            all.at_move.extend(chunk.at_move);
            all.value.extend(chunk.value);
            all.best.extend(chunk.best);
            Ok(())
        })?;
        Ok((all, run.finish()))
    }

    fn of_chunk(records: &Records, outcomes: &[Outcome], rules: Rules, extras: Extras) -> Self {
        let mut chunk = Self { outcome: outcomes.iter().map(|&outcome| outcome as u8).collect(), ..Self::default() };
        if extras.why {
            let why = |index| match records.why_invalid(index, rules) {
                // A tenth move is always at fault, so the number fits.
                Some((reason, at)) => (reason as u8 + 1, at.unwrap_or(0) as u8),
                None => (0, 0),
            };
            (chunk.reason, chunk.at_move) = (0..outcomes.len()).map(why).unzip();
        }
        if extras.best {
            let best = |(index, &outcome)| {
                let solution = if outcome == Outcome::Pending { records.solve(index) } else { None };
                let (value, mask) = solution.map_or((outcome, 0), |it| (it.value, it.best));
                (value as u8, std::array::from_fn(|cell| mask >> cell & 1 == 1))
            };
            (chunk.value, chunk.best) = outcomes.iter().enumerate().map(best).unzip();
        }
        chunk
    }

    /// Flat arrays by name, which take over the memory.
    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let arrays = PyDict::new(py);
        arrays.set_item("outcome", self.outcome.into_pyarray(py))?;
        arrays.set_item("reason", self.reason.into_pyarray(py))?;
        arrays.set_item("move", self.at_move.into_pyarray(py))?;
        arrays.set_item("value", self.value.into_pyarray(py))?;
        arrays.set_item("best", self.best.into_flattened().into_pyarray(py))?;
        Ok(arrays)
    }
}
