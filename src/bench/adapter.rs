//! What is known of an adapter as a whole.

use std::time::{Duration, Instant};

use serde::Serialize;
use tictally_formats::report::Device;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules};

use crate::engine::Engine;

/// An adapter that was measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AdapterFacts {
    /// Which it is.
    #[serde(flatten)]
    pub device: Device,
    /// The speed of `gpu-tally` at its largest size; null if that was not measured, or was wrong.
    pub boards_per_second: Option<f64>,
    /// The same for `gpu-simulate`.
    pub games_per_second: Option<f64>,
    /// Its share of loading the drivers and opening the devices, and one first tally.
    pub startup_seconds: f64,
    /// From how many boards on it beats the CPU, with the upload; null if it does not. It is left out
    /// unless both were measured, right and undisturbed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beats_cpu_uploaded_from: Option<Option<usize>>,
    /// The same for games that are generated on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beats_cpu_generated_from: Option<Option<usize>>,
}

impl AdapterFacts {
    /// Runs a first tally on the adapter of `engine`, and adds the time of that to `opening`.
    pub(super) fn start(engine: &Engine, device: Device, opening: Duration) -> Result<Self> {
        let started = Instant::now();
        engine.count(&[Board::default()][..], Rules::Lines)?;
        Ok(Self::new(device, opening + started.elapsed()))
    }

    pub(super) fn new(device: Device, startup: Duration) -> Self {
        Self {
            device,
            boards_per_second: None,
            games_per_second: None,
            startup_seconds: startup.as_secs_f64(),
            beats_cpu_uploaded_from: None,
            beats_cpu_generated_from: None,
        }
    }
}
