//! Undoing compression and encoding, and naming the kinds of file that are not read.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;
use tictally_rules::syntax::text;

use super::frames::{Codec, Frames, Stream, Unpacked};
use super::unnest::Refusal;
use super::whole_file::{Shrank, WholeFile};

/// How much is read before detection: enough to hold the longest record.
const HEAD_BYTES: usize = MAX_RECORD_BYTES + 4096;
/// How often compression may nest, so that a file that unpacks to itself ends.
const MAX_LAYERS: usize = 4;
pub const NPY_MAGIC: &[u8] = b"\x93NUMPY";

const GZIP: &str = "gzip";
const ZSTD: &str = "zstd";
pub const NPZ: &str = "npz";
pub const PARQUET: &str = "Parquet";
pub const ARROW: &str = "Arrow";
const UTF_16: &str = "UTF-16";

/// Formats that are not read, by magic bytes, with the way to convert each.
const REFUSED: &[(&[u8], &str, &str)] = &[
    (b"FEA1", "a Feather file of version 1", "write it again with pyarrow.feather.write_feather"),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook", "save the sheet as CSV"),
    (b"\x89HDF", "an HDF5 file", "save the array with numpy.save"),
    (b"SQLite format 3", "an SQLite database", "export the table with sqlite3 -header -csv"),
    (b"\x80\x02", "a Python pickle", "load it, and save it with numpy.save or as CSV"),
    (b"\x80\x03", "a Python pickle", "load it, and save it with numpy.save or as CSV"),
    (b"\x80\x04", "a Python pickle", "load it, and save it with numpy.save or as CSV"),
    (b"\x80\x05", "a Python pickle", "load it, and save it with numpy.save or as CSV"),
    (b"\xFD7zXZ", "compressed with xz", in_shell("pipe it in through xzcat", "unpack it first")),
    (b"BZh", "compressed with bzip2", in_shell("pipe it in through bzcat", "unpack it first")),
    (b"\x04\x22\x4D\x18", "compressed with LZ4", in_shell("pipe it in through lz4cat", "unpack it first")),
    (b"7z\xBC\xAF", "a 7-Zip archive", "unpack it first"),
    (b"\xFF\xFE\0\0", "UTF-32 text", in_shell("convert it with iconv -f UTF-32 -t UTF-8", "save it as UTF-8")),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the data with git lfs pull"),
];

/// `advice` for someone at a shell, or what stands in its place in a browser.
const fn in_shell(advice: &'static str, in_browser: &'static str) -> &'static str {
    if cfg!(target_arch = "wasm32") { in_browser } else { advice }
}

pub enum ByteOrigin<'a> {
    Path(PathBuf),
    File(File),
    Memory(&'a [u8]),
    Stream(Stream<'a>),
}

/// Told of each part of an input's memory that has been read and is needed no more.
pub type Release<'a> = &'a (dyn Fn(&[u8]) + Sync);

/// What lies between an input and its plain bytes.
#[derive(Default)]
pub struct Layers<'a> {
    /// That of the input.
    pub name: String,
    pub release: Option<Release<'a>>,
    /// The compressions and encodings that are undone.
    pub names: Vec<&'static str>,
    /// The outermost, if it is a compression.
    pub frames: Option<Arc<Frames<'a>>>,
    /// The file itself, if there are none and it can be read in any order.
    pub file: Option<File>,
}

impl Layers<'_> {
    /// The error for a failed read, which under compression means damage.
    pub fn read_error(&self, cause: io::Error) -> Error {
        let cause = match cause.downcast::<Refusal>() {
            Ok(Refusal(diagnosis)) => return Error::input(&self.name, diagnosis),
            Err(cause) => cause,
        };
        let is_of_system = cause.raw_os_error().is_some() || cause.get_ref().is_some_and(|cause| cause.is::<Shrank>());
        match self.names.iter().rfind(|layer| matches!(**layer, GZIP | ZSTD | NPZ)) {
            Some(layer) if !is_of_system => {
                let damage =
                    Diagnosis::new(Problem::CutOff, format!("the {layer} data is cut off or damaged ({cause})"));
                Error::unreadable(&self.name, damage.advise("copy or download the file again"), Some(cause))
            }
            _ => Error::io(&self.name, cause),
        }
    }
}

/// Plain bytes whose start can be looked at before they are consumed.
pub enum Bytes<'a> {
    Memory(&'a [u8]),
    Stream { head: Vec<u8>, rest: Option<Stream<'a>> },
}

impl<'a> Bytes<'a> {
    /// Opens `origin` and undoes its `layers`.
    pub fn open(origin: ByteOrigin<'a>, mut layers: Layers<'a>) -> Result<(Self, Layers<'a>)> {
        let name = &layers.name.clone();
        let mut open = |mut file: File| {
            let is_whole = file.metadata()?.is_file() && file.stream_position()? == 0;
            layers.file = file.try_clone().ok().filter(|_| is_whole);
            Self::peek(WholeFile::new(file)?)
        };
        let mut source = match origin {
            ByteOrigin::Memory(bytes) => Ok(Self::Memory(bytes)),
            ByteOrigin::Path(path) => File::open(path).and_then(open),
            ByteOrigin::File(file) => open(file),
            ByteOrigin::Stream(stream) => Self::peek(stream),
        }
        .map_err(|cause| Error::io(name, cause))?;
        if source.head().is_empty() {
            refuse_empty(name).map_err(|refusal| Error::input(name, refusal))?;
        }
        while layers.names.len() < MAX_LAYERS {
            let head = source.head();
            if let Some((kind, advice)) = refusal(head) {
                return Err(Error::input(
                    name,
                    Diagnosis::new(Problem::Unsupported, format!("this is {kind}")).advise(advice),
                ));
            }
            let Some(layer) = outer_layer(head) else { break };
            let stream = source.into_stream();
            let decoded = match layer {
                GZIP | ZSTD => {
                    let frames = Frames::new(if layer == GZIP { Codec::Gzip } else { Codec::Zstd }, stream);
                    layers.frames.get_or_insert_with(|| frames.clone());
                    Self::peek(Unpacked::new(frames))
                }
                UTF_16 => Self::peek(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(stream)),
                _ => Self::peek(CarriageReturns(stream)),
            };
            layers.names.push(layer);
            layers.file = None;
            source = decoded.map_err(|cause| layers.read_error(cause))?;
        }
        Ok((source, layers))
    }

    pub fn peek(mut stream: impl Read + Send + 'a) -> io::Result<Self> {
        let mut head = Vec::with_capacity(1 << 17);
        stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self::Stream { rest: (head.len() == HEAD_BYTES).then(|| Box::new(stream) as Stream), head })
    }

    /// The start of the bytes: the same whether they come from a file or a pipe.
    pub fn head(&self) -> &[u8] {
        match self {
            Self::Memory(bytes) => &bytes[..bytes.len().min(HEAD_BYTES)],
            Self::Stream { head, .. } => head,
        }
    }

    /// Whether the head is all that there is.
    pub fn is_short(&self) -> bool {
        self.head().len() < HEAD_BYTES
    }

    /// Takes up to so many more `bytes` of a stream into memory.
    pub fn read_ahead(&mut self, bytes: u64) -> io::Result<()> {
        let Self::Stream { head, rest: Some(rest) } = self else { return Ok(()) };
        rest.take(bytes).read_to_end(head).map(drop)
    }

    /// The source without its first `bytes`, which lie in the head.
    pub fn skip(mut self, bytes: usize) -> Self {
        match &mut self {
            Self::Memory(all) => *all = &all[bytes..],
            Self::Stream { head, .. } => drop(head.drain(..bytes)),
        }
        self
    }

    pub fn into_stream(self) -> Stream<'a> {
        match self {
            Self::Memory(bytes) => Box::new(bytes),
            Self::Stream { head, rest: None } => Box::new(Cursor::new(head)),
            Self::Stream { head, rest: Some(rest) } => Box::new(Cursor::new(head).chain(rest)),
        }
    }
}

/// Whether a file that starts with `head` is read from start to end as it is stored, so that mapping it pays.
pub fn is_read_as_it_lies(head: &[u8]) -> bool {
    let is_fortran = || memchr::memmem::find(&head[..head.len().min(256)], b"'fortran_order': True").is_some();
    outer_layer(head).is_none()
        && table_kind(head).is_none()
        && !is_npz(head)
        && !(head.starts_with(NPY_MAGIC) && is_fortran())
}

/// The kind of file that starts with `head`, if it holds typed columns.
pub fn table_kind(head: &[u8]) -> Option<&'static str> {
    match head {
        [b'P', b'A', b'R', b'1' | b'E', ..] => Some(PARQUET),
        [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xFF, 0xFF, 0xFF, 0xFF, ..] => Some(ARROW),
        _ => None,
    }
}

/// The compression or encoding that has to be undone to get plain bytes from those that start with `head`.
fn outer_layer(head: &[u8]) -> Option<&'static str> {
    match head {
        [0x1F, 0x8B, ..] => Some(GZIP),
        // The second is a skippable frame, with which pzstd starts.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(ZSTD),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some(UTF_16),
        _ if head.starts_with(NPY_MAGIC) || is_npz(head) || table_kind(head).is_some() => None,
        _ => (!head.contains(&b'\n') && head.contains(&b'\r')).then_some("CR line endings"),
    }
}

/// Whether `head` starts a zip archive whose first file is a NumPy array.
pub fn is_npz(head: &[u8]) -> bool {
    let name = || head.get(30..)?.get(..usize::from(u16::from_le_bytes([head[26], head[27]])));
    head.starts_with(b"PK\x03\x04") && name().is_some_and(|name| name.ends_with(b".npy"))
}

/// What a file that is not read is, and how to convert it.
fn refusal(head: &[u8]) -> Option<(&'static str, &'static str)> {
    let holds = |name: &[u8]| memchr::memmem::find(head, name).is_some();
    if head.starts_with(b"PK\x03\x04") && !is_npz(head) {
        return Some(if holds(b"xl/") || holds(b"[Content_Types].xml") || holds(b"opendocument.spreadsheet") {
            ("a workbook", "save the sheet as CSV")
        } else {
            ("a zip archive", "unzip it first")
        });
    }
    if head.get(257..).is_some_and(|rest| rest.starts_with(b"ustar")) && text::count(&head[..257], 0) > 0 {
        return Some(("a tar archive", "unpack it first"));
    }
    REFUSED.iter().find(|(magic, ..)| head.starts_with(magic)).map(|&(_, kind, advice)| (kind, advice))
}

/// Fails if the `name` of a file of no bytes promises a format that always has some.
fn refuse_empty(name: &str) -> Result<(), Diagnosis> {
    match name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
        Some(
            kind @ ("parquet" | "pq" | "arrow" | "arrows" | "feather" | "ipc" | "npy" | "npz" | "gz" | "zst" | "zstd"),
        ) => {
            let cause = format!("it has no bytes, and even an empty .{kind} file has some");
            Err(Diagnosis::new(Problem::CutOff, cause).advise("copy or write it again"))
        }
        _ => Ok(()),
    }
}

/// Fails if `head` is no text that can be read.
pub fn refuse_binary(head: &[u8]) -> Result<(), Diagnosis> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !b"\t\n\r\x1b".contains(byte)).count();
    let (cause, advice) = match start {
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]
            if controls >= start.len() / 3 && start.is_ascii() =>
        {
            (
                "this looks like UTF-16 with no byte-order mark",
                in_shell("convert it with iconv -f UTF-16LE -t UTF-8", "save it as UTF-8"),
            )
        }
        _ if controls > 2 + start.len() / 50 => {
            ("this is binary data of no known kind", "give text, or a .npy file, plain or under gzip or zstd")
        }
        _ => return Ok(()),
    };
    Err(Diagnosis::new(Problem::Unsupported, cause).advise(advice))
}

#[cfg(not(feature = "arrow"))]
pub fn needs_arrow(kind: &str) -> Diagnosis {
    let refusal = Diagnosis::new(Problem::Unsupported, format!("this is {kind} data"))
        .advise("use the command, as in `tictally count FILE`");
    // Whoever meets this in a browser is no programmer of it.
    if cfg!(target_arch = "wasm32") { refusal } else { refusal.advise("build the library with its `arrow` feature") }
}

/// Turns the line endings of classic Mac OS into newlines.
struct CarriageReturns<R>(R);

impl<R: Read> Read for CarriageReturns<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        for byte in buffer[..length].iter_mut() {
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
        }
        Ok(length)
    }
}
