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

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.onwards[..self.length]
    }
}
