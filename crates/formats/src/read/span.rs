//! A field that vectors can load.

use std::ops::Range;

/// A field, with whatever follows it in memory, so that a vector may be loaded past its end.
#[derive(Clone, Copy, Default)]
pub struct Span<'a> {
    pub onwards: &'a [u8],
    pub length: usize,
}

impl<'a> Span<'a> {
    #[inline]
    pub fn of(text: &'a [u8]) -> Self {
        Self { onwards: text, length: text.len() }
    }

    #[inline]
    pub fn within(text: &'a [u8], place: &Range<usize>) -> Self {
        Self { onwards: &text[place.start..], length: place.len() }
    }

    /// All that `buffer` holds, which is then lengthened so that a vector fits.
    #[inline]
    pub fn padded(buffer: &'a mut Vec<u8>) -> Self {
        let length = buffer.len();
        buffer.extend_from_slice(&[0; 32]);
        Self { onwards: buffer, length }
    }

    /// A number that only equal fields share, if this one is short and a vector can be loaded from it.
    #[inline]
    pub fn short_key(self) -> Option<u128> {
        /// For each length, its bytes and then the bit that ends them.
        static MASKS: [(u128, u128); 16] = {
            let mut masks = [(0, 0); 16];
            let mut length = 0;
            while length < 16 {
                masks[length] = ((1 << (8 * length)) - 1, 1 << (8 * length));
                length += 1;
            }
            masks
        };
        let (kept, end) = MASKS.get(self.length)?;
        Some(u128::from_le_bytes(*self.onwards.first_chunk()?) & kept | end)
    }

    /// Adds it to `out`. To copy a whole vector and cut back is quicker than a call to `memcpy`.
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        match self.onwards.first_chunk::<32>().filter(|_| self.length <= 32) {
            Some(vector) => {
                let end = out.len() + self.length;
                out.extend_from_slice(vector);
                out.truncate(end);
            }
            None => out.extend_from_slice(self.text()),
        }
    }

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.onwards[..self.length]
    }
}
