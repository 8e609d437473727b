//! Detection and every parser: no input may panic, or read differently in chunks or on the fast path.
#![no_main]

use tictally::unstable::{Parsed, Reader, Run, SetIf, Tuning, Worker};
use tictally::{Backend, Board, Engine, Format, Input, Malformed, Notation, ReadOptions, Rules};

/// The fast path leaves the end of a chunk alone, so a short text is also tried repeated to this length.
const LONG_ENOUGH: usize = 1500;

fn options(choice: u8, flags: u8) -> ReadOptions {
    let options = ReadOptions::new().malformed(Malformed::ALL[usize::from(choice) % Malformed::ALL.len()]);
    let options = options.set_if(Format::ALL.get(usize::from(choice >> 4)).copied(), ReadOptions::format);
    match flags % 16 {
        0 => options.cells(1, -1, 0),
        1 => options.cells(1, 2, 0),
        2 => options.notation(Notation::Moves).base(0),
        3 => options.base(1).pad([0, 10]),
        4 => options.columns("2-10"),
        5 => options.columns("a.b"),
        6 => options.header(flags < 128),
        7 => options.label("class"),
        _ => options,
    }
}

/// The boards and the number of records skipped, or the error.
fn read(input: Input, tuning: Tuning) -> Result<(Vec<Board>, u64), String> {
    let (engine, mut boards) = (Engine::new().backend(Backend::Cpu).threads(1).tuning(tuning), Vec::new());
    let run = Run::new(&engine, Rules::Lines).unwrap();
    let copy = |_: &mut Worker, parsed: &Parsed| Ok(parsed.records.boards.to_vec());
    let read = Reader::open(input).and_then(|reader| {
        run.read(reader, true, copy, |part, _| {
            boards.extend(part);
            Ok(())
        })
    });
    read.map(|()| (boards, run.finish().skipped)).map_err(|error| error.to_string())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [text @ .., choice, flags, chunk] = data else { return };
    let text = text.repeat(if chunk % 2 == 0 { LONG_ENOUGH / text.len().max(8) + 1 } else { 1 });
    let input = || Input::bytes("in", &text).options(options(*choice, *flags));

    let plain = read(input(), Tuning { no_fast_path: true, ..Tuning::default() });
    assert_eq!(read(input(), Tuning::default()), plain, "on the fast path");
    assert_eq!(read(input(), Tuning { chunk_bytes: Some(1 + usize::from(*chunk)), ..Tuning::default() }), plain);
    assert!(!plain.err().unwrap_or_default().contains(|c: char| c.is_control() && c != '\n'));
});
