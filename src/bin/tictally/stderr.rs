//! Messages for the person at the terminal.

use std::io::Write;

/// Writes a line to stderr. If that is closed there is nobody to tell, and the job goes on.
pub fn say(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}
