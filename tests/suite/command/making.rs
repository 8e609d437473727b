//! `generate`, `simulate` and `convert`.

use tictally::Target;

use super::run;
use crate::support::adapters;

#[test]
fn generate_then_count_equals_simulate_in_every_format() {
    let play = "--games 20k --seed 3 --x-policy mixed:0.5 --unfinished 0.2";
    let simulated = run(&format!("simulate --json {play}"), "");
    assert_eq!(simulated.json()["within_sampling_error"], true);
    for target in Target::ALL {
        let generated = run(&format!("generate --to {target} {play}"), "");
        assert_eq!(
            (run("count --json", &generated.bytes).counts(), generated.stderr),
            (simulated.counts(), String::new()),
            "{target}"
        );
        if !adapters().is_empty() {
            assert!(
                run(&format!("generate --to {target} --backend gpu {play}"), "").bytes == generated.bytes,
                "{target}"
            );
        }
        let pairs = run(&format!("generate {play}"), "").bytes;
        assert!(run(&format!("convert --to {target}"), pairs).bytes == generated.bytes, "{target}");
    }
}

#[test]
fn whole_sets_are_written() {
    for (set, counts) in [
        ("games", [255_168, 131_184]),
        ("positions", [5478, 626]),
        ("endgames", [958, 626]),
        ("boards", [19_683, 4123]),
    ] {
        assert_eq!(run("count --json", run(&format!("generate --all {set}"), "").bytes).counts()[..2], counts);
    }
}

#[test]
fn bad_settings_are_refused() {
    run("generate --games -5", "").refuses_with("whole number");
    run("simulate --games 1.5", "").refuses_with("whole number");
    run("simulate --games 1 --unfinished 2", "").refuses_with("from 0 to 1");
    run("simulate --games 1 --x-policy mixed:7", "").refuses_with("mixed:P");
    run("generate --to csv --games 2 --start 18446744073709551615", "").refuses_with("last game");
    run("generate --all boards --seed 1", "").refuses_with("cannot be used with");
    run("generate --all boards --to pairs", "").refuses_with("order of its moves");
    run("convert -e XO.......", "").refuses_with("--to");
}

#[test]
fn convert_keeps_an_invalid_record_invalid_or_stops() {
    let invalid = "[[1,1],[1,1]]\n[[0,0],[1,0],[0,1],[1,1],[0,2],[2,2]]\n";
    for target in ["pairs", "digits", "csv", "jsonl", "npy-moves"] {
        assert_eq!(
            run("count --json --notation moves", run(&format!("convert --to {target}"), invalid).bytes).counts()[5],
            2,
            "{target}"
        );
    }
    assert_eq!(run("count --json", run("convert --to npy", invalid).bytes).counts()[5], 2);
    run("convert --to grid", invalid).refuses_with("stdin:1:1: cannot write this record as grid");
    run("convert --to digits", "XO.......\n").refuses_with("order of its moves");
    run("convert --to digits", "[]\n").refuses_with("no moves");
    run("convert --to digits", "o(0,0)\n").refuses_with("turns");
}

#[test]
fn the_writer_prints_the_flags_that_its_output_needs() {
    let ran = run("convert --to digits", "[[1,1],[0,1]]\n");
    assert!(
        ran.stdout == "41\n" && ran.stderr.contains("read this back with --format moves --base 0"),
        "{}",
        ran.stderr
    );
}

#[test]
fn convert_filters_and_says_what_it_left_out() {
    let ran = run("convert --to digits --only x,pending --unique", "03142\n00\n04\n03142\n13042\n00\n");
    assert_eq!(ran.stdout, "03142\n04\n13042\n");
    assert!(ran.stderr.contains("wrote 3 records, left out 3 (2 with another outcome, 1 repeated)"), "{}", ran.stderr);
    assert_eq!(run("convert --to line --unique", "03142\n13042\n").stdout, "XXXOO....\n");
    assert_eq!(run("convert --to digits --unique", "00\n011\n00\n").stdout, "00\n011\n");
}
