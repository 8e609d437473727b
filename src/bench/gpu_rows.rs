//! The rows that run on a GPU.

use std::cell::RefCell;
use std::rc::Rc;

use tictally_rules::errors::Result;
use tictally_rules::game::{Rules, Tally};
use tictally_rules::play::Plan;

use super::data::Workload;
use super::measurement::Trial;
use super::race::Contestant;
use super::row::Row;
use crate::engine::Engine;
use crate::gpu::{GameLauncher, Gpu, Kernel, Resident};

const RULES: Rules = Rules::Lines;

/// A contestant for each of `rows` on `gpu`, which is that of `engine`. `yours` is the user's kernel, if that is right.
pub fn contestants<'a>(
    engine: &'a Engine,
    gpu: &'static Gpu,
    rows: &[Row],
    sample: &'a Workload,
    yours: Option<Kernel>,
) -> Result<Vec<Contestant<'a>>> {
    let boards = sample.boards;
    let adapter = Some(gpu.info.index);
    let allocate = || Resident::allocate(gpu, boards.len(), engine.thread_count());
    let mut resident = allocate()?;
    resident.upload(boards)?;
    resident.start_timing()?;
    // The rows share the corpus, and the one that it is copied to.
    let copies = rows.contains(&Row::GpuCopy) || rows.contains(&Row::GpuUpload);
    let corpora = Rc::new(RefCell::new((resident, copies.then(allocate).transpose()?)));
    let is_right = |tally| tally == sample.tally;

    let contestant = |&row: &Row| {
        let corpora = corpora.clone();
        Ok(match row {
            Row::GpuRead => {
                // The kernel's four counters wrap, but their sum is that of all the words.
                let expected = boards.iter().fold(0u32, |sum, &board| sum.wrapping_add(bytemuck::cast(board)));
                let is_sum = move |sums: Tally| sums.boards() as u32 == expected;
                Contestant::new(row, adapter, move || kernel_trial(&mut corpora.borrow_mut().0, Kernel::Read, is_sum))
            }
            Row::GpuTally | Row::GpuTallySimple => {
                let kernel = if row == Row::GpuTally { Kernel::Tally(RULES) } else { Kernel::TallySimple(RULES) };
                Contestant::new(row, adapter, move || kernel_trial(&mut corpora.borrow_mut().0, kernel, is_right))
            }
            Row::GpuTallyYours => Contestant::new(row, adapter, move || match yours {
                Some(kernel) => kernel_trial(&mut corpora.borrow_mut().0, kernel, is_right),
                None => Trial::of(|| Ok(()), |()| Ok(false)),
            }),
            Row::GpuCopy | Row::GpuUpload => Contestant::new(row, adapter, move || {
                let (source, Some(target)) = &mut *corpora.borrow_mut() else {
                    unreachable!("it is made for these rows")
                };
                target.clear()?;
                let mut is_on_device_clock = false;
                let fill = || match row {
                    Row::GpuCopy => source.copy_to(target).map(|is_timed| is_on_device_clock = is_timed),
                    _ => target.upload(boards),
                };
                let wall = Trial::of(fill, |()| Ok(true))?.wall;
                let device = if is_on_device_clock { source.device_time()? } else { None };
                Ok(Trial { wall, device, is_correct: is_right(target.count(RULES)?) })
            }),
            Row::GpuEndToEnd => Contestant::new(row, adapter, move || {
                Trial::of(|| engine.count(boards, RULES), |report| Ok(is_right(report.tally)))
            }),
            _ => {
                let expected = sample.games_tally(engine)?;
                let plan = Plan::new(&sample.play())?;
                let mut launcher = GameLauncher::new(gpu)?;
                Contestant::new(row, adapter, move || {
                    Trial::of(|| launcher.simulate(plan), |tally| Ok(tally == expected))
                })
            }
        })
    };
    let mut contestants: Vec<Contestant> = rows.iter().map(contestant).collect::<Result<_>>()?;
    for contestant in &mut contestants {
        contestant.is_on_card = !gpu.info.software;
    }
    Ok(contestants)
}

fn kernel_trial(resident: &mut Resident, kernel: Kernel, is_right: impl Fn(Tally) -> bool) -> Result<Trial> {
    let trial = Trial::of(|| resident.run(kernel), |tally| Ok(is_right(tally)))?;
    Ok(Trial { device: resident.device_time()?, ..trial })
}
