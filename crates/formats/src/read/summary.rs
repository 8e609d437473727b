//! What a chunk held beside its records.

use tictally_rules::errors::{Diagnosis, RecordError};
use tictally_rules::syntax::parse_error::Place;

/// How many skipped records are shown.
pub const EXAMPLES: usize = 5;

/// A chunk is the first of another file.
#[derive(Debug)]
pub struct FileStart {
    pub name: String,
    /// The path, folder or glob that it is the first file of.
    pub argument: Option<std::sync::Arc<str>>,
}

/// Places in it are relative to the chunk's start.
#[derive(Debug, Default)]
pub struct ChunkSummary {
    pub end: Place,
    pub file_start: Option<FileStart>,
    /// The input starts again after this chunk, so places do too.
    pub restarts: bool,
    /// A bit for each column that the sample lacked and this chunk has.
    pub seen: u64,
    pub skipped: u64,
    pub passed_over: u64,
    pub blanks: u64,
    /// The first few records that were skipped.
    pub examples: Vec<RecordError>,
    /// What stopped the parser. The records before it were read.
    pub error: Option<RecordError>,
    /// Whether not even skipping could have gone on.
    pub is_fatal: bool,
    /// What is wrong with the input as a whole, if the chunk could not be decoded.
    pub damage: Option<Diagnosis>,
    /// How many records no fast path took.
    pub plain: u64,
}

impl ChunkSummary {
    /// Adds `count` skipped records from anywhere in the chunk, of which the first few have `errors`.
    pub(super) fn add_skipped(&mut self, count: usize, errors: impl Iterator<Item = RecordError>) {
        self.skipped += count as u64;
        self.examples.extend(errors);
        self.examples.sort_by_key(|error| (error.line, error.column));
        self.examples.truncate(EXAMPLES);
    }
}
