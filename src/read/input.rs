//! What to read.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[cfg(feature = "arrow")]
use super::columns::Arrays;
use super::options::ReadOptions;
use crate::game::Board;

pub(super) enum Origin<'a> {
    Path(PathBuf),
    File(File),
    Memory(&'a [u8]),
    Stream(Box<dyn Read + Send + 'a>),
    /// The items of an array in memory, with the dictionary that a `.npy` header would hold.
    Array(String, &'a [u8]),
    #[cfg(feature = "arrow")]
    Columns(Arrays<'a, String>),
}

/// A corpus to read. Its compression, encoding and format are found from its content.
#[must_use]
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) origin: Origin<'a>,
    pub(crate) options: ReadOptions,
    pub(super) release: Option<Release<'a>>,
}

/// Told of each part of an input's memory that has been read and is needed no more.
pub type Release<'a> = &'a (dyn Fn(&[u8]) + Sync);

impl<'a> Input<'a> {
    fn new(name: impl ToString, origin: Origin<'a>) -> Self {
        Self { name: name.to_string(), origin, options: ReadOptions::new(), release: None }
    }

    /// A file, which is opened when its turn comes.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self::new(path.as_ref().display(), Origin::Path(path.as_ref().into()))
    }

    /// Text in memory.
    pub fn text(text: &'a str) -> Self {
        Self::bytes("text", text.as_bytes())
    }

    /// The content of a file in memory, which is read in place. `name` is for messages.
    pub fn bytes(name: &str, bytes: &'a [u8]) -> Self {
        Self::new(name, Origin::Memory(bytes))
    }

    /// A stream, which is read once and never rewound. `name` is for messages.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self::new(name, Origin::Stream(Box::new(reader)))
    }

    /// A file that is open, and may be a pipe.
    #[doc(hidden)]
    pub fn file(name: &str, file: File) -> Self {
        Self::new(name, Origin::File(file))
    }

    /// The Arrow arrays of one column, or the struct arrays of a table. An error says why the next cannot be had.
    #[doc(hidden)]
    #[cfg(feature = "arrow")]
    pub fn columns(
        name: &str,
        arrays: impl Iterator<Item = Result<arrow_array::ArrayRef, String>> + Send + 'a,
    ) -> Self {
        Self::new(name, Origin::Columns(Box::new(arrays)))
    }

    /// The items of a C-ordered array, whose `dtype` is spelled as in a `.npy` file.
    #[doc(hidden)]
    pub fn array(name: &str, dtype: &str, shape: &[usize], items: &'a [u8]) -> Self {
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        Self::new(name, Origin::Array(format!("{{'descr':'{dtype}','fortran_order':False,'shape':({shape})}}"), items))
    }

    /// Lets the owner of a mapped file unmap what has been read.
    #[doc(hidden)]
    pub fn on_release(self, release: Release<'a>) -> Self {
        Self { release: Some(release), ..self }
    }

    /// Overrides detection.
    pub fn options(self, options: ReadOptions) -> Self {
        Self { options, ..self }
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
