//! Invalid records, by reason.

use serde::Serialize;
use tictally_formats::read::Records;
use tictally_rules::game::{Move, MoveLists, Outcome, Player, Reason, Rules};

use super::occurrences::{Occurrences, format_places};

/// The records that are invalid for one reason.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InvalidRecords {
    /// The reason.
    pub reason: Reason,
    /// How many they are.
    pub count: u64,
    /// The first few, as `file:line`.
    pub places: Vec<String>,
}

#[derive(Default)]
pub struct Legality {
    by_reason: [Occurrences; Reason::ALL.len()],
    pub legal_if_o_opens: u64,
    pub lists_out_of_turn: u64,
}

impl Legality {
    pub fn of(records: &Records, outcomes: &[Outcome], rules: Rules) -> Self {
        let is_out_of_turn = |moves: &&[Move]| {
            let o_opens = moves.first().is_some_and(|first| first.player() == Player::O);
            !Move::alternate(moves) || (o_opens && rules == Rules::XFirst)
        };
        let unusual = records.moves.into_iter().flat_map(MoveLists::unusual);
        let mut legality = Self { lists_out_of_turn: unusual.filter(is_out_of_turn).count() as u64, ..Self::default() };
        for index in memchr::memchr_iter(Outcome::Invalid as u8, bytemuck::cast_slice(outcomes)) {
            if let Some(why) = records.get(index).why_invalid(rules) {
                legality.by_reason[why.reason as usize].add(index);
                legality.legal_if_o_opens += u64::from(records.boards[index].why_invalid(Rules::AnyFirst).is_none());
            }
        }
        legality
    }

    /// The occurrences of which `earlier` has too few places.
    pub(super) fn unplaced(&mut self, earlier: &Self) -> Vec<&mut Occurrences> {
        self.by_reason
            .iter_mut()
            .zip(&earlier.by_reason)
            .filter(|(_, earlier)| !earlier.is_full())
            .map(|(own, _)| own)
            .collect()
    }

    pub fn merge(&mut self, next: &Self, place: impl Fn(u64) -> (usize, u64)) {
        for (own, next) in self.by_reason.iter_mut().zip(&next.by_reason) {
            own.merge(next, &place);
        }
        self.legal_if_o_opens += next.legal_if_o_opens;
        self.lists_out_of_turn += next.lists_out_of_turn;
    }

    pub fn faults(&self, names: &[String]) -> Vec<InvalidRecords> {
        let seen = Reason::ALL.iter().zip(&self.by_reason).filter(|(_, occurrences)| occurrences.count > 0);
        seen.map(|(&reason, found)| InvalidRecords {
            reason,
            count: found.count,
            places: format_places(&found.first, names),
        })
        .collect()
    }
}
