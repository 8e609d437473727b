//! What detection has to say about an input, beside how to read it.

use crate::diagnosis::{Diagnosis, Remedy, Setting};

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Decisions that go into "read as".
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnosis>,
    /// Other readings that were parsed, to be offered if a record turns out to be malformed.
    pub remedies: Vec<Remedy>,
    /// The number of records that a line above them announces.
    pub announced: Option<u64>,
    /// The settings that pin this reading.
    pub settings: Vec<Setting>,
    /// The name and the role of each column.
    pub columns: Vec<(String, &'static str)>,
    pub alternatives: Vec<Alternative>,
}

/// A reading that was not taken.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub settings: Vec<Setting>,
    pub read_as: String,
    /// Of the sample's records, how many there are, how many it reads, and how many of those no game reaches.
    pub records: usize,
    pub read: usize,
    pub illegal: usize,
}
