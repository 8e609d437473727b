//! Positions, symmetries and splits, and the labels that an audit knows.

use serde_json::{Value, json};

use super::{run, run_in};

#[test]
fn a_game_gives_a_row_for_each_move() {
    let ran = run("convert --positions --to csv", "4 4\n0 3 1\n");
    let rows = "game,ply,board,to_move,action,value,best,result\n1,0,.........,x,0,draw,0 1 2 3 4 5 6 7 8,pending\n\
        1,1,X........,o,3,draw,4,pending\n1,2,X..O.....,x,1,x,1 2 4,pending\n";
    assert_eq!(ran.stdout, rows);
    assert!(
        ran.stderr.ends_with("wrote 3 records, left out 1 (1 invalid or empty games), from 2 read\n"),
        "{}",
        ran.stderr
    );
    let last = json!({"game": 0, "ply": 1, "board": "X........", "to_move": "o", "action": 3, "value": "draw", "best": [4], "result": "pending"});
    assert_eq!(
        run("convert --positions --to jsonl --base 0 --notation moves", "03\n").stdout.lines().last(),
        Some(&*last.to_string())
    );
    run("convert --positions --to csv", "XO.......").refuses_with("positions come from move lists");
    run("generate --positions --games 1 --to pairs", "").refuses_with("positions cannot be written as pairs");
}

#[test]
fn positions_are_numbered_alike_however_they_are_made() {
    let generated = run("generate --games 30k --positions --threads 3", "").stdout;
    assert!(run("convert --positions --to csv --threads 3", run("generate --games 30k", "").bytes).stdout == generated);
    let late = run("generate --games 10 --start 29990 --positions", "").stdout;
    assert!(generated.ends_with(late.split_once('\n').unwrap().1));
    let parquet = run("generate --games 30k --positions --to parquet", "").bytes;
    let by_value =
        |input: &[u8]| run("count --json --by value --by result --grade action", input).json()["groups"].clone();
    assert!(by_value(&parquet).is_object() && by_value(&parquet) == by_value(generated.as_bytes()));
    assert_eq!(
        run("generate --all games --positions --to line", "")
            .stdout
            .lines()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        4520
    );
}

#[test]
fn images_come_in_a_fixed_order_with_their_moves_turned() {
    assert_eq!(
        run("convert --symmetries --to digits --notation moves --base 0", "01\n").stdout,
        "01\n67\n21\n87\n03\n25\n63\n85\n"
    );
    assert_eq!(
        run("convert --symmetries --unique --to line", "X........\n").stdout,
        "X........\n......X..\n..X......\n........X\n"
    );
    // Solving the turned boards anew gives what was turned with them.
    let turned = run("generate --games 300 --positions --symmetries", "").stdout;
    for row in run("eval --keep --best --grade action", turned).stdout.lines().skip(1) {
        let fields: Vec<_> = row.split(',').collect();
        assert_eq!(
            (fields[5], fields[6], fields[6].contains(fields[4])),
            (fields[9], fields[10], fields[11] == "best"),
            "{row}"
        );
    }
}

#[test]
fn three_sides_part_the_positions_and_a_split_by_game_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments, "");
    run("generate --all games --to digits -o games");
    let side = |flags: &str| run(&format!("convert games --positions --unique --to line --split {flags}")).stdout;
    let sides = ["train", "test", "validation"].map(|name| side(&format!("{name} --validation 0.2")));
    let mut all: Vec<_> = sides.iter().flat_map(|side| side.lines()).collect();
    all.sort_unstable();
    assert!(all.len() == 4520 && all.is_sorted_by(|a, b| a < b) && sides[2].len() > sides[1].len());
    assert!(
        side("test") == sides[1] && side("test --split-seed 0") == sides[1] && side("test --split-seed 1") != sides[1]
    );
    run("convert games --to line --split validation").refuses_with("give a validation share");

    for (flags, share, status) in [("--to digits", 1.0, 1), ("--positions --unique --to csv", 0.0, 0)] {
        ["train", "test"]
            .into_iter()
            .for_each(|side| _ = run(&format!("convert games {flags} --split {side} -o {side}")));
        let ran = run("audit --json test --against train --max-overlap 0.5");
        assert_eq!(
            (ran.status, &ran.json()["overlap"], &ran.json()["position_overlap_share"]),
            (status, &json!(0), &json!(share))
        );
    }
}

#[test]
fn a_side_that_lacks_an_outcome_is_named() {
    let split =
        |side| run(&format!("convert --to line --split {side}"), run("generate --all endgames", "").bytes).stderr;
    assert!(
        split("test").contains("warning: this side of the split has no draw") && !split("train").contains("warning")
    );
}

/// Audits every position, with the label that `label` gives for its verdict and its value.
fn audit_labels(means: &str, label: impl Fn(&str, &str, bool) -> &'static str) -> Value {
    let solved = run("eval --keep --best", run("generate --all positions --to csv", "").bytes).stdout;
    let row = |row: &str| {
        let [board, verdict, _, value, _] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let is_xs_turn = board.matches('.').count() % 2 == 1;
        format!("{board},{}\n", label(verdict, if value.is_empty() { verdict } else { value }, is_xs_turn))
    };
    let rows: String = solved.lines().skip(1).map(row).collect();
    run(&format!("audit --json --label y --label-means {means}"), format!("board,y\n{rows}")).json()
}

#[test]
fn an_audit_finds_the_faults_of_values_and_rewards() {
    fn pick(outcome: &str, [x, o, other]: [&'static str; 3]) -> &'static str {
        match outcome {
            "x" => x,
            "o" => o,
            _ => other,
        }
    }
    type Label = fn(&str, &str, bool) -> &'static str;
    let cases: [(Label, &str, u64); 8] = [
        (|_, value, _| pick(value, ["x", "o", "draw"]), "value", 0),
        (|_, value, _| pick(value, ["1", "-1", "0"]), "value_for_x", 0),
        (
            |_, value, is_xs_turn| {
                pick(value, if is_xs_turn { ["win", "loss", "draw"] } else { ["loss", "win", "draw"] })
            },
            "value_for_mover",
            0,
        ),
        (|verdict, _, _| pick(verdict, ["1.0", "-1.0", "0.0"]), "reward", 0),
        (|verdict, _, _| pick(verdict, ["0", "1", if verdict == "draw" { "2" } else { "3" }]), "code", 0),
        // Draws that are labelled as losses, and a reward with the wrong sign.
        (|verdict, _, _| pick(verdict, ["1", "-1", if verdict == "draw" { "-1" } else { "0" }]), "reward", 16),
        (|_, value, _| pick(value, ["1", "-1", "-1"]), "value_for_x", 1068),
        (|verdict, _, _| pick(verdict, ["-1", "1", "0"]), "reward", 626 + 316),
    ];
    for (label, meaning, mismatches) in cases {
        let audit = audit_labels(meaning, label);
        assert_eq!((&audit["label_meaning"], &audit["label_mismatches"]), (&json!(meaning), &json!(mismatches)));
    }
}

#[test]
fn a_label_that_merges_outcomes_is_named_and_a_malformed_row_keeps_its_label() {
    let table = "board,class\nXXXOO....,positive\nOOOXX.X..,negative\nXOXXOOOXX,negative\n";
    let ran = run("audit --label class", table);
    assert!(
        ran.status == 0 && ran.stdout.contains("`negative` stands for O and Draw, so it cannot tell them apart"),
        "{}",
        ran.stdout
    );
    let labels =
        run("audit --json --label class --malformed invalid", format!("{table}oops,positive\n")).json()["labels"]
            .clone();
    assert_eq!((&labels[0]["invalid"], &labels[1]["merges"]), (&json!(1), &json!(["o", "draw"])));
}

#[test]
fn labels_that_are_all_the_wrong_way_round_are_all_mismatches() {
    let mismatches = |means: &str, [x, o, draw]: [&str; 3]| {
        let table = format!("board,label\nXXXOO....,{x}\nXXX.OO...,{x}\nOOOXX.X..,{o}\nXOXXOOOXX,{draw}\n");
        run(&format!("audit --json --label label --label-means {means}"), table).json()["label_mismatches"].clone()
    };
    let cases = [
        ("reward", ["1", "-1", "0"]),
        ("reward", ["10", "-10", "0"]),
        ("reward", ["W", "L", "D"]),
        ("outcome", ["x_win", "O wins", "draw"]),
    ];
    for (means, [x, o, draw]) in cases {
        assert_eq!([mismatches(means, [x, o, draw]), mismatches(means, [o, x, draw])], [0, 3], "{x}");
    }
}

#[test]
fn a_list_in_which_a_player_moves_twice_gives_no_positions() {
    assert_eq!(run("convert --positions --to line", "X4 X0 O1 O2\nX4 O0\n").stdout, ".........\n....X....\n");
}
