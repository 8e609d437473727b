//! Choosing adapters, and the commands for those who test them.

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

use super::{BINARY, Ran, finish, run, run_in};
use crate::support::{adapters, say_skipped};

#[test]
fn device_all_and_repeated_give_the_same_tally() {
    let devices = adapters();
    let Some(last) = devices.last() else { return };
    let simulate = |flags: &str| run(&format!("simulate --json --games 2M {flags}"), "");
    let expected = simulate("--backend cpu").counts();
    for flags in
        ["--device all", "--backend gpu --device all", &format!("--backend gpu --device 0 --device {}", last.index)]
    {
        assert_eq!(simulate(flags).counts(), expected, "{flags}");
    }
    if devices.iter().all(|device| device.software) {
        let mut expected = json!(devices);
        for adapter in expected.as_array_mut().unwrap() {
            (adapter["agree"], adapter["wrong_bits"]) = (true.into(), 0.into());
        }
        assert_eq!(run("verify --json --device all -e XXXOO....", "").json()["adapters"], expected);
    }
    simulate("--device 0 --device no-such-card").refuses_with("no adapter matches \"no-such-card\"");
}

#[test]
fn the_next_adapter_is_taken_if_the_best_will_not_open() {
    // Mesa's AMD driver then lists a card that is not there.
    let posing =
        |arguments: &str| finish(Command::new(BINARY).args(arguments.split(' ')).env("RADV_FORCE_FAMILY", "navi21"));
    if !adapters().iter().all(|device| device.software) || !posing("devices").stdout.to_lowercase().contains("navi21") {
        return say_skipped("a card that will not open, for want of Mesa's AMD driver");
    }
    let ran = posing("count --json --backend gpu -e XXXOO....");
    assert_eq!((ran.counts()[1], &ran.json()["backend"]), (1, &json!("gpu")));
    assert!(ran.stderr.contains("warning: cannot open") && ran.stderr.contains("; using "), "{}", ran.stderr);
    posing("count --backend gpu --require-hardware -e XXXOO....").refuses_with("cannot open");
    // A test of the card must not pass on a stand-in.
    posing("verify -e XXXOO....").refuses_with("cannot open");
    posing("bench --boards 5000 --only gpu-tally").refuses_with("cannot open");
}

#[test]
fn verify_soaks_and_names_the_flags_that_it_ignores() {
    if adapters().is_empty() {
        return;
    }
    let ran = run("verify --json --for 1s --rules lines --backend cpu --format grid", "");
    assert_eq!((ran.status, &ran.json()["intervals"][0]["disagreements"]), (0, &json!(0)), "{}", ran.stderr);
    let notes: Vec<_> = ran.stderr.lines().filter(|line| line.contains("is ignored")).collect();
    let expected = [
        "note: --backend cpu is ignored, since verify always compares both",
        "note: --format is ignored, since nothing is read",
    ];
    assert_eq!(notes, expected);
    run("verify --for soon", "").refuses_with("--for");
    run("verify --memory 8", "").refuses_with("with its unit");
    run("verify --memory 900TB", "").refuses_with("cannot give");
    run("verify --memory 120%", "").refuses_with("a share such as 90%");
    run("verify --fail-fast", "").refuses_with("--for");
}

#[test]
fn nothing_passes_by_accident() {
    let Some(device) = adapters().pop() else { return };
    run("verify --json -", "").refuses_with("nothing was compared");
    against(|baseline| baseline["results"][0]["contended"] = true.into(), "--json").refuses_with("on a busy machine");
    if device.api == "gl" {
        run("verify --memory 50% --device gl", "").refuses_with("give a size");
    }
    if cfg!(target_os = "linux") && device.software {
        for limit in ["-v", "-d"] {
            let capped =
                format!("ulimit {limit} 6000000; exec {BINARY} verify --memory 8GiB --device {}", device.index);
            finish(Command::new("sh").args(["-c", &capped])).refuses_with("cannot give 8192 MiB");
        }
    }
}

#[test]
fn the_environment_names_an_adapter_unless_a_flag_does() {
    let Some(device) = adapters().pop() else { return };
    let count = |name: &str, flags: &str| {
        let arguments = format!("count --json -e XXXOO.... {flags}");
        finish(Command::new(BINARY).args(arguments.split(' ')).env("WGPU_ADAPTER_NAME", name))
    };
    for device in adapters() {
        let ran = count(&device.name[1..].to_uppercase(), "--backend gpu");
        assert!(ran.json()["device"].as_str().unwrap().starts_with(&device.name), "{}", ran.stdout);
    }
    // It is a part of a name, and never an API.
    count("webgpu", "--backend gpu").refuses_with("matches WGPU_ADAPTER_NAME=\"webgpu\"");
    assert_eq!(count("webgpu", &format!("--device {}", device.index)).status, 0);
    let mut bench = Command::new(BINARY);
    finish(bench.args(["bench", "--boards", "5k"]).env("WGPU_ADAPTER_NAME", "webgpu"))
        .refuses_with("WGPU_ADAPTER_NAME");
}

#[test]
fn saved_runs_stand_side_by_side() {
    let folder = tempfile::tempdir().unwrap();
    let row = |name, adapter: Option<u32>, boards, speed: Option<f64>, contended| json!({"name": name, "adapter": adapter, "boards": boards, "boards_per_second": speed, "contended": contended});
    let adapter =
        |name, software| json!([{"index": 3, "name": name, "api": "metal", "driver": "1", "software": software}]);
    let rows = [row("gpu-tally", Some(3), 4096, Some(2e9), false), row("gpu-tally", Some(3), 16384, Some(9e9), false)];
    let first = json!({"version": "0.1.0", "adapters": adapter("Big<card>\u{1b}", false), "results": rows});
    let rows = [row("gpu-read", Some(3), 4096, None, false), row("gpu-tally", Some(3), 4096, Some(5e8), true)];
    let second = json!({"adapters": adapter("Soft", true), "results": rows});
    fs::write(folder.path().join("a.json"), first.to_string()).unwrap();
    fs::write(folder.path().join("b.json"), second.to_string()).unwrap();
    run_in(folder.path(), "bench --json --boards 5000 --only cpu-tally -o c.json", "");

    let ran = run_in(folder.path(), "bench --compare a.json b.json c.json --svg plot.svg", "");
    let expected = "\
- GPU 1: Big<card>\\u{1b} [metal], 1 (a.json, tictally 0.1.0)
- GPU 2, software, busy: Soft [metal], 1 (b.json)

| per second | boards | GPU 1  | GPU 2, software, busy |
| ---------- | ------ | ------ | --------------------- |
| gpu-tally  | 4,096  | 2.00 G | 500 M (0.25x)         |
| gpu-read   | 4,096  | -      | WRONG                 |
";
    assert!(ran.status == 0 && ran.stdout.starts_with(expected), "{}{}", ran.stdout, ran.stderr);
    let svg = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(["GPU 1: Big&lt;card&gt;", "GPU 2, software, busy", "cpu-tally"].iter().all(|text| svg.contains(text)));
    let date = run_in(folder.path(), "bench --json --compare c.json", "").json()["cpus"][0]["date"].clone();
    assert!(humantime::parse_rfc3339(date.as_str().unwrap()).unwrap().elapsed().unwrap().as_secs() < 3600);
    run_in(folder.path(), "bench --compare a.json plot.svg", "").refuses_with("plot.svg: this is no benchmark");
}

#[cfg(unix)]
#[test]
fn the_script_for_a_first_hour_goes_on_after_a_step_that_fails() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    // The long steps only say how they were called. The others are real, but small.
    let stand_in = format!(
        "#!/bin/sh\ncase \"$*\" in\n*--exhaustive*) exit 1;;\n\
         'verify --threads'*) echo '\"software\":true';;\nverify*|simulate*) echo \"$*\";;\n\
         *--svg*) exec {BINARY} \"$@\" --boards 5000 --only cpu-tally;;\n*) exec {BINARY} \"$@\";;\nesac\n"
    );
    let command = folder.path().join("stand-in");
    fs::write(&command, stand_in).unwrap();
    fs::set_permissions(&command, fs::Permissions::from_mode(0o755)).unwrap();
    let qualify = || {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/qualify.sh"));
        finish(script.args(["a card", "--threads", "1"]).env("TICTALLY", &command).current_dir(&folder))
    };
    assert_eq!(qualify().status, 1);
    let read = |name: &str| fs::read_to_string(folder.path().join("a card").join(name)).unwrap();
    let table = read("table.md");
    assert!(table.contains("| exhaustive | FAILED with status 1") && table.contains("| cpu-tally "), "{table}");
    assert!(table.contains("| hardware | FAILED"), "{table}");
    assert_eq!(table.matches("| passed |").count(), 5, "{table}");
    assert_eq!(read("soak.json"), "verify --for 40s --memory 1GiB --threads 1 --json\n");
    assert!(read("bench.svg").starts_with("<svg"));
    qualify().refuses_with("name a new folder");
}

#[cfg(unix)]
#[test]
fn an_interrupted_soak_leaves_its_report_and_does_not_pass() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    if adapters().is_empty() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut soak = std::process::Command::new(BINARY);
    soak.args("verify --json --for 40s --memory 3MiB --rules lines -o soak.json".split(' ')).current_dir(&folder);
    let mut soak = soak.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(soak.stderr.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().contains("boards/s")).unwrap().unwrap();
    // A shell ignores SIGINT in a background job, as a test run may be. The two are handled alike.
    Command::new("sh").args(["-c", &format!("kill {0}; kill {0}", soak.id())]).assert().success();
    assert_eq!(soak.wait().unwrap().signal(), Some(15));
    let report: Value = serde_json::from_slice(&fs::read(folder.path().join("soak.json")).unwrap()).unwrap();
    assert_eq!(
        [&report["agree"], &report["interrupted"], &report["bytes_covered"]],
        [&json!(true), &json!(true), &json!(3 << 20)]
    );
}

#[test]
fn reports_name_the_machine_and_bench_fits_on_a_screen() {
    if adapters().is_empty() {
        return;
    }
    let bench = "bench --boards 20k";
    let [short, long] = ["", " --sweep"].map(|flag| run(&format!("{bench}{flag}"), "").stdout);
    assert!(short.lines().count() < 30 && long.lines().count() >= short.lines().count() + 9, "{short}{long}");
    assert_eq!(short.matches(" 20,000 ").filter(|_| !short.contains(" 5,000  ")).take(11).count(), 11, "{short}");
    let first_line = short.lines().next().unwrap();
    assert!(first_line.contains(" boards/s and ") && first_line.contains(" games/s"), "{short}");
    let machine = tictally::Machine::this();
    for command in ["devices", "verify -e XXXOO....", "bench --boards 5k --only gpu-read"] {
        assert!(run(command, "").stdout.contains(&machine.to_string()), "{command}");
        let report = run(&format!("{command} --json"), "").json();
        assert_eq!([&report["version"], &report["os"], &report["cpu"]], [machine.version, machine.os, &machine.cpu]);
        let adapter = &report["adapters"][0];
        assert!(adapter["vendor_id"].is_u64() && adapter["device_id"].is_u64() && adapter["driver"].is_string());
        assert!(adapter.get("pci_bus_id").is_some());
        assert!(adapter["limits"]["max_buffer_size"].as_u64().unwrap() >= 1 << 27);
    }
}

/// Runs `bench` against a real run of its own that `edit` has changed.
fn against(edit: impl Fn(&mut Value), flags: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let mut baseline = run("bench --json --boards 5000 --only cpu-tally,cpu-read", "").json();
    // Other tests run meanwhile.
    for result in baseline["results"].as_array_mut().unwrap() {
        result["contended"] = false.into();
    }
    edit(&mut baseline);
    fs::write(folder.path().join("old.json"), format!("\u{feff}{baseline}")).unwrap();
    run_in(folder.path(), &format!("bench --baseline old.json {flags}"), "")
}

fn set_speeds(baseline: &mut Value, speeds: [f64; 2]) {
    for (index, speed) in speeds.into_iter().enumerate() {
        baseline["results"][index]["boards_per_second"] = speed.into();
    }
}

#[test]
fn a_baseline_gates_on_the_rows_that_are_slower() {
    let ran = against(|baseline| set_speeds(baseline, [1.0, 1e18]), "--json");
    let slower = [0, 1].map(|index| ran.json()["baseline"]["rows"][index]["slower"].clone());
    assert_eq!((ran.status, slower), (1, [json!(false), json!(true)]));
    let ran = against(|baseline| set_speeds(baseline, [1.0, 1e18]), "--tolerance 50%");
    assert!(ran.stdout.contains("SLOWER: cpu-tally, 5,000 boards, at 0%"), "{}", ran.stdout);
    assert_eq!(against(|baseline| set_speeds(baseline, [1.0, 1e18]), "--tolerance 1").status, 0);
}

#[test]
fn a_baseline_from_elsewhere_is_compared_with_a_note() {
    let edit = |baseline: &mut Value| {
        set_speeds(baseline, [1.0, 1.0]);
        (baseline["version"], baseline["cpu"]) = ("9.9".into(), "Z80".into());
        baseline["results"][0]["name"] = "cpu-abacus".into();
    };
    let ran = against(edit, "--json");
    assert_eq!(ran.status, 0);
    for note in ["version is 9.9", "processor is Z80", "only 1 of the baseline's 2 rows"] {
        assert!(ran.stderr.contains(note), "{}", ran.stderr);
    }
}

#[test]
fn a_baseline_that_cannot_gate_is_refused() {
    against(|baseline| *baseline = json!({"boards": 1}), "--json")
        .refuses_with("old.json: this is no baseline (missing field");
    against(|_| (), "--boards 6000").refuses_with("none of the rows");
    let folder = tempfile::tempdir().unwrap();
    let row = |name| json!({"name": name, "adapter": null, "boards": 5000, "boards_per_second": 1.0});
    fs::write(folder.path().join("old.json"), json!({"results": [row("cpu-tally"), row("gpu-tally")]}).to_string())
        .unwrap();
    let mut gate = Command::new(BINARY);
    gate.args(["bench", "--baseline", "old.json"]).current_dir(&folder).env("WGPU_BACKEND", "noop");
    finish(&mut gate).refuses_with("no GPU adapter");
    run("bench --baseline no-such.json", "").refuses_with("no-such.json: No such file");
}

#[test]
fn a_baseline_too_noisy_to_tell_does_not_pass() {
    let ran = against(|baseline| baseline["results"][0]["spread"] = 1e6.into(), "--tolerance 99.9%");
    assert!(
        ran.status == 2 && ran.stdout.contains("NOISY: cpu-read") && ran.stderr.contains("vary too much"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_gate_measures_the_adapters_of_its_baseline_and_no_stand_in() {
    let Some(device) = adapters().pop() else { return };
    let folder = tempfile::tempdir().unwrap();
    let gate = |name: &str, api: &str, flags: &str| {
        let adapter = json!({"index": 7, "name": name, "api": api, "driver": "", "software": device.software});
        let row = json!({"name": "gpu-tally", "adapter": 7, "boards": 5000, "boards_per_second": 1.0});
        fs::write(folder.path().join("old.json"), json!({"adapters": [adapter], "results": [row]}).to_string())
            .unwrap();
        run_in(folder.path(), &format!("bench --json --baseline old.json{flags}"), "")
    };
    let (same, named) = (gate(&device.name, &device.api, ""), format!(" --device {}", device.index));
    assert_eq!((same.status, &same.json()["adapters"][0]["api"]), (0, &json!(device.api)));
    gate(&device.name, "glide", "").refuses_with("[glide], is not here");
    for flags in [&named, " --device all"] {
        gate(&device.name, "glide", flags).refuses_with("[glide], is not here");
    }
    if let Some(other) = adapters().iter().find(|other| other.api != device.api) {
        gate(&other.name, &other.api, &named).refuses_with("no adapter of the API and kind");
    }
    gate("Voodoo", &device.api, "").refuses_with("Voodoo");
    let successor = gate("Voodoo", &device.api, &named);
    assert!(successor.status == 0 && successor.stderr.contains("adapter is Voodoo"), "{}", successor.stderr);
}
