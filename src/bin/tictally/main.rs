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
    keep_freed_memory();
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

/// Each chunk frees what the next one needs. By default glibc hands that back to the kernel in between, and the page faults
/// take a third of the time of `generate`.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two thresholds, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 16 << 20);
    }
}
