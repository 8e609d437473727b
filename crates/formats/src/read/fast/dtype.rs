//! The types of item that arrays and typed columns hold.

use half::f16;

/// No string in an array of records is longer.
const MOST_LETTERS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dtype {
    /// `i`, `u`, `f`, `b` for bool, `S` for a string of bytes, or `U` for one of code points.
    pub kind: u8,
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl Dtype {
    /// The type that NumPy spells `descr`, as in `<i4`.
    pub fn parse(descr: &str) -> Option<Self> {
        let &[order @ (b'<' | b'>' | b'|' | b'='), kind, ..] = descr.as_bytes() else { return None };
        let bytes = match (kind, descr.get(2..)?.parse().ok()?) {
            (b'i' | b'u' | b'b', bytes @ 1) | (b'i' | b'u' | b'f', bytes @ (2 | 4 | 8)) => bytes,
            (b'S', letters @ 1..=MOST_LETTERS) => letters,
            (b'U', letters @ 1..=MOST_LETTERS) => 4 * letters,
            _ => return None,
        };
        Some(Self { kind, bytes, is_big_endian: order == b'>' })
    }

    pub fn is_string(self) -> bool {
        matches!(self.kind, b'S' | b'U')
    }

    /// The length of the longest string.
    pub fn letters(self) -> usize {
        if self.kind == b'U' { self.bytes / 4 } else { self.bytes }
    }

    /// The item whose bytes start `item`, as the notations read it.
    pub fn format(self, item: &[u8]) -> String {
        let code =
            |&bytes: &[u8; 4]| if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
        let letter = |bytes| char::from_u32(code(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER);
        let padded: String = match self.kind {
            b'S' => String::from_utf8_lossy(&item[..self.bytes]).into(),
            b'U' => item[..self.bytes].as_chunks().0.iter().map(letter).collect(),
            // Adding zero takes the sign off a negative one.
            _ if self.value(item).abs() < 1e9 => return (self.value(item) + 0.0).to_string(),
            _ => return format!("{:e}", self.value(item)),
        };
        padded.trim_end_matches('\0').into()
    }

    pub fn is_u16(self) -> bool {
        (self.kind, self.bytes) == (b'u', 2)
    }

    /// The value of the number whose bytes start `item`.
    #[inline]
    pub fn value(self, item: &[u8]) -> f64 {
        let bytes = item[..self.bytes].iter();
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) };
        match (self.kind, self.bytes) {
            (b'f', 2) => f16::from_bits(bits as u16).to_f64(),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', _) => ((bits << self.unused_bits()).cast_signed() >> self.unused_bits()) as f64,
            _ => bits as f64,
        }
    }

    /// The bytes, as a little-endian word, of the usual items that are exactly `value`. Zero and NaN have two signs.
    pub fn bits_of(self, value: f64) -> impl Iterator<Item = u64> {
        let bits = move |value: f64| {
            let bits = match (self.kind, self.bytes) {
                (b'f', 2) => f16::from_f64(value).to_bits().into(),
                (b'f', 4) => (value as f32).to_bits().into(),
                (b'f', _) => value.to_bits(),
                (b'i', _) => (value as i64).cast_unsigned(),
                _ => value as u64,
            };
            if self.is_big_endian { (bits << self.unused_bits()).swap_bytes() } else { bits }
        };
        let signs = if self.kind == b'f' { 2 } else { 1 };
        [value, -value].into_iter().take(signs).map(bits).filter(move |bits| {
            let read = self.value(&bits.to_le_bytes());
            read == value || (read.is_nan() && value.is_nan())
        })
    }

    /// The `item` as a JSON number, with every digit of a long id.
    #[cfg(feature = "arrow")]
    pub fn exactly(self, item: &[u8]) -> String {
        match (self.kind, item.first_chunk(), self.value(item)) {
            (b'i', Some(&bytes), _) => i64::from_le_bytes(bytes).to_string(),
            (b'u', Some(&bytes), _) => u64::from_le_bytes(bytes).to_string(),
            (b'f', _, value) if self.bytes == 4 && value.is_finite() => (value as f32 + 0.0).to_string(),
            (.., value) => (value + 0.0).to_string().replace("inf", "Infinity"),
        }
    }

    fn unused_bits(self) -> usize {
        64 - 8 * self.bytes
    }
}
