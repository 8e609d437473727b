//! A benchmark as text.

use tictally::bench::{AdapterFacts, Bench, Comparison, Measurement, Row};

use crate::numbers::{grouped, scaled};

/// Each row at its largest size, or at all those of the `sweep`.
pub fn render(bench: &Bench, sweep: bool) -> String {
    let mut text: String = bench.adapters.iter().filter_map(|adapter| headline(bench, adapter)).collect();
    text += &format!("{}\n\n", bench.machine);
    for adapter in &bench.adapters {
        let device = &adapter.device;
        let seconds = adapter.startup_seconds;
        text += &format!(
            "{device}, {}; start-up {seconds:.3} s\n{}\n",
            device.driver,
            rows(bench, Some(device.index), sweep)
        );
    }
    if bench.results.iter().any(|result| result.adapter.is_none()) {
        text += &format!("CPU ({}, threads: {})\n{}\n", bench.simd, bench.threads, rows(bench, None, sweep));
    }
    for adapter in &bench.adapters {
        let device = &adapter.device;
        let contests = [
            ("uploaded boards", adapter.beats_cpu_uploaded_from),
            ("generated games", adapter.beats_cpu_generated_from),
        ];
        for (work, from) in contests {
            text += &match from {
                Some(Some(size)) => format!("For {work}, {device} beats the CPU from {} on.\n", grouped(size as u64)),
                Some(None) => format!("For {work}, {device} does not beat the CPU at the largest size measured.\n"),
                None => continue,
            };
        }
        let read =
            bench.results.iter().rfind(|result| (result.name, result.adapter) == (Row::GpuRead, Some(device.index)));
        if read.is_some_and(|read| {
            !read.contended && !read.cached && read.share_of_ceiling.is_some_and(|share| share < 0.9)
        }) {
            text += &format!(
                "On {device} a copy, at 8 bytes a board, outruns gpu-read: memory is not what limits its shaders.\n"
            );
        }
    }
    if bench.adapters.iter().any(|adapter| adapter.device.software) {
        text += "A software adapter runs on the CPU: its figures are not a GPU's.\n";
    }
    if shown(bench, sweep).any(|result| result.cached) {
        text +=
            "A row marked cached reads under 256 MiB, which a cache may hold: its speed need not be that of memory.\n";
    }
    text.extend(bench.baseline.as_ref().map(against_baseline));
    let is_yours = |result: &Measurement| result.name == Row::GpuTallyYours;
    if bench.results.iter().any(|result| !result.correct && is_yours(result)) {
        text += "FAILED: your shader is wrong on some boards. `tictally verify --shader` shows them.\n";
    }
    if bench.results.iter().any(|result| !result.correct && !is_yours(result)) {
        text += "FAILED: some results were wrong. Run `tictally verify`.\n";
    }
    text
}

/// The two figures to quote.
fn headline(bench: &Bench, adapter: &AdapterFacts) -> Option<String> {
    let figures = [(adapter.boards_per_second, "boards"), (adapter.games_per_second, "games")];
    let figures: Vec<_> =
        figures.iter().filter_map(|&(speed, unit)| Some(format!("{} {unit}/s", scaled(speed?)))).collect();
    let quoted = || {
        let own = shown(bench, false).filter(|result| result.adapter == Some(adapter.device.index));
        own.filter(|result| matches!(result.name, Row::GpuTally | Row::GpuSimulate))
    };
    let is_cached = quoted().any(|result| result.cached);
    let is_busy = quoted().any(|result| result.contended);
    let marks = marks(&[(is_cached, "cached"), (is_busy, "busy")]);
    (!figures.is_empty()).then(|| format!("{}: {}{marks}\n", adapter.device, figures.join(" and ")))
}

/// Each word that is true, after a comma.
pub fn marks(words: &[(bool, &str)]) -> String {
    words.iter().filter(|(is_so, _)| *is_so).map(|(_, word)| format!(", {word}")).collect()
}

fn against_baseline(comparison: &Comparison) -> String {
    let mut lines = String::new();
    for row in comparison.rows.iter().filter(|row| row.slower || row.noisy) {
        let place = row.adapter.map_or(String::new(), |index| format!(" on adapter {index}"));
        let word = if row.slower { "SLOWER" } else { "NOISY" };
        let boards = grouped(row.boards as u64);
        let percent = 100.0 * row.ratio;
        lines += &format!("{word}: {}{place}, {boards} boards, at {percent:.0}% of the baseline's speed\n", row.name);
    }
    let count = comparison.rows.iter().filter(|row| row.slower).count();
    let rows = comparison.rows.len();
    let percent = 100.0 * comparison.tolerance;
    format!("{lines}Slower than the baseline by more than {percent:.0}% and the spread: {count} of {rows} rows.\n")
}

fn shown(bench: &Bench, sweep: bool) -> impl Iterator<Item = &Measurement> {
    let by_row = bench.results.chunk_by(|a, b| (a.name, a.adapter) == (b.name, b.adapter));
    by_row.flat_map(move |sizes| {
        let largest = sizes.iter().map(|result| result.boards).max();
        sizes.iter().filter(move |result| {
            sweep || (!result.correct && result.name != Row::GpuTallyYours) || Some(result.boards) == largest
        })
    })
}

fn rows(bench: &Bench, device: Option<usize>, sweep: bool) -> String {
    let results: Vec<_> = shown(bench, sweep).filter(|result| result.adapter == device).collect();
    let has_peak = results.iter().any(|result| result.share_of_peak.is_some());
    let line = |[name, boards, speed, spread, bytes, ceiling, peak, clock]: [&str; 8]| {
        let peak = if has_peak { format!(" {peak:>8}") } else { String::new() };
        format!("  {name:<17} {boards:>13} {speed:>9} {spread:>7} {bytes:>8} {ceiling:>8}{peak}  {clock}\n")
    };
    let row = |result: &&Measurement| {
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.0}%", 100.0 * share));
        let speed = result.boards_per_second.map_or("WRONG".into(), scaled);
        let bytes = result.gigabytes_per_second.map_or("-".into(), |speed| format!("{speed:.2}"));
        let spread = percent(result.spread);
        let ceiling = percent(result.share_of_ceiling);
        let peak = percent(result.share_of_peak);
        let clock = result.clock.to_owned() + &marks(&[(result.cached, "cached"), (result.contended, "busy")]);
        line([result.name.name(), &grouped(result.boards as u64), &speed, &spread, &bytes, &ceiling, &peak, &clock])
    };
    line(["row", "boards", "boards/s", "spread", "GB/s", "ceiling", "peak", "clock"])
        + &results.iter().map(row).collect::<String>()
}
