//! The rows that run on a GPU.

use super::data::Sample;
use super::measurement::{Measurement, Trial};
use super::row::Row;
use crate::engine::Engine;
use crate::error::Result;
use crate::game::{Rules, Tally};
use crate::gpu::{Dealer, Kernel, Resident};
use crate::play::Plan;

const RULES: Rules = Rules::Lines;
/// The simple tally is one dispatch, and four times this would near a desktop's watchdog.
const LONGEST_DISPATCH_SECONDS: f64 = 0.1;

/// Adds a measurement for each of `rows` to `results`. A row on which the device fails is added as wrong.
pub fn measure(
    engine: &Engine,
    rows: &[Row],
    sample: &Sample,
    on_row: &mut impl FnMut(Row, usize),
    results: &mut Vec<Measurement>,
) -> Result<()> {
    let (gpu, boards) = (engine.open_gpu()?, sample.boards);
    let mut resident = engine.upload(boards)?;
    resident.start_timing()?;
    let is_right = |tally| tally == sample.tally;
    for &row in rows {
        let so_far = results.iter().filter(|it| (it.name, it.adapter) == (row, Some(gpu.info.index)));
        let is_slow = so_far.flat_map(|it| &it.samples).any(|&seconds| seconds > LONGEST_DISPATCH_SECONDS);
        if row == Row::GpuTallySimple && is_slow && !gpu.info.software {
            continue;
        }
        on_row(row, boards.len());
        let take = |trial: &mut dyn FnMut() -> Result<Trial>| {
            Measurement::take(row, Some(gpu.info.index), boards.len(), trial)
        };
        let measured = match row {
            Row::GpuRead => {
                // The kernel's four counters wrap, but their sum is that of all the words.
                let expected = boards.iter().fold(0u32, |sum, &board| sum.wrapping_add(bytemuck::cast(board)));
                take(&mut || kernel_trial(&mut resident, Kernel::Read, |sums| sums.boards() as u32 == expected))
            }
            Row::GpuTally => take(&mut || kernel_trial(&mut resident, Kernel::Tally(RULES), is_right)),
            Row::GpuTallySimple => take(&mut || kernel_trial(&mut resident, Kernel::TallySimple(RULES), is_right)),
            Row::GpuCopy | Row::GpuUpload => {
                let mut target = Resident::allocate(gpu, boards.len())?;
                take(&mut || {
                    target.clear()?;
                    let fill = || if row == Row::GpuCopy { resident.copy_to(&target) } else { target.upload(boards) };
                    let trial = Trial::of(fill, |()| Ok(true))?;
                    Ok(Trial { is_correct: is_right(target.count(RULES)?), ..trial })
                })
            }
            Row::GpuEndToEnd => {
                take(&mut || Trial::of(|| engine.count(boards, RULES), |report| Ok(is_right(report.tally))))
            }
            _ => {
                let (expected, plan, mut dealer) =
                    (sample.games_tally(engine)?, Plan::new(&sample.play())?, Dealer::new(gpu)?);
                take(&mut || Trial::of(|| dealer.simulate(plan), |tally| Ok(tally == expected)))
            }
        };
        if !gpu.is_sound() {
            results.push(take(&mut || Trial::of(|| Ok(()), |()| Ok(false)))?);
        }
        results.push(measured?);
    }
    Ok(())
}

fn kernel_trial(resident: &mut Resident, kernel: Kernel, is_right: impl Fn(Tally) -> bool) -> Result<Trial> {
    let trial = Trial::of(|| resident.run(kernel), |tally| Ok(is_right(tally)))?;
    Ok(Trial { device: resident.device_time()?, ..trial })
}
