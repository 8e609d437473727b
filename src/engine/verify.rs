//! Comparing every kernel with the reference.

use std::fmt::Display;

use super::{Backend, ChunkStart, Engine, Parsed, Report, Run, Worker};
use crate::game::{Board, Game, Outcome, Rules, Tally, reference};
use crate::gpu::{Dealer, Kernel};
use crate::play::threefry::threefry;
use crate::play::{Plan, Play, Policy, Set};
use crate::read::Reader;
use crate::simd::SimdLevel;
use crate::{Result, cpu};

/// How many disagreements are named.
const EXAMPLES: usize = 10;
const WORDS_AT_A_TIME: u64 = 1 << 21;
/// Enough to pass through every slot of a ring, and then some.
const LOPSIDED_BOARDS: usize = 7_000_003;
const GAMES: u64 = 40_000;
const LONG_DISPATCH_BOARDS: usize = 20_000_000;
const LONG_DISPATCH_GAMES: u64 = 1 << 23;
const REPEATS: usize = 20;

/// What a comparison found.
#[derive(Debug, Default)]
pub struct Verification {
    /// Boards are counted once for each rule set under which they were judged.
    pub boards: u64,
    pub games: u64,
    /// Boards, games and tallies on which some kernel differs from the reference.
    pub disagreements: u64,
    pub examples: Vec<String>,
    pub instruction_sets: Vec<SimdLevel>,
    pub report: Report,
}

/// The same for one batch. An example may have the index of its board.
#[derive(Default)]
struct Findings {
    boards: u64,
    disagreements: u64,
    examples: Vec<(Option<u64>, String)>,
}

impl Findings {
    fn note(&mut self, index: Option<usize>, describe: impl FnOnce() -> String) {
        self.disagreements += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push((index.map(|index| index as u64), describe()));
        }
    }

    fn compare_tally(&mut self, kernel: impl Display, found: Tally, expected: Tally) {
        if found != expected {
            self.note(None, || format!("{kernel} counts {found:?}, the reference {expected:?}"));
        }
    }
}

impl Verification {
    /// Compares the kernels on the records of each reader that `inputs` passes to its argument.
    pub fn of_inputs(
        engine: &Engine,
        rules: Rules,
        inputs: impl FnOnce(&mut dyn FnMut(Reader) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let engine = engine.on(Backend::Gpu, None);
        let run = Run::new(&engine, rules)?;
        let levels = [engine.simd_level()];
        let mut verification = Self { instruction_sets: levels.into(), ..Self::default() };
        let check = |worker: &mut Worker, parsed: &Parsed| {
            let mut findings = compare_boards(worker, &engine, &levels, parsed.records.boards, rules)?;
            let last = findings.examples.iter().filter_map(|(index, _)| *index).max();
            let lines = last.map(|last| parsed.lines(last as usize)).unwrap_or_default();
            findings.examples.iter_mut().for_each(|(at, _)| *at = at.map(|index| lines[index as usize]));
            Ok(findings)
        };
        inputs(&mut |reader| {
            run.read(reader, false, check, |findings, start: &ChunkStart| {
                verification.add(findings, |line| format!("{}:{}: ", start.name, start.line(line)));
                Ok(())
            })
        })?;
        Ok(Self { report: run.finish(), ..verification })
    }

    /// Tests this machine: on all pairs of masks and stray bits, or if `exhaustive` on all 2^32 words;
    /// on lopsided tallies; and on generated games.
    pub fn of_machine(engine: &Engine, rule_sets: &[Rules], exhaustive: bool) -> Result<Self> {
        let levels = engine.simd.map_or_else(SimdLevel::available, |level| vec![level]);
        let engine = engine.on(Backend::Gpu, None);
        let run = Run::new(&engine, Rules::Lines)?;
        let mut verification = Self { instruction_sets: levels.clone(), ..Self::default() };

        let word_batches = if exhaustive { (1 << 32) / WORDS_AT_A_TIME } else { 0 };
        let mut batches = rule_sets.iter().flat_map(|&rules| (0..2 + word_batches).map(move |batch| (rules, batch)));
        let check = |worker: &mut Worker, (): &mut (), (rules, batch): (Rules, u64)| {
            let boards: Vec<_> = match batch.checked_sub(2) {
                None if batch == 0 => mask_pairs_and_stray_bits().collect(),
                None => lopsided_boards().collect(),
                Some(batch) => {
                    (0..WORDS_AT_A_TIME).map(|i| Board::from_word((batch * WORDS_AT_A_TIME + i) as u32)).collect()
                }
            };
            engine.progress.advance(boards.len() as u64);
            compare_boards(worker, &engine, &levels, &boards, rules)
        };
        run.spread(
            run.threads,
            || (),
            |_, ()| Ok(batches.next()),
            check,
            |findings| {
                verification.add(findings, |_| String::new());
                Ok(())
            },
        )?;

        let mut dealer = Dealer::new(engine.open_gpu()?)?;
        for play in plays() {
            verification.add(compare_games(&mut dealer, &levels, Plan::new(&play)?)?, |_| String::new());
            verification.games += GAMES;
        }
        verification.add(compare_long_dispatches(&engine, &mut dealer, rule_sets)?, |_| String::new());
        Ok(Self { report: run.finish(), ..verification })
    }

    fn add(&mut self, findings: Findings, place: impl Fn(u64) -> String) {
        self.boards += findings.boards;
        self.disagreements += findings.disagreements;
        let examples = findings.examples.into_iter().map(|(at, text)| at.map(&place).unwrap_or_default() + &text);
        self.examples.extend(examples.take(EXAMPLES - self.examples.len()));
    }
}

fn compare_boards(
    worker: &mut Worker,
    engine: &Engine,
    levels: &[SimdLevel],
    boards: &[Board],
    rules: Rules,
) -> Result<Findings> {
    let expected: Vec<Outcome> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
    let mut findings = Findings { boards: boards.len() as u64, ..Findings::default() };
    let ring = worker.ring(engine.open_gpu()?);
    let mut verdicts = vec![("the GPU".to_string(), ring.verdicts(boards, rules)?)];
    let mut tallies = Vec::new();
    for (name, kernel) in
        [("the GPU's tally", Kernel::Tally(rules)), ("the GPU's simple tally", Kernel::TallySimple(rules))]
    {
        ring.push(kernel, &mut &*boards, false)?;
        tallies.push((name.to_string(), ring.finish(kernel)?));
    }
    for level in levels {
        verdicts.push((format!("the CPU ({level})"), cpu::verdicts(level.require()?, boards, rules)));
        tallies.push((format!("the CPU's tally ({level})"), cpu::tally(level.require()?, boards, rules)));
    }
    verdicts.retain(|(_, found)| *found != expected);
    for (index, (board, expected)) in boards.iter().zip(&expected).enumerate().take_while(|_| !verdicts.is_empty()) {
        if let Some((kernel, found)) = verdicts.iter().find(|(_, found)| found[index] != *expected) {
            let (Board { x, o }, found) = (board, found[index]);
            findings.note(Some(index), || {
                format!("{board} (masks {x:#06x} {o:#06x}, rules {rules}) is {found} to {kernel}, {expected} to the reference")
            });
        }
    }
    let expected = expected.into_iter().collect();
    tallies.into_iter().for_each(|(kernel, found)| findings.compare_tally(kernel, found, expected));
    Ok(findings)
}

fn compare_games(dealer: &mut Dealer, levels: &[SimdLevel], plan: Plan) -> Result<Findings> {
    let expected: Vec<Game> = (0..plan.games).map(|i| plan.game(plan.start + i)).collect();
    let expected_tally = expected.iter().map(|game| reference::judge(game.board, Rules::Lines)).collect();
    let mut findings = Findings::default();
    let mut compare = |kernel: &str, games: &[Game], tally| {
        if games.len() != expected.len() {
            findings.note(None, || format!("{kernel} made {} games of {}", games.len(), expected.len()));
        }
        for ((number, found), expected) in (plan.start..).zip(games).zip(&expected).filter(|((_, a), b)| a != b) {
            findings.note(None, || {
                format!("game {number} is {:?} to {kernel}, {:?} to the reference", found.moves(), expected.moves())
            });
        }
        findings.compare_tally(format_args!("the simulation on {kernel}"), tally, expected_tally);
    };
    let mut games = Vec::new();
    dealer.generate(plan, &mut games)?;
    compare("the GPU", &games, dealer.simulate(plan)?);
    for level in levels {
        cpu::generate(level.require()?, &plan, &mut games);
        compare(&format!("the CPU ({level})"), &games, cpu::simulate(level.require()?, &plan));
    }
    Ok(findings)
}

/// A card gets so many workgroups that only a very large dispatch takes a kernel's loop past its first turn.
fn compare_long_dispatches(engine: &Engine, dealer: &mut Dealer, rule_sets: &[Rules]) -> Result<Findings> {
    let boards: Vec<_> = lopsided_boards().take(LONG_DISPATCH_BOARDS / REPEATS).collect();
    let (mut resident, mut findings) = (engine.upload(&boards.repeat(REPEATS))?, Findings::default());
    for &rules in rule_sets {
        let once: Tally = boards.iter().map(|&board| reference::judge(board, rules)).collect();
        findings.compare_tally("the GPU's long tally", resident.count(rules)?, [once; REPEATS].into_iter().sum());
    }
    // The CPU's kernel stands in for the reference, with which it has just been compared.
    let plan = Plan::new(&Play::new(LONG_DISPATCH_GAMES))?;
    let expected = cpu::simulate(engine.simd_level().require()?, &plan);
    findings.compare_tally("the GPU's long simulation", dealer.simulate(plan)?, expected);
    Ok(findings)
}

fn mask_pairs_and_stray_bits() -> impl Iterator<Item = Board> {
    let with_stray_bit = |board: Board| {
        (9..16)
            .flat_map(move |bit| [Board { x: board.x | 1 << bit, ..board }, Board { o: board.o | 1 << bit, ..board }])
    };
    (0..Board::KEYS).map(Board::from_key).chain(Set::Boards.boards().flat_map(with_stray_bit))
}

/// Shuffled boards with far more of each outcome than of the next. Among all boards X and O win
/// equally often, so a kernel that swapped their counters would pass.
fn lopsided_boards() -> impl Iterator<Item = Board> {
    let by_outcome: Vec<Vec<Board>> = Outcome::ALL
        .iter()
        .map(|&outcome| Set::Boards.boards().filter(|it| it.outcome(Rules::XFirst) == outcome).collect())
        .collect();
    (0..LOPSIDED_BOARDS as u32).map(move |i| {
        let [coins, pick] = threefry([0, 0], [i, 0]);
        let boards = &by_outcome[(coins % 31 + 1).ilog2() as usize];
        boards[pick as usize % boards.len()]
    })
}

/// Every variant of the play kernel, across the game at which the counter's high word changes.
fn plays() -> impl Iterator<Item = Play> {
    use Policy::{Mixed, Perfect, Random};
    let policies = [(Random, Random), (Perfect, Random), (Random, Perfect), (Mixed(0.3), Mixed(0.8))];
    let play = Play::new(GAMES).seed(0x0123_4567_89AB_CDEF).start((1 << 32) - GAMES / 3);
    policies.into_iter().flat_map(move |(x, o)| [0.0, 0.25].map(|share| play.x_policy(x).o_policy(o).unfinished(share)))
}
