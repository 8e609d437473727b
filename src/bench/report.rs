//! What a benchmark found.

use serde::Serialize;
use tictally_formats::simd::SimdLevel;

use super::adapter::AdapterFacts;
use super::measurement::Measurement;
use super::row::Row;
use crate::gpu::machine::Machine;

/// A whole benchmark. Its JSON form is the command's output, so its keys are kept for good.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// Where it ran.
    #[serde(flatten)]
    pub machine: Machine,
    /// When it began, in UTC, as RFC 3339 writes that.
    pub date: String,
    /// The threads that the CPU's rows had.
    pub threads: usize,
    /// The instruction set that they used.
    pub simd: SimdLevel,
    /// What the boards were.
    pub data: &'static str,
    /// The card's rated bandwidth in GB/s, as it was given.
    pub peak: Option<f64>,
    /// The adapters that were measured.
    pub adapters: Vec<AdapterFacts>,
    /// Each row at each size, adapter by adapter and then the CPU.
    pub results: Vec<Measurement>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// How the results compare with a baseline, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

impl Bench {
    /// Whether every result was right.
    pub fn is_correct(&self) -> bool {
        self.results.iter().all(|result| result.correct)
    }

    /// Whether some row is slower than its baseline allows.
    pub fn is_slower(&self) -> bool {
        self.baseline.iter().flat_map(|comparison| &comparison.rows).any(|row| row.slower)
    }

    /// Whether some row could not be compared with its baseline, for its spread.
    pub fn is_noisy(&self) -> bool {
        self.baseline.iter().flat_map(|comparison| &comparison.rows).any(|row| row.noisy)
    }
}

/// How a run compares with its baseline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The share of its speed that a row may lose.
    pub tolerance: f64,
    /// The rows that both runs have.
    pub rows: Vec<ComparedRow>,
    /// How the two runs differ, apart from speed.
    pub notes: Vec<String>,
}

/// A row that both runs have.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComparedRow {
    /// The work that was timed.
    pub name: Row,
    /// The adapter's index in this run; null for the CPU.
    pub adapter: Option<usize>,
    /// The boards or games in one sample.
    pub boards: usize,
    /// The speed now, over that of the baseline.
    pub ratio: f64,
    /// It lost more than the tolerance and the two runs' spread. A row that does not pass is measured twice.
    pub slower: bool,
    /// The spreads are too wide to tell whether it did.
    pub noisy: bool,
}

impl ComparedRow {
    pub(super) fn passes(&self) -> bool {
        !self.slower && !self.noisy
    }
}
