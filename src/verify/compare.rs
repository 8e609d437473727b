//! Running each kernel on the same boards or games as the reference.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tictally_formats::parallel::lock;
use tictally_formats::simd::SimdLevel;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Game, Outcome, Rules, Tally, reference};
use tictally_rules::play::Plan;

use super::findings::{Disagreements, Suspect};
use crate::cpu;
use crate::engine::{Engine, Run};
use crate::gpu::{GameLauncher, Gpu, Kernel, MOST_FEEDERS};

/// The GPUs and instruction sets that are compared with the reference.
pub(super) struct Backends<'a> {
    pub engine: &'a Engine,
    pub gpus: Vec<&'static Gpu>,
    pub levels: Vec<SimdLevel>,
    /// Any number of threads work out the reference's verdicts, and each takes one of these to feed the GPUs.
    turns: [Mutex<()>; MOST_FEEDERS],
    next_turn: AtomicUsize,
}

impl<'a> Backends<'a> {
    pub fn new(job: &Run<'a>, levels: Vec<SimdLevel>) -> Self {
        let gpus = job.gpus().iter().map(|member| member.gpu).collect();
        Self { engine: job.engine, gpus, levels, turns: Default::default(), next_turn: AtomicUsize::new(0) }
    }

    pub fn suspect(&self, gpu: &Gpu) -> Suspect {
        let name = if self.gpus.len() == 1 { "the GPU".into() } else { format!("GPU {}", gpu.info.index) };
        Suspect { name, adapter: Some(gpu.info.index) }
    }

    /// Compares each board's verdict, and the totals of every tally kernel.
    pub fn compare_boards(&self, gpus: &[&'static Gpu], boards: &[Board], rules: Rules) -> Result<Disagreements> {
        let expected: Vec<Outcome> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
        let mut verdicts = Vec::new();
        let mut tallies = Vec::new();
        let turn = lock(&self.turns[self.next_turn.fetch_add(1, Relaxed) % MOST_FEEDERS]);
        for &gpu in gpus {
            let name = self.suspect(gpu);
            let mut ring = self.engine.take_ring(gpu);
            for (kind, kernel) in [("tally", Kernel::Tally(rules)), ("simple tally", Kernel::TallySimple(rules))] {
                ring.push(kernel, &mut &*boards, false)?;
                tallies.push((name.its(kind), ring.finish(kernel)?));
            }
            verdicts.push((name, ring.verdicts(boards, rules)?));
            self.engine.give_back(ring);
        }
        drop(turn);
        for level in &self.levels {
            verdicts.push((Suspect::cpu(format!("the CPU ({level})")), cpu::verdicts(level.require()?, boards, rules)));
            tallies.push((
                Suspect::cpu(format!("the CPU's tally ({level})")),
                cpu::tally(level.require()?, boards, rules),
            ));
        }

        let mut findings = Disagreements::on(boards.len() as u64, 0);
        let by_kernel: Vec<_> = verdicts.iter().map(|(kernel, found)| (kernel, found.as_slice())).collect();
        findings.compare_lists(&by_kernel, &expected, |index, kernel, found| {
            let board @ Board { x, o } = boards[index];
            let expected = expected[index];
            format!(
                "{board} (masks {x:#06x} {o:#06x}, rules {rules}) is {found} to {kernel}, {expected} to the reference"
            )
        });
        let expected = expected.into_iter().collect();
        for (kernel, found) in tallies {
            findings.compare_tally(&kernel, found, expected);
        }
        Ok(findings)
    }

    /// Compares each game, and the totals of their simulation.
    pub fn compare_games(&self, gpus: &[&'static Gpu], plan: Plan) -> Result<Disagreements> {
        let expected: Vec<Game> = (0..plan.games).map(|offset| plan.game(plan.start + offset)).collect();
        let expected_tally = expected.iter().map(|game| reference::judge(game.board, Rules::Lines)).collect();
        let mut findings = Disagreements::on(0, plan.games);
        let mut compare = |kernel: &Suspect, games: &[Game], tallies: &[Tally]| {
            findings.compare_lists(&[(kernel, games)], &expected, |index, kernel, found| {
                let number = plan.start + index as u64;
                let found = found.moves();
                let expected = expected[index].moves();
                format!("game {number} is {found:?} to {kernel}, {expected:?} to the reference")
            });
            let simulation = Suspect { name: format!("the simulation on {}", kernel.name), ..*kernel };
            for &tally in tallies {
                findings.compare_tally(&simulation, tally, expected_tally);
            }
        };
        let mut games = Vec::new();
        for &gpu in gpus {
            let mut launcher = GameLauncher::new(gpu)?;
            launcher.generate(plan, &mut games)?;
            compare(&self.suspect(gpu), &games, &[launcher.simulate(plan)?]);
        }
        for level in &self.levels {
            let simd = level.require()?;
            cpu::generate(simd, &plan, &mut games);
            // The CPU has other kernels for a large job.
            let tallies = [plan, Plan { job_games: u64::MAX, ..plan }].map(|plan| cpu::simulate(simd, &plan));
            compare(&Suspect::cpu(format!("the CPU ({level})")), &games, &tallies);
        }
        Ok(findings)
    }
}
