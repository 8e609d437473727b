//! What a chunk held beside its records.

use super::batch::Buffers;
use super::fault::Place;
use super::options::Malformed;
use crate::diagnosis::Diagnosis;
use crate::error::RecordError;
use crate::game::Board;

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
    /// What is wrong with the input as a whole, if the chunk could not be decoded.
    pub damage: Option<Diagnosis>,
    /// How many records no fast path took.
    #[cfg_attr(not(feature = "testing"), expect(dead_code))]
    pub plain: u64,
}

impl ChunkSummary {
    /// Deals with a record that cannot be read as `malformed` says. `error` words it, if it is to be shown.
    pub(super) fn reject(&mut self, malformed: Malformed, batch: &mut Buffers, error: impl FnOnce() -> RecordError) {
        if !self.reject_unshown(malformed, batch) {
            match malformed {
                Malformed::Skip => {
                    self.skipped += 1;
                    self.examples.push(error());
                }
                _ => self.error = Some(error()),
            }
        }
    }

    /// Adds `count` skipped records from anywhere in the chunk, of which the first few have `errors`.
    pub(super) fn add_skipped(&mut self, count: usize, errors: impl Iterator<Item = RecordError>) {
        self.skipped += count as u64;
        self.examples.extend(errors);
        self.examples.sort_by_key(|error| (error.line, error.column));
        self.examples.truncate(EXAMPLES);
    }

    /// The same as [`ChunkSummary::reject`] if the error will not be shown. Gives whether that is so.
    pub(super) fn reject_unshown(&mut self, malformed: Malformed, batch: &mut Buffers) -> bool {
        match malformed {
            Malformed::Invalid => batch.push(Board::MALFORMED, &[]),
            Malformed::Skip if self.examples.len() == EXAMPLES => self.skipped += 1,
            _ => return false,
        }
        true
    }
}
