//! What to read.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use tictally_rules::game::Board;

use super::bytes::layers::{ByteOrigin, Release, is_read_as_it_lies};
use super::files::Files;
use super::options::ReadOptions;
use super::wants::Wants;

/// A corpus to read. Its compression, encoding and format are found from its content.
#[must_use]
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) origin: Origin<'a>,
    pub(super) options: ReadOptions,
    pub(super) release: Option<Release<'a>>,
    /// Which of some files it is.
    pub(super) among: Option<(&'a Files, usize)>,
}

pub(super) enum Origin<'a> {
    Bytes(ByteOrigin<'a>),
    /// The items of an array in memory, with the dictionary that a `.npy` header would hold.
    Array(String, &'a [u8]),
    #[cfg(feature = "arrow")]
    Columns(arrow_schema::Field, Box<dyn Iterator<Item = Result<arrow_array::ArrayRef, String>> + Send + 'a>),
}

impl<'a> Input<'a> {
    fn new(name: impl ToString, origin: Origin<'a>) -> Self {
        Self { name: name.to_string(), origin, options: ReadOptions::new(), release: None, among: None }
    }

    /// The first of `files` that no reader has read. Its own may go on to those that follow.
    pub fn next_of(files: &'a mut Files) -> Option<Self> {
        let index = files.take_next()?;
        Some(Self { among: Some((files, index)), ..Self::path(&files.listed[index].path) })
    }

    /// A file, which is opened when its turn comes. `Engine::count` also takes a folder or a glob.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self::new(path.as_ref().display(), Origin::Bytes(ByteOrigin::Path(path.as_ref().into())))
    }

    /// Text in memory.
    pub fn text(text: &'a str) -> Self {
        Self::bytes("text", text.as_bytes())
    }

    /// The content of a file in memory, which is read in place. `name` is for messages.
    pub fn bytes(name: &str, bytes: &'a [u8]) -> Self {
        Self::new(name, Origin::Bytes(ByteOrigin::Memory(bytes)))
    }

    /// A stream, which is read once and never rewound. `name` is for messages.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self::new(name, Origin::Bytes(ByteOrigin::Stream(Box::new(reader))))
    }

    /// A file that is open, and may be a pipe. `name` is for messages.
    pub fn file(name: &str, file: File) -> Self {
        Self::new(name, Origin::Bytes(ByteOrigin::File(file)))
    }

    /// The Arrow arrays of one column, or the struct arrays of a table. An error says why the next cannot be had.
    ///
    /// `field` has their type, and a table's metadata. The arrays are those of `tictally::arrow_array`.
    #[cfg(feature = "arrow")]
    pub fn columns(
        name: &str,
        field: arrow_schema::Field,
        arrays: impl Iterator<Item = Result<arrow_array::ArrayRef, String>> + Send + 'a,
    ) -> Self {
        Self::new(name, Origin::Columns(field, Box::new(arrays)))
    }

    /// The items of a C-ordered array, which are read in place. `dtype` is spelled as in a `.npy` file, such as `<f4`.
    pub fn array(name: &str, dtype: &str, shape: &[usize], items: &'a [u8]) -> Self {
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        Self::new(name, Origin::Array(format!("{{'descr':'{dtype}','fortran_order':False,'shape':({shape})}}"), items))
    }

    /// Whether a file that starts with `head` is read from start to end as it is stored, so that mapping it into memory
    /// pays and its length measures `Progress`. A compressed one is not, nor is Parquet.
    pub fn is_read_in_place(head: &[u8]) -> bool {
        is_read_as_it_lies(head)
    }

    /// The path of the file, if that has yet to be opened.
    pub fn file_path(&self) -> Option<&Path> {
        if let Origin::Bytes(ByteOrigin::Path(path)) = &self.origin { Some(path) } else { None }
    }

    /// The same input, whose file has been mapped into memory as `bytes`.
    pub fn mapped(self, bytes: &'a [u8]) -> Self {
        Self { origin: Origin::Bytes(ByteOrigin::Memory(bytes)), ..self }
    }

    /// The same under other `options`, if it can be read twice.
    pub(super) fn again(&self, options: ReadOptions) -> Option<Self> {
        let origin = match &self.origin {
            Origin::Bytes(ByteOrigin::Memory(bytes)) => ByteOrigin::Memory(bytes),
            _ => ByteOrigin::Path(self.file_path().filter(|path| path.is_file())?.into()),
        };
        Some(Self { name: self.name.clone(), origin: Origin::Bytes(origin), options, ..*self })
    }

    /// Tells `release` of each part of [`Input::bytes`] that is needed no more, so that a mapped file can be let go.
    pub fn on_release(self, release: &'a (dyn Fn(&[u8]) + Sync)) -> Self {
        Self { release: Some(release), ..self }
    }

    /// Overrides detection.
    pub fn options(self, options: ReadOptions) -> Self {
        Self { options: ReadOptions { wants: self.options.wants, ..options }, ..self }
    }

    #[doc(hidden)]
    pub fn like(self, other: &Input) -> Self {
        Self { options: other.options.clone(), ..self }
    }

    /// Has more than the records read.
    pub fn wants(mut self, wants: Wants) -> Self {
        self.options.wants = wants;
        self
    }
}

/// Packed boards in memory, which are read in place.
impl<'a> From<&'a [Board]> for Input<'a> {
    fn from(boards: &'a [Board]) -> Self {
        Self::array("boards", "<u2", &[boards.len(), 2], bytemuck::cast_slice(boards))
    }
}

impl<'a> From<&'a Vec<Board>> for Input<'a> {
    fn from(boards: &'a Vec<Board>) -> Self {
        boards.as_slice().into()
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).field("options", &self.options).finish_non_exhaustive()
    }
}
