//! What happens when the process is stopped from outside. Other systems than Unix do nothing.

#[cfg(unix)]
pub use unix::{LostPage, cancel_if_stopped, end_if_stopped, hold_back, remove_if_stopped};

#[cfg(not(unix))]
pub fn cancel_if_stopped(_progress: tictally::Progress) {}

#[cfg(not(unix))]
pub fn end_if_stopped() {}

#[cfg(not(unix))]
pub fn hold_back<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(not(unix))]
pub fn remove_if_stopped(_path: &std::path::Path) {}

#[cfg(not(unix))]
pub struct LostPage;

#[cfg(not(unix))]
impl LostPage {
    pub fn ends_with(_message: String) -> std::io::Result<Self> {
        Ok(Self)
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::{CString, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
    use std::sync::{Arc, Once, OnceLock};
    use std::time::Instant;

    use signal_hook::consts::{SIGABRT, SIGBUS, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::{SigId, flag, low_level};
    use tictally::Progress;

    /// No command has more than two outputs. A handler may read these at any time, so they are set once.
    static TEMPORARY_FILES: [OnceLock<CString>; 2] = [const { OnceLock::new() }; 2];

    /// `FREE`, or during [`hold_back`] the signal that waits, which is 0 for none.
    static HELD: AtomicI32 = AtomicI32::new(FREE);
    const FREE: c_int = -1;

    /// What a signal cancels, and the time from which `FIRST_CAUGHT_AT` counts milliseconds.
    static TO_CANCEL: OnceLock<(Progress, Instant)> = OnceLock::new();
    static FIRST_CAUGHT_AT: AtomicU64 = AtomicU64::new(u64::MAX);
    static CAUGHT: AtomicI32 = AtomicI32::new(0);
    /// `timeout` sends its signal twice, so only one that comes this many milliseconds later is a second demand.
    const ECHO: u64 = 500;

    /// Has the first signal cancel the jobs of `progress`, and only a second end the process.
    pub fn cancel_if_stopped(progress: Progress) {
        _ = TO_CANCEL.set((progress, Instant::now()));
        handle_signals();
    }

    /// Ends the process by the signal that cancelled its jobs, if one did.
    pub fn end_if_stopped() {
        if let signal @ 1.. = CAUGHT.load(SeqCst) {
            end_by(signal);
        }
    }

    /// Gives whether `signal` has been dealt with by cancelling.
    fn cancels(signal: c_int) -> bool {
        let Some((progress, since)) = TO_CANCEL.get().filter(|_| [SIGINT, SIGTERM, SIGHUP].contains(&signal)) else {
            return false;
        };
        let now = since.elapsed().as_millis() as u64;
        CAUGHT.store(signal, SeqCst);
        progress.cancel();
        now.saturating_sub(FIRST_CAUGHT_AT.fetch_min(now, SeqCst)) < ECHO
    }

    fn end_by(signal: c_int) {
        remove_temporary_files();
        _ = low_level::emulate_default_handler(signal);
    }

    /// Lets `work` finish before a signal ends the process.
    pub fn hold_back<T>(work: impl FnOnce() -> T) -> T {
        HELD.store(0, SeqCst);
        let done = work();
        if let signal @ 1.. = HELD.swap(FREE, SeqCst) {
            _ = low_level::raise(signal);
        }
        done
    }

    fn remove_temporary_files() {
        for path in TEMPORARY_FILES.iter().filter_map(OnceLock::get) {
            _ = rustix::fs::unlink(path.as_c_str());
        }
    }

    /// Has a signal that ends the process remove the file at `path` first.
    pub fn remove_if_stopped(path: &Path) {
        let path = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
        TEMPORARY_FILES.iter().any(|slot| slot.set(path.clone()).is_ok());
        handle_signals();
    }

    fn handle_signals() {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT].into_iter().filter(|&signal| !is_ignored(signal))
            {
                let stop = move || {
                    if !cancels(signal)
                        && HELD.fetch_update(SeqCst, SeqCst, |held| (held != FREE).then_some(signal)).is_err()
                    {
                        end_by(signal);
                    }
                };
                // SAFETY: `stop` takes no lock and allocates nothing.
                _ = unsafe { low_level::register(signal, stop) };
            }
            // Once this is handled, a write past the size limit fails as on a full disk.
            _ = flag::register(SIGXFSZ, Arc::default());
        });
    }

    /// A signal that is ignored, as under nohup, must stay so. No crate asks that.
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: with no new action, the call only fills in `current`, for which zeros are valid.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
        }
    }

    /// While it lives, a read of a mapped page that no longer exists is an error with status 2.
    pub struct LostPage(SigId);

    impl LostPage {
        pub fn ends_with(message: String) -> std::io::Result<Self> {
            // A new handler first calls the one before it. Rust's own, which looks for a stack overflow, would restore the
            // default action, and so let a second thread's fault kill the process.
            static FORGET_RUSTS: Once = Once::new();
            // SAFETY: the default action is always a valid one.
            FORGET_RUSTS.call_once(|| _ = unsafe { libc::signal(SIGBUS, libc::SIG_DFL) });
            let is_reported = AtomicBool::new(false);
            // Another thread that faults meanwhile returns, and faults again until the process has ended.
            let stop = move || {
                if !is_reported.swap(true, SeqCst) {
                    remove_temporary_files();
                    _ = rustix::io::write(rustix::stdio::stderr(), message.as_bytes());
                    low_level::exit(2);
                }
            };
            // SAFETY: `stop` takes no lock and allocates nothing.
            unsafe { low_level::register(SIGBUS, stop) }.map(Self)
        }
    }

    impl Drop for LostPage {
        fn drop(&mut self) {
            low_level::unregister(self.0);
        }
    }
}
