//! Each fast path runs on the files that it is for, and reads what the plain parser does.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tictally::testing::Tuning;
use tictally::{Details, Reader, Verdicts, Wants};
use tictally::{Input, Malformed, Notation, ReadOptions, Rules, SimdLevel};

use super::full_size::{Played, played};
use super::properties::seeded;
use super::read_with;
use crate::support::{board, cpu, npy};

type Row = fn(Played) -> String;

fn id(game: Played) -> String {
    format!("{:x}", (game.id as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (game.id % 40))
}

fn prose(game: Played, [quote, line_end]: [&str; 2]) -> String {
    let words = ["you", "play", "then,", quote, "corner", "é", line_end, "{a}", "[1]"];
    (0..game.id * 7 % 60).map(|word| words[(game.id + word * word) % words.len()]).collect::<Vec<_>>().join(" ")
}

fn quoted(game: Played) -> String {
    format!("\"{}\"", prose(game, ["\"\"", "\n"]))
}

fn object(game: Played) -> String {
    let (prompt, score) = (prose(game, ["\\\"", "\\n\\u00e9"]), game.id as f64 / -7.0);
    let game = format!(r#"{{"moves": [{}]}}, "label": "{}""#, game.list(", "), game.id % 3);
    format!(r#"{{"prompt": "{prompt}", "meta": {{"a": [{score}, 1e-3, null, {{}}, []]}}, "game": {game}}}"#)
}

/// A header, a row and a footer. No whole row is like another.
const FILES: [(&str, Row, &str); 9] = [
    (
        "id,moves,label\n",
        |it| {
            format!(
                "{},\"[{}]\",0\n",
                id(it),
                it.plies(", ", |ply| format!(r#"{{""row"": {}, ""col"": {}}}"#, ply.row, ply.col))
            )
        },
        "",
    ),
    ("id,label,board\n", |it| format!("{},{},{}\n", id(it), it.id % 3, it.board()), ""),
    ("board;label;id\r\n", |it| format!("{};{};{}\r\n", it.draw("$$$$$$$$$", ["X", "O", " "]), it.id % 3, id(it)), ""),
    ("prompt,moves,label\n", |it| format!("{},\"[{}]\",{}\n", quoted(it), it.list(", "), it.id % 3), ""),
    ("label\tmoves\tprompt\r\n", |it| format!("{}\t{}\t{}\r\n", it.id % 3, it.list(" "), quoted(it)), ""),
    (
        "id,c1,c2,c3,c4,c5,c6,c7,c8,c9,label\n",
        |it| format!("{},{}0\n", id(it), it.draw("$,$,$,$,$,$,$,$,$,", ["x", "o", "b"])),
        "",
    ),
    ("", |it| object(it) + "\n", ""),
    ("", |it| object(it).replace(", \"", ",\n  \"") + "\n", ""),
    ("[\n", |it| object(it) + ",\n", "{\"game\": {\"moves\": [0, 4]}, \"label\": \"0\"}]"),
];

/// The same for boards that have no few shapes, and for lines between records.
const SPELLINGS: [(&str, Row, &str); 9] = [
    (
        "id,a,b,c,d,e,f,g,h,i,label\n",
        |it| format!("{},{}0\n", id(it), it.draw("$,$,$,$,$,$,$,$,$,", ["X", "O", ""])),
        "",
    ),
    ("id,board,label\n", |it| format!("{},{},0\n", id(it), it.draw("$$$$$$$$$", ["❌", "⭕", "⬜"])), ""),
    (
        "id,board,label\n",
        |it| {
            format!("{},\"[{}]\",0\n", id(it), it.draw("$, $, $, $, $, $, $, $, $", ["\"\"X\"\"", "\"\"O\"\"", "null"]))
        },
        "",
    ),
    (
        "",
        |it| {
            format!(
                "{{\"label\":{},\"v\":[-0.5, 1e-7,{}],\"board\":\"{}\"}}\n",
                it.id % 3,
                it.id,
                it.draw("$$$\\n$$$\\n$$$", ["X", "O", "."])
            )
        },
        "",
    ),
    ("", |it| it.draw("$$$\n$$$\n$$$\n\n", ["❌", "⭕", "⬜"]), ""),
    (
        "",
        |it| {
            it.draw("$$$$$$$$$", ["X", "O", " "]).trim_end().to_owned() + if it.cells.is_empty() { ".\n" } else { "\n" }
        },
        "",
    ),
    ("", |it| format!("Game {}\n{}", it.id, it.draw("$$$\n$$$\n$$$\n\n", ["X", "O", "."])), ""),
    ("", |it| it.board() + "\r\n\r\n", ""),
    ("", |it| it.plies(" ", |ply| format!("{}{}", ply.mark, ply.cell)) + "\n\n", ""),
];

fn games(count: usize) -> impl Iterator<Item = Played<'static>> {
    played().take(count)
}

/// Checks the first `count` boards, and that all but `plain` of the records took a fast path.
#[track_caller]
fn assert_fast(file: &[u8], options: &ReadOptions, count: usize, plain: u64) {
    for level in SimdLevel::available() {
        let (records, report) =
            read_with(&cpu().simd(level).threads(1), Input::bytes("in", file).options(options.clone())).unwrap();
        let boards = records.iter().map(|(board, _)| *board).take(count);
        assert!(boards.eq(games(count).map(|it| board(&it.board()))), "{level}: {:?}", report.read_as);
        assert!(report.read_plainly <= plain, "{level}: {} read plainly as {:?}", report.read_plainly, report.read_as);
    }
}

#[test]
fn rows_with_ids_and_prose_are_read_by_their_fields() {
    for (header, row, footer) in FILES {
        let text = format!("{header}{}{footer}", games(12_000).map(row).collect::<String>());
        assert_fast(text.as_bytes(), &ReadOptions::new(), 12_000, 2500);
    }
}

#[test]
fn a_board_in_any_spelling_is_parsed_only_once() {
    for (header, row, _) in SPELLINGS {
        let text = games(1000).map(row).collect::<String>().repeat(20);
        assert_fast(format!("{header}{text}").as_bytes(), &ReadOptions::new(), 1000, 4000);
    }
}

#[test]
fn lists_that_o_opens_have_shapes_too() {
    let list = |it: Played| {
        it.plies(" ", |ply| {
            format!("{}{}", ['X', 'O'][(ply.id + ply.turn) % 2], (ply.cell + u8::from(ply.id % 50 == 0) * ply.row) % 9)
        }) + "\n"
    };
    let text: String = games(5000).map(list).collect();
    let read = |engine: tictally::Engine| read_with(&engine.threads(1), Input::text(&text)).unwrap();
    let (plain, _) = read(cpu().tuning(Tuning { no_fast_path: true, ..Tuning::default() }));
    for (records, report) in SimdLevel::available().into_iter().map(|level| read(cpu().simd(level))) {
        assert!(records == plain && report.read_plainly < 200, "{} read plainly", report.read_plainly);
    }
}

#[test]
fn short_records_are_read_a_block_at_a_time() {
    let rows: [Row; 4] =
        [|it| it.board() + "\n", |it| it.board() + "\r\n", |it| it.list("") + "\n", |it| it.list("") + "\r\n"];
    for row in rows {
        assert_fast(games(12_000).map(row).collect::<String>().as_bytes(), &ReadOptions::new(), 12_000, 200);
    }
}

#[test]
fn arrays_of_any_type_and_order_are_read_a_block_at_a_time() {
    type Bytes = fn(i8) -> Vec<u8>;
    type Item<'a> = &'a dyn Fn(Played, usize) -> i8;
    let types: [(&str, Bytes); 6] = [
        ("|i1", |it| it.to_le_bytes().into()),
        (">i2", |it| i16::from(it).to_be_bytes().into()),
        ("<i8", |it| i64::from(it).to_le_bytes().into()),
        ("<f2", |it| half::f16::from(it).to_le_bytes().into()),
        (">f4", |it| (-f32::from(-it)).to_be_bytes().into()),
        ("<f8", |it| f64::from(it).to_le_bytes().into()),
    ];
    let cell = |game: Played, at: usize| {
        game.cells.iter().position(|&it| usize::from(it) == at).map_or(0, |turn| [1, -1][turn % 2])
    };
    let codings: [(ReadOptions, Item); 2] = [
        (ReadOptions::new().cells(1, -1, 0), &cell),
        (ReadOptions::new().notation(Notation::Moves), &|game, turn| game.cells.get(turn).map_or(-1, |&it| it as i8)),
    ];
    // More than one tile of each type.
    const ROWS: usize = 31_000;
    for ((dtype, bytes), (options, item)) in types.iter().flat_map(|it| codings.iter().map(move |coding| (it, coding)))
    {
        let by_row: Vec<_> = games(ROWS).flat_map(|it| (0..9).flat_map(move |at| bytes(item(it, at)))).collect();
        assert_fast(&npy(dtype, "(31000, 9)", &by_row), options, ROWS, 0);
        let by_column: Vec<_> = (0..9).flat_map(|at| games(ROWS).flat_map(move |it| bytes(item(it, at)))).collect();
        let mut file = npy(dtype, "(31000, 9)", &by_column);
        let order = file.windows(5).position(|it| it == b"False").unwrap();
        file[order..order + 5].copy_from_slice(b"True ");
        assert_fast(&file, options, ROWS, 0);
    }
}

/// Each record's board, moves and label, with the skipped records; or the error.
pub fn read_in_full(level: SimdLevel, tuning: Tuning, input: Input) -> Result<String, String> {
    let (engine, mut all) = (cpu().simd(level).threads(2).tuning(tuning), String::new());
    let job = engine.job(Rules::Lines).unwrap();
    let spell = |verdicts: Verdicts| {
        let record = |at| format!("{:?}\n", (verdicts.boards[at], verdicts.moves(at), &verdicts.side_fields[at]));
        (0..verdicts.boards.len()).map(record).collect::<String>()
    };
    let keep = |part: String| {
        all += &part;
        Ok(())
    };
    let read = Reader::open(input).and_then(|reader| job.evaluate(reader, Details::new().moves(true), spell, keep));
    let report = job.finish();
    read.map(|()| format!("{all}{:?}", (report.skipped, report.skipped_examples, report.read_as)))
        .map_err(|it| it.to_string())
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn fields_read_as_whole_rows_do_whatever_the_damage(
        file in 0..FILES.len() + SPELLINGS.len(),
        edits in prop::collection::vec((any::<Index>(), 0..3usize, select(&b"XO. -019e,,;:[]{}\"\"\"\\\\u#\n\n\r\t\x01\xEF"[..])), 0..12),
        malformed in select(Malformed::ALL),
        has_label: bool,
        chunk_bytes in 200..9000usize,
        level in select(SimdLevel::available()),
    ) {
        let (header, row, footer) = [FILES, SPELLINGS].concat()[file];
        let mut text = format!("{header}{}{footer}", games(30).map(row).collect::<String>().repeat(if file < FILES.len() { 2 } else { 8 })).into_bytes();
        for (place, kind, byte) in edits {
            let at = place.index(text.len());
            text.splice(at..at + kind.min(1), Some(byte).filter(|_| kind < 2));
        }
        let (options, wants) = (ReadOptions::new().malformed(malformed), if has_label { Wants::new().label("label") } else { Wants::new() });
        let read = |tuning| read_in_full(level, tuning, Input::bytes("in", &text).options(options.clone()).wants(wants.clone()));
        let (plain, by_fields) = (read(Tuning { no_fast_path: true, ..Tuning::default() }), Tuning { prefers_fields: true, ..Tuning::default() });
        prop_assert_eq!(&read(Tuning::default()), &plain, "{}", String::from_utf8_lossy(&text));
        prop_assert_eq!(&read(by_fields), &plain, "{}", String::from_utf8_lossy(&text));
        prop_assert_eq!(&read(Tuning { chunk_bytes: Some(chunk_bytes), ..by_fields }), &plain, "{}", String::from_utf8_lossy(&text));
    }
}
