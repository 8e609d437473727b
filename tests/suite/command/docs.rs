//! The examples in the docs and the help are run, so that they stay true.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use super::{BINARY, Ran, finish, run};
use crate::support::adapters;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// A scratch folder that holds the samples.
fn workplace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(Path::new(PROJECT).join("samples"), folder.path().join("samples")).unwrap();
    folder
}

fn shell(folder: &Path, line: &str) -> Option<Ran> {
    if (line.contains("gpu") || line.contains("verify")) && adapters().is_empty() {
        return None;
    }
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let script = format!("set -o pipefail; {{ {line}\n}} 2>&1");
    Some(finish(Command::new("bash").args(["-c", &script]).env("PATH", path).current_dir(folder)))
}

/// In a `console` block each `$` line is run. The lines below it must be in its output, in order, up to any `...`.
#[test]
fn console_examples_give_what_the_docs_show() {
    for page in ["README.md", "docs/commands.md", "docs/formats.md", "docs/generating.md", "docs/auditing.md"] {
        let (text, folder) = (fs::read_to_string(Path::new(PROJECT).join(page)).unwrap(), workplace());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!examples.is_empty(), "{page} has no example");
        for example in examples {
            let mut lines = example.lines();
            let line = lines.next().unwrap().replace("cargo run --release --", "tictally");
            let Some(ran) = shell(folder.path(), &line) else { continue };
            let status = line.split_once("# exit status ").map_or(0, |(_, status)| status.parse().unwrap());
            assert_eq!(ran.status, status, "{page}: {line}\n{}", ran.stdout);
            let mut output = ran.stdout.lines();
            for shown in lines.map(str::trim_end).filter(|line| !line.is_empty()) {
                let is_shown = |line: &str| {
                    shown.strip_suffix(" ...").map_or(line.trim_end() == shown, |start| line.starts_with(start))
                };
                assert!(shown == "..." || output.any(is_shown), "{page}: {line}\nlacks {shown:?} in\n{}", ran.stdout);
            }
        }
    }
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = workplace();
    for command in "count eval verify convert generate simulate audit bench devices completions man".split(' ') {
        let help = run(&format!("{command} --help"), "").stdout;
        let example = help.split("Example:\n").nth(1).unwrap_or_else(|| panic!("{command} has no example")).trim();
        assert!(example.starts_with(&format!("tictally {command}")), "{example}");
        if let Some(ran) = shell(folder.path(), example) {
            assert_eq!(ran.status, 0, "{example}\n{}", ran.stdout);
        }
    }
}
