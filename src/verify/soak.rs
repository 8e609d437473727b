//! Keeping a GPU at full load, and checking all that it says.

use std::time::{Duration, Instant};

use super::compare::Backends;
use super::findings::{Findings, Verification};
use super::samples::{lopsided_boards, plays};
use crate::engine::{Backend, Engine, Run};
use crate::error::Result;
use crate::game::{Board, Rules, Tally, reference};
use crate::gpu::{GameLauncher, Gpu, Resident};
use crate::play::{Plan, Play};
use crate::threads::side_by_side;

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
/// A test is reported in this many intervals, or more where they would be over a minute long.
const INTERVALS: u32 = 10;
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

/// A stretch of a soak test.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// When it ended, from the start of the test.
    pub seconds: f64,
    /// The disagreements within it.
    pub disagreements: u64,
    /// The speed of the tally, summed over the GPUs.
    pub boards_per_second: f64,
    /// The speed of the simulation, summed over the GPUs.
    pub games_per_second: f64,
}

/// Fresh work with known answers.
struct Round {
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
struct Load {
    name: String,
    repeats: usize,
    resident: Resident,
    launcher: GameLauncher,
}

impl Verification {
    /// Runs the self-test, and then loads the GPUs with fresh data until `duration` is over.
    ///
    /// `on_interval` hears how each stretch went. A GPU that fails under the load ends the test, as a disagreement.
    pub fn soak(
        engine: &Engine,
        rule_sets: &[Rules],
        exhaustive: bool,
        duration: Duration,
        mut on_interval: impl FnMut(Interval),
    ) -> Result<Self> {
        let (started, watch) = (Instant::now(), engine.progress.watch());
        let mut verification = Self::of_machine(engine, rule_sets, exhaustive)?;
        let engine = engine.on(Backend::Gpu, None);
        let backends = Backends { engine: &engine, gpus: engine.open_gpus()?.gpus, levels: vec![engine.simd_level()] };
        let mut loads: Vec<_> = backends.gpus.iter().map(|gpu| Load::new(&backends, gpu)).collect::<Result<_>>()?;
        let interval_length = (duration / INTERVALS).min(LONGEST_INTERVAL);
        let (mut speeds, mut interval_start, mut reported) = (Vec::new(), Instant::now(), verification.disagreements);
        let mut rounds = (1..).zip(rule_sets.iter().cycle()).map(|(seed, &rules)| Round::new(&backends, seed, rules));
        let mut next = rounds.next();
        while let Some(round) = next.take().transpose()? {
            watch.check()?;
            // The next round is made meanwhile, so that the GPUs do not wait for it.
            let loaded = std::thread::scope(|scope| {
                _ = std::thread::Builder::new().spawn_scoped(scope, || next = rounds.next());
                round.run(&backends, &mut loads, &mut verification)
            });
            next = next.or_else(|| rounds.next());
            let is_over = loaded.is_err() || started.elapsed() >= duration;
            match loaded {
                Ok(speed) => speeds.push(speed),
                Err(error) => {
                    let mut findings = Findings::default();
                    findings.note(None, || format!("after {:.0} s: {error}", started.elapsed().as_secs_f64()));
                    verification.add(findings, |_| String::new());
                }
            }
            if is_over || interval_start.elapsed() >= interval_length {
                let mean =
                    |kind: usize| speeds.iter().map(|speed| speed[kind]).sum::<f64>() / speeds.len().max(1) as f64;
                on_interval(Interval {
                    seconds: started.elapsed().as_secs_f64(),
                    disagreements: verification.disagreements - reported,
                    boards_per_second: mean(0),
                    games_per_second: mean(1),
                });
                (speeds, interval_start, reported) = (Vec::new(), Instant::now(), verification.disagreements);
            }
            if is_over {
                break;
            }
        }
        Ok(verification)
    }
}

impl Round {
    fn new(backends: &Backends, seed: u64, rules: Rules) -> Result<Self> {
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
    fn run(&self, backends: &Backends, loads: &mut [Load], verification: &mut Verification) -> Result<[f64; 2]> {
        let mut speed = [0.0; 2];
        verification.add(backends.compare_boards(&self.boards[..FRESH_BOARDS / 16], self.rules)?, |_| String::new());
        let plays = plays(self.seed, FRESH_GAMES);
        verification
            .add(backends.compare_games(Plan::new(&plays[self.seed as usize % plays.len()])?)?, |_| String::new());
        for loaded in side_by_side(loads, |load| load.run(self)) {
            let (findings, [boards, games]) = loaded?;
            verification.add(findings, |_| String::new());
            speed = [speed[0] + boards, speed[1] + games];
        }
        Ok(speed)
    }
}

impl Load {
    fn new(backends: &Backends, gpu: &'static Gpu) -> Result<Self> {
        let repeats = if gpu.info.software { SOFTWARE_REPEATS } else { CARD_REPEATS };
        let resident = Resident::allocate(gpu, repeats * FRESH_BOARDS, backends.engine.thread_count())?;
        Ok(Self { name: backends.name_of(gpu), repeats, resident, launcher: GameLauncher::new(gpu)? })
    }

    fn run(&mut self, round: &Round) -> Result<(Findings, [f64; 2])> {
        let (name, mut findings) = (&self.name, Findings::default());
        self.resident.upload(&round.boards[..self.repeats * FRESH_BOARDS])?;
        let expected = std::iter::repeat_n(round.tally, self.repeats).sum();
        let (boards, tally_speed) =
            burst(&mut findings, &format!("{name}'s tally"), expected, || self.resident.count(round.rules))?;
        let (games, play_speed) = burst(&mut findings, &format!("{name}'s simulation"), round.plan_tally, || {
            self.launcher.simulate(round.plan)
        })?;
        Ok((Findings { boards, games, ..findings }, [tally_speed, play_speed]))
    }
}

/// Runs `kernel` again and again, and checks each result. Gives the records judged, and how many a second.
fn burst(
    findings: &mut Findings,
    name: &str,
    expected: Tally,
    mut kernel: impl FnMut() -> Result<Tally>,
) -> Result<(u64, f64)> {
    let (started, mut records) = (Instant::now(), 0);
    while started.elapsed() < BURST {
        findings.compare_tally(name, kernel()?, expected);
        records += expected.boards();
    }
    Ok((records, records as f64 / started.elapsed().as_secs_f64()))
}
