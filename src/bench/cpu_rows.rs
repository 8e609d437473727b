//! The rows that run on the CPU.

use super::data::{Sample, reference_tally};
use super::measurement::{Measurement, Trial};
use super::row::Row;
use crate::cpu;
use crate::engine::{Backend, Engine};
use crate::error::Result;
use crate::game::{Board, Rules, Tally};

/// A thread takes longer to start than fewer boards take to tally.
const BOARDS_PER_THREAD: usize = 1 << 19;

pub fn measure(engine: &Engine, row: Row, sample: &Sample) -> Result<Measurement> {
    let (boards, level, threads) = (sample.boards, engine.simd_level().require()?, engine.thread_count());
    let take = |trial: &dyn Fn() -> Result<Trial>| Measurement::take(row, None, boards.len(), trial);
    let tally_by = |kernel: &(dyn Fn(&[Board]) -> Tally + Sync)| {
        take(&|| {
            Trial::of(
                || Ok(in_parts(boards, threads, kernel)),
                |parts| Ok(parts.into_iter().sum::<Tally>() == sample.tally),
            )
        })
    };
    match row {
        Row::CpuRead => {
            let expected = boards.iter().fold(0u16, |sum, board| sum.wrapping_add(board.x).wrapping_add(board.o));
            let read = || Ok(in_parts(boards, threads, &|part| cpu::checksum(level, part)));
            take(&|| Trial::of(read, |sums| Ok(sums.into_iter().fold(0, u16::wrapping_add) == expected)))
        }
        Row::CpuReference => tally_by(&reference_tally),
        Row::CpuTally => tally_by(&|part| cpu::tally(level, part, Rules::Lines)),
        _ => {
            let (expected, engine) = (sample.games_tally(engine)?, engine.on(Backend::Cpu, None));
            take(&|| Trial::of(|| engine.simulate(&sample.play()), |report| Ok(report.tally == expected)))
        }
    }
}

/// Runs `kernel` on an equal part of `boards` for each thread.
fn in_parts<T: Send>(boards: &[Board], threads: usize, kernel: &(dyn Fn(&[Board]) -> T + Sync)) -> Vec<T> {
    let mut parts = boards.chunks(boards.len().div_ceil(threads).max(BOARDS_PER_THREAD));
    std::thread::scope(|scope| {
        let own = parts.next();
        let helpers: Vec<_> = parts.map(|part| scope.spawn(move || kernel(part))).collect();
        own.map(kernel).into_iter().chain(helpers.into_iter().flat_map(|helper| helper.join())).collect()
    })
}
