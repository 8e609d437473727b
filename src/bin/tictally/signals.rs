//! What happens when the process is stopped from outside. Other systems than Unix do nothing.

#[cfg(unix)]
pub use unix::{on_lost_page, remove_if_stopped};

#[cfg(not(unix))]
pub fn on_lost_page(_message: String) {}

#[cfg(not(unix))]
pub fn remove_if_stopped(_path: &std::path::Path) {}

#[cfg(unix)]
mod unix {
    use std::ffi::{CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

    // Each is null or a C string that is never freed, since a handler may read it at any time.
    static TEMPORARY_FILE: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());
    static LOST_PAGE_MESSAGE: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

    /// Has a signal that ends the process remove the file at `path` first.
    pub fn remove_if_stopped(path: &Path) {
        store(&TEMPORARY_FILE, path.as_os_str().as_bytes());
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].into_iter().for_each(handle);
        // SAFETY: ignoring a signal runs no code. A write past the size limit then fails as on a full disk.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    /// Has a read of a mapped page that no longer exists print `message` and exit with status 2.
    pub fn on_lost_page(message: String) {
        store(&LOST_PAGE_MESSAGE, message.as_bytes());
        handle(libc::SIGBUS);
    }

    fn store(place: &AtomicPtr<c_char>, text: &[u8]) {
        place.store(CString::new(text).unwrap_or_default().into_raw(), SeqCst);
    }

    fn handle(signal: c_int) {
        // SAFETY: `stop` is fit to be a handler. A signal that was ignored, as under nohup, stays so.
        unsafe {
            if libc::signal(signal, stop as extern "C" fn(c_int) as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }

    extern "C" fn stop(signal: c_int) {
        static IS_REPORTED: AtomicBool = AtomicBool::new(false);
        let (path, message) = (TEMPORARY_FILE.load(SeqCst), LOST_PAGE_MESSAGE.load(SeqCst));
        // SAFETY: every call here is async-signal-safe, and the strings are as described above. The
        // message is stored before SIGBUS is handled.
        unsafe {
            if !path.is_null() {
                libc::unlink(path);
            }
            if signal != libc::SIGBUS {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            } else if IS_REPORTED.swap(true, SeqCst) {
                libc::pause();
            } else {
                libc::write(libc::STDERR_FILENO, message.cast(), libc::strlen(message));
                libc::_exit(2);
            }
        }
    }
}
