use std::time::Instant;

use serde_json::json;
use tictally::{Outcome, Result, Rules, Tally};

use crate::flags::{EngineFlags, OutputFlag, PlayFlags};
use crate::json::{self, Both, Totals};
use crate::numbers::{self, grouped};
use crate::player::{PlayerFlag, TableFlags};
use crate::progress::{self, Work};
use crate::summary;

/// Play games and count their outcomes, without storing any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally simulate --games 10M --x-policy perfect")]
pub struct Simulate {
    /// How many games to play, such as 5000, 10M or 1e9
    #[arg(long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    games: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Simulate {
    pub fn run(mut self) -> Result<()> {
        self.json |= self.output.is_json();
        let players = self.tables.players(&self.play.policies())?;
        let engine = self.engine.engine();
        let play = self.play.play(self.games, players.each_ref().map(PlayerFlag::policy));
        let output = self.output.open(&self.play.policies())?;
        let exact = play.probabilities()?;
        let started = Instant::now();
        let job = engine.job(Rules::Lines)?;
        progress::show(&engine, || Work::Items(self.games), || job.simulate(&play))?;
        let report = job.finish();
        let time = started.elapsed();
        let agrees = report.tally.agrees_with(exact);
        summary::warn(&report);
        if self.json {
            let exact: serde_json::Map<_, _> = Outcome::ALL
                .iter()
                .zip(exact)
                .map(|(outcome, chance)| (outcome.name().into(), chance.into()))
                .collect();
            return output.finish_with(json::line(&Both {
                first: Totals::of(&report),
                then: json!({"exact": exact, "within_sampling_error": agrees}),
            }));
        }
        let verdict = if agrees {
            "the shares agree with the exact probabilities, within sampling error"
        } else {
            "the shares do NOT agree with the exact probabilities: run `tictally verify`"
        };
        output.finish_with(format!(
            "{}\n{verdict}\n{}",
            table(&report.tally, exact),
            summary::ran_on(&report, time, "games")
        ))
    }
}

fn table(tally: &Tally, exact: [f64; 5]) -> String {
    let games = grouped(tally.boards());
    let width = games.len();
    let row = |(&outcome, exact): (&Outcome, f64)| {
        let name = summary::outcome_name(outcome, false);
        let share = tally[outcome] as f64 / tally.boards().max(1) as f64;
        format!("{name:<8} {:>width$}  {share:.6}  {exact:.6}\n", grouped(tally[outcome]))
    };
    let rows: String = Outcome::ALL.iter().zip(exact).map(row).collect();
    format!("{:<8} {:>width$}  {:>8}  {:>8}\n{rows}Games    {games}\n", "", "", "share", "exact")
}
