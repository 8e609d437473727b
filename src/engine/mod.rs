//! Choosing a back end, and spreading a job over it.
//!
//! An [`Engine`] holds settings. Each job is a [`Run`], whose threads each have a [`Worker`] that
//! sends a batch to the GPU or the CPU, and whose results `pipeline` puts back in order.

mod convert;
mod games;
mod pipeline;
mod read_back;
mod report;
mod run;
mod stream;
mod verify;
mod worker;

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use convert::{Filter, LeftOut, Side, Split};
pub use report::{Evaluation, Generated, Report};
use run::Progress;
pub use run::Run;
pub use stream::{ChunkStart, Parsed};
pub use verify::Verification;
pub use worker::Worker;

use crate::game::{Board, Game, Outcome, Rules, Tally};
use crate::gpu::{Choice, Gpu, GpuTuning, Resident, Ring};
use crate::named::named_enum;
use crate::play::Play;
use crate::read::{Input, Reader};
use crate::simd::SimdLevel;
use crate::{Error, Result};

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
    simd: Option<SimdLevel>,
    tuning: Tuning,
    progress: Arc<Progress>,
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

    /// Counts the outcomes in a file, stream, text or slice of boards, in flat memory.
    pub fn count<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Report> {
        let run = Run::new(self, rules)?;
        run.count(Reader::open(input.into())?)?;
        Ok(run.finish())
    }

    /// The verdict on each record, in order.
    ///
    /// ```
    /// use tictally::{Engine, Input, Outcome, Rules};
    ///
    /// let games = Input::text("[0,0],[2,0],[1,1],[2,1],[2,2]\n[1,1],[1,1]");
    /// let outcomes = Engine::new().evaluate(games, Rules::Lines)?.outcomes;
    /// assert_eq!(outcomes, [Outcome::X, Outcome::Invalid]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn evaluate<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Evaluation> {
        let (run, mut outcomes) = (Run::new(self, rules)?, Vec::new());
        let keep = |part: Vec<Outcome>, _: &ChunkStart| {
            outcomes.extend(part);
            Ok(())
        };
        run.read(Reader::open(input.into())?, false, |worker, parsed| worker.verdicts(parsed.records.boards), keep)?;
        let tally = Tally::of(&outcomes);
        Ok(Evaluation { outcomes, report: Report { tally, ..run.finish() } })
    }

    /// Plays games and counts their outcomes, without storing any.
    pub fn simulate(&self, play: &Play) -> Result<Report> {
        let run = Run::new(self, Rules::Lines)?;
        run.simulate(play)?;
        Ok(run.finish())
    }

    /// The games of `play`, at 16 bytes each. Make a larger corpus in parts, with [`Play::start`].
    ///
    /// ```
    /// use tictally::{Engine, Play};
    ///
    /// let engine = Engine::new();
    /// let whole = engine.generate(&Play::new(100).seed(3))?.games;
    /// assert_eq!(engine.generate(&Play::new(10).seed(3).start(90))?.games, whole[90..]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub fn generate(&self, play: &Play) -> Result<Generated> {
        let count = crate::play::Plan::new(play)?.games;
        let mut games = Vec::new();
        games
            .try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX))
            .map_err(|_| Error::Options(format!("{count} games do not fit in memory: generate them in parts")))?;
        let (run, mut tally) = (Run::new(self, Rules::Lines)?, Tally::default());
        let copy = |part: &[Game]| (part.to_vec(), part.iter().map(Game::outcome).collect());
        run.generate(play, copy, |(part, counts): (Vec<Game>, Tally)| {
            games.extend(part);
            tally += counts;
            Ok(())
        })?;
        Ok(Generated { games, report: Report { tally, ..run.finish() } })
    }

    /// Copies `boards` to the GPU, whatever the back end, to be judged there many times.
    pub fn upload(&self, boards: &[Board]) -> Result<Resident> {
        let mut resident = Resident::allocate(self.open_gpu()?, boards.len())?;
        resident.upload(boards)?;
        Ok(resident)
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

    pub(crate) fn thread_count(&self) -> usize {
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
