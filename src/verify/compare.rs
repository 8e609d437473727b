//! Running each kernel on the same boards or games as the reference.

use tictally_formats::simd::SimdLevel;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Game, Outcome, Rules, Tally, reference};
use tictally_rules::play::Plan;

use super::findings::Disagreements;
use crate::cpu;
use crate::engine::{Engine, Run};
use crate::gpu::{GameLauncher, Gpu, Kernel};

/// The GPUs and instruction sets that are compared with the reference.
pub(super) struct Backends<'a> {
    pub engine: &'a Engine,
    pub gpus: Vec<&'static Gpu>,
    pub levels: Vec<SimdLevel>,
}

impl<'a> Backends<'a> {
    pub fn new(job: &Run<'a>, levels: Vec<SimdLevel>) -> Self {
        Self { engine: job.engine, gpus: job.gpus().iter().map(|member| member.gpu).collect(), levels }
    }

    pub fn name_of(&self, gpu: &Gpu) -> String {
        if self.gpus.len() == 1 { "the GPU".into() } else { format!("GPU {}", gpu.info.index) }
    }

    /// Compares each board's verdict, and the totals of every tally kernel.
    pub fn compare_boards(&self, boards: &[Board], rules: Rules) -> Result<Disagreements> {
        let expected: Vec<Outcome> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
        let mut verdicts = Vec::new();
        let mut tallies = Vec::new();
        for &gpu in &self.gpus {
            let name = self.name_of(gpu);
            let mut ring = self.engine.take_ring(gpu);
            for (kind, kernel) in [("tally", Kernel::Tally(rules)), ("simple tally", Kernel::TallySimple(rules))] {
                ring.push(kernel, &mut &*boards, false)?;
                tallies.push((format!("{name}'s {kind}"), ring.finish(kernel)?));
            }
            verdicts.push((name, ring.verdicts(boards, rules)?));
            self.engine.give_back(ring);
        }
        for level in &self.levels {
            verdicts.push((format!("the CPU ({level})"), cpu::verdicts(level.require()?, boards, rules)));
            tallies.push((format!("the CPU's tally ({level})"), cpu::tally(level.require()?, boards, rules)));
        }

        let mut findings = Disagreements { boards: boards.len() as u64, ..Disagreements::default() };
        let by_kernel: Vec<_> = verdicts.iter().map(|(kernel, found)| (kernel.as_str(), found.as_slice())).collect();
        findings.compare_lists(&by_kernel, &expected, |index, kernel, found| {
            let board @ Board { x, o } = boards[index];
            let expected = expected[index];
            format!(
                "{board} (masks {x:#06x} {o:#06x}, rules {rules}) is {found} to {kernel}, {expected} to the reference"
            )
        });
        let expected = expected.into_iter().collect();
        for (kernel, found) in tallies {
            findings.compare_tally(kernel, found, expected);
        }
        Ok(findings)
    }

    /// Compares each game, and the totals of their simulation.
    pub fn compare_games(&self, plan: Plan) -> Result<Disagreements> {
        let expected: Vec<Game> = (0..plan.games).map(|offset| plan.game(plan.start + offset)).collect();
        let expected_tally = expected.iter().map(|game| reference::judge(game.board, Rules::Lines)).collect();
        let mut findings = Disagreements { games: plan.games, ..Disagreements::default() };
        let mut compare = |kernel: &str, games: &[Game], tally: Tally| {
            findings.compare_lists(&[(kernel, games)], &expected, |index, kernel, found| {
                let number = plan.start + index as u64;
                let found = found.moves();
                let expected = expected[index].moves();
                format!("game {number} is {found:?} to {kernel}, {expected:?} to the reference")
            });
            findings.compare_tally(format_args!("the simulation on {kernel}"), tally, expected_tally);
        };
        let mut games = Vec::new();
        for &gpu in &self.gpus {
            let mut launcher = GameLauncher::new(gpu)?;
            launcher.generate(plan, &mut games)?;
            compare(&self.name_of(gpu), &games, launcher.simulate(plan)?);
        }
        for level in &self.levels {
            cpu::generate(level.require()?, &plan, &mut games);
            compare(&format!("the CPU ({level})"), &games, cpu::simulate(level.require()?, &plan));
        }
        Ok(findings)
    }
}
