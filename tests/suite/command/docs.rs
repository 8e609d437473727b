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
    // `cargo test` builds the examples too.
    let built = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{built}:{built}/examples:{}", std::env::var("PATH").unwrap());
    let script = format!("set -o pipefail; {{ {line}\n}} 2>&1");
    let mut bash = Command::new("bash");
    // Without a runtime folder, Mesa complains on stderr.
    Some(finish(bash.args(["-c", &script]).env("PATH", path).env("XDG_RUNTIME_DIR", folder).current_dir(folder)))
}

/// In a `console` block each `$` line is run, and the lines below it are the start of its output.
/// A line of `...` stands for any lines, and `...` at the end of a line for the rest of it.
#[test]
fn console_examples_give_what_the_docs_show() {
    let project = Path::new(PROJECT);
    let pages = fs::read_dir(project.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([project.join("README.md")]) {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), workplace());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let line = line.replace("cargo run --release --", "tictally").replace("cargo run --example ", "");
            let Some(ran) = shell(folder.path(), &line.replace(" -- ", " ")) else { continue };
            let status = line.split_once("# exit status ").map_or(0, |(_, status)| status.parse().unwrap());
            assert_eq!(ran.status, status, "{}: {line}\n{}", page.display(), ran.stdout);
            let pattern =
                shown.lines().map(|line| line.strip_suffix(" ...").map_or(line.into(), |start| format!("{start}[..]")));
            let mut pattern: Vec<String> = pattern.chain(["...".into()]).collect();
            pattern.dedup_by(|a, b| a == "..." && b == "...");
            snapbox::assert_data_eq!(ran.stdout, pattern.join("\n"));
        }
    }
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = workplace();
    for command in
        "count eval sniff verify convert generate simulate rate audit bench devices completions man".split(' ')
    {
        let help = run(&format!("{command} --help"), "").stdout;
        let example = help.split("Example:\n").nth(1).unwrap_or_else(|| panic!("{command} has no example")).trim();
        assert!(example.starts_with(&format!("tictally {command}")), "{example}");
        if let Some(ran) = shell(folder.path(), example) {
            assert_eq!(ran.status, 0, "{example}\n{}", ran.stdout);
        }
    }
}
