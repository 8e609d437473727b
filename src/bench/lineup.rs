//! Saved benchmarks side by side.

use serde::Serialize;

use super::saved::{SavedResult, SavedRun};

/// The devices of some saved runs. Its JSON form is the command's output.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Lineup {
    /// Each adapter of each run.
    pub gpus: Vec<Entrant>,
    /// The processor of each run that measured it.
    pub cpus: Vec<Entrant>,
}

/// One device in one run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entrant {
    /// The name that its run was given.
    pub run: String,
    /// The adapter and its driver, or the processor and its settings.
    pub device: String,
    /// The version that measured it.
    pub version: Option<String>,
    /// When, if that version told.
    pub date: Option<String>,
    /// It is a software adapter, so its figures are not a GPU's.
    pub software: bool,
    /// Other work competed for the processor, so some of its speeds may be too low.
    pub busy: bool,
    /// Each row that it ran.
    pub rows: Vec<EntrantRow>,
}

/// One device's speed at one kind of work.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EntrantRow {
    /// The row's name.
    pub name: String,
    /// The largest size at which every device ran this row, or else this one's largest.
    pub boards: usize,
    /// The speed at that size; null if a result was wrong at any.
    pub boards_per_second: Option<f64>,
    /// A cache may have held the boards, so that speed need not be that of memory.
    pub cached: bool,
    /// That speed over the first device's, if that ran this row at this size, by the same clock.
    pub ratio: Option<f64>,
    /// Each size, and the speed there; empty if a result was wrong at any.
    pub sweep: Vec<(usize, f64)>,
}

impl Lineup {
    /// The devices of `runs`, each of which has a name.
    pub fn of(runs: &[(String, SavedRun)]) -> Self {
        let mut gpus = Vec::new();
        let mut cpus = Vec::new();
        for (name, run) in runs {
            let entrant = |adapter: Option<usize>, device: String, software: bool| {
                let results: Vec<_> = run.results.iter().filter(|result| result.adapter == adapter).collect();
                let busy = results.iter().any(|result| result.contended);
                let version = run.version.clone();
                let date = run.date.clone();
                let entrant = Entrant { run: name.clone(), device, version, date, software, busy, rows: Vec::new() };
                (!results.is_empty()).then_some((entrant, results))
            };
            for adapter in &run.adapters {
                let slot = adapter.pci_bus_id.as_ref().map(|id| format!(", {id}")).unwrap_or_default();
                let device = format!("{} [{}{slot}], {}", adapter.name, adapter.api, adapter.driver);
                gpus.extend(entrant(Some(adapter.index), device, adapter.software));
            }
            let threads = run.threads.map(|threads| format!("threads: {threads}"));
            let cpu: Vec<_> = [run.cpu.clone(), run.simd.clone(), threads].into_iter().flatten().collect();
            cpus.extend(entrant(None, cpu.join(", "), false));
        }
        Self { gpus: with_rows(gpus), cpus: with_rows(cpus) }
    }
}

/// Gives each of `entrants` its rows, from its results.
fn with_rows(mut entrants: Vec<(Entrant, Vec<&SavedResult>)>) -> Vec<Entrant> {
    let mut names: Vec<&str> = Vec::new();
    for result in entrants.iter().flat_map(|(_, results)| results) {
        if !names.contains(&result.name.as_str()) {
            names.push(&result.name);
        }
    }
    for name in names {
        let of_row = |(_, results): &(_, Vec<_>)| -> Vec<&SavedResult> {
            results.iter().copied().filter(|result: &&SavedResult| result.name == name).collect()
        };
        let sweeps: Vec<_> = entrants.iter().map(of_row).collect();
        let all_have = |&size: &usize| {
            sweeps.iter().all(|sweep| sweep.is_empty() || sweep.iter().any(|result| result.boards == size))
        };
        for ((entrant, _), sweep) in entrants.iter_mut().zip(&sweeps) {
            let sizes = sweep.iter().map(|result| result.boards);
            let Some(boards) = sizes.clone().filter(all_have).max().or(sizes.max()) else { continue };
            let own = result_at(sweep, boards);
            let boards_per_second = own.and_then(|own| own.boards_per_second);
            let first = result_at(&sweeps[0], boards).filter(|first| own.is_some_and(|own| own.clock == first.clock));
            let ratio = first.and_then(|first| Some(boards_per_second? / first.boards_per_second?));
            let cached = own.is_some_and(|own| own.cached);
            let right = sweep.iter().filter(|_| own.is_some());
            let sweep = right.filter_map(|result| Some((result.boards, result.boards_per_second?))).collect();
            entrant.rows.push(EntrantRow { name: name.into(), boards, boards_per_second, cached, ratio, sweep });
        }
    }
    entrants.into_iter().map(|(entrant, _)| entrant).collect()
}

/// A device that was wrong at one size gets no speed at any.
fn result_at<'a>(sweep: &[&'a SavedResult], boards: usize) -> Option<&'a SavedResult> {
    let is_right = sweep.iter().all(|result| result.boards_per_second.is_some());
    sweep.iter().copied().find(|result| result.boards == boards).filter(|_| is_right)
}
