//! What is known of an adapter as a whole.

use std::time::Instant;

use serde::Serialize;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::gpu::Device;

/// An adapter that was measured.
#[derive(Clone, Debug, Serialize)]
pub struct Adapter {
    #[serde(flatten)]
    pub device: Device,
    /// Loading the driver if it was the first to need it, opening the device and one first tally.
    pub startup_seconds: f64,
    /// From how many boards on it beats the CPU, with the upload; null if it does not. It is left out
    /// unless both were measured, and right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beats_cpu_uploaded_from: Option<Option<usize>>,
    /// The same for games that are generated on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beats_cpu_generated_from: Option<Option<usize>>,
}

impl Adapter {
    /// Opens the adapter of `engine`, and times that.
    pub(super) fn start(engine: &Engine) -> Result<Self> {
        let started = Instant::now();
        let report = engine.count(&[Board::default()][..], Rules::Lines)?;
        Ok(Self {
            device: report.gpu.ok_or_else(|| Error::Gpu("no adapter ran".into()))?,
            startup_seconds: started.elapsed().as_secs_f64(),
            beats_cpu_uploaded_from: None,
            beats_cpu_generated_from: None,
        })
    }
}
