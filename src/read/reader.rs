//! Cutting an input into chunks of whole records.

use std::io::{self, Read};

use super::array::{self, npz};
use super::detect::{Detected, detect};
use super::fault::Place;
use super::findings::Findings;
use super::input::{Input, Origin, Release};
use super::layout::{Body, Layout};
use super::limits::MAX_RECORD_BYTES;
use super::options::{Format, ReadOptions};
use super::source::{NPY_MAGIC, NPZ, Source, is_npz, read_error, refuse_binary};
use super::unnest::{Unnested, Unnester};
use crate::diagnosis::{Diagnosis, Setting};
use crate::error::{Error, Result};

/// Whole records, in the input's own memory or in the buffer that was lent for them.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    in_place: Option<&'a [u8]>,
    pub bytes: usize,
    pub is_last: bool,
}

impl<'a> Chunk<'a> {
    pub fn text<'b>(&self, buffer: &'b [u8]) -> &'b [u8]
    where
        'a: 'b,
    {
        self.in_place.unwrap_or_else(|| &buffer[..self.bytes])
    }
}

enum Unread<'a> {
    Memory(&'a [u8]),
    Stream {
        stream: Box<dyn Read + Send + 'a>,
        /// The start of a record, left over from the last chunk.
        carried: Vec<u8>,
        /// A failed read, which is reported after the whole records that came before it.
        failure: Option<io::Error>,
    },
    Nothing,
}

/// An open input.
pub struct Reader<'a> {
    pub name: String,
    pub layout: Layout,
    /// Where the first chunk starts.
    pub origin: Place,
    /// The input is too short to be worth a second thread.
    pub is_short: bool,
    pub(crate) release: Option<Release<'a>>,
    unread: Unread<'a>,
    bytes_read: u64,
}

impl<'a> Reader<'a> {
    /// Opens `input` and detects its layout.
    pub fn open(input: Input<'a>) -> Result<Self> {
        let Input { name, origin, options, release } = input;
        options.check().map_err(|diagnosis| Error::Options(diagnosis.to_string()))?;
        let header = if let Origin::Array(header, _) = &origin { Some(header.clone()) } else { None };
        let mut layers = Vec::new();
        let source = Source::open(origin, &name, &mut layers)?;
        let is_short = source.is_short();
        let opened = if header.is_none() && is_npz(source.head()) {
            layers.push(NPZ);
            open_archive(source, &options)
        } else if header.is_some() || source.head().starts_with(NPY_MAGIC) || options.format == Some(Format::Npy) {
            open_array(source, header, &options)
        } else {
            open_text(source, &options)
        };
        let Opened { body, findings, source, origin } = opened.map_err(|diagnosis| Error::input(&name, diagnosis))?;
        let unread = match source {
            Source::Memory(bytes) => Unread::Memory(bytes),
            stream => Unread::Stream { stream: stream.into_stream(), carried: Vec::new(), failure: None },
        };
        // Packed boards say for themselves who holds each cell.
        let is_relative = options.relative && !matches!(&body, Body::Array(array) if array.coding.is_none());
        Ok(Self {
            name,
            layout: Layout { body, malformed: options.malformed, is_relative, layers, findings },
            origin,
            is_short,
            release: release.filter(|_| matches!(unread, Unread::Memory(_))),
            unread,
            bytes_read: 0,
        })
    }

    /// Whether chunks point into the input's own memory, and so cost no copy.
    pub fn is_in_place(&self) -> bool {
        matches!(self.unread, Unread::Memory(_))
    }

    /// The next chunk, of about `size` bytes.
    pub fn next_chunk(&mut self, buffer: &mut Vec<u8>, mut size: usize) -> Result<Option<Chunk<'a>>> {
        // A longer record than the limit is handed on uncut, for the parser to refuse with its place.
        let cut = |text: &[u8]| {
            match &self.layout.body {
                Body::Text(layout) => Some(layout.cut(text)).filter(|&cut| cut > 0),
                Body::Array(array) => Some(text.len() - text.len() % array.row_bytes()).filter(|&cut| cut > 0),
            }
            .or((text.len() > 3 * MAX_RECORD_BYTES).then_some(text.len()))
        };
        let chunk = match &mut self.unread {
            Unread::Nothing => return Ok(None),
            Unread::Memory(rest) => loop {
                let is_last = rest.len() <= size;
                if let Some(bytes) = if is_last { Some(rest.len()) } else { cut(&rest[..size]) } {
                    break Chunk { in_place: rest.split_off(..bytes), bytes, is_last };
                }
                size *= 2;
            },
            Unread::Stream { stream, carried, failure } => {
                let mut filled = carried.len();
                size = size.max(filled + 1);
                buffer.resize(buffer.len().max(size), 0);
                buffer[..filled].copy_from_slice(carried);
                loop {
                    if failure.is_none() {
                        *failure = fill(stream, &mut buffer[..size], &mut filled).err();
                    }
                    let is_last = filled < size && failure.is_none();
                    if let Some(bytes) = if is_last { Some(filled) } else { cut(&buffer[..filled]) } {
                        carried.clear();
                        carried.extend_from_slice(&buffer[bytes..filled]);
                        break Chunk { in_place: None, bytes, is_last };
                    } else if let Some(cause) = failure.take() {
                        return Err(read_error(&self.name, &self.layout.layers, cause));
                    }
                    size *= 2;
                    buffer.resize(buffer.len().max(size), 0);
                }
            }
        };
        self.bytes_read += chunk.bytes as u64;
        if chunk.is_last {
            self.unread = Unread::Nothing;
        }
        Ok(Some(chunk))
    }

    /// Once all chunks are read and held `records`: checks that against what the input announced.
    pub fn finish(&self, records: u64) -> Result<()> {
        match &self.layout.body {
            Body::Array(array) => array.check_length(self.bytes_read),
            Body::Text(_) => self.layout.check_count(records),
        }
        .map_err(|problem| Error::input(&self.name, problem))
    }
}

/// An input whose layout is known.
struct Opened<'a> {
    body: Body,
    findings: Findings,
    /// The bytes from the first record on, which is at `origin`.
    source: Source<'a>,
    origin: Place,
}

fn open_array<'a>(source: Source<'a>, header: Option<String>, options: &ReadOptions) -> Result<Opened<'a>, Diagnosis> {
    let (array, findings, source) = array::open(source, header, options)?;
    Ok(Opened { body: Body::Array(array), findings, source, origin: Place::default() })
}

fn open_archive<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Opened<'a>, Diagnosis> {
    let (name, source) = npz::open(source, options)?;
    let mut opened = open_array(source, None, &ReadOptions { columns: None, ..options.clone() })?;
    opened.findings.notes.push(format!("the array `{name}`"));
    opened.findings.settings.insert(0, Setting::text("columns", name));
    Ok(opened)
}

fn open_text<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Opened<'a>, Diagnosis> {
    refuse_binary(source.head())?;
    let Detected { layout, findings, start, collection } = detect(source.head(), source.is_short(), options)?;
    let (origin, seen_bytes) = (Place::after(&source.head()[..start]), source.head().len() - start);
    let mut source = source.skip(start);
    if let Some(collection) = collection {
        let unnester = Unnester::new(collection, options.columns.is_none().then_some(seen_bytes));
        source =
            Source::Stream { head: Vec::new(), rest: Some(Box::new(Unnested::new(source.into_stream(), unnester))) };
    }
    Ok(Opened { body: Body::Text(layout), findings, source, origin })
}

/// Reads until `buffer` is full or the stream ends, counting in `filled`.
fn fill(stream: &mut dyn Read, buffer: &mut [u8], filled: &mut usize) -> io::Result<()> {
    while *filled < buffer.len() {
        match stream.read(&mut buffer[*filled..]) {
            Ok(0) => break,
            Ok(bytes) => *filled += bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
