//! The command, as a user runs it.

mod audit;
mod corpora;
mod corpus;
mod cross_check;
mod docs;
mod files;
mod folders;
mod gpus;
mod grading;
mod judging;
mod keeping;
mod logs;
mod making;
#[cfg(target_os = "linux")]
mod mock_card;
#[cfg(target_os = "linux")]
mod output;
mod players;
mod reading;
#[cfg(target_os = "linux")]
mod terminal;
mod training;
mod whole;

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tictally");

pub struct Ran {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}{}", self.stdout, self.stderr))
    }

    /// The boards, the five outcomes and the skipped records.
    pub fn counts(&self) -> [u64; 7] {
        ["boards", "x", "o", "draw", "pending", "invalid", "skipped"].map(|key| self.json()[key].as_u64().unwrap())
    }

    #[track_caller]
    pub fn refuses_with(&self, message: &str) {
        assert!(
            self.status == 2 && self.stdout.is_empty() && self.stderr.contains(message),
            "{}: {}",
            self.status,
            self.stderr
        );
    }
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
        bytes: output.stdout,
    }
}

/// Runs the command in `folder`, with `arguments` between spaces.
pub fn run_in(folder: &Path, arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
    finish(Command::new(BINARY).current_dir(folder).args(arguments.split(' ')).write_stdin(stdin.as_ref()))
}

pub fn run(arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, stdin)
}
