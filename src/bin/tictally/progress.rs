//! A progress bar for long work on a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tictally::Engine;

const TICK: Duration = Duration::from_millis(250);

/// What the engine's progress counts, and how much of it there will be if that is known.
#[derive(Clone, Copy)]
pub enum Work {
    Bytes(Option<u64>),
    Items(u64),
    /// The data itself goes to the terminal, where a bar would be in its way.
    Hidden,
}

/// Runs `job`, and shows how far `engine` has come if that takes a while.
pub fn show<T>(engine: &Engine, work: impl FnOnce() -> Work, job: impl FnOnce() -> T) -> T {
    let (total, template) = match std::io::stderr().is_terminal().then(work) {
        None | Some(Work::Hidden) => return job(),
        Some(Work::Bytes(None)) => (None, "{spinner} {decimal_bytes} at {decimal_bytes_per_sec}"),
        Some(Work::Bytes(total)) => (total, "{wide_bar} {percent}% at {decimal_bytes_per_sec}, {eta} left"),
        Some(Work::Items(total)) => (Some(total), "{wide_bar} {percent}%, {eta} left"),
    };
    let progress = engine.progress();
    let (running, has_ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
            while has_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.done());
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job()
    })
}
