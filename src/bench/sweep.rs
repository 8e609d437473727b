//! Measuring every row, on every adapter, at growing sizes.

use std::collections::HashMap;
use std::time::{Instant, SystemTime};

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Rules;

use super::adapter::AdapterFacts;
use super::baseline::Baseline;
use super::data::{self, Data};
use super::measurement::Measurement;
use super::race::race;
use super::report::Bench;
use super::row::Row;
use super::{compare, cpu_rows, gpu_rows};
use crate::engine::{Backend, Engine};
use crate::gpu::machine::Machine;
use crate::gpu::{Gpu, Kernel, Shader, devices, missing_driver};
use crate::verify::CrossCheck;

const SMALLEST: usize = 1 << 12;
/// 256 MiB, well past a CPU's caches. A software adapter would take too long over more.
const LARGEST: usize = 1 << 26;
/// 1 GiB, which even a data-centre card needs a third of a millisecond to read.
const LARGEST_ON_HARDWARE: usize = 1 << 28;
/// The simple tally is one dispatch, and four times this would near a desktop's watchdog.
const LONGEST_DISPATCH_SECONDS: f64 = 0.1;

/// What to measure.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BenchPlan {
    /// Empty for all of them, or all that the baseline has.
    pub rows: Vec<Row>,
    /// The largest size in the sweep; by default the baseline's, or one that outgrows the caches.
    pub largest: Option<usize>,
    /// Measures every adapter, under each API that offers it.
    pub all_devices: bool,
    /// A card's rated bandwidth in GB/s.
    pub peak: Option<f64>,
    /// An earlier run to compare with.
    pub baseline: Option<Baseline>,
    /// Your own evaluator, for the row `gpu-tally-yours`. It gets no speed unless it is right on all pairs of masks.
    pub shader: Option<Shader>,
}

struct Sweep<'a> {
    engine: &'a Engine,
    /// The adapters that are still being measured, each with an engine that uses only it.
    gpus: Vec<(&'static Gpu, Engine)>,
    /// The kernel of the user's shader, for each adapter on which that is right.
    right_kernels: HashMap<usize, Kernel>,
    bench: Bench,
}

impl Bench {
    /// Runs `plan`, and tells `on_row` of each row and size as its turn begins.
    pub fn run(engine: &Engine, plan: &BenchPlan, mut on_row: impl FnMut(Row, usize)) -> Result<Self> {
        let baseline = plan.baseline.as_ref();
        if plan.rows.contains(&Row::GpuTallyYours) && plan.shader.is_none() {
            return Err(Error::options("the row gpu-tally-yours times a shader of your own: name its file"));
        }
        let is_wanted = |&row: &Row| match row {
            Row::GpuTallyYours => plan.shader.is_some(),
            _ if plan.rows.is_empty() => baseline.is_none_or(|baseline| baseline.has_row(row)),
            _ => plan.rows.contains(&row),
        };
        let names_rows = !plan.rows.is_empty() || plan.shader.is_some();
        let rows: Vec<_> = Row::ALL.iter().copied().filter(is_wanted).collect();
        let mut sweep = Sweep::new(engine, plan);
        if rows.iter().any(|row| row.is_on_gpu()) && (engine.backend != Backend::Cpu || names_rows) {
            let is_demanded = engine.demands_gpu() || engine.choice.is_named() || names_rows || baseline.is_some();
            match sweep.open_adapters(plan, is_demanded) {
                Err(error) if is_demanded => return Err(error),
                Err(error) => sweep.bench.warnings.push(format!("{error}; the GPU's rows are left out")),
                Ok(()) => {}
            }
        }

        if let Some(shader) = &plan.shader {
            sweep.check_shader(shader)?;
        }

        let usual = if sweep.gpus.iter().any(|(gpu, _)| !gpu.info.software) { LARGEST_ON_HARDWARE } else { LARGEST };
        let largest = plan.largest.or(baseline.and_then(Baseline::largest)).unwrap_or(usual).max(1);
        let sizes = std::iter::successors(Some(largest), |size| Some(size / 4).filter(|&size| size >= SMALLEST));
        let watch = engine.progress.watch();
        let data = Data::new(engine, largest)?;
        for size in sizes.collect::<Vec<_>>().into_iter().rev() {
            watch.check()?;
            let measured = sweep.measure(&data, size, &rows, &mut on_row)?;
            sweep.bench.results.extend(measured);
        }
        if let Some(baseline) = baseline {
            sweep.measure_failing_rows_again(baseline, &data, &mut on_row)?;
            // A gate must not pass for want of the rows that it guards.
            if let Some(failure) = sweep.bench.warnings.first().filter(|_| sweep.bench.is_correct()) {
                return Err(Error::Gpu(failure.clone()));
            }
        }

        let mut bench = sweep.bench;
        bench.results.sort_by_key(|result| (result.adapter.unwrap_or(usize::MAX), result.name as u8));
        compare::fill_in(&mut bench.results, &mut bench.adapters, bench.peak);
        if bench.results.iter().any(|result| result.contended) {
            let warning = "other work competed for the processor, so the rows marked busy may be too slow, and no \
                winner is named: run again on an idle machine";
            bench.warnings.push(warning.into());
        }
        if bench.adapters.iter().any(|adapter| adapter.device.software) {
            bench.warnings.extend(missing_driver().map(String::from));
        }
        bench.baseline = baseline.map(|baseline| baseline.compare(&bench)).transpose()?;
        Ok(bench)
    }
}

impl<'a> Sweep<'a> {
    fn new(engine: &'a Engine, plan: &BenchPlan) -> Self {
        let bench = Bench {
            machine: Machine::this(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            threads: engine.thread_count(),
            simd: engine.simd_level(),
            data: data::DESCRIPTION,
            peak: plan.peak,
            adapters: Vec::new(),
            results: Vec::new(),
            warnings: Vec::new(),
            baseline: None,
        };
        Self { engine, gpus: Vec::new(), right_kernels: HashMap::new(), bench }
    }

    /// If they are `demanded`, it is an error for any not to open.
    fn open_adapters(&mut self, plan: &BenchPlan, demanded: bool) -> Result<()> {
        let started = Instant::now();
        let mut engine = self.engine.on(Backend::Gpu, None);
        engine.choice.compares_drivers = true;
        let is_named = !engine.choice.names.is_empty();
        // A gate is about the adapters of its baseline. Only one that `--device` names may stand in for another model.
        if let Some(baseline) = &plan.baseline {
            let found = baseline.find_adapters(&devices()?, is_named)?;
            engine = if is_named { engine } else { engine.devices(found) };
        }
        if plan.all_devices {
            let mut listed = devices()?;
            listed.retain(|device| !(device.software && engine.choice.require_hardware));
            engine = engine.devices(listed.iter().map(|device| device.index));
        }
        let opened = engine.open_gpus()?;
        let opening = started.elapsed() / opened.gpus.len() as u32;
        let mut failures = opened.failures;
        for gpu in opened.gpus {
            let engine = engine.on(Backend::Gpu, Some(gpu.info.index));
            match AdapterFacts::start(&engine, gpu.info.clone(), opening) {
                Ok(adapter) => {
                    self.bench.adapters.push(adapter);
                    self.gpus.push((gpu, engine));
                }
                Err(error) => failures.push(error),
            }
        }
        let fatal = if demanded || self.gpus.is_empty() { failures.pop() } else { None };
        self.bench.warnings.extend(failures.iter().map(|error| format!("{error}; its rows are left out")));
        fatal.map_or(Ok(()), Err)?;
        plan.baseline.as_ref().filter(|_| is_named).map_or(Ok(()), |baseline| baseline.refuse_strangers(&self.bench))
    }

    /// Right totals prove little, since two wrong verdicts may cancel.
    fn check_shader(&mut self, shader: &Shader) -> Result<()> {
        for (gpu, engine) in &self.gpus {
            let mut check = CrossCheck::of_shader(engine, Rules::Lines, shader)?;
            check.add_all_boards(false)?;
            if check.finish()?.disagreements == 0 {
                self.right_kernels.insert(gpu.info.index, shader.kernel(false));
            }
        }
        Ok(())
    }

    /// Races `rows` at one size. An adapter that fails leaves the sweep.
    fn measure(
        &mut self,
        data: &Data,
        size: usize,
        rows: &[Row],
        on_row: &mut impl FnMut(Row, usize),
    ) -> Result<Vec<Measurement>> {
        let sample = data.first(size);
        let (mut contestants, mut failures): (_, Vec<(usize, Error)>) = (Vec::new(), Vec::new());
        for (gpu, engine) in &self.gpus {
            let rows: Vec<_> =
                rows.iter().copied().filter(|&row| row.is_on_gpu() && !self.is_too_long(gpu, row, size)).collect();
            let yours = self.right_kernels.get(&gpu.info.index).copied();
            match (!rows.is_empty()).then(|| gpu_rows::contestants(engine, gpu, &rows, &sample, yours)) {
                Some(Ok(ready)) => contestants.extend(ready),
                Some(Err(error)) => failures.push((gpu.info.index, error)),
                None => {}
            }
        }
        for &row in rows.iter().filter(|row| !row.is_on_gpu()) {
            contestants.push(cpu_rows::contestant(self.engine, row, &sample)?);
        }
        let contended = race(&mut contestants, self.bench.threads, |row| on_row(row, size));

        let mut results = Vec::new();
        for mut contestant in contestants {
            let Some(error) = contestant.failure.take() else {
                results.push(contestant.into_measurement(size, contended));
                continue;
            };
            let Some((gpu, _)) = self.gpus.iter().find(|(gpu, _)| Some(gpu.info.index) == contestant.adapter) else {
                return Err(error);
            };
            // A device that fails has given a wrong result. One that only lacks memory has given none.
            results.extend((!gpu.is_sound()).then(|| contestant.into_measurement(size, contended)));
            failures.push((gpu.info.index, error));
        }
        failures.dedup_by_key(|(index, _)| *index);
        for (index, error) in failures {
            self.gpus.retain(|(gpu, _)| gpu.info.index != index);
            self.bench.warnings.push(format!("{error}; its sweep ends at {size} boards"));
        }
        Ok(results)
    }

    fn is_too_long(&self, gpu: &Gpu, row: Row, size: usize) -> bool {
        let is_smaller = |result: &&Measurement| {
            (result.name, result.adapter) == (row, Some(gpu.info.index)) && result.boards < size
        };
        let mut samples = self.bench.results.iter().filter(is_smaller).flat_map(|result| &result.samples);
        row == Row::GpuTallySimple && !gpu.info.software && samples.any(|&seconds| seconds > LONGEST_DISPATCH_SECONDS)
    }

    /// Gives each row that seems slower or noisy a second measurement, which stands.
    fn measure_failing_rows_again(
        &mut self,
        baseline: &Baseline,
        data: &Data,
        on_row: &mut impl FnMut(Row, usize),
    ) -> Result<()> {
        let compared = self.bench.results.iter().filter_map(|result| baseline.compare_row(&self.bench, result));
        let failing: Vec<_> = compared.filter(|row| !row.passes()).collect();
        for of_one_size in failing.chunk_by(|a, b| a.boards == b.boards) {
            let rows: Vec<_> =
                Row::ALL.iter().copied().filter(|&row| of_one_size.iter().any(|slow| slow.name == row)).collect();
            let has_failed = |first: &Measurement| {
                of_one_size.iter().any(|row| (row.name, row.adapter) == (first.name, first.adapter))
            };
            for again in self.measure(data, of_one_size[0].boards, &rows, on_row)? {
                let key = |result: &Measurement| (result.name, result.adapter, result.boards);
                let first = self.bench.results.iter_mut().find(|first| key(first) == key(&again));
                if let Some(first) = first.filter(|first| first.correct && (!again.correct || has_failed(first))) {
                    *first = again;
                }
            }
        }
        Ok(())
    }
}
