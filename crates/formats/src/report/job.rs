//! What a job gives back.

use tictally_rules::errors::{Diagnosis, RecordError, Warning};
use tictally_rules::game::Tally;
use tictally_rules::named_enum;

use super::device::Device;

named_enum! {
    /// What did a job's work.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum RanOn as "back end" {
        /// The CPU alone.
        #[default]
        Cpu = "cpu",
        /// One adapter or several, alone.
        Gpu = "gpu",
        /// Some of each.
        Both = "gpu+cpu",
    }
}

/// The result of a job, and how it came about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The outcomes of all that was read or played, before any filter.
    pub tally: Tally,
    /// How many malformed records were left out. They are not in the tally.
    pub skipped: u64,
    /// The first few of those.
    pub skipped_examples: Vec<RecordError>,
    /// What did the work.
    pub ran_on: RanOn,
    /// The same, by name.
    pub device: String,
    /// The adapters that did any of the work.
    pub gpus: Vec<Device>,
    /// What each input was read as, including any lines that were passed over. A folder has an item for each way.
    pub read_as: Vec<String>,
    /// The name of the input that each of those is about.
    pub inputs: Vec<String>,
    /// What did not stop the job and should be known, such as a GPU whose work the CPU redid.
    pub warnings: Vec<Warning>,
    /// How many records no fast path took.
    #[doc(hidden)]
    pub read_plainly: u64,
}

impl Report {
    #[doc(hidden)]
    pub fn warn(&mut self, input: Option<&str>, diagnosis: Diagnosis) {
        self.warnings.push(Warning::new(input, diagnosis));
    }
}
