mod agreement;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use tictally::verify::{CrossCheck, Interval, Soak, Verification, Verifier};
use tictally::{Backend, Engine, Error, Input, Result, Rules, Shader};

use crate::finding::Finding;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, one_of};
use crate::inputs::{Inputs, stdin_has_data};
use crate::json;
use crate::numbers;
use crate::progress::{self, Work};
use crate::stderr::say;
use crate::{signals, summary};

/// How long a silent pipe is waited for. Scripts often inherit one that never says anything.
const PATIENCE: Duration = Duration::from_secs(2);

/// Compare the GPU, the vectorised CPU and the reference, board by board
///
/// With no input this is a self-test of the machine: every pair of masks, stray bits, lopsided tallies and generated games.
/// With --verdicts or --shader, it is your own evaluator that is compared with the reference.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally verify samples/games.txt")]
#[command(group = clap::ArgGroup::new("soak").multiple(true))]
pub struct Verify {
    /// The rule set [default: lines for an input or your own evaluator, each in turn for the self-test]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name))]
    rules: Option<Rules>,
    /// Check your verdicts on the input: the codes 0 to 4 in a .npy file, or a code or a word to each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shader", "exhaustive", "duration", "memory"])]
    verdicts: Option<PathBuf>,
    /// Check your own `fn outcome(x: u32, o: u32) -> u32` in WGSL, on the input or on all pairs of masks
    #[arg(long, value_name = "FILE", conflicts_with_all = ["duration", "memory"])]
    shader: Option<PathBuf>,
    /// Extend the self-test to all 2^32 words
    #[arg(long, conflicts_with_all = ["files", "texts"])]
    exhaustive: bool,
    /// Go on testing at full load, on fresh data, for this long: 30s, 10m or 2h
    #[arg(long = "for", value_name = "DURATION", group = "soak", conflicts_with_all = ["files", "texts"], value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    /// Write and check this much of each GPU's memory, again and again: 512MiB, 8GB or 90%
    #[arg(long, value_name = "SIZE", group = "soak", conflicts_with_all = ["files", "texts"], value_parser = memory_size, allow_negative_numbers = true)]
    memory: Option<MemorySize>,
    /// End a soak at its first disagreement or failed GPU
    #[arg(long, requires = "soak")]
    fail_fast: bool,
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

#[derive(Clone, Copy)]
enum MemorySize {
    Bytes(u64),
    Share(f64),
}

fn memory_size(text: &str) -> Result<MemorySize, &'static str> {
    let size = match text.ends_with('%') {
        true => numbers::probability(text).ok().filter(|&share| share > 0.0).map(MemorySize::Share),
        false => parse_size::parse_size(text).ok().filter(|&bytes| bytes >= 1_000_000).map(MemorySize::Bytes),
    };
    size.ok_or("use a size from 1MB on, with its unit, such as 512MiB or 8GB, or a share such as 90%")
}

impl Verify {
    pub fn run(mut self) -> Result<Finding> {
        self.json |= self.output.is_json();
        if let Some(theirs) = self.verdicts.as_ref().or(self.shader.as_ref()) {
            return self.cross_check(theirs);
        }
        let verification = self.verify();
        // A test that was cut short must not pass for a whole one, but a fault that it found stands.
        let has_failed = verification.as_ref().is_ok_and(|verification| verification.disagreements > 0);
        if !has_failed {
            signals::end_if_stopped();
        }
        verification.map(|_| Finding::when(has_failed))
    }

    /// Compares the evaluator whose file is `theirs` with the reference.
    fn cross_check(&self, theirs: &PathBuf) -> Result<Finding> {
        let engine = self.engine.engine();
        let rules = self.rules.unwrap_or_default();
        let output = self.output.open(&[&self.input.files[..], std::slice::from_ref(theirs)].concat())?;
        let mut check = if self.shader.is_some() {
            CrossCheck::of_shader(&engine, rules, &Shader::open(theirs)?)?
        } else if theirs.as_os_str() != "-" {
            CrossCheck::of_verdicts(&engine, rules, Input::path(theirs))?
        } else if Inputs::new(&self.input)?.has_stdin() {
            return Err(Error::options("the verdicts and the boards cannot both be piped in: name the file of boards"));
        } else {
            CrossCheck::of_verdicts(&engine, rules, Input::reader("stdin", std::io::stdin()))?
        };
        if self.shader.is_some() && self.reads_nothing() {
            let work = || if self.exhaustive { Work::Items(1 << 32) } else { Work::Hidden };
            let compare = || progress::show(&engine, work, || check.add_all_boards(self.exhaustive));
            self.without_input("trying all pairs of masks", compare)?;
        } else {
            let inputs = Inputs::new(&self.input)?;
            progress::show(&engine, || Work::Bytes(inputs.bytes()), || inputs.for_each(|reader| check.add(reader)))?;
        }
        let found = check.finish()?;
        summary::tell(&found.report);
        output.finish_with(if self.json {
            json::line(&found)
        } else {
            agreement::render(&found, &theirs.to_string_lossy())
        })?;
        Ok(Finding::when(found.disagreements > 0))
    }

    fn is_soak(&self) -> bool {
        self.duration.is_some() || self.memory.is_some()
    }

    fn asks_for_own_boards(&self) -> bool {
        self.exhaustive || self.is_soak()
    }

    fn reads_nothing(&self) -> bool {
        self.asks_for_own_boards() || (self.input.names_none() && !stdin_has_data(PATIENCE))
    }

    /// Runs a `test` on boards of our own, which must not pass for a test of what a slow pipe brings.
    fn without_input<T>(&self, doing: &str, test: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.asks_for_own_boards() {
            say(format_args!("no input: {doing}. To wait for a pipe, use `verify -`."));
        }
        for flag in &self.input.read.given {
            say(format_args!("note: --{flag} is ignored, since nothing is read"));
        }
        let found = test()?;
        if !self.asks_for_own_boards() && stdin_has_data(Duration::ZERO) {
            return Err(Error::options("input came in only after the self-test had begun: name it with `verify -`"));
        }
        Ok(found)
    }

    fn verify(&self) -> Result<Verification> {
        let engine = self.engine.engine();
        let output = self.output.open(&self.input.files)?;
        if self.engine.backend == Backend::Cpu {
            say("note: --backend cpu is ignored, since verify always compares both");
        }
        let mut intervals = Vec::new();
        let verification = if self.reads_nothing() {
            let verification =
                self.without_input("testing this machine", || self.test_machine(&engine, &mut intervals))?;
            summary::warn(&verification.report);
            verification
        } else {
            let inputs = Inputs::new(&self.input)?;
            let rules = self.rules.unwrap_or_default();
            let mut verifier = Verifier::new(&engine, rules)?;
            progress::show(&engine, || Work::Bytes(inputs.bytes()), || inputs.for_each(|reader| verifier.add(reader)))?;
            let verification = verifier.finish();
            summary::tell(&verification.report);
            if verification.boards == 0 {
                return Err(Error::options("the input holds no board, so nothing was compared"));
            }
            verification
        };
        output.finish_with(if self.json {
            report::as_json(&verification, &intervals)
        } else {
            report::as_text(&verification, &intervals)
        })?;
        Ok(verification)
    }

    fn test_machine(&self, engine: &Engine, intervals: &mut Vec<Interval>) -> Result<Verification> {
        let rule_sets = self.rules.as_ref().map_or(Rules::ALL, std::slice::from_ref);
        if !self.is_soak() {
            let work = || if self.exhaustive { Work::Items((rule_sets.len() as u64) << 32) } else { Work::Hidden };
            return progress::show(engine, work, || Verification::of_machine(engine, rule_sets, self.exhaustive));
        }
        let mut soak = Soak::default();
        soak.exhaustive = self.exhaustive;
        soak.duration = self.duration.unwrap_or_default();
        soak.fail_fast = self.fail_fast;
        match self.memory {
            Some(MemorySize::Bytes(bytes)) => soak.memory = bytes,
            Some(MemorySize::Share(share)) => soak.memory_share = Some(share),
            None => {}
        }
        signals::cancel_if_stopped(engine.progress());
        Verification::soak(engine, rule_sets, &soak, |interval| {
            say(report::of_interval(&interval));
            intervals.push(interval);
        })
    }
}
