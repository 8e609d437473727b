mod lineup;
mod plot;
mod table;

use std::fs::File;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use tictally::bench::{self, Baseline, BenchPlan, Lineup, Row, SavedRun};
use tictally::{Error, Result};
use tictally_rules::errors::printable;

use crate::finding::Finding;
use crate::flags::{EngineFlags, OutputFlag, one_of};
use crate::output::Output;
use crate::stderr::say;
use crate::{json, numbers};

/// Benchmark this machine's GPUs and CPU
///
/// Every timed result is checked. A wrong one gets no speed, and makes the exit status 1. So does a row that is slower than its --baseline.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally bench --boards 1M --only cpu-read,cpu-tally --svg speed.svg")]
pub struct BenchCommand {
    /// The largest size in the sweep [default: 2^26, or 2^28 with a hardware GPU]
    #[arg(long, value_name = "N", value_parser = size, allow_negative_numbers = true)]
    boards: Option<usize>,
    /// Measure only these rows
    #[arg(long, value_name = "ROW", value_delimiter = ',', value_parser = one_of(Row::ALL, Row::name))]
    only: Vec<Row>,
    /// Also time your own `fn outcome(x: u32, o: u32) -> u32`, as the row gpu-tally-yours
    #[arg(long, value_name = "FILE")]
    shader: Option<PathBuf>,
    /// Measure every adapter
    #[arg(long, conflicts_with = "device")]
    all: bool,
    /// The card's rated bandwidth, to show each speed as a share of it
    #[arg(long, value_name = "GB/S", conflicts_with = "all", value_parser = bandwidth, allow_negative_numbers = true)]
    peak: Option<f64>,
    /// Compare with an earlier --json run, whose rows and sizes are then the default
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The share of its speed that a row may lose, such as 0.1 or 10%
    #[arg(long, value_name = "P", default_value_t = 0.1, requires = "baseline", value_parser = numbers::probability, allow_negative_numbers = true)]
    tolerance: f64,
    /// Measure nothing, and print these --json runs side by side, with ratios to the first
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["boards", "only", "shader", "all", "peak", "baseline", "sweep", "device"])]
    compare: Vec<PathBuf>,
    /// Print every size, and not only the largest
    #[arg(long)]
    sweep: bool,
    /// Print one JSON object, with every sample
    #[arg(long)]
    json: bool,
    /// Also plot throughput against size
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    engine: EngineFlags,
}

fn size(text: &str) -> Result<usize, String> {
    usize::try_from(numbers::count(text)?).ok().filter(|&size| size > 0).ok_or("use at least one board".into())
}

fn bandwidth(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|speed: &f64| speed.is_normal() && *speed > 0.0)
        .ok_or("use a positive number of GB/s, such as 3350")
}

/// Has `read` read the saved run at `path`.
fn read_saved<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    let file = File::open(path).map_err(|cause| Error::io(path.display(), cause))?;
    read(file).map_err(|error| Error::options(printable(&format!("{}: {error}", path.display()))))
}

fn draw(panels: &[plot::Panel], output: Option<Output>) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    let svg =
        plot::render(panels).map_err(|error| Error::io(&output.name, std::io::Error::other(error.to_string())))?;
    output.finish_with(svg)
}

impl BenchCommand {
    pub fn run(mut self) -> Result<Finding> {
        self.json |= self.output.is_json();
        if self.svg.is_some() && self.svg == self.output.output {
            return Err(Error::options("--svg and -o name the same file: give each its own"));
        }
        // A path that cannot be written should fail now, and not after the run.
        let inputs = [self.baseline.as_slice(), self.shader.as_slice(), &self.compare].concat();
        let svg_output = self.svg.as_deref().map(|path| Output::create(Some(path), &inputs, 1)).transpose()?;
        let output = self.output.open(&inputs)?;
        if !self.compare.is_empty() {
            let named = |path: &PathBuf| Ok((path.display().to_string(), read_saved(path, SavedRun::from_json)?));
            let lineup = Lineup::of(&self.compare.iter().map(named).collect::<Result<Vec<_>>>()?);
            output.finish_with(if self.json { json::line(&lineup) } else { lineup::render(&lineup) })?;
            return draw(&plot::of_lineup(&lineup), svg_output).map(|()| Finding::Nothing);
        }
        let mut plan = BenchPlan::default();
        plan.shader = self.shader.as_ref().map(tictally::Shader::open).transpose()?;
        plan.rows = self.only;
        plan.largest = self.boards;
        plan.all_devices = self.all;
        plan.peak = self.peak;
        plan.baseline = self
            .baseline
            .map(|path| read_saved(&path, |file| Baseline::from_json(file, self.tolerance)))
            .transpose()?;
        let spinner = ProgressBar::new_spinner();
        let on_row = |row, boards| spinner.set_message(format!("{row}, {} boards", numbers::grouped(boards as u64)));
        let bench = bench::Bench::run(&self.engine.engine(), &plan, on_row);
        spinner.finish_and_clear();
        let bench = bench?;
        for warning in &bench.warnings {
            say(format_args!("warning: {warning}"));
        }
        let notes = bench.baseline.iter().flat_map(|comparison| &comparison.notes);
        for note in notes {
            say(format_args!("note: {}", printable(note)));
        }
        let text = if self.json { json::line(&bench) } else { table::render(&bench, self.sweep) };
        output.finish_with(text)?;
        draw(&plot::of_bench(&bench), svg_output)?;
        let has_failed = !bench.is_correct() || bench.is_slower();
        if bench.is_noisy() && !has_failed {
            return Err(Error::options(
                "some rows vary too much to be compared: measure both runs on an idle machine, or raise --tolerance",
            ));
        }
        Ok(Finding::when(has_failed))
    }
}
