//! What an engine is told before any job starts.

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::progress::Progress;
use crate::error::Result;
use crate::gpu::{Choice, Gpu, GpuTuning, Ring};
use crate::named::named_enum;
use crate::simd::SimdLevel;

/// Each thread has buffers of its own, so an absurd number must not be taken at its word.
const MAX_THREADS: usize = 256;

named_enum! {
    /// Where the work runs.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Backend as "back end" {
        /// On the CPU at once, and after half a second on a hardware GPU too, if there is one.
        /// If that GPU fails, the CPU redoes its share, with a warning.
        #[default]
        Auto = "auto",
        /// On the GPU or not at all. A software adapter is taken if there is no other.
        Gpu = "gpu",
        /// On the CPU, with no graphics driver loaded.
        Cpu = "cpu",
    }
}

/// Overrides for tests, none of which may change a result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub gpu: GpuTuning,
    pub chunk_bytes: Option<usize>,
    /// Every record goes through the plain parser.
    pub no_fast_path: bool,
    /// Tables and JSON are read field by field from the start.
    pub prefers_fields: bool,
    /// How long `auto` waits before it brings up a GPU, which may then be a software one.
    pub gpu_delay: Option<Duration>,
}

/// Judges and generates games in bulk. It is cheap to make, and keeps its GPU buffers between jobs.
///
/// ```
/// use tictally::{Backend, Engine, Input, Rules};
///
/// let engine = Engine::new().backend(Backend::Cpu).threads(2);
/// let report = engine.count(Input::text("XXX/OO./...\nXO./.../..."), Rules::Lines)?;
/// assert_eq!((report.tally.x, report.tally.pending), (1, 1));
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Engine {
    pub(crate) backend: Backend,
    pub(crate) choice: Choice,
    threads: usize,
    pub(super) simd: Option<SimdLevel>,
    pub(super) tuning: Tuning,
    pub(super) progress: Arc<Progress>,
    pub(super) spare_rings: Mutex<Vec<Ring>>,
}

impl Engine {
    /// An engine with the [`Auto`](Backend::Auto) back end, every core and the best instruction set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where the work runs.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Picks the adapter: its index in [`devices`](crate::devices), a part of its name, or its API.
    pub fn device(mut self, device: impl ToString) -> Self {
        self.choice.name = Some(device.to_string());
        self
    }

    /// Forbids a software adapter.
    pub fn require_hardware(mut self, require_hardware: bool) -> Self {
        self.choice.require_hardware = require_hardware;
        self
    }

    /// Sets the number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Forces an instruction set. A job fails if the processor lacks it.
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd: Some(simd), ..self }
    }

    #[doc(hidden)]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    #[doc(hidden)]
    pub fn progress(&self) -> Arc<Progress> {
        self.progress.clone()
    }

    pub(crate) fn open_gpu(&self) -> Result<&'static Gpu> {
        Gpu::open(&self.choice, self.tuning.gpu)
    }

    /// Whether the settings ask for an adapter, which must then exist however short a job is.
    pub(crate) fn demands_gpu(&self) -> bool {
        let is_picky = self.choice.name.is_some() || self.choice.require_hardware;
        self.backend == Backend::Gpu || (self.backend == Backend::Auto && is_picky)
    }

    pub(crate) fn simd_level(&self) -> SimdLevel {
        self.simd.unwrap_or_else(SimdLevel::best)
    }

    #[doc(hidden)]
    pub fn thread_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        NonZero::new(self.threads).map_or_else(cores, NonZero::get).min(MAX_THREADS)
    }

    /// The same settings, on another back end or adapter.
    pub(crate) fn on(&self, backend: Backend, device: Option<usize>) -> Self {
        let name = device.map(|index| index.to_string()).or_else(|| self.choice.name.clone());
        let choice = Choice { name, ..self.choice.clone() };
        Self { backend, choice, progress: self.progress(), spare_rings: Mutex::default(), ..*self }
    }
}
