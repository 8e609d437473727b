//! Measuring this machine's GPUs and CPU. Every timed result is checked.

mod adapter;
mod compare;
mod cpu_rows;
mod data;
mod gpu_rows;
mod measurement;
mod row;

pub use measurement::Measurement;
pub use row::Row;
use serde::Serialize;

use self::adapter::Adapter;
use self::data::Data;
use crate::engine::{Backend, Engine};
use crate::error::Result;
use crate::gpu::devices;
use crate::simd::SimdLevel;

const SMALLEST: usize = 1 << 12;
/// 256 MiB, well past a CPU's caches. A software adapter would take too long over more.
const LARGEST: usize = 1 << 26;
/// 1 GiB, which even a data-centre card needs a third of a millisecond to read.
const LARGEST_ON_HARDWARE: usize = 1 << 28;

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

/// A whole benchmark. Its JSON form is the command's output, so its keys are kept for good.
#[derive(Clone, Debug, Serialize)]
pub struct Bench {
    pub version: &'static str,
    pub os: &'static str,
    pub cpu: String,
    pub threads: usize,
    pub simd: SimdLevel,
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
                match Adapter::start(&engine_on_gpu) {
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
        compare::fill_in(&mut bench.results, &mut bench.adapters, bench.peak);
        Ok(bench)
    }

    /// Whether every result was right.
    pub fn is_correct(&self) -> bool {
        self.results.iter().all(|it| it.correct)
    }
}

fn processor_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).into()
}
