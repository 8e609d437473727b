//! What an engine is told before any job starts.

use std::num::NonZero;
use std::sync::Mutex;

use tictally_formats::parallel::lock;
use tictally_formats::simd::SimdLevel;
use tictally_rules::errors::Result;
use tictally_rules::game::Board;
use tictally_rules::named_enum;

use super::async_gpu::AsyncGpu;
use super::progress::Progress;
use crate::gpu::{Choice, Gpu, GpuTuning, OpenedGpus, Resident, Ring};

/// Each thread has buffers of its own, so an absurd number must not be taken at its word.
const MAX_THREADS: usize = 256;

named_enum! {
    /// Where the work runs.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Backend as "back end" {
        /// On the CPU. A hardware GPU joins a long simulation, the one job that it makes faster.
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
    /// Those of the GPU.
    pub gpu: GpuTuning,
    /// The size of the chunks that an input is cut into.
    pub chunk_bytes: Option<usize>,
    /// Every record goes through the plain parser.
    pub no_fast_path: bool,
    /// Tables and JSON are read field by field from the start.
    pub prefers_fields: bool,
    /// `auto` takes any simulation for a long one, and a software adapter for a GPU.
    pub is_eager_for_gpu: bool,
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
    pub(crate) simd: Option<SimdLevel>,
    pub(super) tuning: Tuning,
    pub(crate) progress: Progress,
    spare_rings: Mutex<Vec<Ring>>,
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

    /// Picks the adapters, each by its index in [`devices`](crate::devices), its PCI bus id, a part of its name, or its
    /// API. They share a job, which goes on if one of them fails. With none, `WGPU_ADAPTER_NAME` may give a part of a name.
    ///
    /// `"all"` picks each hardware GPU once, or every software adapter if there is none.
    pub fn devices(mut self, devices: impl IntoIterator<Item = impl ToString>) -> Self {
        self.choice.names = devices.into_iter().map(|device| device.to_string()).collect();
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

    /// Sets the overrides for tests.
    #[cfg(feature = "testing")]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// A handle to watch or cancel this engine's jobs.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Copies `boards` to the GPU, whatever the back end, to be judged there many times.
    ///
    /// Of several adapters it takes the first that opens, which [`Resident::device`] names.
    pub fn upload(&self, boards: &[Board]) -> Result<Resident> {
        let mut resident = Resident::allocate(self.open_gpus()?.gpus[0], boards.len(), self.thread_count())?;
        resident.upload(boards).map(|()| resident)
    }

    /// Opens the adapter that the browser offers or, outside one, the first that the settings pick.
    pub async fn open_gpu(&self) -> Result<AsyncGpu> {
        #[cfg(target_arch = "wasm32")]
        return AsyncGpu::new(Gpu::of_browser().await?);
        #[cfg(not(target_arch = "wasm32"))]
        AsyncGpu::new(self.open_gpus()?.gpus[0])
    }

    pub(crate) fn open_gpus(&self) -> Result<OpenedGpus> {
        self.choice.open(self.tuning.gpu)
    }

    /// A ring on `gpu` that an earlier job gave back, or a new one.
    pub(crate) fn take_ring(&self, gpu: &'static Gpu) -> Ring {
        let mut spares = lock(&self.spare_rings);
        spares.retain(|ring| ring.gpu().is_sound());
        let found = spares.iter().position(|ring| std::ptr::eq(ring.gpu(), gpu));
        found.map_or_else(|| Ring::new(gpu), |index| spares.swap_remove(index))
    }

    /// Keeps a ring, in which nothing is in flight, for the next job.
    pub(crate) fn give_back(&self, ring: Ring) {
        lock(&self.spare_rings).push(ring);
    }

    /// Frees the rings that were kept.
    pub(crate) fn drop_rings(&self) {
        lock(&self.spare_rings).clear();
    }

    /// Whether the settings ask for an adapter, which must then exist however short a job is.
    pub(crate) fn demands_gpu(&self) -> bool {
        let is_picky = !self.choice.names.is_empty() || self.choice.require_hardware;
        self.backend == Backend::Gpu || (self.backend == Backend::Auto && is_picky)
    }

    pub(crate) fn simd_level(&self) -> SimdLevel {
        self.simd.unwrap_or_else(SimdLevel::best)
    }

    /// The number of threads that a job uses at most.
    pub fn thread_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        NonZero::new(self.threads).map_or_else(cores, NonZero::get).min(MAX_THREADS)
    }

    /// The same settings, on another back end or adapter.
    pub(crate) fn on(&self, backend: Backend, device: Option<usize>) -> Self {
        let names = device.map_or_else(|| self.choice.names.clone(), |index| vec![index.to_string()]);
        let choice = Choice { names, ..self.choice.clone() };
        Self { backend, choice, progress: self.progress(), spare_rings: Mutex::default(), ..*self }
    }
}
