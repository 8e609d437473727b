use std::time::Duration;

use serde_json::json;
use tictally::verify::{Interval, Verification, Verifier};
use tictally::{Backend, Engine, Error, Result, Rules};

use crate::finding::Finding;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, one_of};
use crate::inputs::{Inputs, stdin_has_data};
use crate::json;
use crate::numbers::{grouped, scaled};
use crate::printable::printable;
use crate::progress::{self, Work};
use crate::stderr::say;
use crate::summary;

/// How long a silent pipe is waited for. Scripts often inherit one that never says anything.
const PATIENCE: Duration = Duration::from_secs(2);

/// Compare the GPU, the vectorised CPU and the reference, board by board
///
/// With no input this is a self-test of the machine: every pair of masks, stray bits, lopsided tallies and generated games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally verify samples/games.txt")]
pub struct Verify {
    /// The rule set [default: lines for an input, each in turn for the self-test]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name))]
    rules: Option<Rules>,
    /// Extend the self-test to all 2^32 words
    #[arg(long, conflicts_with_all = ["files", "texts"])]
    exhaustive: bool,
    /// Go on testing at full load, on fresh data, for this long: 30s, 10m or 2h
    #[arg(long = "for", value_name = "DURATION", conflicts_with_all = ["files", "texts"], value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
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

impl Verify {
    pub fn run(self) -> Result<Finding> {
        let engine = self.engine.engine();
        let output = self.output.open(&self.input.files)?;
        if self.engine.backend == Backend::Cpu {
            say("note: --backend cpu is ignored, since verify always compares both");
        }
        let is_asked = self.exhaustive || self.duration.is_some();
        let mut intervals = Vec::new();
        let verification = if is_asked || (self.input.names_none() && !stdin_has_data(PATIENCE)) {
            say("no input: testing this machine. To wait for a pipe, use `verify -`.");
            self.input
                .read
                .given
                .iter()
                .for_each(|flag| say(format_args!("note: --{flag} is ignored, since nothing is read")));
            let verification = self.test_machine(&engine, &mut intervals)?;
            if !is_asked && stdin_has_data(Duration::ZERO) {
                return Err(Error::options(
                    "input came in only after the self-test had begun: name it with `verify -`",
                ));
            }
            summary::warn(&verification.report);
            verification
        } else {
            let (inputs, rules) = (Inputs::new(&self.input)?, self.rules.unwrap_or_default());
            let mut verifier = Verifier::new(&engine, rules)?;
            progress::show(&engine, || Work::Bytes(inputs.bytes()), || inputs.for_each(|reader| verifier.add(reader)))?;
            let verification = verifier.finish();
            summary::tell(&verification.report);
            if verification.boards == 0 {
                say("warning: the input held no board, so nothing was compared");
            }
            verification
        };
        output.finish_with(if self.json { as_json(&verification, &intervals) } else { as_text(&verification) })?;
        Ok(Finding::when(verification.disagreements > 0))
    }

    fn test_machine(&self, engine: &Engine, intervals: &mut Vec<Interval>) -> Result<Verification> {
        let rule_sets = self.rules.as_ref().map_or(Rules::ALL, std::slice::from_ref);
        let Some(duration) = self.duration else {
            let work = || if self.exhaustive { Work::Items((rule_sets.len() as u64) << 32) } else { Work::Hidden };
            return progress::show(engine, work, || Verification::of_machine(engine, rule_sets, self.exhaustive));
        };
        Verification::soak(engine, rule_sets, self.exhaustive, duration, |interval| {
            let Interval { seconds, disagreements, boards_per_second, games_per_second, .. } = interval;
            let (boards, games) = (scaled(boards_per_second), scaled(games_per_second));
            say(format_args!(
                "{seconds:>7.0} s  {boards:>7} boards/s  {games:>7} games/s  {disagreements} disagreements"
            ));
            intervals.push(interval);
        })
    }
}

fn as_json(verification: &Verification, intervals: &[Interval]) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report, .. } = verification;

    json::line(&json!({
        "agree": *disagreements == 0, "boards": boards, "games": games, "skipped": report.skipped,
        "disagreements": disagreements, "examples": examples, "simd_levels": instruction_sets,
        "device": report.device,  "adapters": report.gpus, "intervals": intervals,
    }))
}

fn as_text(verification: &Verification) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report, .. } = verification;
    let examples: String = examples.iter().map(|example| printable(example) + "\n").collect();
    let games = if *games > 0 { format!(" and {} games", grouped(*games)) } else { String::new() };
    let levels: Vec<_> = instruction_sets.iter().map(|level| level.name()).collect();
    let verdict = match disagreements {
        0 => "the GPU, the CPU and the reference agree".into(),
        count => format!("FAILED: {} disagreements", grouped(*count)),
    };
    let gpus: String = report.gpus.iter().map(|gpu| format!("GPU: {gpu}, {}\n", gpu.driver)).collect();
    let verdict = if verification.games > 0 { format!("self-test: {verdict}") } else { verdict };
    format!("{examples}{verdict} on {} boards{games}\n{gpus}CPU: {}\n", grouped(*boards), levels.join(", "))
}
