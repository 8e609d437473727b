//! Files that are mapped into memory, which spares copying them.

use std::fs::File;
use std::io::Seek;

use memmap2::Mmap;
use tictally::{Error, Input, Result};
use tictally_rules::errors::printable;

use crate::signals::LostPage;

/// A smaller file is read faster than it is mapped.
const LEAST_BYTES: u64 = 1 << 20;
const SHRANK: &str = "the file shrank while it was being read: run again once nothing is writing to it";

pub struct Mapped(Mmap, #[allow(dead_code, reason = "it only has to live")] LostPage);

impl Mapped {
    /// Maps `file`, if it is a large, plain file of which nothing has been read.
    pub fn new(mut file: &File, name: &str) -> Option<Self> {
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() >= LEAST_BYTES)?;
        file.stream_position().ok().filter(|&position| position == 0)?;
        let guard = LostPage::ends_with(format!("error: {}: {SHRANK}\n", printable(name))).ok()?;
        // SAFETY: the bytes must not change while they are read, which only the user can ensure. The
        // parsers do no unchecked access, so an edit can at worst change the result, as with `read`. If
        // the file shrinks, a lost page ends the process with an error, and `check_length` sees the rest.
        let map = unsafe { Mmap::map(file) }.ok()?;
        Input::is_read_in_place(map.get(..1 << 16)?).then_some(Self(map, guard))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Unmaps `part`, so that the process does not come to hold the whole file.
    pub fn release(&self, #[cfg_attr(not(unix), expect(unused))] part: &[u8]) {
        #[cfg(unix)]
        {
            // A fault also maps the pages around it, released or not, so a second sweep follows well behind.
            const LAG_BYTES: usize = 1 << 25;
            let own = self.0.as_ptr_range();
            let asked = part.as_ptr_range();
            if asked.start < own.start || asked.end > own.end {
                return;
            }
            let offset = asked.start.addr() - own.start.addr();
            for start in [Some(offset), offset.checked_sub(LAG_BYTES)].into_iter().flatten() {
                // SAFETY: the range lies in the mapping, which is shared and read-only, so a page that is touched again is read again.
                _ = unsafe { self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, part.len()) };
            }
        }
    }

    /// Fails if the file has shrunk, since the end of its last page would have read as zeros.
    pub fn check_length(&self, file: &File, name: &str) -> Result<()> {
        let length = file.metadata().map_err(|cause| Error::io(name, cause))?.len();
        if length < self.0.len() as u64 { Err(Error::io(name, std::io::Error::other(SHRANK))) } else { Ok(()) }
    }
}
