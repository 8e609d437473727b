//! A benchmark that was saved as JSON, by this release or an earlier one.

use serde::Deserialize;
use tictally_rules::errors::{Error, Result};

/// What later runs need of the JSON form of a [`Bench`](super::Bench).
#[derive(Clone, Debug, Deserialize)]
pub struct SavedRun {
    pub(super) version: Option<String>,
    pub(super) date: Option<String>,
    pub(super) cpu: Option<String>,
    pub(super) threads: Option<usize>,
    pub(super) simd: Option<String>,
    #[serde(default)]
    pub(super) adapters: Vec<SavedAdapter>,
    pub(super) results: Vec<SavedResult>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SavedAdapter {
    pub index: usize,
    pub name: String,
    pub api: String,
    pub driver: String,
    #[serde(default)]
    pub software: bool,
    pub pci_bus_id: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SavedResult {
    /// Text, since another version may know other rows.
    pub name: String,
    pub adapter: Option<usize>,
    pub boards: usize,
    /// Nothing if a result was wrong.
    pub boards_per_second: Option<f64>,
    pub spread: Option<f64>,
    pub clock: Option<String>,
    #[serde(default)]
    pub contended: bool,
    #[serde(default)]
    pub cached: bool,
}

impl SavedRun {
    /// Reads one.
    pub fn from_json(json: impl std::io::Read) -> Result<Self> {
        Self::read(json, "benchmark")
    }

    /// `kind` is what an error calls it.
    pub(super) fn read(json: impl std::io::Read, kind: &str) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::options(format!("this is no {kind} ({why}): make one with `tictally bench --json -o FILE`"))
        };
        // PowerShell's `>` writes UTF-16.
        let text = std::io::BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(json));
        let mut run: Self = serde_json::from_reader(text).map_err(|error| refuse(&error))?;
        for result in &mut run.results {
            result.boards_per_second =
                result.boards_per_second.filter(|speed| speed.is_normal() && *speed > 0.0 && result.boards > 0);
        }
        let has_speed = run.results.iter().any(|result| result.boards_per_second.is_some());
        if has_speed { Ok(run) } else { Err(refuse(&"it holds no speed")) }
    }
}
