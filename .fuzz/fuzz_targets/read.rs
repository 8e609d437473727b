//! Detection and every parser: no input may panic, or read differently in chunks or on the fast path.
//!
//! The last four bytes of the data are not text: they pick the format, two options and the size of a chunk.
#![no_main]

use tictally_formats::read::{FastPaths, InputState};
use tictally_formats::{Format, Input, Malformed, Notation, Quoting, ReadOptions, Reader, Report, SimdLevel, Wants};
use tictally_rules::{Board, Move, Result};

/// The fast path leaves the end of a chunk alone, so a short text is also tried repeated to this length.
const LONG_ENOUGH: usize = 1500;

/// A record's board, and its moves if it has them.
type Record = (Board, Option<Vec<Move>>);

/// `options` with the one that `choice` picks, if it picks any.
fn with_option(options: ReadOptions, choice: u8) -> ReadOptions {
    match choice % 32 {
        0 => options.cells(1, -1, 0),
        1 => options.cells(1, 2, 0),
        2 => options.notation(Notation::Moves).base(0),
        3 => options.base(1).pad([0, 10]),
        4 => options.columns("2-10"),
        5 => options.columns("a.b"),
        6 => options.header(choice < 128),
        8 => options.game("game"),
        9 => options.game("1"),
        10 => options.planes("x,o"),
        11 => options.planes("empty,o,x"),
        12 => options.relative(true),
        13 => options.extract(true),
        14 => options.notation(Notation::Boards),
        15 => options.columns("games.*.moves"),
        16 => options.columns("*"),
        17 => options.columns("*.*"),
        18 => options.columns("choices.0.text"),
        19 => options.columns("moves"),
        20 => options.ply("ply"),
        21 => options.delimiter(["/", "tab", "space", "="][usize::from(choice >> 6)]),
        22 => options.quoting(Quoting::ALL[usize::from(choice >> 5) % Quoting::ALL.len()]),
        23 => options.eos(["</s>", "10", "9", "0"][usize::from(choice >> 6)]),
        24 => options.opener(["o", "1"][usize::from(choice >> 7)]),
        25 => options.mover(["o", "1"][usize::from(choice >> 7)]),
        26 => options.columns("2..-2"),
        _ => options,
    }
}

fn options(choice: u8, more: [u8; 2]) -> ReadOptions {
    let options = ReadOptions::new().malformed(Malformed::ALL[usize::from(choice) % Malformed::ALL.len()]);
    let options = Format::ALL.get(usize::from(choice >> 4)).copied().into_iter().fold(options, ReadOptions::format);
    more.into_iter().fold(options, with_option)
}

#[derive(Clone, Copy)]
struct Way {
    fast: Option<FastPaths>,
    chunk_bytes: usize,
    keeps_moves: bool,
}

/// The records and the number of those skipped.
fn records(input: Input, way: Way) -> Result<(Vec<Record>, u64)> {
    let reader = Reader::open(input)?;
    let mut parser = reader.parser(way.keeps_moves, way.fast);
    let mut state = InputState::new(reader.name(), &reader.layout);
    let mut report = Report::default();
    let mut all = Vec::new();
    while parser.advance(way.chunk_bytes)?.is_some() {
        let summary = parser.parse();
        let records = parser.records();
        state.add(records.boards.len(), summary, &mut report)?;
        for (index, &board) in records.boards.iter().enumerate() {
            all.push((board, records.moves(index).filter(|_| way.keeps_moves).map(<[Move]>::to_vec)));
        }
    }
    reader.close(&state, &mut report)?;
    Ok((all, report.skipped))
}

fn read(input: Input, way: Way) -> Result<(Vec<Record>, u64), String> {
    records(input, way).map_err(|error| error.to_string())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[ref text @ .., choice, first, second, chunk] = data else { return };
    let text = text.repeat(if chunk % 2 == 0 { LONG_ENOUGH / text.len().max(8) + 1 } else { 1 });
    let options = options(choice, [first, second]);
    let wants = match first % 32 {
        7 => Wants::new().label("class"),
        27 => Wants::new().grade("2"),
        _ => Wants::new(),
    };
    let in_place = || Input::bytes("in", &text).options(options.clone()).wants(wants.clone());
    let stream = Input::reader("in", &text[..]).options(options.clone()).wants(wants.clone());

    let level = SimdLevel::best().require().unwrap();
    let fast = |prefers_fields| Some(FastPaths { level, prefers_fields });
    let usual = Way { fast: fast(false), chunk_bytes: 1 << 18, keeps_moves: true };
    let plain = read(in_place(), Way { fast: None, ..usual });
    assert_eq!(read(in_place(), usual), plain, "on the fast path");
    assert_eq!(read(in_place(), Way { fast: fast(true), ..usual }), plain, "field by field");
    let chunks = Way { fast: fast(chunk % 8 < 4), chunk_bytes: 1 + usize::from(chunk), ..usual };
    assert_eq!(read(if chunk % 4 < 2 { in_place() } else { stream }, chunks), plain, "in chunks");

    match plain {
        Err(error) => assert!(!error.contains(|letter: char| letter.is_control() && letter != '\n')),
        Ok((records, skipped)) => {
            // A count keeps no moves, and the fast path then has another way to the boards.
            let boards = records.into_iter().map(|(board, _)| (board, None)).collect();
            assert_eq!(
                read(in_place(), Way { keeps_moves: false, ..usual }),
                Ok((boards, skipped)),
                "with no moves kept"
            );
            Reader::open(in_place()).and_then(Reader::sniff).expect("what can be read can be sniffed");
        }
    }
});
