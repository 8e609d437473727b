//! The header of a `.npy` file: a Python dictionary with three keys.
//!
//! It is picked apart by hand, since a general parser of Python literals recurses on its input.

use std::fmt;

use crate::read::source::NPY_MAGIC;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dtype {
    /// `i`, `u` or `f`.
    pub kind: u8,
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl Dtype {
    fn parse(descr: &str) -> Option<Self> {
        let &[order @ (b'<' | b'>' | b'|' | b'='), kind, bytes] = descr.as_bytes() else { return None };
        let is_known = matches!((kind, bytes), (b'i' | b'u', b'1') | (b'i' | b'u' | b'f', b'2' | b'4' | b'8'));
        is_known.then(|| Self { kind, bytes: usize::from(bytes - b'0'), is_big_endian: order == b'>' })
    }

    pub fn is_u16(self) -> bool {
        (self.kind, self.bytes) == (b'u', 2)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub dtype: Dtype,
    pub shape: Vec<u64>,
    pub is_column_major: bool,
}

const DAMAGED: &str = "its .npy header is cut off or damaged: save the array again with numpy.save";

impl Header {
    /// The header that starts `file`, and its length.
    pub fn read(file: &[u8]) -> Result<(Self, usize), String> {
        let (start, length) = match file.strip_prefix(NPY_MAGIC) {
            None => return Err("this is no .npy file: drop --format npy".into()),
            Some(&[1, _, a, b, ..]) => (10, u32::from_le_bytes([a, b, 0, 0])),
            Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d])),
            Some(_) => return Err(DAMAGED.into()),
        };
        let dictionary = file[start..].get(..length as usize).ok_or(DAMAGED)?;
        Ok((Self::parse(&String::from_utf8_lossy(dictionary))?, start + dictionary.len()))
    }

    pub fn parse(dictionary: &str) -> Result<Self, String> {
        let compact = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let value = |key: &str| compact.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or(DAMAGED);
        let descr = value("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
        let dtype = descr.and_then(Dtype::parse).ok_or_else(|| {
            let descr = crate::read::text::shown(descr.unwrap_or("a structure").as_bytes());
            format!("its items are {descr}: convert them to integers or floats with astype, or save them as text")
        })?;
        let (lengths, _) = value("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or(DAMAGED)?;
        // Python 2 wrote long integers with an L.
        let shape = lengths.split_terminator(',').map(|it| it.trim_end_matches('L').parse().map_err(|_| DAMAGED));
        let is_column_major = match value("fortran_order")? {
            order if order.starts_with("True") => true,
            order if order.starts_with("False") => false,
            _ => return Err(DAMAGED.into()),
        };
        Ok(Self { dtype, shape: shape.take(8).collect::<Result<_, _>>()?, is_column_major })
    }
}

/// As in `uint16 (1000,2)`.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.dtype.kind {
            b'i' => "int",
            b'u' => "uint",
            _ => "float",
        };
        let lengths: Vec<_> = self.shape.iter().map(u64::to_string).collect();
        write!(f, "{kind}{} ({})", 8 * self.dtype.bytes, lengths.join(","))
    }
}
