use std::time::Duration;

use serde_json::json;
use tictally::unstable::{Verification, printable};
use tictally::{Error, Result, Rules};

use crate::finding::Finding;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, one_of};
use crate::inputs::{Inputs, stdin_has_data};
use crate::numbers::grouped;
use crate::output::Output;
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
        let output = Output::create(self.output.output.as_deref())?;
        let is_self_test = self.exhaustive || (self.input.names_none() && !stdin_has_data(PATIENCE));
        let verification = if is_self_test {
            say("no input: testing this machine. To wait for a pipe, use `verify -`.");
            let rule_sets = self.rules.as_ref().map_or(Rules::ALL, std::slice::from_ref);
            let work = || if self.exhaustive { Work::Items((rule_sets.len() as u64) << 32) } else { Work::Hidden };
            let verification =
                progress::show(&engine, work, || Verification::of_machine(&engine, rule_sets, self.exhaustive))?;
            if !self.exhaustive && stdin_has_data(Duration::ZERO) {
                return Err(Error::Options(
                    "input came in only after the self-test had begun: name it with `verify -`".into(),
                ));
            }
            summary::warn(&verification.report);
            verification
        } else {
            let (inputs, rules) = (Inputs::new(&self.input)?, self.rules.unwrap_or_default());
            let verify = || Verification::of_inputs(&engine, rules, |read| inputs.for_each(read));
            let verification = progress::show(&engine, || Work::Bytes(inputs.bytes()), verify)?;
            summary::tell(&verification.report, &inputs.names());
            if verification.boards == 0 {
                say("warning: the input held no board, so nothing was compared");
            }
            verification
        };
        output.finish_with(if self.json { as_json(&verification) } else { as_text(&verification) })?;
        Ok(Finding::when(verification.disagreements > 0))
    }
}

fn as_json(verification: &Verification) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report } = verification;
    let gpu = report.gpu.as_ref();
    summary::json_line([json!({
        "agree": *disagreements == 0, "boards": boards, "games": games, "skipped": report.skipped,
        "disagreements": disagreements, "examples": examples, "simd_levels": instruction_sets,
        "device": report.device, "api": gpu.map(|it| &it.api), "driver": gpu.map(|it| &it.driver),
        "software": gpu.map(|it| it.software),
    })])
}

fn as_text(verification: &Verification) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report } = verification;
    let examples: String = examples.iter().map(|example| printable(example) + "\n").collect();
    let games = if *games > 0 { format!(" and {} games", grouped(*games)) } else { String::new() };
    let levels: Vec<_> = instruction_sets.iter().map(|level| level.name()).collect();
    let verdict = match disagreements {
        0 => "the GPU, the CPU and the reference agree".into(),
        count => format!("FAILED: {} disagreements", grouped(*count)),
    };
    let driver = report.gpu.as_ref().map_or("", |gpu| &gpu.driver);
    let verdict = if verification.games > 0 { format!("self-test: {verdict}") } else { verdict };
    format!(
        "{examples}{verdict} on {} boards{games}\nGPU: {}, {driver}\nCPU: {}\n",
        grouped(*boards),
        report.device,
        levels.join(", ")
    )
}
