//! A cache from a field's bytes to what they were read as. It knows no notation, and so cannot misread one.

use std::cell::Cell;
use std::hash::BuildHasher;

use bytemuck::pod_read_unaligned;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::read::span::Span;
use crate::simd::{MIXER, prefetch};

/// There are only 19,683 boards, of which 5,478 are legal.
const MOST_ENTRIES: usize = 1 << 15;
/// A longer field seldom repeats.
const MOST_KEY_BYTES: usize = 256;
const CACHED_ENTRIES: usize = 1 << 13;
const TINY_SLOTS: usize = 1 << 9;
const HEAD_BYTES: usize = 32;

pub struct Memo<T> {
    hasher: RandomState,
    /// Indices into `entries`, which lie close together so that they stay in the cache.
    indices: HashTable<u32>,
    entries: Vec<MemoEntry<T>>,
    tails: Vec<u8>,
    /// A shortcut for tiny fields such as moves and marks: the first that came to each slot, and its index.
    tiny: Vec<(u64, u32)>,
    hits: Cell<usize>,
    /// It has filled up with fields that did not come again, and would only cost time.
    has_given_up: bool,
}

struct MemoEntry<T> {
    head: Head,
    length: u32,
    /// Where the rest of a longer field starts in `tails`.
    tail: u32,
    value: T,
}

/// The start of a field, padded with zeros, so that most are hashed and compared without a branch on their length.
type Head = [u64; 4];

#[inline(always)]
fn split(field: Span<'_>) -> (Head, &[u8]) {
    static MASKS: [[u8; HEAD_BYTES]; 2] = [[u8::MAX; HEAD_BYTES], [0; HEAD_BYTES]];
    let length = field.length.min(HEAD_BYTES);
    let bytes: Head = field.onwards.get(..HEAD_BYTES).map_or_else(|| padded(field.onwards), pod_read_unaligned);
    let mask: Head = pod_read_unaligned(&MASKS.as_flattened()[HEAD_BYTES - length..][..HEAD_BYTES]);
    ([bytes[0] & mask[0], bytes[1] & mask[1], bytes[2] & mask[2], bytes[3] & mask[3]], &field.text()[length..])
}

#[cold]
fn padded(short: &[u8]) -> Head {
    let mut head = Head::default();
    bytemuck::bytes_of_mut(&mut head)[..short.len()].copy_from_slice(short);
    head
}

#[inline(always)]
fn hash(hasher: &RandomState, [a, b, c, d]: Head, tail: &[u8]) -> u64 {
    hasher.hash_one((a, b, c, d)) ^ if tail.is_empty() { 0 } else { hasher.hash_one(tail) }
}

/// A field of up to seven bytes as a number that is not 0, and its slot.
#[inline(always)]
fn tiny_key(field: Span) -> Option<(u64, usize)> {
    let end = (field.length < 8).then(|| 1 << (8 * field.length))?;
    let key = u64::from_le_bytes(*field.onwards.first_chunk()?) & (end - 1) | end;
    Some((key, (key.wrapping_mul(MIXER) >> (64 - TINY_SLOTS.ilog2())) as usize))
}

impl<T> MemoEntry<T> {
    #[inline(always)]
    fn tail<'a>(&self, tails: &'a [u8]) -> &'a [u8] {
        &tails[self.tail as usize..][..(self.length as usize).saturating_sub(HEAD_BYTES)]
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        let (hasher, indices, entries, tails, tiny, hits) = Default::default();
        Self { hasher, indices, entries, tails, tiny, hits, has_given_up: false }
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
        if let Some((key, slot)) = tiny_key(field)
            && let Some(&(_, index)) = self.tiny.get(slot).filter(|(known, _)| *known == key)
        {
            self.hits.set(self.hits.get().wrapping_add(1));
            return Some(&self.entries[index as usize].value);
        } else if self.is_empty() {
            return None;
        }
        let (head, tail) = split(field);
        for &index in self.indices.iter_hash(hash(&self.hasher, head, tail)) {
            let entry = &self.entries[index as usize];
            let differences =
                (0..4).fold(entry.length as u64 ^ field.length as u64, |all, word| all | entry.head[word] ^ head[word]);
            if differences == 0 && (tail.is_empty() || entry.tail(&self.tails) == tail) {
                self.hits.set(self.hits.get().wrapping_add(1));
                return Some(&entry.value);
            }
        }
        None
    }

    /// Asks for the entries of `fields`, if there are too many to stay in the cache. Their loads then overlap.
    pub fn prefetch(&self, fields: &[Span]) {
        if self.entries.len() < CACHED_ENTRIES {
            return;
        }
        for &field in fields {
            let (head, tail) = split(field);
            if let Some(&index) = self.indices.iter_hash(hash(&self.hasher, head, tail)).next() {
                let entry = &self.entries[index as usize];
                prefetch(&entry.head);
                prefetch(&entry.value);
            }
        }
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
        let (head, tail) = split(field);
        let index = self.entries.len() as u32;
        self.entries.push(MemoEntry { head, length: field.length as u32, tail: self.tails.len() as u32, value });
        self.tails.extend_from_slice(tail);
        if let Some((key, slot)) = tiny_key(field) {
            self.tiny.resize(TINY_SLOTS, (0, 0));
            if self.tiny[slot].0 == 0 {
                self.tiny[slot] = (key, index);
            }
        }
        let hash_of = |&index: &u32| {
            let entry = &self.entries[index as usize];
            hash(&self.hasher, entry.head, entry.tail(&self.tails))
        };
        self.indices.insert_unique(hash_of(&index), index, hash_of);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_told_by_all_of_its_bytes_and_no_others() {
        let mut memo = Memo::default();
        let zeros = [0; 80];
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
