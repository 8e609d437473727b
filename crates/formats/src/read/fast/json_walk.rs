//! Checking JSON objects and finding their members, with strings passed 64 bytes at a time.
//!
//! Each step takes the offset at which something starts, and gives the one after it. It gives nothing for text that
//! it is not sure of, which the plain parser then reads or refuses.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};
use tictally_rules::syntax::limits::MAX_DEPTH;

use crate::simd::prefetch_ahead;

#[derive(Clone, Copy)]
pub struct Walk<'a, S> {
    pub simd: S,
    pub text: &'a [u8],
    /// Whether a line end is white space like any other.
    pub spans_lines: bool,
}

impl<S: Simd> Walk<'_, S> {
    #[inline(always)]
    pub fn byte(self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn spaces(self, mut at: usize) -> usize {
        while self.byte(at) <= b' '
            && (matches!(self.byte(at), b' ' | b'\t' | b'\r') || (self.byte(at) == b'\n' && self.spans_lines))
        {
            at += 1;
        }
        at
    }

    /// Passes an object that is not empty. `on_member` gets the place of each key, with its quotes, and of its value.
    #[inline(always)]
    pub fn object(self, mut at: usize, mut on_member: impl FnMut(Range<usize>, Range<usize>)) -> Option<usize> {
        let mut before = b'{';
        while self.byte(at) == before {
            let key = self.spaces(at + 1);
            let (key_end, value) = self.key(key)?;
            let value_end = self.value(value)?;
            on_member(key..key_end, value..value_end);
            at = self.spaces(value_end);
            before = b',';
        }
        (before == b',' && self.byte(at) == b'}').then_some(at + 1)
    }

    /// Gives where the key ends, and where its value starts.
    #[inline(always)]
    fn key(self, at: usize) -> Option<(usize, usize)> {
        let end = if self.byte(at) == b'"' { self.string(at)? } else { return None };
        let colon = self.spaces(end);
        if self.byte(colon) == b':' { Some((end, self.spaces(colon + 1))) } else { None }
    }

    #[inline(always)]
    fn value(self, mut at: usize) -> Option<usize> {
        // The object around the value is one level already.
        let mut closers = [0; MAX_DEPTH - 1];
        let mut depth = 0;
        loop {
            let mut wants_item = false;
            match self.byte(at) {
                b'"' => at = self.string(at)?,
                opener @ (b'[' | b'{') => {
                    let closer = if opener == b'[' { b']' } else { b'}' };
                    *closers.get_mut(depth)? = closer;
                    depth += 1;
                    at = self.spaces(at + 1);
                    wants_item = self.byte(at) != closer;
                }
                _ => at = self.numbers(at, depth > 0 && closers[depth - 1] == b']').or_else(|| self.word(at))?,
            }
            while !wants_item {
                let Some(&closer) = closers.get(depth.wrapping_sub(1)) else { return Some(at) };
                at = self.spaces(at);
                match self.byte(at) {
                    b',' => (at, wants_item) = (self.spaces(at + 1), true),
                    byte if byte == closer => (at, depth) = (at + 1, depth - 1),
                    _ => return None,
                }
            }
            if closers[depth - 1] == b'}' {
                at = self.key(at)?.1;
            }
        }
    }

    #[inline(always)]
    fn string(self, mut at: usize) -> Option<usize> {
        at += 1;
        loop {
            let ahead = self.text.get(at..)?.first_chunk()?;
            prefetch_ahead(ahead);
            let bytes = u8x64::simd_from(self.simd, *ahead);
            let stops = (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_lt(b' ')).to_bitmask();
            if stops == 0 {
                at += 64;
                continue;
            }
            at += stops.trailing_zeros() as usize;
            at += match self.text[at..] {
                [b'"', ..] => return Some(at + 1),
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
                _ => return None,
            };
        }
    }

    /// Passes a number, and if it `is_item` of an array, those that follow it there.
    #[inline(always)]
    fn numbers(self, mut at: usize, is_item: bool) -> Option<usize> {
        at = self.number(at)?;
        while is_item
            && self.byte(at) == b','
            && let Some(end) = self.number(at + 1 + usize::from(self.byte(at + 1) == b' '))
        {
            at = end;
        }
        Some(at)
    }

    /// One vector finds all of its digits, since a branch on each would often be mispredicted.
    #[inline(always)]
    fn number(self, start: usize) -> Option<usize> {
        let ahead = self.text.get(start..)?.first_chunk::<32>()?;
        let digits = (u8x32::simd_from(self.simd, *ahead) - b'0').simd_lt(10).to_bitmask();
        let byte = |at: usize| ahead[at % 32];
        let past_digits =
            |at: usize| Some(at + (digits >> at).trailing_ones() as usize).filter(|&end| end > at && end < 32);
        let first = usize::from(byte(0) == b'-');
        let mut at = past_digits(first).filter(|&end| (byte(first) != b'0') | (end == first + 1))?;
        if byte(at) == b'.' {
            at = past_digits(at + 1)?;
        }
        if byte(at) | 0x20 == b'e' {
            at = past_digits(at + 1 + usize::from(matches!(byte(at + 1), b'+' | b'-')))?;
        }
        Some(start + at)
    }

    fn word(self, at: usize) -> Option<usize> {
        let rest = self.text.get(at..)?;
        ["true", "false", "null", "NaN"]
            .iter()
            .find(|word| rest.starts_with(word.as_bytes()))
            .map(|word| at + word.len())
    }
}
