//! `audit`, and the split that it checks.

use std::fs;

use serde_json::{Value, json};

use super::{run, run_in};

fn figures<const N: usize>(audit: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| audit[key].as_u64().unwrap_or_else(|| panic!("no {key} in {audit}")))
}

#[test]
fn all_games_have_the_known_figures() {
    let ran = run("audit --json", run("generate --all games --to digits", "").stdout.repeat(2));
    let audit = ran.json();
    let keys = [
        "distinct_games",
        "distinct_games_up_to_symmetry",
        "distinct_boards",
        "distinct_boards_up_to_symmetry",
        "flawless_games",
    ];
    assert_eq!((ran.status, figures(&audit, keys)), (0, [255_168, 31_896, 958, 138, 2 * 3584]));
    assert_eq!(figures(&audit, ["games_covered", "positions_covered", "endgames_covered"]), [255_168, 5478, 958]);
    assert_eq!(audit["repeat_share"], 0.5);
    let length =
        |moves: usize| figures(&audit["outcomes_by_length"][moves], ["x", "o", "draw"]).iter().sum::<u64>() / 2;
    assert_eq!([5, 6, 7, 8, 9].map(length), [1440, 5328, 47_952, 72_576, 127_872]);
    let positions = run("audit --json", run("generate --all positions", "").bytes).json();
    assert_eq!(
        (&positions["distinct_boards_up_to_symmetry"], &positions["distinct_games"]),
        (&765.into(), &Value::Null)
    );
}

#[test]
fn play_is_weighted_by_how_often_a_game_occurs() {
    // X takes the top row after O's one mistake, at its first move; its second changes nothing.
    let audit = run("audit --json", "03142\n".repeat(1000) + "4\n").json();
    assert_eq!(audit["winning_lines"][0], json!({"cells": [0, 1, 2], "x": 1000, "o": 0}));
    assert_eq!(audit["mistakes"]["o"], json!({"moves": 2000, "mistakes": 1000, "share": 0.5}));
    assert_eq!(
        (&audit["outcomes_by_opening"][0]["x"], &audit["outcomes_by_opening"][4]["pending"]),
        (&1000.into(), &1.into())
    );
}

#[test]
fn planted_faults_are_found_at_their_lines_and_nothing_else_is() {
    let clean = run("generate --games 100k --unfinished 0.1 --to csv", "").stdout;
    assert_eq!(run("audit --label outcome", &clean).status, 0);
    let mut lines: Vec<_> = clean.lines().collect();
    let planted = [
        (17, ".........,4 4,invalid"),
        (90_000, ".........,0 1 0,invalid"),
        (40_000, ".........,0 3 1 4 2 5,invalid"),
        (50_000, ".........,o0,invalid"),
        (60_000, ".........,0 3 1 4 2,o"),
        (99_000, ".........,0,TIE"),
    ];
    planted.into_iter().for_each(|(line, text)| lines[line - 1] = text);
    for threads in [1, 4] {
        let ran = run(&format!("audit --json --label outcome --threads {threads}"), lines.join("\n"));
        let audit = ran.json();
        let expected = json!([
            {"reason": "mark_counts", "count": 1, "places": ["stdin:50000"]},
            {"reason": "repeated_cell", "count": 2, "places": ["stdin:17", "stdin:90000"]},
            {"reason": "move_after_end", "count": 1, "places": ["stdin:40000"]},
        ]);
        assert_eq!((ran.status, &audit["invalid_by_reason"]), (1, &expected));
        assert_eq!(figures(&audit, ["legal_if_o_opens", "label_mismatches"]), [1, 2]);
        assert_eq!(audit["label_mismatch_places"], json!(["stdin:60000", "stdin:99000"]));
    }
}

#[test]
fn impossible_boards_are_told_apart() {
    let ran = run("audit --malformed invalid", "XXXOOO...\nXXX......\nXXXOO.O..\n?\n");
    for reason in [
        "both players have a line",
        "do not fit the turn order",
        "loser moved last",
        "malformed",
        "1 of them would be legal with O",
    ] {
        assert!(ran.status == 1 && ran.stdout.contains(reason), "{reason}: {}", ran.stdout);
    }
}

/// A win for X, a win for O, a draw and a game that goes on, with these labels in the column `mine`.
fn labelled([x, o, draw, pending]: [&str; 4]) -> String {
    format!("board,mine\nXXXOO....,{x}\nOOOXX.X..,{o}\nXOXXOOOXX,{draw}\nXO.......,{pending}\n")
}

fn mismatches(flags: &str, table: &str) -> u64 {
    let ran = run(&format!("audit --json {flags}"), table);
    let [count] = figures(&ran.json(), ["label_mismatches"]);
    assert_eq!(ran.status, i32::from(count > 0));
    count
}

#[test]
fn labels_that_speak_for_themselves_tell_the_outcome() {
    let cases = [
        (["X", "o", "Draw", "PENDING"], 0),
        (["A", "B", "tie", "-"], 0),
        (["X wins", "o_won", "-", "-"], 0),
        (["positive", "negative", "negative", "negative"], 0),
        (["True", "False", "False", "False"], 0),
        (["O", "X", "draw", "pending"], 2),
        (["false", "true", "true", "true"], 4),
        (["negative"; 4], 1),
        (["-"; 4], 2),
        // These would all be right as values.
        (["x", "o", "draw", "x"], 1),
    ];
    for (labels, count) in cases {
        assert_eq!(mismatches("--label mine", &labelled(labels)), count, "{labels:?}");
    }
    run("audit --label nothing", labelled(["x"; 4])).refuses_with("no column");
}

#[test]
fn other_labels_stop_the_run_and_are_shown_by_verdict() {
    let cases = [
        ["0"; 4],
        ["1", "0", "2", "3"],
        ["1", "-1", "0", "0"],
        ["win", "loss", "draw", "draw"],
        ["yes", "no", "no", "no"],
        ["x", "o", "", ""],
        ["x", "o", "draw", "ongoing"],
    ];
    for labels in cases {
        run("audit --label mine", labelled(labels)).refuses_with("--label-means");
    }
    let late = labelled(["x", "o", "draw", "pending"]) + &"XXXOO....,x\n".repeat(100_000) + "XOXXOOOXX,\u{1b}[2J\n";
    let ran = run("audit --label mine", late);
    ran.refuses_with(r"the label `\u{1b}[2J` does not say what it means");
    let last_row: Vec<_> = ran.stderr.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last_row, [r"`\u{1b}[2J`", "0", "0", "1", "0", "0", "stdin:100006"]);
}

#[test]
fn a_meaning_that_is_given_is_held_to() {
    let cases = [
        ("code", ["0", "1", "2.0", "3"], 0),
        ("code", ["1", "0", "2", "3"], 2),
        ("code", ["0"; 4], 3),
        ("reward", ["10", "-0.5", "-0", "0"], 0),
        ("reward", ["0"; 4], 2),
        ("reward", ["1", "-1", "", "NaN"], 2),
        ("winners_cell", ["-1", "1", "0", "0"], 0),
        ("value_as_cell", ["-1", "1", "0", "-1"], 0),
        ("1=x,2=o,0=draw", ["1.0", "2", "0", "pending"], 0),
        ("1=x,2=o,0=draw", ["2", "1", "0", "0"], 3),
        ("-1=o,1=x,0=draw+pending", ["1", "-1", "0", "0"], 0),
        ("yes=true,no=false", ["Yes", "no", "no", "no"], 0),
        ("=-", ["x", "o", "", ""], 0),
        ("a=o,b=x", ["b", "a", "-", "-"], 0),
        ("value:1=x,2=o,0=draw", ["1", "2", "0", "1"], 0),
    ];
    for (means, labels, count) in cases {
        let flags = format!("--label mine --label-means {means}");
        assert_eq!(mismatches(&flags, &labelled(labels)), count, "{means}: {labels:?}");
    }
    let wrong_side = "board,mine\nXX.OO....,1\nXX.OO.X..,-1\nX...O....,0\nXO.X.....,1\n";
    assert_eq!(mismatches("--label mine --label-means value_for_x", wrong_side), 0);
    assert_eq!(mismatches("--label mine --label-means value_for_mover", wrong_side), 2);
}

#[test]
fn a_map_names_a_label_by_its_text_however_that_is_quoted() {
    let escaped = r#"{"board": "XOXXOOOXX", "mine": "\u00e9galit\u00e9"}"#;
    assert_eq!(mismatches("--label mine --label-means égalité=draw", escaped), 0);
    let commas = labelled([r#""1,0""#, r#""0,1""#, r#""a""b""#, "-"]);
    assert_eq!(mismatches(r#"--label mine --label-means 1,0=x,0,1=o,a"b=draw"#, &commas), 0);
}

#[test]
fn a_meaning_that_is_faulty_or_leaves_a_label_out_is_refused() {
    let cases = [
        ("1=x,2=o", "does not cover the label `0`"),
        ("code", "does not cover the label `7`"),
        ("outcome", "does not cover the label `1`"),
        ("1=x,1.0=o", "twice"),
        ("1=x,2", "has no `=`"),
        ("1=win", "is no outcome"),
        ("rewards", "unknown meaning of labels"),
    ];
    for (means, cause) in cases {
        run(&format!("audit --label mine --label-means {means}"), labelled(["1", "2", "0", "7"])).refuses_with(cause);
    }
    run("audit --label-means code", labelled(["0"; 4])).refuses_with("--label <COLUMN>");
}

#[test]
fn a_column_called_value_asks_under_any_spelling() {
    let positions = run("generate --games 100 --positions --to csv", "").stdout;
    for column in ["value", "VALUE", "6"] {
        run(&format!("audit --label {column}"), &positions).refuses_with("--label-means value");
    }
    run("audit --label info.value", r#"{"board": "XXXOO....", "info": {"value": "x"}}"#).refuses_with("--label-means");

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("all/value=x")).unwrap();
    fs::write(folder.path().join("all/value=x/1.txt"), "XX.OO....\n").unwrap();
    run_in(folder.path(), "audit all --label value", "").refuses_with("--label-means value");
}

#[test]
fn the_labels_that_we_write_have_no_mismatch() {
    let folder = tempfile::tempdir().unwrap();
    let ran = |arguments: &str| run_in(folder.path(), arguments, "");
    for format in ["csv", "jsonl", "parquet"] {
        ran(&format!("generate --games 500 --unfinished 0.5 -o games.{format}"));
        ran(&format!("eval games.{format} --keep --best -o solved.{format}"));
        ran(&format!("convert games.{format} --positions -o positions.{format}"));
        for arguments in [
            format!("games.{format} --label outcome"),
            format!("solved.{format} --label verdict"),
            format!("solved.{format} --label value --label-means value"),
            format!("positions.{format} --label value --label-means value"),
        ] {
            assert_eq!(ran(&format!("audit --json {arguments}")).json()["label_mismatches"], 0, "{arguments}");
        }
    }
}

#[test]
fn the_sides_of_a_split_add_up_and_share_nothing_until_a_leak_is_planted() {
    for (target, leaks) in [("digits", ["03142\n", "01346\n"]), ("line", ["XXXOO....\n", "XO.XO.X..\n"])] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str, stdin: &str| run_in(folder.path(), arguments, stdin);
        let whole = run(&format!("generate --games 50k --unfinished 0.5 --to {target}"), "").stdout + leaks[0];
        let sides = ["train", "test"]
            .map(|side| run(&format!("convert --to {target} --split {side} --holdout 0.3"), &whole).stdout);
        let sorted = |text: &str| {
            let mut lines: Vec<_> = text.lines().map(String::from).collect();
            lines.sort();
            lines
        };
        assert!(sorted(&sides.concat()) == sorted(&whole));
        assert!((0.15..0.45).contains(&(sides[1].lines().count() as f64 / 50_001.0)));

        let holds_original = usize::from(sides[1].lines().any(|line| line == leaks[0].trim()));
        fs::write(folder.path().join("train"), &sides[holds_original]).unwrap();
        let overlap = |text: &str| {
            figures(&run("audit --json --against train", text).json(), ["overlap", "overlap_up_to_symmetry"])
        };
        assert_eq!(overlap(&sides[1 - holds_original]), [0, 0]);
        assert_eq!(overlap(&(sides[1 - holds_original].clone() + leaks[0] + leaks[0])), [2, 2]);
        fs::write(folder.path().join("train"), leaks[0]).unwrap();
        assert_eq!(overlap(&(sides[1 - holds_original].clone() + leaks[1])), [0, 1]);
    }
}

/// The hashes were worked out apart from this crate, from `docs/reference.md`, and are promised for good.
#[test]
fn the_split_is_pinned() {
    for (record, target, hash) in [("..X.O....", "line", 0.3389165), ("c3 b2 a1", "pairs", 0.8545463)] {
        let is_held_out = |holdout: f64| {
            !run(&format!("convert --to {target} --split test --holdout {holdout}"), record).stdout.is_empty()
        };
        assert_eq!((is_held_out(hash - 1e-6), is_held_out(hash + 1e-6)), (false, true), "{record}");
    }
}

#[test]
fn lists_out_of_turn_are_reported() {
    let lists = "x0 x1 o4 o8\no0 x4\nx0 o4\n";
    assert_eq!(run("audit --json", lists).json()["lists_out_of_turn"], 2);
    assert_eq!(run("audit --json --rules any-first", lists).json()["lists_out_of_turn"], 1);
    run("audit - --against -", lists).refuses_with("only once");
}

#[test]
fn labels_of_any_length_and_number_are_counted_exactly() {
    let label = |row: usize| format!("{}{}", "win".repeat(row % 60 % 8), row % 60);
    let rows: String = (0..60_000).map(|row| format!("XXXOO....,\"{}\"\n", label(row))).collect();
    let map: Vec<_> = (0..60).map(|row| label(row) + "=x").collect();
    let arguments = format!("audit --json --label label --label-means {}", map.join(","));
    let labels = run(&arguments, format!("board,label\n{rows}")).json()["labels"].clone();
    let counts: Vec<_> = labels.as_array().unwrap().iter().map(|it| (it["label"].clone(), it["x"].clone())).collect();
    assert_eq!(counts, (0..60).map(|row| (label(row).into(), 1000.into())).collect::<Vec<_>>());
}
