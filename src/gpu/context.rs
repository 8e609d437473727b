//! An open device, and the guard that turns each way it can fail into an error.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tictally_formats::parallel::{catch_quietly, lock};
use tictally_formats::report::Device;
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Rules;
use web_time::Instant;

use super::adapter::{Adapter, memory_bytes, refuse_forked_child};
use super::evaluator::Evaluator;
use super::kernel::{self, Kernel, TILE_BOARDS};

/// Bindings stop short of 2 GiB on most APIs.
const MAX_BUFFER_BYTES: u64 = 1 << 30;
/// Submissions take well under a second, so one that takes this long has hung.
pub const PATIENCE: Duration = Duration::from_secs(60);

const TIMED_OUT: &str = "it timed out, with its work not done after a minute";

/// Some commands that the GPU was given. A browser does not number them.
pub type Submission = Option<wgpu::SubmissionIndex>;

/// Overrides that let tests reach what a healthy software adapter never shows. Only the `testing` feature can set them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuTuning {
    /// The most boards or games in one dispatch.
    pub chunk_boards: Option<usize>,
    /// Whether kernels read the staging buffers themselves, with no copy.
    pub maps_directly: Option<bool>,
    /// Text to replace in the shaders, to make them wrong.
    pub patch: Option<(&'static str, &'static str)>,
    /// The number of the submission before which the device is destroyed.
    pub lose_device_at: Option<u64>,
    /// The number of the first wait that times out.
    pub time_out_at: Option<u64>,
    /// The size from which buffers find no memory.
    pub out_of_memory_from: Option<usize>,
    /// The index of the one adapter that these overrides are for.
    pub only_on: Option<usize>,
}

/// An open device. It lives as long as the process, since some drivers crash in teardown.
#[derive(Debug)]
pub struct Gpu {
    pub info: Device,
    /// The most boards in one buffer: a whole number of tiles.
    pub chunk_boards: usize,
    /// The size of its memory, if the API tells.
    pub memory_bytes: Option<u64>,
    /// Its memory is the host's.
    pub shares_memory: bool,
    pub(super) maps_directly: bool,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
    pipelines: Mutex<HashMap<Kernel, wgpu::ComputePipeline>>,
    /// One for each rule set.
    evaluators: Vec<Evaluator>,
    /// The first fault. Once it is set, nothing more from this device is trusted.
    failure: Arc<OnceLock<String>>,
    /// wgpu panics if a thread waits long for GL's one context, so threads queue here instead.
    gl_turn: Option<Mutex<()>>,
    tuning: GpuTuning,
    submissions: AtomicU64,
    waits: AtomicU64,
}

impl Gpu {
    /// Opens `adapter`, or returns it if it is open already.
    pub(super) fn open(adapter: &Adapter, tuning: GpuTuning) -> Result<&'static Self> {
        // The lock also keeps devices from being created at once, which some drivers cannot bear.
        static OPEN: Mutex<Vec<&'static Gpu>> = Mutex::new(Vec::new());
        let mut open = lock(&OPEN);
        let info = adapter.device.clone();
        let adapter = &adapter.handle;
        let tuning = if tuning.only_on.is_none_or(|index| index == info.index) { tuning } else { GpuTuning::default() };
        let is_reusable = |gpu: &&&Self| gpu.info == info && gpu.tuning == tuning && gpu.is_sound();
        if let Some(gpu) = open.iter().find(is_reusable) {
            return Ok(gpu);
        }
        let name = info.name.clone();
        let gave_up = |panic| Error::Gpu(format!("cannot open {name}: {}", describe(panic)));
        let created = catch_quietly(|| pollster::block_on(Self::create(info, adapter, tuning))).map_err(gave_up)?;
        let gpu = Box::leak(Box::new(created?));
        open.push(gpu);
        Ok(gpu)
    }

    /// Opens the adapter that a browser offers, or returns it if it is open already.
    #[cfg(target_arch = "wasm32")]
    pub async fn of_browser() -> Result<&'static Self> {
        static OPEN: Mutex<Option<&'static Gpu>> = Mutex::new(None);
        if let Some(gpu) = lock(&OPEN).filter(|gpu| gpu.is_sound()) {
            return Ok(gpu);
        }
        let Adapter { device, handle } = Adapter::of_browser().await?;
        let gpu = Box::leak(Box::new(Self::create(device, &handle, GpuTuning::default()).await?));
        Ok(lock(&OPEN).insert(gpu))
    }

    async fn create(info: Device, adapter: &wgpu::Adapter, tuning: GpuTuning) -> Result<Self> {
        use wgpu::{DeviceType, Features};
        let offered = adapter.limits();
        let buffer_bytes = offered.max_storage_buffer_binding_size.min(offered.max_buffer_size).min(MAX_BUFFER_BYTES);
        // Where the GPU shares the host's memory a copy gains nothing; on a discrete card it is vital.
        let shares_memory = matches!(adapter.get_info().device_type, DeviceType::IntegratedGpu | DeviceType::Cpu);
        let mut wanted = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        wanted.set(Features::MAPPABLE_PRIMARY_BUFFERS, tuning.maps_directly.unwrap_or(shares_memory));
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tictally"),
            required_features: wanted & adapter.features(),
            required_limits: wgpu::Limits {
                max_storage_buffer_binding_size: buffer_bytes,
                max_buffer_size: buffer_bytes,
                ..wgpu::Limits::downlevel_defaults()
            },
            // Large buffers then get memory of their own, which is free again as soon as they are.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            // What a browser throws is no sentence.
            let cause = if cfg!(target_arch = "wasm32") { "the browser refused it".into() } else { error.to_string() };
            Error::Gpu(format!("cannot open {}: {cause}", info.name))
        })?;

        // wgpu's default for both is to panic.
        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |reason, text| {
            _ = on_loss.set(format!("the device was lost ({reason:?}) {text}"));
        });

        let evaluator = |&rules| Ok(Evaluator::new(&device, rules)?.patched(tuning.patch));
        let evaluators = Rules::ALL.iter().map(evaluator).collect::<Result<_>>()?;
        let most_boards = tuning.chunk_boards.unwrap_or(usize::MAX).min(buffer_bytes as usize / 4);
        Ok(Self {
            chunk_boards: (most_boards / TILE_BOARDS).max(1) * TILE_BOARDS,
            memory_bytes: memory_bytes(adapter),
            shares_memory,
            maps_directly: device.features().contains(Features::MAPPABLE_PRIMARY_BUFFERS),
            layout: kernel::bind_group_layout(&device),
            pipelines: Mutex::default(),
            evaluators,
            gl_turn: (info.api == "gl").then(Mutex::default),
            submissions: AtomicU64::new(0),
            waits: AtomicU64::new(0),
            info,
            device,
            queue,
            failure,
            tuning,
        })
    }

    /// Runs `calls` to wgpu, and gives their result only if the device is still sound.
    ///
    /// wgpu panics when a device is lost during a wait, so panics are caught. Guards do not nest.
    pub(super) fn guarded<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        refuse_forked_child()?;
        let _turn = self.gl_turn.as_ref().map(lock);
        self.check()?;
        let result = catch_quietly(calls);
        self.check()?;
        result.unwrap_or_else(|panic| Err(self.fail(describe(panic))))
    }

    /// Lets another thread take a turn that it is waiting for. A lock goes to whoever is quickest.
    pub(super) fn give_way(&self) {
        if self.gl_turn.is_some() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    pub fn is_sound(&self) -> bool {
        self.failure.get().is_none()
    }

    pub fn has_timed_out(&self) -> bool {
        self.failure.get().is_some_and(|failure| failure == TIMED_OUT)
    }

    fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(self.fail(failure)))
    }

    /// Marks the device as unsound, and words its first fault.
    pub(super) fn fail(&self, fault: impl ToString) -> Error {
        let first = self.failure.get_or_init(|| fault.to_string());
        Error::Gpu(format!("{} failed: {}", self.info.name, first.trim()))
    }

    /// A new buffer. Lack of memory is an error that leaves the device sound.
    pub(super) fn allocate(&self, bytes: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        // In a browser a scope cannot be waited for here, so a lack of memory makes the device unsound.
        let scope =
            cfg!(not(target_arch = "wasm32")).then(|| self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory));
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: usage.contains(wgpu::BufferUsages::MAP_WRITE),
        });
        match scope.and_then(|scope| pollster::block_on(scope.pop())) {
            None if self.tuning.out_of_memory_from.is_none_or(|limit| bytes < limit) => Ok(buffer),
            _ => Err(Error::Gpu(format!("{} has no memory for a buffer of {bytes} bytes", self.info.name))),
        }
    }

    pub(super) fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let compile = || kernel.compile(&self.device, Some(&self.layout), self.tuning.patch);
        lock(&self.pipelines).entry(kernel).or_insert_with(compile).clone()
    }

    pub(super) fn evaluator(&self, rules: Rules) -> &Evaluator {
        &self.evaluators[rules as usize]
    }

    pub(super) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(super) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<Submission> {
        if Some(self.submissions.fetch_add(1, Ordering::Relaxed)) == self.tuning.lose_device_at {
            self.device.destroy();
        }
        match self.queue.submit([encoder.finish()]) {
            None if cfg!(not(target_arch = "wasm32")) => Err(self.fail("it refused a submission")),
            submission => Ok(submission),
        }
    }

    /// Waits for one submission. Waiting for the newest, wgpu's default, would end all overlap.
    pub(super) fn wait_for(&self, submission: Submission) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(PATIENCE) };
        let times_out = Some(self.waits.fetch_add(1, Ordering::Relaxed)) == self.tuning.time_out_at;
        let deadline = Instant::now() + if times_out { Duration::ZERO } else { PATIENCE };
        loop {
            match if times_out { Err(wgpu::PollError::Timeout) } else { self.device.poll(wait.clone()) } {
                // On GL, wgpu ends any wait after about two seconds.
                Err(wgpu::PollError::Timeout) if Instant::now() < deadline => {}
                Err(wgpu::PollError::Timeout) => return Err(self.fail(TIMED_OUT)),
                polled => return polled.map(drop).map_err(|error| self.fail(error)),
            }
        }
    }
}

fn describe(panic: String) -> String {
    format!("the driver stopped answering ({panic})")
}
