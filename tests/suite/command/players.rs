//! Players that are tables in files.

use std::fs;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;

use super::{run, run_in};

const CENTRE: &str = "board,policy\n.........,\"[0, 0, 0, 0, 1, 0, 0, 0, 0]\"\n";

#[test]
fn a_corpus_is_a_player_in_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let ran = |arguments: &str| run_in(folder.path(), arguments, "");
    let played = ["p.csv", "p.jsonl.gz", "p.parquet"].map(|file| {
        assert_eq!(ran(&format!("generate --games 3000 --x-policy perfect --positions -o {file}")).status, 0);
        ran(&format!("generate --games 3000 --seed 1 --x-policy {file} --o-policy {file} --threads 3")).stdout
    });
    assert!(played.iter().all(|games| *games == played[0]));
    let [boards, x, o, ..] = run("count --json", &played[0]).counts();
    assert!((boards, o) == (3000, 0) && (2850..2950).contains(&x), "{x}");
    let simulated = ran("simulate --games 1M --x-policy p.csv --unseen random --json").json();
    assert!(simulated["within_sampling_error"] == true && simulated["exact"]["o"] != 0.0, "{simulated}");
}

#[test]
fn rows_of_one_board_add_up_and_taken_cells_are_dropped() {
    let actions = "board,action\nX........,4\nX........,4\nX........,1\nX........,0\nXXXOO....,5\n";
    let weights = r#"{"board": "X../.../...", "policy": [0.25, 0.25, 0, 0, 0.5, 0, 0, 0, 0]}"#;
    let [by_action, by_weight] = [actions, weights].map(|table| run("rate - --unseen perfect --json", table).json());
    assert_eq!(by_action, by_weight);
    let near = |value: &serde_json::Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-12;
    assert!(
        near(&by_action["as_o"]["vs_best_response"]["loss"], 1.0 / 3.0)
            && near(&by_action["exploitability"], 1.0 / 6.0)
    );
    assert!(by_action["illegal_share"] == 0.25 && by_action["worst"][0]["board"] == "X........", "{by_action}");
    assert!(run("simulate --games 9 --o-policy - --unseen random", actions).stderr.contains("25.00% of the weight"));
}

#[test]
fn a_weight_beside_an_action_weighs_it() {
    let rate = |table: &str| run("rate - --unseen perfect --json", table).json();
    let repeated = rate("board,action\nX........,4\nX........,4\nX........,4\nX........,1\n");
    let tables = [
        "board,action,probability\nX........,4,0.75\nX........,1,.25\nX........,2,0\nXXXOO....,,\n",
        "Count;board;action\n2;X........;4\n1;X........;1\n1;X........;4\n",
        r#"[{"board": "X........", "action": 4, "weight": 3e2}, {"weight": "100", "board": "X........", "action": 1}]"#,
    ];
    for table in tables {
        assert_eq!(rate(table), repeated, "{table}");
    }
    assert_eq!(rate("board,action,probability\nX........,4,1\nX........,1,0\n")["exploitability"], 0.0);
}

#[test]
fn a_typed_column_weighs_an_action_too() {
    let columns: [(&str, ArrayRef); 3] = [
        ("board", Arc::new(StringArray::from(vec!["X........"; 2]))),
        ("action", Arc::new(Int64Array::from(vec![4, 1]))),
        ("probability", Arc::new(Float32Array::from(vec![0.75, 0.25]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("player.parquet"), writer.into_inner().unwrap()).unwrap();
    let rating = run_in(folder.path(), "rate player.parquet --unseen perfect --json", "").json();
    assert!((rating["exploitability"].as_f64().unwrap() - 0.125).abs() < 1e-12, "{rating}");
}

#[test]
fn a_weight_in_a_later_file_is_not_passed_over() {
    let rate = |first: &str, second: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("1"), first).unwrap();
        fs::write(folder.path().join("2"), second).unwrap();
        run_in(folder.path(), "rate . --unseen perfect --json", "")
    };
    let tables = rate("board,action\nX........,1\n", "board,action,count\nX........,4,3\n");
    assert!((tables.json()["exploitability"].as_f64().unwrap() - 0.125).abs() < 1e-12, "{}", tables.stdout);
    // Files of JSON lines are read as one, by the keys of the first.
    rate(r#"{"board":"X........","action":1}"#, r#"{"board":"X........","action":4,"count":3}"#)
        .refuses_with("the first records lack");
}

#[test]
fn a_weight_that_is_bad_or_in_doubt_stops_the_run() {
    let rate = |table: &str| run("rate - --unseen perfect", table);
    let start = format!("board,action,weight\n{}", "X........,4,1\n".repeat(50_000));
    for (weight, cause) in
        [("-1", "`-1` is negative"), ("50%", "is no weight"), ("nan", "is no weight"), ("", "no weight")]
    {
        let ran = rate(&format!("{start}X........,1,{weight}\n"));
        ran.refuses_with("stdin:50002:");
        ran.refuses_with(cause);
    }
    rate("board,action,count,probability\nX........,4,1,1\n").refuses_with("both `count` and `probability`");
    rate("board,action,prob\nX........,4,1\n").refuses_with("`prob` may weigh the action");
    rate(r#"{"board":"X........","action":4,"meta":{"weight":1}}"#).refuses_with("`meta.weight` may weigh the action");

    let start = "{\"board\":\"X........\",\"action\":4}\n".repeat(50_000);
    rate(&(start + r#"{"board":"X........","action":1,"weight":0}"#)).refuses_with("the first records lack");
}

#[test]
fn a_rating_says_how_much_of_the_play_comes_from_the_table() {
    // Having taken the centre, X never comes to the second of these. The third has no weight on an empty cell.
    let table = "board,action\n.........,4\nXO.......,4\nX........,0\n.X.......,4\n";
    assert_eq!(run("rate - --unseen random --json", table).json()["positions_from_table"], 2);
    assert!(run("rate - --unseen random", table).stdout.contains("Positions from the table 2 of the "));
    let random = run("rate random --json", "").json();
    assert!(random["positions_from_table"].is_null() && random["positions_reached"] == 4520, "{random}");
}

#[test]
fn a_bad_table_is_refused_with_its_row() {
    let rows = [
        ("X........,1 1 1 1 1 1 1 1", "found 8 weights"),
        ("X........,0 -1 1 1 1 1 1 1 1", "cell 1 is -1.0"),
        ("X........,0 1 nan 1 1 1 1 1 1", "cell 2 is NaN"),
        ("X........,0 1 null 1 1 1 1 1 1", "`null` is no weight"),
        ("X........,", "found 0 weights"),
        ("XX.......,0 0 1 1 1 1 1 1 1", "reaches the board XX......."),
    ];
    for (row, cause) in rows {
        let table = format!("{CENTRE}{row}\n");
        let ran = run("rate - --unseen random", &table);
        ["stdin:3:", cause, row].iter().for_each(|part| ran.refuses_with(part));
        assert_eq!(run("rate - --unseen random --malformed skip", &table).status, 0, "{row}");
    }
    run("rate - --unseen random", "board,action\n.........,9\n").refuses_with("no cell from 0 to 8");
    run("rate samples/games.txt", "").refuses_with("convert --positions");
    run("rate -", "board,score\n.........,1\n").refuses_with("`policy`");
}

#[test]
fn only_a_position_that_play_can_reach_is_missed() {
    let ran = run("generate --games 1 --x-policy - --o-policy perfect", CENTRE);
    ["--unseen random", "  O . .\n  . X .\n  . . ."].iter().for_each(|part| ran.refuses_with(part));
    let one_game = run("convert -e 03142 --positions --to csv", "").stdout;
    assert_eq!(run("generate --games 2 --x-policy - --o-policy - --to digits", one_game).stdout, "03142\n03142\n");
}

#[test]
fn a_word_with_a_typo_is_no_missing_file_alone() {
    for arguments in ["rate perfct", "simulate --games 1 --o-policy mixed:2", "generate --games 1 --x-policy lost.csv"]
    {
        ["unknown policy", "random, perfect", "file"].iter().for_each(|part| run(arguments, "").refuses_with(part));
    }
}

#[test]
fn a_row_is_never_given_to_the_other_player_or_dropped_in_silence() {
    let table = "board,to_move,action\n.........,x,4\n.........,o,0\nXXXOO....,,\n";
    let generate =
        |flags: &str| run(&format!("generate --games 50 --to digits --x-policy - --unseen random{flags}"), table);
    generate("").refuses_with("--mover");
    generate(" --mover to_move").refuses_with("with O to move");
    generate(" --mover to_move --malformed invalid").refuses_with("--malformed skip");
    let ran = generate(" --mover to_move --malformed skip");
    assert_eq!(ran.stdout.lines().filter(|game| game.starts_with('4')).count(), 50, "{}", ran.stderr);
    assert!(ran.stderr.contains("skipped 1 "), "{}", ran.stderr);
    run("generate --games 2 --base 1", "").refuses_with("neither player is one");
}

#[test]
fn a_players_table_has_no_flags_for_games_or_replies() {
    for command in ["generate", "simulate", "rate"] {
        let help = run(&format!("{command} --help"), "").stdout;
        assert!(help.contains("--cells") && !help.contains("--answer") && !help.contains("--eos"), "{help}");
    }
    let refused = run("rate - --unseen random", "board,action\nI see XO....... here,4\n");
    assert!(refused.status == 2 && !refused.stderr.contains("--extract"), "{}", refused.stderr);
}
