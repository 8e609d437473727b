//! `count`, `eval`, `verify`, `devices` and `bench`.

use assert_cmd::Command;

use super::{BINARY, finish, run};
use crate::support::adapters;

#[test]
fn cases_that_other_programs_get_wrong_are_right() {
    for case in include_str!("cases.tsv").lines().skip(1) {
        let [input, rules, outcome, what] = case.split('\t').collect::<Vec<_>>()[..] else { panic!("{case}") };
        assert_eq!(run(&format!("eval --json --rules {rules} -e {input}"), "").json()["outcome"], outcome, "{what}");
    }
}

#[test]
fn eval_names_the_players_as_the_input_does() {
    let games = "[0,0],[2,0],[1,1],[2,1],[2,2]\n[0,0],[1,1],[0,1],[0,2],[1,0],[2,0]\n\
        [0,0],[1,1],[2,0],[1,0],[1,2],[2,1],[0,1],[0,2],[2,2]\n[0,0],[1,1]\n[1,1],[0,0],[2,2],[0,1],[1,0],[0,2]\n";
    assert_eq!(run("eval", games).stdout, "A\nB\nDraw\nPending\nB\n");
    assert_eq!(run("eval --players XO", games).stdout, "X\nO\nDraw\nPending\nO\n");
    assert!(run("eval --show", games).stdout.starts_with("[ A _ _ ]\n[ _ A _ ]\n[ B B A ]\nA\n\n"));
    let grids = run("convert --to grid", "OOO/X../XX.\nOXX/OOX/XOX\n.OX/XXO/X.O\n").stdout;
    assert_eq!(run("eval", grids).stdout, "O\nX\nX\n");
}

#[test]
fn eval_says_why_and_what_is_best() {
    let text = "0 0\n0 3 1 4 2 5\n0 4 8\n0 1\nwhat\n";
    assert_eq!(
        run("eval --why --best --malformed invalid", text).stdout,
        "Invalid: a cell is played twice (move 2)\nInvalid: a move follows the end of the game (move 6)\n\
         Pending: value Draw, best 1 3 5 7\nPending: value X, best 3 4 6\nInvalid: the record is malformed\n"
    );
    let json = run("eval --why --best --json --malformed invalid", text).stdout;
    assert_eq!(json.lines().next(), Some(r#"{"outcome":"invalid","reason":"repeated_cell","move":2}"#));
    assert_eq!(json.lines().nth(3), Some(r#"{"outcome":"pending","value":"x","best":[3,4,6]}"#));
}

#[test]
fn count_sums_inputs_of_different_formats() {
    let ran = run("count --json --malformed skip -e XXXOO.... samples/games.txt -", "04812\n?!\n");
    let sample = run("count --json samples/games.txt", "").counts();
    assert_eq!(ran.counts(), [202, sample[1] + 1, sample[2], sample[3], sample[4] + 1, 0, 1]);
    assert!(ran.stderr.contains("stdin:2:1:") && ran.json()["backend"] == "cpu", "{}", ran.stderr);
}

#[test]
fn trouble_gives_status_2_and_no_totals() {
    let cases = [
        ("count", "XO.......\nXO..Q....\n"),
        ("count no-such-file", ""),
        ("count src/*.csv", ""),
        ("count --cells 1,1,0", ""),
    ];
    let refusals = cases.map(|(arguments, input)| run(arguments, input));
    assert!(refusals.iter().all(|ran| ran.status == 2 && ran.stdout.is_empty()));
    snapbox::assert_data_eq!(
        refusals.map(|ran| ran.stderr).concat(),
        snapbox::str![[r#"
error: stdin:2:5: `Q` is no cell here: write X, O, or `.` for an empty cell
  XO..Q....
      ^
error: no-such-file: No such file or directory (os error 2)
error: src/*.csv: no file matches this pattern (names that start with `.` or `_` are passed over, as is a README and the like)
error: X, O and an empty cell need three different numbers: correct --cells

"#]]
    );
    let cause =
        if adapters().is_empty() { "no GPU adapter found" } else { "no adapter matches \"no-such-card\": pick one" };
    run("count --backend gpu --device no-such-card", "").refuses_with(cause);
}

#[test]
fn best_moves_are_those_of_the_player_whose_turn_a_list_shows() {
    assert_eq!(run("eval --best", "o0 x3 o1 x4\n").stdout, "Pending: value O, best 2\n");
}

#[test]
fn without_an_adapter_gpu_work_fails_and_auto_goes_on() {
    let without = |arguments: &str| finish(Command::new(BINARY).args(arguments.split(' ')).env("WGPU_BACKEND", "noop"));
    without("verify").refuses_with("mesa-vulkan-drivers");
    without("count --backend gpu -e XXXOO....").refuses_with("no GPU adapter");
    assert_eq!(without("count --json -e XXXOO....").counts()[1], 1);
    assert!(without("devices").stdout.contains("none"));
}

#[test]
fn verify_agrees_and_names_the_driver() {
    for device in adapters() {
        let ran = run(&format!("verify --json --device {}", device.index), "XXXOO....\n");
        assert_eq!(
            (ran.status, &ran.json()["boards"], &ran.json()["adapters"][0]["driver"]),
            (0, &1.into(), &device.driver.clone().into())
        );
        let hardware = run(&format!("verify --require-hardware --device {} -e XXXOO....", device.index), "");
        assert_eq!(hardware.status, if device.software { 2 } else { 0 });
        let ran = run(&format!("verify --json --rules x-first --device {}", device.index), "");
        assert!(
            ran.status == 0 && ran.json()["boards"].as_u64() > Some(262_144) && ran.json()["games"] != 0,
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn bench_checks_and_reports_every_row() {
    let folder = tempfile::tempdir().unwrap();
    let ran = super::run_in(folder.path(), "bench --json --boards 5000 --peak 100 --svg plot.svg", "");
    let (json, rows) = (ran.json(), if adapters().is_empty() { 4 } else { 11 });
    let results = json["results"].as_array().unwrap();
    assert_eq!((ran.status, results.len()), (0, rows));
    for result in results {
        assert!(
            result["correct"] == true && result["boards"] == 5000 && result["samples"].as_array().unwrap().len() >= 3,
            "{result}"
        );
    }
    assert!(std::fs::read_to_string(folder.path().join("plot.svg")).unwrap().contains("cpu-tally"));
    let text = run("bench --boards 5000 --only cpu-tally", "").stdout;
    assert!(text.contains("cpu-tally") && !text.contains("cpu-read"), "{text}");
}

#[test]
fn completions_and_the_manual_come_from_the_flags() {
    assert!(run("completions bash", "").stdout.contains("--require-hardware"));
    let manual = run("man", "").stdout;
    assert!(
        manual.contains("TICTALLY AUDIT") && manual.contains("holdout") && manual.contains("The number of threads")
    );
}

#[test]
fn verify_says_when_it_had_no_board() {
    if !adapters().is_empty() {
        assert!(run("verify -", "").stderr.contains("nothing was compared"));
        assert!(!run("verify -", "XXXOO....").stderr.contains("nothing was compared"));
    }
}

#[test]
fn a_newcomer_gets_a_hint_and_a_short_help() {
    run("games.txt", "").refuses_with("run `tictally count games.txt`");
    run("grade", "").refuses_with("--grade COLUMN");
    run("XXXOO....", "").refuses_with("run `tictally eval -e 'XXXOO....'`");
    run("eval XXXOO....", "").refuses_with("write -e 'XXXOO....'");
    run("cuont", "").refuses_with("count");
    let [short, long] = ["count -h", "count --help"].map(|help| run(help, "").stdout);
    for flag in ["--quoting", "--planes", "--simd"] {
        assert!(long.contains(flag) && !short.contains(flag), "{flag}");
    }
    assert!(short.contains("--columns") && short.contains("--by"));
}

#[test]
fn grades_come_without_outcomes_that_are_all_pending() {
    let shown = |rows: &str| run("count --grade move", format!("board,move\n{rows}")).stdout;
    assert!(!shown("XX.OO....,c1\n").contains("Pending"));
    assert!(shown("XX.OO....,c1\nXXXOO....,c3\n").contains("Pending"));
}
