//! Reading: every form, every ordinary variation of it, and every way to be wrong.

mod arrays;
#[cfg(feature = "arrow")]
mod columns;
mod compressed;
mod diagnoses;
mod errors;
mod fast_paths;
mod forms;
mod full_size;
pub mod properties;
mod shapes;

use tictally::testing::Tuning;
use tictally::{Board, Details, Engine, Input, Move, ReadOptions, Reader, Report, Result, Rules, Verdicts};

use crate::support::cpu;

/// A record's board, and its moves if it has them.
pub type Record = (Board, Option<Vec<Move>>);

pub fn read_with(engine: &Engine, input: Input) -> Result<(Vec<Record>, Report)> {
    let (job, mut all) = (engine.job(Rules::Lines)?, Vec::new());
    let copy = |verdicts: Verdicts| {
        let record = |(index, &board)| (board, verdicts.moves(index).map(<[Move]>::to_vec));
        verdicts.boards.iter().enumerate().map(record).collect::<Vec<_>>()
    };
    job.evaluate(Reader::open(input)?, Details::new().moves(true), copy, |part| {
        all.extend(part);
        Ok(())
    })?;
    Ok((all, job.finish()))
}

/// The boards in `bytes`, or the error, which must be the same from memory and from a stream in tiny chunks.
pub fn boards(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> std::result::Result<Vec<Board>, String> {
    let bytes = bytes.as_ref();
    let read = |engine: &Engine, input: Input| {
        let read = read_with(engine, input.options(options.clone())).map_err(|error| error.to_string());
        read.map(|(records, _)| records.into_iter().map(|(board, _)| board).collect::<Vec<_>>())
    };
    let in_place = read(&cpu(), Input::bytes("in", bytes));
    let tiny = cpu().threads(3).tuning(Tuning { chunk_bytes: Some(50), no_fast_path: true, ..Tuning::default() });
    assert_eq!(
        read(&tiny, Input::reader("in", bytes)),
        in_place,
        "{}",
        String::from_utf8_lossy(&bytes[..bytes.len().min(500)])
    );
    in_place
}
