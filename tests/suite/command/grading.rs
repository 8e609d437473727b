//! `--grade`, `--by`, `--side` and `--empty`.

use std::collections::HashMap;

use serde_json::{Value, json};
use tictally::{Outcome, Rules, Set};

use super::run;

/// Plain minimax on text, which shares nothing with the crate. It gives 1, 0 or -1 for the player to move.
fn minimax(board: &str, known: &mut HashMap<String, i8>) -> i8 {
    if let Some(&value) = known.get(board) {
        return value;
    }
    let replies = (0..9).filter_map(|cell| after(board, cell)).collect::<Vec<_>>();
    let value = if is_won(board) { -1 } else { replies.iter().map(|next| -minimax(next, known)).max().unwrap_or(0) };
    known.insert(board.into(), value);
    value
}

fn is_won(board: &str) -> bool {
    let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
    let cells = board.as_bytes();
    lines
        .iter()
        .any(|&(at, step)| cells[at] != b'.' && cells[at] == cells[at + step] && cells[at] == cells[at + 2 * step])
}

fn after(board: &str, cell: usize) -> Option<String> {
    let mark = if board.matches('.').count() % 2 == 1 { "X" } else { "O" };
    (&board[cell..=cell] == ".").then(|| format!("{}{mark}{}", &board[..cell], &board[cell + 1..]))
}

#[test]
fn every_move_in_every_open_position_gets_the_grade_of_an_independent_minimax() {
    let open = Set::Positions.boards().filter(|board| board.outcome(Rules::XFirst) == Outcome::Pending);
    let (mut table, mut expected, mut known) = (String::from("board;move\n"), Vec::new(), HashMap::new());
    for (board, cell) in open.flat_map(|board| (0..9).map(move |cell| (board.to_string(), cell))) {
        let (row, column) = (cell / 3, cell % 3);
        let spellings = [
            format!("{cell}"),
            format!("[{row},{column}]"),
            format!("{}{}", ["a", "b", "c"][column], row + 1),
            format!("{row},{column}"),
        ];
        table += &format!("{board};{}\n", spellings[expected.len() % 4]);
        let wins = |cell| after(&board, cell).is_some_and(|next| is_won(&next));
        let (grade, missed_win) = match after(&board, cell) {
            None => ("illegal", false),
            Some(next) => {
                let keeps_value = -minimax(&next, &mut known) == minimax(&board, &mut known);
                (if keeps_value { "best" } else { "mistake" }, !wins(cell) && (0..9).any(wins))
            }
        };
        expected.push(json!({"outcome": "pending", "grade": grade, "missed_win": missed_win, "proposed": cell}));
    }
    let graded: Vec<Value> =
        run("eval --json --grade move", &table).stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert!(expected.len() == 4520 * 9 && graded == expected);
    let count = |grade: &str| expected.iter().filter(|verdict| verdict["grade"] == grade).count();
    let grades = run("count --json --grade move", &table).json()["grades"].clone();
    assert_eq!(
        ["best", "mistake", "illegal"].map(|grade| grades[grade].clone()),
        ["best", "mistake", "illegal"].map(|grade| json!(count(grade)))
    );
}

fn grades_of(flags: &str, rows: &[(&str, Value)]) -> Vec<String> {
    let lines: String =
        rows.iter().map(|(board, reply)| format!("{}\n", json!({"board": board, "reply": reply}))).collect();
    let ran = run(format!("eval --json --grade reply --malformed invalid {flags}").trim_end(), lines);
    ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()["grade"].as_str().unwrap().into()).collect()
}

#[test]
fn a_move_is_read_in_any_notation() {
    let at = |reply: Value| ("XX.OO....", reply);
    let alone =
        [json!(2), json!("2"), json!([0, 2]), json!("(0, 2)"), json!("C1"), json!({"row": 0, "col": 2}), json!(2.0)];
    assert_eq!(grades_of("--base 0", &alone.map(at)), ["best"; 7]);
    let unread = [json!(""), json!(null), json!("I resign"), json!("2 or 8"), json!(2.5)];
    assert_eq!(grades_of("--base 0", &unread.map(at)), ["malformed"; 5]);
    let illegal = [
        at(json!(9)),
        at(json!(-1)),
        at(json!([0, 3])),
        at(json!(0)),
        ("XXXOO....", json!(8)),
        ("XXXOOO...", json!(8)),
    ];
    assert_eq!(grades_of("--base 0", &illegal), ["illegal"; 6]);
}

#[test]
fn the_base_of_proposed_moves_is_shown_by_them_or_asked_for() {
    let at = |cell: u8| ("XX.OO....", json!(cell));
    assert_eq!(grades_of("", &[at(3), at(9)]), ["best", "mistake"]);
    assert_eq!(grades_of("", &[at(3), at(0)]), ["illegal", "illegal"]);
    run("count --grade move", "board,move\nXX.OO....,3\n")
        .refuses_with("numbered from 0 or 1: give --base 0 or --base 1");
}

const REPLIES: &str =
    "model,board,move\nb,XX.OO....,c1\na,XX.OO....,no\n\"b\",XX.OO....,c3\na,oops,c1\na,XX.OO....,a1\n";

#[test]
fn a_bad_reply_or_row_follows_malformed_and_counts_against_its_model() {
    run("count --by model --grade move", REPLIES).refuses_with("stdin:3:13: this proposes no one move");
    let skipped = run("count --json --by model --grade move --malformed skip", REPLIES);
    assert_eq!((skipped.counts(), &skipped.json()["groups"]["a"]["boards"]), ([3, 0, 0, 0, 3, 0, 2], &json!(1)));
    let groups = run("count --json --by model --grade move --malformed invalid", REPLIES).json()["groups"].clone();
    let grades = |best, mistake, illegal, malformed, missed_win| json!({"best": best, "mistake": mistake, "illegal": illegal, "malformed": malformed, "missed_win": missed_win});
    assert_eq!([&groups["a"]["grades"], &groups["b"]["grades"]], [&grades(0, 0, 1, 2, 0), &grades(1, 1, 0, 0, 1)]);
    assert_eq!((&groups["a"]["invalid"], &groups["a"]["pending"]), (&json!(1), &json!(2)));
    assert_eq!(
        run("eval --grade move --only mistake,invalid --malformed invalid", REPLIES).stdout,
        "Pending; grade mistake, missed a win; proposed 8\nInvalid; grade malformed\n"
    );
    run("count --by name", REPLIES)
        .refuses_with("`name` is no column here: give a number from 1 to 3, or one of model, board, move, to --by");
    run("count --by name", "XXXOO....\n").refuses_with("--by");
}

#[test]
fn groups_are_exact_sorted_and_limited() {
    let row =
        |number: usize| format!("{},\"step,{}\",{}\n", number % 3, number % 12, ["XXXOO....", "XO......."][number % 2]);
    let table = format!("seed,step,board\n{}", (0..240_000).map(row).collect::<String>());
    let groups = run("count --json --by step --by seed", &table).json()["groups"].as_object().unwrap().clone();
    let expected = (0..12).map(|step| (format!("\"step,{step}\",{}", step % 3), 20_000 * (1 - step % 2)));
    assert!(groups.iter().map(|(key, counts)| (key.clone(), counts["x"].as_u64().unwrap())).eq(expected));
    let ids = format!("id,board\n{}", (0..100_001).map(|id| format!("{id},XXXOO....\n")).collect::<String>());
    run("count --by id", ids).refuses_with("over 100,000 groups");
    let latin = run("count --json --by name", b"name,board\n\xE9,XXXOO....\n\xE8,XXXOO....\n").json();
    assert_eq!(latin["groups"].as_object().unwrap().len(), 2);
}

#[test]
fn a_side_gets_its_own_results_and_faults() {
    // In turn: O errs and loses, twice; O plays a taken cell; X misses a win after O's mistake; no side.
    let table = "as,moves\nX,0 3 1 4 2\no,0 3 1 4 2\nO,4 4\nX,0 1 2\n?,0 4\n";
    run("count --side as", table).refuses_with("stdin:6:1: this names no side");
    let expected = json!({
        "wins": 1, "losses": 1, "draws": 0,
        "illegal_moves": 1, "opponent_illegal_moves": 0, "first_mistakes": 1, "opponent_first_mistakes": 2,
    });
    assert_eq!(run("count --json --side as --malformed invalid", table).json()["side"], expected);
    assert_eq!(run("count --json --side o", "OOOXX.X..\n").json()["side"], json!({"wins": 1, "losses": 0, "draws": 0}));
}

#[test]
fn an_empty_move_list_is_pending_or_malformed() {
    let table = "id,moves\n1,0 3 1 4 2\n2,\n3,[]\n";
    assert_eq!(run("eval", table).stdout, "X\nPending\nPending\n");
    assert_eq!(run("eval --empty malformed --malformed invalid", table).stdout, "X\nInvalid\nPending\n");
    run("count --empty malformed", table).refuses_with("stdin:3:3: this move list is empty");
}

#[test]
fn a_row_that_lacks_its_group_keeps_its_grade() {
    let rows = "{\"board\":\"XX.OO....\",\"move\":2,\"model\":\"a\"}\n{\"board\":\"XX.OO....\",\"move\":2}\n";
    let report = run("count --json --grade move --base 0 --by model", rows).json();
    assert_eq!([&report["grades"]["best"], &report["groups"][""]["grades"]["best"]], [2, 1]);
}

#[test]
fn a_pattern_knows_unicode_and_ends_before_a_last_line_break() {
    let grades = |pattern: &str, replies: &[&str]| {
        let rows: Vec<_> = replies.iter().map(|reply| ("XX.OO....", json!(reply))).collect();
        grades_of(&format!("--base 0 --answer {pattern}"), &rows)
    };
    let ends = ["Move:\u{a0}2\n", "Move:\u{3000}2\r\n", "Move: 8\nMove: 2", "Move: 2\nor not\n"];
    assert_eq!(grades(r"Move:\s*(\d)$", &ends), ["best", "best", "best", "malformed"]);
    assert_eq!(grades(r"(?m)^(\d)$", &["8\r\n2\r\nDone"]), ["best"]);
    assert_eq!(grades(r"(\d)\n", &["8\n2\n"]), ["best"]);
    assert_eq!(grades(r"(?i)ход\W+(\w+)", &["ХОД — c1"]), ["best"]);
    assert_eq!(grades(r"\\boxed\{(.*)\}", &[r"\boxed{row 0, column 2}", r"\boxed{0,}"]), ["best", "malformed"]);
}

#[test]
fn a_pattern_that_lacks_a_backslash_gets_a_hint() {
    for pattern in [r"\\boxed{(\d)}", r#"{"move":(\d)}"#, r"\boxed{(\d)}", r"\boxed\{(\d)\}"] {
        run(&format!("count --grade move --answer {pattern}"), REPLIES).refuses_with("backslash");
    }
}

#[test]
fn a_row_gives_its_last_board_or_its_only_list() {
    let row = |text: &str| run("eval --extract --columns reply --base 0", format!("id,reply\n1,\"{text}\"\n"));
    for text in [
        "From XX.OO.... to XXXOO....",
        "Game: [0, 3, 1, 4, 2]. X wins in 5.",
        "Game: [0, 3, 1, 4, 2]. Once more: 0 3 1 4 2",
        "Game 1: [0, 3, 1, 4, 2], or [[0,0],[1,0],[0,1],[1,1],[0,2]]",
    ] {
        assert_eq!(row(text).stdout, "X\n", "{text}");
    }
    for text in [
        "Game: [0, 3, 1, 4, 2]. X wins on the top row [0, 1, 2].",
        "The line 0-1-2 ends the game [0, 3, 1, 4, 2].",
        "Game: [[0,0],[1,0],[0,1],[1,1],[0,2]]. The line is (0,0), (0,1), (0,2).",
        "First 4 0, no: 0 3 1 4 2",
        "I play 0, 3, 1, 4 and then 2",
        "It went 0 3 1 4, and X ended it with 2",
    ] {
        row(text).refuses_with("stdin:2:");
    }
    let keys = r#"{"game": "It went [0, 3, 1, 4, 2].", "remark": "See the line [0, 1, 2]."}"#;
    run("eval --extract --base 0", format!("{keys}\n")).refuses_with("stdin:1:");
}

#[test]
fn probabilities_under_a_grid_are_no_games() {
    let grid = "['X', '_', '_']\n['_', '_', '_']\n['_', '_', '_']\n\ntarget\n";
    for target in [
        "[0.0, 0.0, 0.0]\n[0.0, 1.0, 0.0]\n[0.0, 0.0, 0.0]",
        "[[0. 0. 0.]\n [0. 1. 0.]\n [0. 0. 0.]]",
        "[0.00, 0.25, 0.00]\n[0.00, 0.75, 0.00]\n[0.00, 0.00, 0.00]",
        "[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]",
    ] {
        assert_eq!(run("eval --extract", format!("{grid}{target}\n")).stdout, "Pending\n", "{target}");
    }
}
