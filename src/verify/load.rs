//! One round of a soak test: fresh work at full load, with every answer checked.

use std::time::{Duration, Instant};

use tictally_formats::parallel::side_by_side;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules, Tally, reference};
use tictally_rules::play::{Plan, Play};

use super::compare::Backends;
use super::findings::{Disagreements, Verification};
use super::samples::{lopsided_boards, plays};
use crate::engine::{Backend, Run};
use crate::gpu::{GameLauncher, Gpu, Memory, Pattern, Resident};

/// The reference judges this many boards for each round. A card gets them 64 times over, to outgrow its caches.
const FRESH_BOARDS: usize = 1 << 20;
const CARD_REPEATS: usize = 64;
const SOFTWARE_REPEATS: usize = 4;
const FRESH_GAMES: u64 = 10_000;
/// The games of one simulation, on a card and on a software adapter.
const CARD_GAMES: u64 = 1 << 28;
const SOFTWARE_GAMES: u64 = 1 << 22;
/// How long the tally, and then the simulation, are repeated on one round's data.
const BURST: Duration = Duration::from_millis(500);

/// Fresh work with known answers.
pub struct Round {
    seed: u64,
    rules: Rules,
    /// The fresh boards, repeated.
    boards: Vec<Board>,
    /// That of one repeat.
    tally: Tally,
    plan: Plan<'static>,
    plan_tally: Tally,
}

/// What one GPU is loaded with.
pub struct Load {
    name: String,
    repeats: usize,
    resident: Resident,
    launcher: GameLauncher,
    memory: Memory,
}

impl Round {
    pub fn new(backends: &Backends, seed: u64, rules: Rules) -> Result<Self> {
        let boards = lopsided_boards(seed, FRESH_BOARDS);
        let judge = |part: &[Board]| part.iter().map(|&board| reference::judge(board, rules)).collect::<Tally>();
        let tally =
            side_by_side(boards.chunks(FRESH_BOARDS.div_ceil(backends.engine.thread_count())), judge).into_iter().sum();
        let has_card = backends.gpus.iter().any(|gpu| !gpu.info.software);
        let play = Play::new(if has_card { CARD_GAMES } else { SOFTWARE_GAMES }).seed(seed);
        let plan_tally = Run::tally_of(&backends.engine.on(Backend::Cpu, None), &play)?;
        let boards = boards.repeat(if has_card { CARD_REPEATS } else { SOFTWARE_REPEATS });
        Ok(Self { seed, rules, boards, tally, plan: Plan::new(&play)?, plan_tally })
    }

    /// Compares a little of each kernel, and then loads every GPU. Gives the boards and the games a second.
    pub fn run(&self, backends: &Backends, loads: &mut [Load], verification: &mut Verification) -> Result<[f64; 2]> {
        let mut speed = [0.0; 2];
        verification.add(backends.compare_boards(&self.boards[..FRESH_BOARDS / 16], self.rules)?, |_| String::new());
        let plays = plays(self.seed, FRESH_GAMES);
        verification
            .add(backends.compare_games(Plan::new(&plays[self.seed as usize % plays.len()])?)?, |_| String::new());
        let run = |load: &mut Load| {
            let mut findings = Disagreements::default();
            (load.run(self, &mut findings), findings)
        };
        // What was found before a GPU failed may tell why it did.
        let (speeds, findings): (Vec<_>, Vec<_>) = side_by_side(&mut *loads, run).into_iter().unzip();
        for findings in findings {
            verification.add(findings, |_| String::new());
        }
        for of_one in speeds {
            let [boards, games] = of_one?;
            speed = [speed[0] + boards, speed[1] + games];
        }
        verification.bytes_covered = loads.iter().map(|load| load.memory.bytes()).sum();
        Ok(speed)
    }
}

impl Load {
    pub fn new(backends: &Backends, gpu: &'static Gpu, memory: Memory) -> Result<Self> {
        let repeats = if gpu.info.software { SOFTWARE_REPEATS } else { CARD_REPEATS };
        let resident = Resident::allocate(gpu, repeats * FRESH_BOARDS, backends.engine.thread_count())?;
        Ok(Self { name: backends.name_of(gpu), repeats, resident, launcher: GameLauncher::new(gpu)?, memory })
    }

    /// The memory holds a pattern through the first burst and its inverse through the second, so each bit is tried as 0 and 1.
    fn run(&mut self, round: &Round, findings: &mut Disagreements) -> Result<[f64; 2]> {
        let name = &self.name;
        let [pattern, inverse] = [false, true].map(|is_inverted| Pattern { seed: round.seed as u32, is_inverted });
        self.resident.upload(&round.boards[..self.repeats * FRESH_BOARDS])?;
        let expected = std::iter::repeat_n(round.tally, self.repeats).sum();

        self.memory.fill(pattern)?;
        let (boards, tally_speed) =
            burst(findings, &format!("{name}'s tally"), expected, || self.resident.count(round.rules))?;
        findings.note_words(name, self.memory.check(pattern)?);

        self.memory.fill(inverse)?;
        let (games, play_speed) =
            burst(findings, &format!("{name}'s simulation"), round.plan_tally, || self.launcher.simulate(round.plan))?;
        findings.note_words(name, self.memory.check(inverse)?);

        findings.boards = boards;
        findings.games = games;
        Ok([tally_speed, play_speed])
    }
}

/// Runs `kernel` again and again, and checks each result. Gives the records judged, and how many a second.
fn burst(
    findings: &mut Disagreements,
    name: &str,
    expected: Tally,
    mut kernel: impl FnMut() -> Result<Tally>,
) -> Result<(u64, f64)> {
    let started = Instant::now();
    let mut records = 0;
    while started.elapsed() < BURST {
        findings.compare_tally(name, kernel()?, expected);
        records += expected.boards();
    }
    Ok((records, records as f64 / started.elapsed().as_secs_f64()))
}
