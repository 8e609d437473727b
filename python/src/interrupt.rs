//! Running a job without the GIL, so that Ctrl-C can stop it.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use tictally::Engine;

use crate::error::exception;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job` on another thread, since only the calling one can run Python's signal handlers.
/// If one of them raises, `engine` is cancelled and that exception is the result.
pub fn interruptibly<T: Send>(
    py: Python,
    engine: &Engine,
    job: impl FnOnce() -> tictally::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            // Nothing is sent: dropping the sender ends the wait at once, even after a panic.
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job()
            })?;
            while ended.recv_timeout(SIGNAL_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread can get here while the interpreter shuts down.
                if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                    // A job that has yet to begin would miss one cancellation.
                    while !worker.is_finished() {
                        engine.progress().cancel();
                        _ = ended.recv_timeout(SIGNAL_CHECK_INTERVAL);
                    }
                    return Err(raised);
                }
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception)
        })
    })
}
