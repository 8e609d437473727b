//! `sniff`, and the flags and messages that concern reading.

use serde_json::json;

use super::{run, run_in};
use crate::support::{npy, npz};

/// 3,000 rows, which are in turn won by X, won by O and pending.
fn table() -> String {
    let row = |id: usize| format!("{id},{},ann\n", ["XXXOO....", "OOOXX.X..", "X........"][id % 3]);
    "id,final state,player\n".to_owned() + &(0..3000).map(row).collect::<String>()
}

#[test]
fn sniff_shows_the_columns_the_first_records_and_the_flags() {
    let ran = run("sniff", table());
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    let lines: Vec<_> = ran.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in ["1 not read id", "2 board final state", "3 not read player"] {
        assert!(lines.iter().any(|found| found == line), "no {line:?} in {}", ran.stdout);
    }
    assert!(
        lines[0].starts_with("stdin: read as ") && ran.stdout.contains("--columns 'final state'"),
        "{}",
        ran.stdout
    );
    let shows = |board, row| lines.iter().any(|line| line.starts_with(board) && line.ends_with(row));
    assert!(shows("OOOXX.X..", "1,OOOXX.X..,ann") && !ran.stdout.contains("2999"), "{}", ran.stdout);
}

#[test]
fn the_flags_in_sniffs_json_pin_its_reading() {
    let moves = (0..3000).map(|id| format!("{id},1\n{id},4\n{id},2\n{id},5\n{id},3\n"));
    let moves = "g,cell\n".to_owned() + &moves.collect::<String>();
    let nested = format!("{{\"games\":[{}]}}", [r#"{"moves":[0,3,1,4,2]}"#; 3000].join(","));
    let cases = [
        (table().replace("final ", ""), "", [3000, 1000, 1000, 0, 1000, 0, 0]),
        (moves, " --game g --base 1", [3000, 3000, 0, 0, 0, 0, 0]),
        (nested, "", [3000, 3000, 0, 0, 0, 0, 0]),
        ("-1,-1,-1,1,1,0,0,0,0\n".repeat(3000), " --cells 1,-1,0 --relative", [3000, 3000, 0, 0, 0, 0, 0]),
        ("111000000 000110000\n".repeat(3000), " --planes x,o", [3000, 3000, 0, 0, 0, 0, 0]),
        ("It ended XXX/OO./... that day.\n".repeat(3000), " --extract", [3000, 3000, 0, 0, 0, 0, 0]),
    ];
    for (text, given, counts) in cases {
        let sniffed = run(&format!("sniff --json{given}"), &text).json();
        assert_eq!(sniffed["records"][0]["board"], "XXXOO....", "{sniffed}");
        assert!(sniffed["read_as"].is_string() && sniffed["alternatives"].is_array(), "{sniffed}");
        let flags: Vec<_> = sniffed["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()).collect();
        let counted = run(&format!("count --backend cpu --json {}", flags.join(" ")), &text);
        assert_eq!(counted.counts(), counts, "{sniffed}");
        assert!(!counted.stderr.contains("warning"), "{}", counted.stderr);
    }
}

#[test]
fn sniff_lists_a_runner_up_with_flags_that_read_it() {
    let text = "board,guess\n".to_owned() + &"XXXOO....,OOOXX.X..\n".repeat(3000);
    let sniffed = run("sniff --json", &text).json();
    assert_eq!(sniffed["columns"], json!([{"name": "board", "role": "board"}, {"name": "guess", "role": "not read"}]));
    let flags = sniffed["alternatives"][0]["flags"].as_array().unwrap_or_else(|| panic!("{sniffed}"));
    let flags: Vec<_> = flags.iter().map(|flag| flag.as_str().unwrap()).collect();
    assert_eq!(
        run(&format!("count --backend cpu --json {}", flags.join(" ")), &text).counts(),
        [3000, 0, 3000, 0, 0, 0, 0]
    );
}

#[test]
fn sniff_takes_each_input_apart_and_refuses_what_count_does() {
    let ran = run("sniff --json -e XO....... -e [[1,1],[0,0]]", "");
    let first_board = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["records"][0]["board"].clone();
    assert_eq!(ran.stdout.lines().map(first_board).collect::<Vec<_>>(), ["XO.......", "O...X...."]);
    assert_eq!(run("sniff --json", "XO.......\nXO.......\nXO..Z....\n").json()["malformed"]["line"], 3);
    run("sniff", "XO../..../..../....\n".repeat(3000)).refuses_with("4x4");
}

#[test]
fn an_archive_is_read_from_a_file_and_from_stdin() {
    let folder = tempfile::tempdir().unwrap();
    let boards = npy("<u2", "(300000, 2)", &[7, 0, 24, 0, 24, 1, 7, 0, 1, 0, 0, 0].repeat(100_000));
    let others = npy("<u2", "(1, 2)", &[0; 4]);
    for is_deflated in [false, true] {
        let archive = npz(&[("test", &others), ("train", &boards)], is_deflated);
        std::fs::write(folder.path().join("games.npz"), &archive).unwrap();
        for (file, stdin) in [("games.npz", &[][..]), ("-", &archive)] {
            let ran = run_in(folder.path(), &format!("count --backend cpu --json --columns train {file}"), stdin);
            assert_eq!(ran.counts(), [300_000, 100_000, 100_000, 0, 100_000, 0, 0]);
        }
    }
}

#[test]
fn reading_nothing_but_skipping_some_is_an_error() {
    let ran =
        run("count --backend cpu --json --columns moves --malformed skip", "{\"moves\":\"resigned\"}\n".repeat(3000));
    ran.refuses_with("stdin: no record was read, and 3000 were skipped");
}

#[test]
fn the_error_for_a_worked_example_names_flags_that_read_its_game_once() {
    for (title, name) in [("", "@moves = "), ("Example 1\n\n", "@moves = "), ("", "")] {
        let board = "Game Board:\n\n[ A A A ]\n[ B B _ ]\n[ _ _ _ ]\n";
        let example = format!("{title}Input: {name}([0,0],[1,0],[0,1],[1,1],[0,2])\nOutput: A\n\n{board}");
        run("count", &example).refuses_with("give --extract --notation moves");
        assert_eq!(run("count --json --extract --notation moves", &example).counts()[..2], [1, 1]);
    }
}

#[test]
fn an_empty_list_is_no_game_in_a_json_file_and_a_game_of_no_moves_in_a_list_of_games() {
    let folder = tempfile::tempdir().unwrap();
    for (name, games) in [("none.json", 0), ("one.txt", 1)] {
        std::fs::write(folder.path().join(name), "\u{feff}[]\n").unwrap();
        assert_eq!(super::run_in(folder.path(), &format!("count --json {name}"), "").counts()[0], games);
    }
}
