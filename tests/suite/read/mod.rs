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
mod properties;
mod shapes;

use tictally::testing::Tuning;
use tictally::unstable::{Parsed, Reader, Run, Worker};
use tictally::{Board, Engine, Input, ReadOptions, Report, Result, Rules};

use crate::support::cpu;

/// A record's board, and its moves if it has them.
pub type Record = (Board, Option<Vec<tictally::unstable::Move>>);

pub fn read_with(engine: &Engine, input: Input) -> Result<(Vec<Record>, Report)> {
    let (run, mut all) = (Run::new(engine, Rules::Lines)?, Vec::new());
    let copy = |_: &mut Worker, Parsed { records, .. }: &Parsed| {
        Ok(records
            .boards
            .iter()
            .enumerate()
            .map(|(i, &board)| (board, records.moves(i).map(<[_]>::to_vec)))
            .collect::<Vec<_>>())
    };
    run.read(Reader::open(input)?, true, copy, |part, _| {
        all.extend(part);
        Ok(())
    })?;
    Ok((all, run.finish()))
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
