//! The rows that run on the CPU.

use tictally_formats::parallel::side_by_side;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules, Tally};

use super::data::{Workload, reference_tally};
use super::measurement::Trial;
use super::race::Contestant;
use super::row::Row;
use crate::cpu;
use crate::engine::{Backend, Engine, Run};

/// A thread takes longer to start than fewer boards take to tally.
const BOARDS_PER_THREAD: usize = 1 << 19;

pub fn contestant<'a>(engine: &Engine, row: Row, sample: &'a Workload) -> Result<Contestant<'a>> {
    let boards = sample.boards;
    let level = engine.simd_level().require()?;
    let part_boards = boards.len().div_ceil(engine.thread_count()).max(BOARDS_PER_THREAD);
    Ok(match row {
        Row::CpuRead => {
            let expected = boards.iter().fold(0u16, |sum, board| sum.wrapping_add(board.x).wrapping_add(board.o));
            let read = move || Ok(side_by_side(boards.chunks(part_boards), |part| cpu::checksum(level, part)));
            let is_right = move |sums: Vec<u16>| Ok(sums.into_iter().fold(0, u16::wrapping_add) == expected);
            Contestant::new(row, None, move || Trial::of(read, is_right))
        }
        Row::CpuReference | Row::CpuTally => {
            let kernel = move |part: &[Board]| {
                if row == Row::CpuTally { cpu::tally(level, part, Rules::Lines) } else { reference_tally(part) }
            };
            let count = move || Ok(side_by_side(boards.chunks(part_boards), kernel).into_iter().sum::<Tally>());
            Contestant::new(row, None, move || Trial::of(count, |tally| Ok(tally == sample.tally)))
        }
        _ => {
            let expected = sample.games_tally(engine)?;
            let engine = engine.on(Backend::Cpu, None);
            Contestant::new(row, None, move || {
                Trial::of(|| Run::tally_of(&engine, &sample.play()), |tally| Ok(tally == expected))
            })
        }
    })
}
