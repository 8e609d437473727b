//! What to read, and the options that override detection.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::game::Board;
use crate::named::named_enum;
use crate::{Error, Result};

named_enum! {
    /// Where a record starts and ends.
    #[non_exhaustive]
    pub enum Format as "format" {
        /// Three rows.
        Grid = "grid",
        /// One line of nine cells.
        Line = "line",
        /// One move list, which may wrap.
        Moves = "moves",
        /// A row of CSV, TSV, ARFF or space-separated text.
        Table = "table",
        /// A line of JSON Lines, or an item of a top-level array.
        Json = "json",
        /// A row of a NumPy array.
        Npy = "npy",
    }
}

named_enum! {
    /// What a record lists.
    #[non_exhaustive]
    pub enum Notation as "notation" {
        /// Nine cells.
        Boards = "boards",
        /// Moves in the order played.
        Moves = "moves",
    }
}

named_enum! {
    /// What to do with a record that cannot be read.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Malformed as "way to treat malformed records" {
        /// Fail, with its place.
        #[default]
        Stop = "stop",
        /// Leave it out, and count it as skipped.
        Skip = "skip",
        /// Count it as invalid. So is a blank line, where records are lines.
        Invalid = "invalid",
    }
}

/// Overrides for what is otherwise detected. Each mirrors the command's flag of the same name.
///
/// ```
/// use tictally::{Engine, Input, ReadOptions, Rules};
///
/// let input = Input::text("1,1,1,-1,-1,0,0,0,0").options(ReadOptions::new().cells(1, -1, 0));
/// assert_eq!(Engine::new().count(input, Rules::Lines)?.tally.x, 1);
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) notation: Option<Notation>,
    pub(crate) cells: Option<[f64; 3]>,
    pub(crate) base: Option<u8>,
    pub(crate) pad: Vec<String>,
    pub(crate) columns: Option<String>,
    pub(crate) header: Option<bool>,
    pub(crate) malformed: Malformed,
    pub(crate) label: Option<String>,
    pub(crate) is_list: bool,
}

impl ReadOptions {
    /// Detects everything, and stops at a malformed record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where records start and end.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets whether records are boards or move lists.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation: Some(notation), ..self }
    }

    /// Sets the numbers that stand for the cells, which are never guessed. NaN is a missing value.
    pub fn cells(self, x: impl Into<f64>, o: impl Into<f64>, empty: impl Into<f64>) -> Self {
        Self { cells: Some([x.into(), o.into(), empty.into()]), ..self }
    }

    /// Sets whether moves are numbered from 0 or from 1.
    pub fn base(self, base: u8) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Names more tokens that pad a move list.
    pub fn pad(self, tokens: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { pad: tokens.into_iter().map(|token| token.to_string()).collect(), ..self }
    }

    /// Picks columns or JSON keys: names, numbers from 1, or ranges, as in `"id,2-10"`.
    pub fn columns(self, columns: impl Into<String>) -> Self {
        Self { columns: Some(columns.into()), ..self }
    }

    /// Sets whether the first row is a header.
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Sets what to do with a record that cannot be read.
    pub fn malformed(self, malformed: Malformed) -> Self {
        Self { malformed, ..self }
    }

    /// Names the column whose labels an audit compares with the verdicts.
    #[doc(hidden)]
    pub fn label(self, column: impl Into<String>) -> Self {
        Self { label: Some(column.into()), ..self }
    }

    /// For a program's list, written as a JSON value a line: each line is then one record, whatever it holds.
    #[doc(hidden)]
    pub fn list(self) -> Self {
        Self { notation: self.wanted_notation(), is_list: true, ..self }.format(Format::Json).header(false)
    }

    pub(super) fn check(&self) -> Result<()> {
        let same = super::notation::same_number;
        let problem = match (self.cells, self.base) {
            (Some([x, o, empty]), _) if same(x, o) || same(x, empty) || same(o, empty) => {
                "--cells needs three different numbers, for X, O and empty"
            }
            (_, Some(2..)) => "--base must be 0 or 1",
            (Some(_), _) if self.wanted_notation() == Some(Notation::Moves) => {
                "--cells is for boards: drop it to read moves"
            }
            _ => match (self.format, self.notation) {
                (Some(Format::Moves), Some(Notation::Boards)) => "--format moves cannot hold boards: drop --notation",
                (Some(Format::Grid | Format::Line), Some(Notation::Moves)) => {
                    "grids and lines hold boards: drop --notation"
                }
                _ => return Ok(()),
            },
        };
        Err(Error::Options(problem.into()))
    }

    /// The notation that the options state or imply.
    pub(super) fn wanted_notation(&self) -> Option<Notation> {
        self.notation.or(match self.format {
            Some(Format::Moves) => Some(Notation::Moves),
            Some(Format::Grid | Format::Line) => Some(Notation::Boards),
            _ => self.cells.map(|_| Notation::Boards),
        })
    }
}

pub(super) enum Origin<'a> {
    Path(PathBuf),
    Memory(&'a [u8]),
    Stream(Box<dyn Read + Send + 'a>),
    /// The items of an array in memory, with the dictionary that a `.npy` header would hold.
    Array(String, &'a [u8]),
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
