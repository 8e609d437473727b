//! What detection has to say about an input, beside how to read it.

use super::notation::proposal::ProposalCoding;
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
    /// The row that names the columns, trimmed.
    pub header: Option<Vec<u8>>,
    /// All that stands above the first record.
    pub preamble: Vec<u8>,
    /// The records are taken out of a larger structure, so they are no rows of the input as it lies.
    pub is_derived: bool,
    pub(super) proposals: Option<ProposalCoding>,
}

/// A reading that was not taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alternative {
    /// The settings that ask for it.
    pub settings: Vec<Setting>,
    /// The reading, in words.
    pub read_as: String,
    /// How many records it finds at the start of the input.
    pub records: usize,
    /// How many of those it can read.
    pub read: usize,
    /// How many of those no game reaches.
    pub illegal: usize,
}
