//! The code paths of a discrete card, on a driver that dresses lavapipe up as one and logs each call.
//!
//! That driver is no part of the project. It shows nothing of a card's speed.

use std::path::Path;

use assert_cmd::Command;
use serde_json::json;

use super::{BINARY, Ran, finish, run};
use crate::support::say_skipped;

const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/mock-card/run");
const SLOT: &str = "0000:41:00.0";

/// A line of the log: its time in seconds, and the call.
type Call = (f64, String);

fn is_absent() -> bool {
    let is_absent = !Path::new(MOCK).exists() || !Path::new("/usr/include/vulkan/vulkan_core.h").exists();
    if is_absent {
        say_skipped("the mock card, for want of ../shared/mock-card or of Vulkan's headers");
    }
    is_absent
}

fn on_card(arguments: &str, settings: &[(&str, &str)]) -> (Ran, Vec<Call>) {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut mock = Command::new(MOCK);
    mock.arg(BINARY).args(arguments.split(' ')).env("MOCK_LOG", log.path()).envs(settings.iter().copied());
    let ran = finish(&mut mock);
    let call = |line: &str| line.split_once(' ').and_then(|(time, call)| Some((time.parse().ok()?, call.into())));
    (ran, std::fs::read_to_string(&log).unwrap().lines().filter_map(call).collect())
}

/// For each wait, how many dispatches had been made since the one before.
fn dispatches_between_waits(calls: &[Call]) -> Vec<usize> {
    let stretches = calls.split(|(_, call)| call == "waited");
    stretches.map(|calls| calls.iter().filter(|(_, call)| call.starts_with("dispatch")).count()).collect()
}

#[test]
fn a_card_gives_the_cpus_games_and_totals_and_simulates_several_launches_at_a_time() {
    if is_absent() {
        return;
    }
    let (simulated, calls) = on_card("simulate --json --games 20M --backend gpu --require-hardware", &[]);
    assert_eq!(simulated.counts(), run("simulate --json --games 20M --backend cpu", "").counts());
    assert!(dispatches_between_waits(&calls).iter().filter(|&&launches| launches == 4).count() > 1);

    let generate = "generate --games 600k --to digits --unfinished 0.1 --x-policy mixed:0.5 --backend";
    let generated = on_card(&format!("{generate} gpu"), &[]).0;
    assert!(generated.status == 0 && generated.bytes == run(&format!("{generate} cpu"), "").bytes);
}

#[test]
fn at_most_eight_threads_feed_a_card() {
    if is_absent() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("boards.txt");
    std::fs::write(&file, "XXXOO....\nXO.......\n".repeat(4_000_000)).unwrap();
    for backend in ["gpu", "auto"] {
        let count = format!("count --json {} --device mock --threads 64 --backend {backend}", file.display());
        let (ran, calls) = on_card(&count, &[]);
        assert_eq!(ran.counts(), [8_000_000, 4_000_000, 0, 0, 4_000_000, 0, 0]);
        // Each feeder ends with one slot that is not full.
        let is_upload =
            |call: &str| call.strip_prefix("copy ").is_some_and(|bytes| bytes.parse::<u64>().unwrap() > 4096);
        assert!((1..=8 + 3).contains(&calls.iter().filter(|(_, call)| is_upload(call)).count()), "{backend}");
    }
}

#[test]
fn a_card_is_named_by_its_slot_and_counts_once() {
    if is_absent() {
        return;
    }
    let twice = [("MOCK_COPIES", "2")];
    assert!(on_card("devices", &[]).0.stdout.contains(&format!("0: Mock card [vulkan, {SLOT}]")));
    for devices in ["all", "0 --device 1", "1 --device all", SLOT, "41:00.0", "00000000:41:00.0"] {
        let adapters =
            on_card(&format!("verify --json -e XXXOO.... --device {devices}"), &twice).0.json()["adapters"].clone();
        let [only] = &adapters.as_array().unwrap()[..] else { panic!("{devices}: {adapters}") };
        assert_eq!([&only["pci_bus_id"], &only["agree"]], [&json!(SLOT), &json!(true)]);
    }
    on_card("verify -e XXXOO.... --device 42:00.0", &[]).0.refuses_with(SLOT);
}

#[test]
fn a_soak_passes_with_the_memory_that_it_advises_and_keeps_launches_in_flight() {
    if is_absent() {
        return;
    }
    let small = [("MOCK_MIB", "1024")];
    let refused = on_card("verify --memory 921MiB", &small).0;
    refused.refuses_with("cannot give 921 MiB");
    let advised: u64 = refused.stderr.split("about ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let level = tictally::SimdLevel::available().pop().unwrap();
    let (ran, calls) = on_card(&format!("verify --json --rules lines --simd {level} --memory {advised}MiB"), &small);
    let most = on_card(&format!("verify --json --rules lines --simd {level} --memory 90%"), &small).0;
    assert_eq!((most.status, &most.json()["bytes_covered"]), (0, &json!(256 << 20)), "{}", most.stderr);
    let report = ran.json();
    assert_eq!((ran.status, &report["bytes_covered"]), (0, &json!(advised << 20)), "{}", ran.stderr);
    assert!(advised >= 256 && report["intervals"][0]["adapters"][0]["gigabytes_per_second"].as_f64().unwrap() > 0.0);

    // The load starts with the launches that follow the last lone check of a piece.
    let copies_boards = |(_, call): &Call| *call == format!("copy {}", 4 << 20);
    let load = calls.iter().position(copies_boards).unwrap();
    let launches = dispatches_between_waits(&calls[load..]);
    assert!(launches.iter().take(3).sum::<usize>() >= 4 && launches.len() > 16, "{launches:?}");
}

#[test]
fn bench_warms_a_card_up_before_it_times_a_row() {
    if is_absent() {
        return;
    }
    let (ran, calls) = on_card("bench --json --boards 4096 --only gpu-read", &[]);
    let row = ran.json()["results"][0].clone();
    assert_eq!((ran.status, &row["correct"]), (0, &json!(true)));
    // A timed run has its stamps copied, as do those before it, and one first tally precedes them all.
    let times: Vec<_> = calls.iter().filter(|(_, call)| call.starts_with("dispatch")).map(|(time, _)| *time).collect();
    let samples = row["samples"].as_array().unwrap().len();
    assert!(times.len() > samples + 6 && times[times.len() - 1] - times[1] >= 0.9, "{samples} of {times:?}");

    let whole = on_card("bench --json --boards 4096", &[]).0;
    assert!(whole.status == 0 && whole.json()["adapters"][0]["games_per_second"].is_f64(), "{}", whole.stderr);
}
