//! Measuring this machine's GPUs and CPU. Every timed result is checked.

mod compare;
mod cpu_rows;
mod data;
mod gpu_rows;
mod measurement;

use std::time::Instant;

pub use measurement::Measurement;
use serde::Serialize;

use self::data::Data;
use crate::engine::{Backend, Engine};
use crate::gpu::{Device, devices};
use crate::named::named_enum;
use crate::{Error, Result};

const SMALLEST: usize = 1 << 12;
/// 256 MiB, well past a CPU's caches. A software adapter would take too long over more.
const LARGEST: usize = 1 << 26;
/// 1 GiB, which even a data-centre card needs a third of a millisecond to read.
const LARGEST_ON_HARDWARE: usize = 1 << 28;

named_enum! {
    /// One kind of work that is timed.
    pub enum Row as "benchmark row" {
        /// A kernel that only reads: the GPU's ceiling.
        GpuRead = "gpu-read",
        /// The driver's own copy, as a check on that ceiling.
        GpuCopy = "gpu-copy",
        GpuTallySimple = "gpu-tally-simple",
        GpuTally = "gpu-tally",
        /// Filling the staging buffers and copying them to the device.
        GpuUpload = "gpu-upload",
        /// From boards in the host's memory to a checked tally.
        GpuEndToEnd = "gpu-end-to-end",
        GpuSimulate = "gpu-simulate",
        /// A loop that only reads: the CPU's ceiling.
        CpuRead = "cpu-read",
        CpuReference = "cpu-reference",
        CpuTally = "cpu-tally",
        CpuSimulate = "cpu-simulate",
    }
}

impl Row {
    fn is_on_gpu(self) -> bool {
        self.name().starts_with("gpu")
    }

    /// The bytes that are read and written for each board, if the work moves any.
    fn bytes_per_board(self) -> Option<f64> {
        match self {
            Self::GpuSimulate | Self::CpuSimulate => None,
            Self::GpuCopy => Some(8.0),
            _ => Some(4.0),
        }
    }
}

/// What to measure.
#[derive(Clone, Debug, Default)]
pub struct BenchPlan {
    /// Empty for all of them.
    pub rows: Vec<Row>,
    pub largest: Option<usize>,
    pub all_devices: bool,
    /// A card's rated bandwidth in GB/s.
    pub peak: Option<f64>,
}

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

/// A whole benchmark. Its JSON form is the command's output, so its keys are kept for good.
#[derive(Clone, Debug, Serialize)]
pub struct Bench {
    pub version: &'static str,
    pub os: &'static str,
    pub cpu: String,
    pub threads: usize,
    pub simd: crate::SimdLevel,
    pub data: &'static str,
    pub peak: Option<f64>,
    pub adapters: Vec<Adapter>,
    pub results: Vec<Measurement>,
    pub warnings: Vec<String>,
}

impl Bench {
    /// Runs `plan`, and tells `on_row` of each row and size as it begins.
    pub fn run(engine: &Engine, plan: &BenchPlan, mut on_row: impl FnMut(Row, usize)) -> Result<Self> {
        let rows = Row::ALL.iter().copied().filter(|row| plan.rows.is_empty() || plan.rows.contains(row));
        let (gpu_rows, cpu_rows): (Vec<_>, Vec<_>) = rows.partition(|row| row.is_on_gpu());
        let mut bench = Self {
            version: env!("CARGO_PKG_VERSION"),
            os: std::env::consts::OS,
            cpu: processor_name(),
            threads: engine.thread_count(),
            simd: engine.simd_level(),
            data: data::DESCRIPTION,
            peak: plan.peak,
            adapters: Vec::new(),
            results: Vec::new(),
            warnings: Vec::new(),
        };
        let mut engines = Vec::new();
        if !gpu_rows.is_empty() && (engine.backend != Backend::Cpu || !plan.rows.is_empty()) {
            let mut listed = if plan.all_devices { devices()? } else { Vec::new() };
            listed.retain(|device| engine.choice.allows(device));
            let indices: Vec<_> =
                if listed.is_empty() { vec![None] } else { listed.iter().map(|it| Some(it.index)).collect() };
            for engine_on_gpu in indices.into_iter().map(|index| engine.on(Backend::Gpu, index)) {
                match start(&engine_on_gpu) {
                    Ok(adapter) => {
                        bench.adapters.push(adapter);
                        engines.push(engine_on_gpu);
                    }
                    Err(error) if engine.demands_gpu() || !plan.rows.is_empty() => return Err(error),
                    Err(error) => bench.warnings.push(format!("{error}; its rows are left out")),
                }
            }
        }

        let has_hardware = bench.adapters.iter().any(|it| !it.device.software);
        let largest = plan.largest.unwrap_or(if has_hardware { LARGEST_ON_HARDWARE } else { LARGEST });
        let mut sizes: Vec<_> =
            std::iter::successors(Some(largest), |size| Some(size / 4).filter(|&it| it >= SMALLEST)).collect();
        sizes.reverse();
        let data = Data::new(engine, largest)?;
        for &size in &sizes {
            let sample = data.first(size);
            engines.retain(|engine| {
                let measured = gpu_rows::measure(engine, &gpu_rows, &sample, &mut on_row, &mut bench.results);
                measured
                    .map_err(|error| bench.warnings.push(format!("{error}; its sweep ends at {size} boards")))
                    .is_ok()
            });
            for &row in &cpu_rows {
                on_row(row, size);
                bench.results.push(cpu_rows::measure(engine, row, &sample)?);
            }
        }
        bench.results.sort_by_key(|it| (it.adapter.unwrap_or(usize::MAX), it.name as u8));
        bench.compare();
        Ok(bench)
    }

    /// Whether every result was right.
    pub fn is_correct(&self) -> bool {
        self.results.iter().all(|it| it.correct)
    }
}

fn start(engine: &Engine) -> Result<Adapter> {
    let started = Instant::now();
    let report = engine.count(&[crate::Board::default()][..], crate::Rules::Lines)?;
    Ok(Adapter {
        device: report.gpu.ok_or_else(|| Error::Gpu("no adapter ran".into()))?,
        startup_seconds: started.elapsed().as_secs_f64(),
        beats_cpu_uploaded_from: None,
        beats_cpu_generated_from: None,
    })
}

fn processor_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).into()
}
