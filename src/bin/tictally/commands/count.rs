use std::time::Instant;

use serde_json::json;
use tictally::{Outcome, Report, Result};

use crate::flags::{EngineFlags, InputFlags, OutputFlag, RulesFlag};
use crate::inputs::Inputs;
use crate::json::{self, Both, Totals};
use crate::numbers::{grouped, percent};
use crate::progress::{self, Work};
use crate::summary;

/// Count the wins, draws, pending and invalid records
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally count --rules x-first samples/games.txt")]
pub struct Count {
    #[command(flatten)]
    rules: RulesFlag,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Count {
    pub fn run(self) -> Result<()> {
        let (engine, inputs) = (self.engine.engine(), Inputs::new(&self.input)?);
        let output = self.output.open(&self.input.files)?;
        let job = engine.job(self.rules.rules)?;
        let started = Instant::now();
        progress::show(&engine, || Work::Bytes(inputs.bytes()), || inputs.for_each(|reader| job.count(reader)))?;
        let (time, report) = (started.elapsed(), job.finish());
        if self.json {
            summary::tell(&report, &inputs.names());
            return output.finish_with(json::line(&Both {
                first: Totals::of(&report),
                then: json!({"read_as": report.read_as}),
            }));
        }
        summary::warn(&report);
        output.finish_with(
            table(&report)
                + "\n"
                + &summary::read_as(&report.read_as, &inputs.names())
                + &summary::ran_on(&report, time, "boards"),
        )
    }
}

fn table(report: &Report) -> String {
    let boards = report.tally.boards();
    let width = grouped(boards.max(report.skipped)).len();
    let row = |name: &str, count: u64, share: &str| {
        format!("{name:<8} {:>width$} {share:>8}", grouped(count)).trim_end().to_owned() + "\n"
    };
    let outcome_row = |&outcome: &Outcome| {
        row(summary::outcome_name(outcome, false), report.tally[outcome], &percent(report.tally[outcome], boards))
    };
    let skipped = (report.skipped > 0).then(|| row("Skipped", report.skipped, ""));
    Outcome::ALL.iter().map(outcome_row).chain([row("Boards", boards, "")]).chain(skipped).collect()
}
