//! A cache from a field's bytes to what they were read as. It knows no notation, and so cannot misread one.

use std::cell::Cell;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::span::Span;

/// There are only 19,683 boards, of which 5,478 are legal.
const MOST_ENTRIES: usize = 1 << 15;
/// A longer field seldom repeats.
const MOST_KEY_BYTES: usize = 256;
const HEAD_BYTES: usize = 32;

pub struct Memo<T> {
    hasher: RandomState,
    entries: HashTable<(Key<Box<[u8]>>, T)>,
    hits: Cell<usize>,
    /// It has filled up with fields that did not come again, and would only cost time.
    has_given_up: bool,
}

/// The head is padded with zeros, so that most keys are hashed and compared without a branch on their length.
struct Key<Tail> {
    head: [u128; 2],
    length: usize,
    tail: Tail,
}

impl<'a> Key<&'a [u8]> {
    #[inline(always)]
    fn of(field: Span<'a>) -> Self {
        static MASKS: [[u8; HEAD_BYTES]; 2] = [[u8::MAX; HEAD_BYTES], [0; HEAD_BYTES]];
        let length = field.length.min(HEAD_BYTES);
        let bytes = field.onwards.first_chunk::<HEAD_BYTES>().copied().unwrap_or_else(|| padded(field.onwards));
        let mask = &MASKS.as_flattened()[HEAD_BYTES - length..][..HEAD_BYTES];
        let [bytes, mask] = [&bytes[..], mask].map(bytemuck::pod_read_unaligned::<[u128; 2]>);
        Self { head: [bytes[0] & mask[0], bytes[1] & mask[1]], length: field.length, tail: &field.text()[length..] }
    }
}

#[cold]
fn padded(short: &[u8]) -> [u8; HEAD_BYTES] {
    std::array::from_fn(|at| short.get(at).copied().unwrap_or(0))
}

impl<Tail: AsRef<[u8]>> Key<Tail> {
    #[inline(always)]
    fn hash(&self, hasher: &RandomState) -> u64 {
        let head = hasher.hash_one((self.head[0], self.head[1]));
        if self.length > HEAD_BYTES { head ^ hasher.hash_one(self.tail.as_ref()) } else { head }
    }

    #[inline(always)]
    fn is(&self, other: &Key<&[u8]>) -> bool {
        (self.head[0] ^ other.head[0]) | (self.head[1] ^ other.head[1]) | (self.length ^ other.length) as u128 == 0
            && (self.length <= HEAD_BYTES || self.tail.as_ref() == other.tail)
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { hasher: RandomState::default(), entries: HashTable::new(), hits: Cell::new(0), has_given_up: false }
    }
}

impl<T: Clone> Memo<T> {
    /// What `read` gave for `field` before, or else what it gives now.
    #[inline(always)]
    pub fn get(&mut self, field: Span, read: impl FnOnce() -> T) -> T {
        if let Some(value) = (field.length <= MOST_KEY_BYTES).then(|| self.find(field)).flatten() {
            return value.clone();
        }
        let value = read();
        self.remember(field, value.clone());
        value
    }

    #[inline(always)]
    pub fn find(&self, field: Span) -> Option<&T> {
        if self.is_empty() {
            return None;
        }
        let key = Key::of(field);
        let (_, value) = self.entries.find(key.hash(&self.hasher), |(known, _)| known.is(&key))?;
        self.hits.set(self.hits.get().wrapping_add(1));
        Some(value)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a new `field` within the bounds on memory, and gives whether it did.
    pub fn remember(&mut self, field: Span, value: T) -> bool {
        if self.entries.len() == MOST_ENTRIES {
            *self = Self { has_given_up: self.hits.get() < MOST_ENTRIES, ..Self::default() };
        }
        let has_room = !self.has_given_up && field.length <= MOST_KEY_BYTES;
        if has_room {
            self.insert(field, value);
        }
        has_room
    }

    /// Adds a new `field`, for a caller that has bounds of its own.
    pub fn insert(&mut self, field: Span, value: T) {
        let Key { head, length, tail } = Key::of(field);
        let key = Key { head, length, tail: Box::from(tail) };
        self.entries.insert_unique(key.hash(&self.hasher), (key, value), |(key, _)| key.hash(&self.hasher));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_told_by_all_of_its_bytes_and_no_others() {
        let (mut memo, zeros) = (Memo::default(), [0; 80]);
        let ending_in_one = |length: usize| [&zeros[..length], &[1]].concat();
        for length in 0..zeros.len() {
            assert_eq!(memo.get(Span::of(&zeros[..length]), || (length, 0)), (length, 0));
            assert_eq!(memo.get(Span::of(&ending_in_one(length)), || (length, 1)), (length, 1));
            assert_eq!(memo.find(Span::within(&ending_in_one(length), &(0..length))), Some(&(length, 0)));
        }
    }

    #[test]
    fn it_is_bounded_and_gives_up_only_on_fields_that_do_not_repeat() {
        for (times, has_given_up) in [(1, true), (2, false)] {
            let mut memo = Memo::default();
            for number in (0..3 * MOST_ENTRIES).flat_map(|number| std::iter::repeat_n(number, times)) {
                assert_eq!(memo.get(Span::of(&number.to_le_bytes()), || number), number);
            }
            assert!(memo.entries.len() <= MOST_ENTRIES);
            assert_eq!(memo.has_given_up, has_given_up);
        }
    }
}
