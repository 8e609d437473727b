//! Inputs that are not read from start to end: Parquet, Arrow files, `.npz` archives and arrays in Fortran order.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use tictally_rules::errors::{Diagnosis, Problem};

use super::layers::Bytes;

/// A stream of more bytes goes to a temporary file.
const MOST_HELD_BYTES: usize = 1 << 25;

pub trait Seekable: Read + Seek + Send {
    fn length(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::End(0))
    }

    fn read_exact_at(&mut self, start: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(start))?;
        self.read_exact(buffer)
    }
}

impl<T: Read + Seek + Send> Seekable for T {}

/// All of `source`, which is the content of `file` if there is one.
pub fn seekable<'a>(source: Bytes<'a>, file: Option<File>) -> io::Result<Box<dyn Seekable + 'a>> {
    match (source, file) {
        (Bytes::Memory(bytes), None) => Ok(Box::new(Cursor::new(bytes))),
        (source, file) => owned(source, file),
    }
}

/// The same, borrowing nothing.
pub fn owned(source: Bytes, file: Option<File>) -> io::Result<Box<dyn Seekable>> {
    let mut whole: Box<dyn Seekable> = match file {
        Some(file) => Box::new(file),
        None => {
            let mut copy = tempfile::spooled_tempfile(MOST_HELD_BYTES);
            io::copy(&mut source.into_stream(), &mut copy)?;
            Box::new(copy)
        }
    };
    whole.rewind().map(|()| whole)
}

/// The diagnosis of a failure to get at all of some data of this `kind`.
pub fn unreadable(kind: &str, cause: io::Error) -> Diagnosis {
    if cause.raw_os_error().is_some() || cause.kind() == io::ErrorKind::Unsupported {
        let cause = format!("the {kind} data cannot be read, or copied to a temporary file ({cause})");
        return Diagnosis::new(Problem::Unsupported, cause)
            .advise("name the uncompressed file, as in `tictally count FILE`");
    }
    Diagnosis::new(Problem::CutOff, format!("the {kind} data is cut off or damaged ({cause})"))
        .advise("copy or save it again")
}
