//! `--keep` gives the user's rows back.

use proptest::prelude::*;
use proptest::sample::select;
use tictally::testing::Tuning;
use tictally::{Details, Filter, Input, Malformed, Outcome, ReadOptions, Reader, Rules, Writer};

use super::{run, run_in};
use crate::read::properties::seeded;
use crate::support::cpu;

const BOARDS: [(&str, Outcome); 4] = [
    ("XXXOO....", Outcome::X),
    ("XO.......", Outcome::Pending),
    ("XOXXOOOXX", Outcome::Draw),
    ("oops", Outcome::Invalid),
];

/// A file of `rows`, each with a note and a board, as it is written with or without verdicts.
fn file(style: usize, line_end: &str, rows: &[(String, usize)], has_verdicts: bool) -> String {
    let added = |text: String| if has_verdicts { text } else { String::new() };
    let rows = rows.iter().map(|(note, board)| (note, BOARDS[*board].0, BOARDS[*board].1));
    if let Some(gap) = [",", ";", "\t"].get(style) {
        let header = format!("\u{feff}id{gap}note{gap}board{}{line_end}", added(format!("{gap}verdict")));
        let row = |(note, board, verdict): (&String, _, _)| {
            format!(
                "0012345678901234567890{gap}\"{}\"{gap}{board}{}{line_end}",
                note.replace('"', "\"\""),
                added(format!("{gap}{verdict}"))
            )
        };
        return header + &rows.map(row).collect::<String>();
    }
    let object = |(note, board, verdict): (&String, _, _)| {
        format!(
            r#"{{"z": 1.10e400, "note": {}, "board": "{board}"{} }}"#,
            serde_json::json!(note),
            added(format!(r#","verdict":"{verdict}""#))
        )
    };
    match style {
        3 => rows.map(|row| object(row) + line_end).collect(),
        _ => format!(
            "[{line_end}  {}{line_end}]{line_end}",
            rows.map(object).collect::<Vec<_>>().join(&format!(",{line_end}  "))
        ),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rows_come_back_byte_for_byte(
        style in 0..5usize,
        line_end in select(&["\n", "\r\n"][..]),
        rows in prop::collection::vec(("[a-z =é,;\"\n\t]{0,40}", prop_oneof![20 => 0..3usize, 1 => Just(3)]), 0..150),
        has_verdicts: bool,
        drops_wins: bool,
        chunk_bytes in 100..9000usize,
        no_fast_path: bool,
    ) {
        let rows = [vec![("first".to_owned(), 1); 3], rows].concat();
        let text = file(style, line_end, &rows, false);
        let engine = cpu().threads(3).tuning(Tuning { chunk_bytes: Some(chunk_bytes), no_fast_path, ..Tuning::default() });
        let options = ReadOptions::new().columns("board").malformed(Malformed::Invalid);
        let mut filter = Filter::new().only(Outcome::ALL[usize::from(drops_wins)..].iter().copied());
        let mut writer = has_verdicts.then(Details::new).into_iter().fold(Writer::rows(Vec::new()), Writer::verdicts);
        let reader = Reader::open(Input::text(&text).options(options).wants(tictally::Wants::new().rows(true))).unwrap();
        engine.job(Rules::Lines).unwrap().convert(reader, &mut filter, &mut writer).unwrap();

        let kept: Vec<_> = rows.iter().filter(|(_, board)| !drops_wins || *board != 0).cloned().collect();
        let written = writer.finish().unwrap();
        prop_assert_eq!(String::from_utf8(written.output).unwrap(), file(style, line_end, &kept, has_verdicts));
        prop_assert_eq!((written.records, written.records + filter.left_out().other_outcome), (kept.len() as u64, filter.read()));
    }
}

#[test]
fn lines_are_kept_alike_on_the_fast_path_and_the_plain_one() {
    let spellings = [
        ["XXXOO....\n", "XO.......\r\n", "X X X O O . . . . \n"],
        ["03142\n", "40\n", "408\r\n"],
        ["[[0,0],[1,1]]\n", "[[0,0],\n [1,0],[0,1],[1,1],[0,2]]\n", "[[2,2]]  \n"],
    ];
    for (lines, odd) in
        spellings.into_iter().flat_map(|lines| ["", "\n", "# a note\n", "04#8\n"].map(|odd| (lines, odd)))
    {
        let line = |number: usize| if number % 211 == 100 { odd } else { lines[number * number / 500 % 3] };
        let text: String = (0..3000).map(line).collect();
        let [fast, plain] = [false, true].map(|no_fast_path| {
            let engine = cpu().tuning(Tuning { chunk_bytes: Some(1500), no_fast_path, ..Tuning::default() });
            let input = Input::text(&text).options(ReadOptions::new().malformed(Malformed::Skip));
            let reader = Reader::open(input.wants(tictally::Wants::new().rows(true))).unwrap();
            let mut writer = Writer::rows(Vec::new()).verdicts(Details::new());
            engine.job(Rules::Lines).unwrap().convert(reader, &mut Filter::new(), &mut writer).unwrap();
            String::from_utf8(writer.finish().unwrap().output).unwrap()
        });
        assert_eq!(fast, plain);
        assert_eq!(fast.replace("\tx", "").replace("\tpending", ""), text.replace("04#8\n", ""));
    }
}

#[test]
fn a_name_that_is_taken_is_never_overwritten() {
    let ran = run("eval --keep --why --best --grade move", "verdict,board,move\nmine,XX.OO....,c1\n");
    let expected = "verdict,board,move,verdict_2,reason,move_2,value,best,grade,missed_win,proposed\nmine,XX.OO....,c1,pending,,,x,2,best,false,2\n";
    assert_eq!(ran.stdout, expected);
    let late = "{\"board\":\"XXXOO....\"}\n".repeat(2000) + "{\"board\":\"XXXOO....\",\"verdict\":1}\n";
    assert_eq!(
        run("eval --keep", late).stdout.lines().last(),
        Some(r#"{"board":"XXXOO....","verdict":1,"verdict_2":"x"}"#)
    );
}

#[test]
fn odd_rows_keep_their_place_and_the_summary_adds_up() {
    let table = "# a log\nid,board,note\n1,XXXOO....,a\n2\nid,board,note\n3,XO.......,c";
    assert_eq!(run("eval --keep --malformed invalid", table).stdout.lines().nth(3), Some("2,,,invalid"));
    let ran = run("eval --keep --malformed skip --only pending", table);
    assert_eq!(ran.stdout, "# a log\nid,board,note,verdict\nid,board,note,verdict\n3,XO.......,c,pending");
    assert!(
        ran.stderr.contains("skipped 1 malformed")
            && ran.stderr.ends_with("wrote 1 record, left out 1 (1 with another outcome), of 2 read\n"),
        "{}",
        ran.stderr
    );
    let lines = "{\"board\":\"XXXOO....\"}\n{\"board\":\"XXXOO....\"}\n{\"board\": \"XO\n";
    assert_eq!(
        run("eval --keep --malformed invalid", lines).stdout.lines().last(),
        Some(r#"{"row":"{\"board\": \"XO","verdict":"invalid"}"#)
    );
    assert_eq!(run("eval --keep", "XXXOO....\r\n").stdout, "XXXOO....\tx\r\n");
    assert_eq!(
        run("convert --keep --malformed skip", r#"[{"board":"XXXOO...."},{"board":"XO......."},{"board":"?"}]"#).stdout,
        "[{\"board\":\"XXXOO....\"},{\"board\":\"XO.......\"}]\n"
    );
    run("eval --keep samples/games.txt", "").refuses_with("no field can be added to grids");
    run("convert --keep --to parquet", "id,board\n1,XXXOO....\n").refuses_with("which is not parquet");
}

#[test]
fn several_inputs_share_one_header_and_whole_rows_are_split() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments, "");
    for (name, text) in [
        ("a", "id,board\n1,XXXOO...."),
        ("b", "id,board\n2,XXXOO....\n3,XO.......\n"),
        ("c", "no,board\n4,XO.......\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(run("convert --keep --unique a b").stdout, "id,board\n1,XXXOO....\n3,XO.......\n");
    run("convert --keep a c -o d").refuses_with("c: its rows cannot follow those of the first input");

    run("generate --games 200k -o games.parquet");
    let sides = ["train", "test"].map(|side| {
        run(&format!("convert --keep --split {side} games.parquet -o {side}.parquet"));
        run(&format!("count --json {side}.parquet")).counts()
    });
    assert_eq!(sides[0][1] + sides[1][1], run("simulate --json --games 200k").counts()[1]);
    assert_eq!(run("audit --json test.parquet --against train.parquet").json()["overlap_up_to_symmetry"], 0);
}

#[test]
fn a_row_that_would_shift_the_verdict_becomes_one_field() {
    let good = "1,XXXOO....,a\n".repeat(9);
    let ran =
        run("eval --keep --malformed invalid", format!("id,board,note\n{good}2,XXXOO....,b,c\n3,XXXOO....,\"open\n"));
    assert!(
        ran.stdout.ends_with("\"2,XXXOO....,b,c\",,,invalid\n\"3,XXXOO....,\"\"open\",,,invalid\n"),
        "{}",
        ran.stdout
    );
    run("eval --keep", "| id | board |\n|---|---|\n| 1 | XXXOO.... |\n").refuses_with("Markdown tables");
}

#[test]
fn a_reply_that_repeats_its_columns_name_leaves_the_header_a_header() {
    let ran = run("eval --keep --malformed invalid", "model,moves\nb,0 3 1 4 2\nb,0 4 8\nb,moves\n");
    assert_eq!(ran.stdout, "model,moves,verdict\nb,0 3 1 4 2,x\nb,0 4 8,pending\nb,moves,invalid\n");
}

#[test]
fn nine_cells_with_no_header_stay_a_table() {
    for (row, gap) in [("X,X,X,O,O,.,.,.,.", ","), ("X;X;X;O;O;.;.;.;.", ";"), ("XXXOO....", "\t")] {
        assert_eq!(run("eval --keep", format!("{row}\n{row}\n")).stdout, format!("{row}{gap}x\n").repeat(2));
    }
}
