//! The `tictally` command.

mod commands;
mod compress;
mod corpus;
mod destination;
mod finding;
mod flags;
mod inputs;
mod json;
mod mapped;
mod numbers;
mod output;
mod progress;
mod set_if;
mod signals;
mod stderr;
mod summary;

use std::io::ErrorKind;
use std::process::ExitCode;

use crate::finding::Finding;
use crate::stderr::say;

/// The crates whose panics the library catches.
const GUARDED_CRATES: [&str; 5] = ["wgpu", "parquet-", "arrow-", "bytes-", "flatbuffers-"];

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
    // The library turns a panic over a lost device or a damaged table into an error, which is reported as one.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| GUARDED_CRATES.iter().any(|name| place.file().contains(name))) {
            report(panic);
        }
    }));
}
