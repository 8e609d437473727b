//! What a chunk held beside its records.

use super::batch::Batch;
use super::fault::Place;
use super::options::Malformed;
use crate::error::RecordError;
use crate::game::MALFORMED;

/// How many skipped records are shown.
pub const EXAMPLES: usize = 5;

/// Places in it are relative to the chunk's start.
#[derive(Debug, Default)]
pub struct ChunkSummary {
    pub end: Place,
    pub skipped: u64,
    pub passed_over: u64,
    pub blanks: u64,
    /// The first few records that were skipped.
    pub examples: Vec<RecordError>,
    /// What stopped the parser. The records before it were read.
    pub error: Option<RecordError>,
    /// Whether not even skipping could have gone on.
    pub is_fatal: bool,
}

impl ChunkSummary {
    /// Deals with a record that cannot be read as `malformed` says. `error` words it, if it is to be shown.
    pub(super) fn reject(&mut self, malformed: Malformed, batch: &mut Batch, error: impl FnOnce() -> RecordError) {
        match malformed {
            Malformed::Stop => self.error = Some(error()),
            Malformed::Invalid => batch.push(MALFORMED, &[], 0..0),
            Malformed::Skip => {
                self.skipped += 1;
                if self.examples.len() < EXAMPLES {
                    self.examples.push(error());
                }
            }
        }
    }
}
