//! Comparing somebody's evaluator with the reference.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tictally_formats::parallel::{Sequencer, lock};
use tictally_formats::read::{Input, InputState, Reader, Records, VerdictList};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result, Setting};
use tictally_rules::game::{Board, Rules};
use tictally_rules::syntax::text::plural;

use super::agreement::{Agreement, expected};
use super::samples::{WORD_BATCHES, boards_for_a_shader, words_of_batch};
use crate::engine::{Engine, Parsed, Run, Worker};
use crate::gpu::{Gpu, Resident, Shader};

/// Compares your own evaluator with the reference, board by board.
///
/// ```
/// use tictally::verify::CrossCheck;
/// use tictally::{Engine, Input, Reader, Rules};
///
/// let engine = Engine::new();
/// let mut check = CrossCheck::of_verdicts(&engine, Rules::Lines, Input::text("x\ndraw\n"))?;
/// check.add(Reader::open(Input::text("XXXOO....\nXO.......\n"))?)?;
/// let found = check.finish()?;
/// assert_eq!((found.boards, found.disagreements), (2, 1));
/// assert_eq!(found.first[0].place.as_deref(), Some("text:2"));
/// # Ok::<(), tictally::Error>(())
/// ```
pub struct CrossCheck<'a> {
    job: Run<'a>,
    theirs: Theirs<'a>,
    found: Agreement,
}

enum Theirs<'a> {
    Verdicts(Box<Mutex<VerdictList<'a>>>),
    Shader(Shader, &'static Gpu),
}

impl<'a> CrossCheck<'a> {
    /// For `verdicts` on the records that will be added, in their order: the codes 0 to 4 in an array, or a code or an
    /// outcome's name to each line. It needs no GPU.
    pub fn of_verdicts(engine: &'a Engine, rules: Rules, verdicts: Input<'a>) -> Result<Self> {
        let theirs = Theirs::Verdicts(Box::new(Mutex::new(VerdictList::open(verdicts)?)));
        Ok(Self { job: Run::on_cpu(engine, rules)?, theirs, found: Agreement::default() })
    }

    /// For a `shader`, which runs on the engine's adapter whatever its back end.
    pub fn of_shader(engine: &'a Engine, rules: Rules, shader: &Shader) -> Result<Self> {
        let job = Run::testing_gpus(engine, rules)?;
        let [only] = job.gpus() else {
            return Err(Error::options("a shader is checked on one adapter at a time: name one"));
        };
        Ok(Self { theirs: Theirs::Shader(shader.clone(), only.gpu), job, found: Agreement::default() })
    }

    /// Compares the two on an input.
    pub fn add(&mut self, reader: Reader) -> Result<()> {
        if matches!(self.theirs, Theirs::Verdicts(_)) && reader.layout.skips() {
            let refusal = Diagnosis::new(Problem::BadOptions, "a record that is skipped may have a verdict, or none");
            return Err(Error::input(
                reader.name(),
                refusal.offer("have each count as invalid with", Setting::text("malformed", "invalid")),
            ));
        }
        let rules = self.job.rules;
        // The chunks take their verdicts from the list in turn.
        let turns = Sequencer::new(());
        let has_room = AtomicBool::new(self.found.has_room());
        let compare = |worker: &mut Worker, parsed: &Parsed| {
            let mut ticket = turns.ticket(worker.piece);
            let records = &parsed.records;
            let found = match &self.theirs {
                Theirs::Shader(shader, gpu) => {
                    drop(ticket);
                    compare_shader(shader, gpu, records, rules)?
                }
                Theirs::Verdicts(list) => {
                    let theirs =
                        ticket.pass(|()| lock(list).read(records.boards.len())).transpose()?.unwrap_or_default();
                    compare_codes(&theirs, records, rules)
                }
            };
            // To find a record's line takes a second, slow reading of its chunk.
            let unjudged = Some(found.boards as usize).filter(|&judged| judged < records.boards.len());
            let last = unjudged.or(found.first.last().filter(|_| has_room.load(Relaxed)).map(|last| last.index));
            Ok((last.map(|last| parsed.lines(last)).unwrap_or_default(), unjudged, found))
        };
        let add = |(lines, unjudged, mut found): (Vec<u64>, Option<usize>, Agreement), input: &InputState| {
            let place = |index: usize| Some(format!("{}:{}", input.name(), input.locate(*lines.get(index)?).1));
            for disagreement in &mut found.first {
                disagreement.place = place(disagreement.index);
            }
            self.found.add(found);
            has_room.store(self.found.has_room(), Relaxed);
            match (unjudged, &self.theirs) {
                (Some(index), Theirs::Verdicts(list)) => {
                    let cause = format!(
                        "it ends after {}, and has none for {}",
                        plural(self.found.boards, "verdict"),
                        place(index).unwrap_or_default()
                    );
                    Err(Error::input(
                        lock(list).name(),
                        Diagnosis::new(Problem::CutOff, cause).advise("give one verdict for each record"),
                    ))
                }
                _ => Ok(()),
            }
        };
        self.job.read(reader, true, compare, add)
    }

    /// Compares a shader on all pairs of masks and on boards with stray bits, or if `exhaustive` on all 2^32 words.
    pub fn add_all_boards(&mut self, exhaustive: bool) -> Result<()> {
        let Theirs::Shader(shader, gpu) = &self.theirs else {
            return Err(Error::options("verdicts are compared on the input that they are about: name it"));
        };
        let mut batches = 0..if exhaustive { WORD_BATCHES } else { 1 };
        let compare = |_: &mut Worker, (): &mut (), batch| {
            let boards: Vec<Board> = if exhaustive { words_of_batch(batch) } else { boards_for_a_shader() };
            self.job.engine.progress.advance(boards.len() as u64);
            compare_shader(shader, gpu, &Records::new(&boards, None), self.job.rules)
        };
        let add = |found| {
            self.found.add(found);
            Ok(())
        };
        self.job.spread(self.job.threads, || (), |()| Ok(batches.next()), compare, add)
    }

    /// What was found. It is an error if verdicts are left over, or if nothing was compared.
    pub fn finish(mut self) -> Result<Agreement> {
        if let Theirs::Verdicts(list) = &self.theirs {
            lock(list).check_end(self.found.boards)?;
        }
        if self.found.boards == 0 {
            return Err(Error::options("the input holds no board, so nothing was compared"));
        }
        self.found.report = self.job.report();
        Ok(self.found)
    }
}

impl std::fmt::Debug for CrossCheck<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CrossCheck").field("found", &self.found).finish_non_exhaustive()
    }
}

/// Compares as many `records` as there are codes for.
fn compare_codes(theirs: &[u8], records: &Records, rules: Rules) -> Agreement {
    let ours = expected(&records.boards[..theirs.len()], rules);
    if bytemuck::cast_slice::<_, u8>(&ours) == theirs {
        return Agreement::on(ours.len());
    }
    Agreement::of(&ours, theirs.iter().map(|&code| code.into()), rules, |index| records.get(index))
}

fn compare_shader(shader: &Shader, gpu: &'static Gpu, records: &Records, rules: Rules) -> Result<Agreement> {
    let mut resident = Resident::allocate(gpu, records.boards.len(), 1)?;
    resident.upload(records.boards)?;
    let theirs = resident.codes(shader.kernel(true)).map_err(|error| match error {
        Error::Gpu(cause) if gpu.has_timed_out() => {
            Error::Gpu(format!("{cause}: look for a loop that never ends in {}", shader.name()))
        }
        other => other,
    })?;
    Ok(Agreement::of(&expected(records.boards, rules), theirs.into_iter(), rules, |index| records.get(index)))
}
