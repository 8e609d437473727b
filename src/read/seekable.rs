//! Inputs that are not read from start to end: Parquet, Arrow files, `.npz` archives and arrays in Fortran order.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use super::source::Source;

pub enum Seekable<'a> {
    File(File),
    Memory(Cursor<Cow<'a, [u8]>>),
}

impl<'a> Seekable<'a> {
    /// All of `source`, which is the content of `file` if there is one. A pipe has to be held in memory.
    pub fn new(source: Source<'a>, file: Option<File>) -> io::Result<Self> {
        let bytes = match (source, file) {
            (_, Some(mut file)) => return file.rewind().map(|()| Self::File(file)),
            (Source::Memory(bytes), _) => Cow::Borrowed(bytes),
            (stream, _) => {
                let mut bytes = Vec::new();
                stream.into_stream().read_to_end(&mut bytes)?;
                Cow::Owned(bytes)
            }
        };
        Ok(Self::Memory(Cursor::new(bytes)))
    }

    pub fn length(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::End(0))
    }

    pub fn read_exact_at(&mut self, start: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(start))?;
        self.read_exact(buffer)
    }

    #[cfg(feature = "arrow")]
    pub fn into_owned(self) -> Seekable<'static> {
        match self {
            Self::File(file) => Seekable::File(file),
            Self::Memory(bytes) => Seekable::Memory(Cursor::new(bytes.into_inner().into_owned().into())),
        }
    }
}

impl Read for Seekable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
        }
    }
}

impl Seek for Seekable<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => file.seek(place),
            Self::Memory(bytes) => bytes.seek(place),
        }
    }
}
