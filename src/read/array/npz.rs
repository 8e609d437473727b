//! One array out of an `.npz` archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::header::Header;
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::options::ReadOptions;
use crate::read::seekable::Seekable;
use crate::read::source::Source;

/// No `.npy` header that is read is longer.
const HEADER_BYTES: u64 = 4096;

struct Member {
    name: String,
    start: u64,
    bytes: u64,
    is_deflated: bool,
    checksum: u32,
}

impl Member {
    fn open<'a>(&self, mut archive: impl Read + Seek + Send + 'a) -> io::Result<impl Read + Send + 'a> {
        archive.seek(SeekFrom::Start(self.start))?;
        let stored = archive.take(self.bytes);
        let plain: Box<dyn Read + Send> =
            if self.is_deflated { Box::new(DeflateDecoder::new(stored)) } else { Box::new(stored) };
        Ok(Checked { stream: CrcReader::new(plain), checksum: self.checksum })
    }

    fn header(&self, archive: &mut Seekable) -> Option<Header> {
        let mut start = Vec::new();
        self.open(archive).ok()?.take(HEADER_BYTES).read_to_end(&mut start).ok()?;
        Some(Header::read(&start).ok()?.0)
    }
}

/// The array that the options name, or else the only one shaped like records, with its name.
pub fn open<'a>(
    source: Source<'a>,
    file: Option<File>,
    options: &ReadOptions,
) -> Result<(String, Source<'a>), Diagnosis> {
    let damaged = |cause: io::Error| {
        Diagnosis::new(Problem::CutOff, format!("the .npz archive is cut off or damaged ({cause})"))
            .advise("copy or save it again")
    };
    let mut archive = Seekable::new(source, file).map_err(damaged)?;
    let members = members(&mut archive).map_err(damaged)?;
    let is_wanted = |member: &&Member| match &options.columns {
        Some(name) => member.name == *name,
        None => {
            members.len() == 1
                || member.header(&mut archive).is_some_and(|header| header.rows_and_width(options).is_some())
        }
    };
    let (cause, offered) = match members.iter().filter(is_wanted).collect::<Vec<_>>() {
        wanted if wanted.len() == 1 => {
            let source = wanted[0].open(archive).and_then(Source::peek).map_err(damaged)?;
            return Ok((wanted[0].name.clone(), source));
        }
        wanted if wanted.len() > 1 => ("several of its arrays could hold the records", wanted),
        _ if options.columns.is_some() => ("it has no array of that name", members.iter().collect()),
        _ => ("none of its arrays is shaped like boards", members.iter().collect()),
    };
    let choices = offered.iter().take(16).map(|member| vec![Setting::text("columns", &member.name)]).collect();
    Err(Diagnosis::new(Problem::Ambiguous, cause).offer_any("pick one with", choices))
}

fn members(archive: &mut Seekable) -> io::Result<Vec<Member>> {
    let mut archive = ZipArchive::new(archive)?;
    let count = archive.len();
    let member = |index| {
        let file = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(file.name_raw());
        Ok(Member {
            name: name.strip_suffix(".npy").unwrap_or(&name).into(),
            start: file.data_start().ok_or(io::ErrorKind::InvalidData)?,
            bytes: file.compressed_size(),
            is_deflated: file.compression() != CompressionMethod::Stored,
            checksum: file.crc32(),
        })
    };
    (0..count).map(member).collect()
}

/// A stream that fails at its end unless it has this checksum.
struct Checked<R> {
    stream: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.stream.read(buffer)? {
            0 if !buffer.is_empty() && self.stream.crc().sum() != self.checksum => {
                Err(io::Error::other("wrong checksum"))
            }
            length => Ok(length),
        }
    }
}
