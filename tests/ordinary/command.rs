//! Runs the command under test.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

#[derive(Debug, PartialEq)]
pub struct Record {
    /// Empty for a malformed record.
    pub board: String,
    pub verdict: String,
}

pub struct Ran {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn is_done(&self) -> bool {
        self.status == Some(0)
    }

    pub fn is_refusal(&self) -> bool {
        self.status == Some(2)
    }

    pub fn has_warning(&self) -> bool {
        self.stderr.contains("warning:")
    }

    /// The first line of the error or, with none, of the warning.
    pub fn message(&self) -> &str {
        let line_with = |prefix| self.stderr.lines().find(|line| line.starts_with(prefix));
        line_with("error:").or_else(|| line_with("warning:")).unwrap_or_default()
    }

    /// What `eval --json --show` printed, if it came to the end.
    pub fn records(&self) -> Option<Vec<Record>> {
        let record = |line| {
            let object: Value = serde_json::from_str(line).unwrap();
            let text = |key: &str| object[key].as_str().unwrap_or_default().to_owned();
            Record { board: text("board"), verdict: text("outcome") }
        };
        self.is_done().then(|| self.stdout.lines().map(record).collect())
    }

    pub fn has_read(&self, records: &[Record]) -> bool {
        self.records().is_some_and(|read| read == records)
    }
}

/// A file with no extension, so that only its content tells how to read it.
pub fn saved(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::with_prefix("input").unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

pub fn run(arguments: &[&str], flags: &[String], input: impl AsRef<Path>) -> Ran {
    let binary = std::env::var("TICTALLY_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_tictally").into());
    let output = Command::new(&binary).args(arguments).args(flags).arg(input.as_ref()).stdin(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {binary}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn eval(flags: &[String], input: impl AsRef<Path>) -> Ran {
    run(&["eval", "--json", "--show"], flags, input)
}

/// The items of a JSON array of strings.
pub fn strings(array: &Value) -> Option<Vec<String>> {
    array.as_array()?.iter().map(|item| item.as_str().map(String::from)).collect()
}
