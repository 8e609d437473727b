//! The checksums in the Parquet files that tictally writes.
//!
//! The `parquet` crate writes no page checksums, and those would cover neither the pages' headers nor the footer. So the
//! footer's metadata has CRC-32s in hexadecimal: first that of the footer without those eight digits, and then one for each
//! column chunk.

use flate2::Crc;

pub const KEY: &str = "tictally.crc32";
/// Other programs carry metadata over into files of their own, so the checksums hold only under this name.
pub const CREATED_BY: &str = concat!("tictally version ", env!("CARGO_PKG_VERSION"));

const DIGITS: usize = 8;

/// Those of the column chunks, in the order of the file.
#[derive(Clone, Default)]
pub struct Checksums(String);

impl Checksums {
    pub fn apply_to(created_by: Option<&str>) -> bool {
        created_by.is_some_and(|name| name.starts_with("tictally "))
    }

    /// From the `value` of the key, if `end`, with which the file ends, holds a sound footer.
    pub fn of_footer(end: &[u8], value: &str) -> Option<Self> {
        let (own, chunks) = value.split_at_checked(DIGITS)?;
        (of_footer(end, value)?.1 == own).then(|| Self(chunks.into()))
    }

    pub fn add(&mut self, chunk: &[u8]) {
        self.0 += &digits(&[chunk]);
    }

    pub fn matches(&self, index: usize, chunk: &[u8]) -> bool {
        self.0.get(DIGITS * index..DIGITS * (index + 1)) == Some(&digits(&[chunk]))
    }

    /// The value of the key, before [`seal`] has filled in its start.
    pub fn unsealed(&self) -> String {
        format!("{:-<DIGITS$}{}", "", self.0)
    }
}

/// Fills in the footer's own checksum in `end`, with which the file ends.
pub fn seal(end: &mut [u8], unsealed: &str) {
    if let Some((at, digits)) = of_footer(end, unsealed) {
        end[at..at + DIGITS].copy_from_slice(digits.as_bytes());
    }
}

/// Where `value` stands in `end`, and the footer's checksum. The footer is followed by its length and four magic bytes.
fn of_footer(end: &[u8], value: &str) -> Option<(usize, String)> {
    let (rest, &[a, b, c, d, ..]) = end.split_last_chunk::<8>()?;
    let start = rest.len().checked_sub(u32::from_le_bytes([a, b, c, d]) as usize)?;
    let at = start + memchr::memmem::rfind(&rest[start..], value.as_bytes())?;
    Some((at, digits(&[&rest[start..at], &rest[at + DIGITS..]])))
}

fn digits(parts: &[&[u8]]) -> String {
    let mut crc = Crc::new();
    for part in parts.iter() {
        crc.update(part);
    }
    format!("{:0DIGITS$x}", crc.sum())
}
