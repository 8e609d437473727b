//! The header of a `.npy` file: a Python dictionary with three keys.
//!
//! It is picked apart by hand, since a general parser of Python literals recurses on its input.

use std::fmt;

use tictally_rules::errors::{Diagnosis, Problem, Setting};

use crate::read::bytes::layers::NPY_MAGIC;
use crate::read::fast::dtype::Dtype;
use crate::read::options::{Notation, ReadOptions};

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub dtype: Dtype,
    pub shape: Vec<u64>,
    pub is_column_major: bool,
}

fn damaged() -> Diagnosis {
    Diagnosis::new(Problem::CutOff, "its .npy header is cut off or damaged")
        .advise("save the array again with numpy.save")
}

impl Header {
    /// The header that starts `file`, and its length.
    pub fn read(file: &[u8]) -> Result<(Self, usize), Diagnosis> {
        let (start, length) = match file.strip_prefix(NPY_MAGIC) {
            None => {
                return Err(Diagnosis::new(Problem::BadOptions, "this is no .npy file")
                    .offer("drop", Setting::text("format", "npy")));
            }
            Some(&[1, _, a, b, ..]) => (10, u32::from_le_bytes([a, b, 0, 0])),
            Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d])),
            Some(_) => return Err(damaged()),
        };
        let dictionary = file[start..].get(..length as usize).ok_or_else(damaged)?;
        Ok((Self::parse(&String::from_utf8_lossy(dictionary))?, start + dictionary.len()))
    }

    pub fn parse(dictionary: &str) -> Result<Self, Diagnosis> {
        let compact = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let value = |key: &str| compact.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or_else(damaged);
        let descr = value("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
        let dtype = descr.and_then(Dtype::parse).ok_or_else(|| {
            let descr = tictally_rules::syntax::text::shown(descr.unwrap_or("a structure").as_bytes());
            Diagnosis::new(Problem::Unsupported, format!("its items are {descr}"))
                .advise("convert them to numbers or strings with astype, or save them as text")
        })?;
        let (lengths, _) =
            value("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or_else(damaged)?;
        // Python 2 wrote long integers with an L.
        let shape =
            lengths.split_terminator(',').map(|length| length.trim_end_matches('L').parse().map_err(|_| damaged()));
        let is_column_major = match value("fortran_order")? {
            order if order.starts_with("True") => true,
            order if order.starts_with("False") => false,
            _ => return Err(damaged()),
        };
        Ok(Self { dtype, shape: shape.take(8).collect::<Result<_, _>>()?, is_column_major })
    }

    pub fn is_packed(&self, options: &ReadOptions) -> bool {
        options.notation != Some(Notation::Moves) && self.dtype.is_u16() && matches!(self.shape[..], [_, 2])
    }

    /// The number of records and of the items in each, if the array is shaped like records.
    pub fn rows_and_width(&self, options: &ReadOptions) -> Option<(u64, usize)> {
        let wants_moves = options.wanted_notation() == Some(Notation::Moves);
        let wants_planes = options.planes.is_some();
        Some(match self.shape[..] {
            [rows, 2] if self.is_packed(options) => (rows, 2),
            _ if wants_moves && self.dtype.kind == b'b' => return None,
            [rows] | [rows, 1] if self.dtype.is_string() && self.dtype.letters() > 1 => (rows, 1),
            [rows, 3] if self.dtype.is_string() && !wants_moves && self.dtype.letters() > 1 => (rows, 3),
            [rows, width @ 1..=1024] if wants_moves => (rows, width as usize),
            [9] | [3, 3] => (1, 9),
            [0] => (0, 9),
            _ if wants_moves => return None,
            [3, 3, 2] | [18] => (1, 18),
            [27] => (1, 27),
            [planes @ (2 | 3), 3, 3] if wants_planes => (1, 9 * planes as usize),
            [rows, 9] | [rows, 3, 3] | [rows, 1, 3, 3] | [rows, 3, 3, 1] if !wants_planes => (rows, 9),
            [rows, 18] | [rows, 2, 9] | [rows, 9, 2] | [rows, 2, 3, 3] | [rows, 3, 3, 2] => (rows, 18),
            [rows, 27] | [rows, 3, 9] | [rows, 9, 3] | [rows, 3, 3, 3] => (rows, 27),
            _ => return None,
        })
    }
}

/// As in `uint16 (1000,2)`.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = 8 * self.dtype.bytes;
        let dtype = match self.dtype.kind {
            b'b' => "bool".into(),
            b'S' | b'U' => format!("{}{}", char::from(self.dtype.kind), self.dtype.letters()),
            b'i' => format!("int{bits}"),
            b'u' => format!("uint{bits}"),
            _ => format!("float{bits}"),
        };
        let lengths: Vec<_> = self.shape.iter().map(u64::to_string).collect();
        write!(f, "{dtype} ({})", lengths.join(","))
    }
}
