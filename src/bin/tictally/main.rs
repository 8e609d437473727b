//! The `tictally` command.

mod commands;
mod compress;
mod corpus;
mod destination;
mod finding;
mod flags;
mod hints;
mod inputs;
mod json;
mod mapped;
mod numbers;
mod output;
mod player;
mod progress;
mod read_flags;
mod set_if;
mod signals;
mod stderr;
mod summary;

use std::io::ErrorKind;
use std::process::ExitCode;

use crate::finding::Finding;
use crate::stderr::say;

fn main() -> ExitCode {
    quiet_the_drivers();
    match commands::Cli::run() {
        Ok(Finding::Nothing) => ExitCode::SUCCESS,
        Ok(Finding::Something) => ExitCode::from(1),
        Err(tictally::Error::Io { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn quiet_the_drivers() {
    // Mesa complains on stderr if this is unset, as it is on a headless machine.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
