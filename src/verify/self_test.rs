//! Testing a machine with no input.

use tictally_formats::simd::SimdLevel;
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Outcome, Rules, reference};
use tictally_rules::play::{Plan, Play};

use super::compare::Backends;
use super::findings::{Disagreements, Suspect, Verification};
use super::samples::{WORD_BATCHES, lopsided_boards, mask_pairs_and_stray_bits, plays, words_of_batch};
use crate::cpu;
use crate::engine::{AsyncGpu, Engine, Run, Worker};
use crate::gpu::{GameLauncher, Gpu, Kernel, Resident};

const SEED: u64 = 0x0123_4567_89AB_CDEF;
/// Enough to pass through every slot of a ring, and then some.
const LOPSIDED_BOARDS: usize = 7_000_003;
const GAMES: u64 = 40_000;
/// Enough for a kernel to loop even on a card. Past 65,535 workgroups the simple one takes its second axis.
const LONG_DISPATCH_BOARDS: usize = 20_000_000;
const LONG_DISPATCH_GAMES: u64 = 1 << 23;
const REPEATS: usize = 20;

impl Verification {
    /// Tests this machine: on all pairs of masks and stray bits, or if `exhaustive` on all 2^32 words;
    /// on lopsided tallies; and on generated games.
    pub fn of_machine(engine: &Engine, rule_sets: &[Rules], exhaustive: bool) -> Result<Self> {
        let mut verification = Self::default();
        verification.test_machine(engine, rule_sets, exhaustive, false).map(|()| verification)
    }

    /// The same, and what was found before an error is kept. If it is to `fail_fast`, a disagreement cancels it.
    pub(super) fn test_machine(
        &mut self,
        engine: &Engine,
        rule_sets: &[Rules],
        exhaustive: bool,
        fail_fast: bool,
    ) -> Result<()> {
        let job = Run::testing_gpus(engine, Rules::Lines)?;
        let backends = Backends::new(&job, engine.simd.map_or_else(SimdLevel::available, |level| vec![level]));
        self.instruction_sets = backends.levels.clone();
        self.report = job.report();
        let mut add = |findings| {
            self.add(findings, |_| String::new());
            if fail_fast && self.disagreements > 0 { Err(Error::Cancelled) } else { Ok(()) }
        };

        let word_batches = if exhaustive { WORD_BATCHES } else { 0 };
        let mut batches = rule_sets.iter().flat_map(|&rules| (0..2 + word_batches).map(move |batch| (rules, batch)));
        let check = |_: &mut Worker, (): &mut (), (rules, batch): (Rules, u64)| {
            let boards = match batch {
                0 => mask_pairs_and_stray_bits(),
                1 => lopsided_boards(SEED, LOPSIDED_BOARDS),
                _ => words_of_batch(batch - 2),
            };
            engine.progress.advance(boards.len() as u64);
            backends.compare_boards(&backends.gpus, &boards, rules)
        };
        job.spread(job.threads, || (), |()| Ok(batches.next()), check, &mut add)?;

        for play in plays(SEED, GAMES) {
            add(backends.compare_games(&backends.gpus, Plan::new(&play)?)?)?;
        }
        for &gpu in &backends.gpus {
            add(backends.compare_long_dispatches(gpu, rule_sets)?)?;
        }
        self.report = job.report();
        Ok(())
    }

    /// Tests a GPU without blocking, as a browser needs: on all pairs of masks and stray bits, under each rule set.
    pub async fn of_async_gpu(gpu: &AsyncGpu) -> Result<Self> {
        let boards = mask_pairs_and_stray_bits();
        let suspect = Suspect { name: "the GPU".into(), adapter: Some(gpu.device().index) };
        let mut resident = gpu.upload(&boards).await?;
        let mut verification = Self::default();
        for &rules in Rules::ALL {
            let expected: Vec<_> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
            let mut findings = Disagreements::on(boards.len() as u64, 0);
            findings.compare_lists(
                &[(&suspect, &resident.evaluate_async(rules).await?)],
                &expected,
                |at, name, found| {
                    format!("{} (rules {rules}) is {found} to {name}, {} to the reference", boards[at], expected[at])
                },
            );
            findings.compare_tally(
                &suspect.its("tally"),
                resident.count_async(rules).await?,
                expected.into_iter().collect(),
            );
            verification.add(findings, |_| String::new());
        }
        Ok(verification)
    }
}

impl Backends<'_> {
    /// A card gets so many workgroups that only a very large dispatch reaches every line of a kernel.
    fn compare_long_dispatches(&self, gpu: &'static Gpu, rule_sets: &[Rules]) -> Result<Disagreements> {
        let name = self.suspect(gpu);
        let mut findings = Disagreements::default();
        let boards = lopsided_boards(SEED, LONG_DISPATCH_BOARDS / REPEATS);
        let mut resident = Resident::allocate(gpu, LONG_DISPATCH_BOARDS, self.engine.thread_count())?;
        resident.upload(&boards.repeat(REPEATS))?;
        for (index, &rules) in rule_sets.iter().enumerate() {
            let once: Vec<Outcome> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
            let tally = std::iter::repeat_n(once.iter().copied().collect(), REPEATS).sum();
            findings.compare_tally(&name.its("long tally"), resident.count(rules)?, tally);
            // These two index their boards in the same way under any rules.
            if index == 0 {
                let simple = resident.run(Kernel::TallySimple(rules))?;
                findings.compare_tally(&name.its("long simple tally"), simple, tally);
                let found = resident.evaluate(rules)?;
                let expected = once.repeat(REPEATS);
                findings.compare_lists(&[(&name, &found)], &expected, |at, name, found| {
                    format!("long verdict {at} is {found} to {name}, {} to the reference", expected[at])
                });
            }
        }
        // The CPU's kernel stands in for the reference, with which it has just been compared.
        let plan = Plan::new(&Play::new(LONG_DISPATCH_GAMES))?;
        let expected = cpu::simulate(self.engine.simd_level().require()?, &plan);
        let found = GameLauncher::new(gpu)?.simulate_at_once(&plan)?;
        findings.compare_tally(&name.its("long simulation"), found, expected);
        Ok(findings)
    }
}
