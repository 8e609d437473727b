//! One array out of an `.npz` archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::syntax::names::{self, Hint};
use zip::{CompressionMethod, ZipArchive};

use super::header::Header;
use crate::read::bytes::layers::Bytes;
use crate::read::bytes::seekable::{Seekable, seekable, unreadable};
use crate::read::options::ReadOptions;

/// No `.npy` header that is read is longer.
const HEADER_BYTES: u64 = 4096;

struct ArchiveMember {
    name: String,
    start: u64,
    bytes: u64,
    is_deflated: bool,
    checksum: u32,
}

impl ArchiveMember {
    fn open<'a>(&self, mut archive: impl Read + Seek + Send + 'a) -> io::Result<impl Read + Send + 'a> {
        archive.seek(SeekFrom::Start(self.start))?;
        let stored = archive.take(self.bytes);
        let plain: Box<dyn Read + Send> =
            if self.is_deflated { Box::new(DeflateDecoder::new(stored)) } else { Box::new(stored) };
        Ok(Checked { stream: CrcReader::new(plain), checksum: self.checksum })
    }

    fn header(&self, archive: &mut dyn Seekable) -> Option<Header> {
        let mut start = Vec::new();
        self.open(archive).ok()?.take(HEADER_BYTES).read_to_end(&mut start).ok()?;
        Some(Header::read(&start).ok()?.0)
    }
}

/// The array that the options name, or else the one whose name and shape suit records, with its name.
pub fn open<'a>(
    source: Bytes<'a>,
    file: Option<File>,
    options: &ReadOptions,
) -> Result<(String, Bytes<'a>), Diagnosis> {
    let damaged = |cause| unreadable(".npz", cause);
    let mut archive = seekable(source, file).map_err(damaged)?;
    let members = members(&mut archive).map_err(damaged)?;
    let wanted = match &options.columns {
        Some(name) => members.iter().filter(|member| member.name == *name).collect(),
        None => matches(&members, &mut archive, options),
    };
    let (cause, offered) = match wanted {
        wanted if wanted.len() == 1 => {
            let source = wanted[0].open(archive).and_then(Bytes::peek).map_err(damaged)?;
            return Ok((wanted[0].name.clone(), source));
        }
        wanted if wanted.len() > 1 => ("several of its arrays could hold the records", wanted),
        _ if options.columns.is_some() => ("it has no array of that name", members.iter().collect()),
        _ => ("none of its arrays is named and shaped like boards or moves", members.iter().collect()),
    };
    let mut question = Diagnosis::new(Problem::Ambiguous, cause);
    for ArchiveMember { name, .. } in offered.into_iter().take(8) {
        question = question.offer(format!("if `{name}` holds the records, give"), Setting::text("columns", name));
    }
    Err(question)
}

/// The arrays with a listed name, even if they cannot be read. Or else all that are shaped like records and not named for labels.
fn matches<'m>(
    members: &'m [ArchiveMember],
    archive: &mut dyn Seekable,
    options: &ReadOptions,
) -> Vec<&'m ArchiveMember> {
    let listed: Vec<_> = members.iter().filter(|member| names::listed(&member.name).is_some()).collect();
    let is_match = |member: &&ArchiveMember| {
        let is_about_records = names::is_about_records(&member.name);
        let is_shaped = match member.header(archive) {
            // These may be the names of another array's columns.
            Some(header) if header.dtype.is_string() && header.shape.iter().product::<u64>() <= 27 => is_about_records,
            Some(header) => header.rows_and_width(options).is_some(),
            // Python objects may be strings of boards.
            None => true,
        };
        members.len() == 1 || (is_shaped && (is_about_records || names::hint(&member.name) != Hint::Label))
    };
    let shaped: Vec<_> = members.iter().filter(is_match).collect();
    // Arrays of one length are the columns of a table. One of another length is another collection.
    let mut length = |member: &ArchiveMember| member.header(archive).and_then(|header| header.shape.first().copied());
    let lengths: Vec<_> = listed
        .iter()
        .chain(&shaped)
        .filter(|member| names::is_about_records(&member.name))
        .map(|member| length(member))
        .collect();
    if listed.is_empty() || lengths.iter().any(|own| *own != lengths[0]) { shaped } else { listed }
}

fn members(archive: &mut dyn Seekable) -> io::Result<Vec<ArchiveMember>> {
    let mut archive = ZipArchive::new(archive)?;
    let count = archive.len();
    let member = |index| {
        let file = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(file.name_raw());
        Ok(ArchiveMember {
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
