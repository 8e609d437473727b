//! Numbering different texts, at a few bytes each beside the text itself.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Default)]
pub struct Ids {
    hasher: RandomState,
    /// It is filled only once an id comes out of order. Until then, each that differs from the last is new.
    numbers: HashTable<u32>,
    text: Vec<u8>,
    ends: Vec<usize>,
    last: Option<u32>,
}

impl Ids {
    /// The number of `id`, from 0 in order of first appearance. Nothing if there is no room for another.
    #[inline]
    pub fn number(&mut self, id: &[u8]) -> Option<u32> {
        if self.last.is_none_or(|last| !is_same(self.get(last), id)) {
            self.last = self.find_or_add(id);
        }
        self.last
    }

    fn find_or_add(&mut self, id: &[u8]) -> Option<u32> {
        let follows = |last: &[u8]| last.len().cmp(&id.len()).then_with(|| last.iter().cmp(id)).is_lt();
        if !self.numbers.is_empty() || self.last.is_some_and(|last| !follows(self.get(last))) {
            let hash = |&number: &u32| self.hasher.hash_one(slice(&self.text, &self.ends, number));
            self.numbers.try_reserve(self.ends.len() - self.numbers.len(), hash).ok()?;
            for number in self.numbers.len() as u32..self.ends.len() as u32 {
                self.numbers.insert_unique(hash(&number), number, hash);
            }
            if let Some(&number) = self.numbers.find(self.hasher.hash_one(id), |&number| self.get(number) == id) {
                return Some(number);
            }
        }
        let number = self.ends.len().try_into().ok().filter(|&number| number < u32::MAX)?;
        self.text.try_reserve(id.len()).and_then(|()| self.ends.try_reserve(1)).ok()?;
        self.text.extend_from_slice(id);
        self.ends.push(self.text.len());
        Some(number)
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u8] {
        slice(&self.text, &self.ends, number)
    }
}

#[inline]
fn slice<'a>(text: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    let number = number as usize;
    &text[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

/// Ids are too short to pay for a call to `memcmp`.
#[inline]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}
