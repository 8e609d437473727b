//! One GPU's part of a soak test: launch after launch with no pause, and every answer checked.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tictally_formats::parallel::lock;
use tictally_rules::errors::Result;

use super::findings::{Disagreements, Suspect, Verification};
use super::placement;
use super::round::{FRESH_BOARDS, Round};
use super::speed::Account;
use crate::engine::Watch;
use crate::gpu::{Gpu, Landed, Pattern, Piece, Stress, Task};

/// How often the fresh boards are repeated. On a card they have to outgrow its caches.
const CARD_REPEATS: usize = 64;
const SOFTWARE_REPEATS: usize = 4;

/// What the threads of a soak test share.
pub struct Shared<'a> {
    pub verification: Mutex<&'a mut Verification>,
    /// The latest.
    pub round: Mutex<Arc<Round>>,
    pub started: Instant,
    pub duration: Duration,
    pub fail_fast: bool,
    pub watch: Watch<'a>,
    pub is_stopped: AtomicBool,
}

impl Shared<'_> {
    pub fn add(&self, findings: Disagreements) {
        self.is_stopped.fetch_or(self.fail_fast && findings.disagreements > 0, Relaxed);
        lock(&self.verification).add(findings, |_| String::new());
    }

    /// Whether the test is to end now, and not only once its time is over.
    pub fn is_cut_short(&self) -> bool {
        self.is_stopped.load(Relaxed) || self.watch.check().is_err()
    }
}

pub struct Load {
    suspect: Suspect,
    stress: Stress,
    memory: Vec<Piece>,
    /// That of the boards which the GPU holds.
    seed: u64,
}

#[derive(Clone, Copy)]
enum Kind {
    Tally,
    Play,
    Memory,
}

/// The mix is fixed, so that like cards can be compared by any of their speeds.
const TURNS: [Kind; 6] = [Kind::Tally, Kind::Memory, Kind::Memory, Kind::Play, Kind::Memory, Kind::Memory];
/// However short the test, each bit is tried as 0 and as 1, and the pieces that are kept are read again.
const LEAST_PASSES: u64 = 3;

impl Load {
    /// One that tests `bytes` of the memory of `gpu`. `host_share` is as for [`Piece::allocate`].
    pub fn new(suspect: Suspect, gpu: &'static Gpu, bytes: u64, host_share: Option<u64>) -> Result<Self> {
        let stress = Stress::new(gpu, FRESH_BOARDS, if gpu.info.software { SOFTWARE_REPEATS } else { CARD_REPEATS })?;
        let memory = Piece::allocate(gpu, bytes, host_share)?;
        Ok(Self { suspect, stress, memory, seed: 0 })
    }

    /// Fails if some of its memory seems to be the host's. Wrong words that it meets go to `shared`.
    pub fn check_placement(&mut self, shared: &Shared) -> Result<()> {
        self.seed = 0;
        placement::check(&mut self.stress, &self.memory, |faults| {
            let mut findings = Disagreements::default();
            findings.note_memory(&self.suspect, faults);
            shared.add(findings);
        })
    }

    /// Goes on until the time is over and the first passes are done, unless it is cut short.
    pub fn run(&mut self, shared: &Shared, account: &Mutex<Account>) -> Result<()> {
        let memory = self.memory.clone();
        let mut first_passes = (0..LEAST_PASSES).flat_map(|pass| tasks_of_pass(&memory, pass)).peekable();
        let mut later_passes = (LEAST_PASSES..).flat_map(|pass| tasks_of_pass(&memory, pass));
        for kind in TURNS.into_iter().cycle() {
            if shared.is_cut_short() || (shared.started.elapsed() >= shared.duration && first_passes.peek().is_none()) {
                break;
            }
            let task = match kind {
                Kind::Memory if memory.is_empty() => None,
                Kind::Memory => first_passes.next().or_else(|| later_passes.next()),
                kind => Some(self.task_of_round(kind, shared)?),
            };
            task.map_or(Ok(()), |task| self.stress.launch(task))?;
            if self.stress.is_full() {
                self.land(shared, account)?;
            }
        }
        // So that the last interval has both speeds.
        for kind in [Kind::Tally, Kind::Play] {
            let task = self.task_of_round(kind, shared)?;
            self.stress.launch(task)?;
        }
        while self.land(shared, account)? {}
        if first_passes.peek().is_none() {
            lock(&shared.verification).bytes_covered += memory.iter().map(Piece::bytes).sum::<u64>();
        }
        Ok(())
    }

    fn task_of_round(&mut self, kind: Kind, shared: &Shared) -> Result<Task> {
        let round = lock(&shared.round).clone();
        if let Kind::Play = kind {
            return Ok(Task::Play(round.plan, round.plan_tally));
        }
        if std::mem::replace(&mut self.seed, round.seed) != round.seed {
            self.stress.set_boards(&round.boards)?;
        }
        Ok(Task::Tally(round.rules, std::iter::repeat_n(round.tally, self.stress.repeats()).sum()))
    }

    /// Waits for the oldest task and checks it. Gives whether there was one.
    fn land(&mut self, shared: &Shared, account: &Mutex<Account>) -> Result<bool> {
        let Some(Landed { task, tally, faults }) = self.stress.land()? else { return Ok(false) };
        let mut findings = Disagreements::default();
        let account = &mut *lock(account);
        let done = match task {
            Task::Tally(_, expected) => {
                findings.boards = expected.boards();
                findings.compare_tally(&self.suspect.its("tally"), tally, expected);
                &mut account.boards
            }
            Task::Play(plan, expected) => {
                findings.games = plan.games;
                findings.compare_tally(&self.suspect.its("simulation"), tally, expected);
                &mut account.games
            }
            Task::Fill(..) | Task::Check(..) => {
                findings.note_memory(&self.suspect, faults);
                &mut account.words
            }
        };
        *done += tally.boards();
        shared.add(findings);
        Ok(true)
    }
}

/// Writes all of `memory` and then checks it, so that no cache still holds what is read. A piece that is kept is written
/// only in the first two passes.
fn tasks_of_pass(memory: &[Piece], pass: u64) -> impl Iterator<Item = Task> {
    let last_written = move |piece: &Piece| if piece.is_kept { pass.min(1) } else { pass };
    let written = memory.iter().filter(move |piece| last_written(piece) == pass);
    let fills = written.map(move |piece| Task::Fill(piece.clone(), Pattern::of_pass(pass)));
    fills.chain(memory.iter().map(move |piece| Task::Check(piece.clone(), Pattern::of_pass(last_written(piece)))))
}
