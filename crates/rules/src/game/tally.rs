use std::iter::Sum;
use std::ops::{Add, AddAssign, Index, IndexMut};

use super::Outcome;

/// How many records had each outcome.
///
/// ```
/// # use tictally_rules as tictally;
/// use tictally::{Outcome, Tally};
///
/// let tally: Tally = [Outcome::X, Outcome::Draw, Outcome::X].into_iter().collect();
/// assert_eq!((tally.x, tally[Outcome::Draw], tally.boards()), (2, 1, 3));
/// assert_eq!((tally + tally).x, 4);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Tally {
    /// Wins for X.
    pub x: u64,
    /// Wins for O.
    pub o: u64,
    /// Full boards with no line.
    pub draw: u64,
    /// Games that can go on.
    pub pending: u64,
    /// Impossible records.
    pub invalid: u64,
}

impl Tally {
    /// The number of records, whatever their outcome.
    pub const fn boards(&self) -> u64 {
        self.x + self.o + self.draw + self.pending + self.invalid
    }

    /// The same as collecting `outcomes`, a vector at a time.
    #[doc(hidden)]
    pub fn of(outcomes: &[Outcome]) -> Self {
        [0, 1, 2, 3, 4].map(|code| memchr::memchr_iter(code, bytemuck::cast_slice(outcomes)).count() as u64).into()
    }
}

/// Counts in the order of the outcome codes.
impl From<[u64; 5]> for Tally {
    fn from([x, o, draw, pending, invalid]: [u64; 5]) -> Self {
        Self { x, o, draw, pending, invalid }
    }
}

impl Index<Outcome> for Tally {
    type Output = u64;

    #[inline]
    fn index(&self, outcome: Outcome) -> &u64 {
        [&self.x, &self.o, &self.draw, &self.pending, &self.invalid][outcome as usize]
    }
}

impl IndexMut<Outcome> for Tally {
    #[inline]
    fn index_mut(&mut self, outcome: Outcome) -> &mut u64 {
        [&mut self.x, &mut self.o, &mut self.draw, &mut self.pending, &mut self.invalid][outcome as usize]
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for &outcome in Outcome::ALL {
            self[outcome] += other[outcome];
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

impl FromIterator<Outcome> for Tally {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut counts = [0; 5];
        for outcome in outcomes {
            counts[outcome as usize] += 1;
        }
        counts.into()
    }
}
