//! The records that have been met, in bounded memory.

use std::collections::HashSet;

use roaring::RoaringBitmap;
use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::{Board, Move, RecordKey};

/// With these two limits the sets stay under 256 MiB. A list counts as its moves, and 48 more for its upkeep.
const MAX_IMPOSSIBLE_BOARDS: u64 = 30_000_000;
const MAX_IMPOSSIBLE_LIST_BYTES: usize = 1 << 26;
const LIST_UPKEEP: usize = 48;

/// Only records that have no key, all of them impossible, cost memory as they come.
#[derive(Debug)]
pub struct Seen {
    keyed: Vec<bool>,
    boards: RoaringBitmap,
    board_count: u64,
    lists: HashSet<Box<[Move]>>,
    list_bytes: usize,
}

impl Seen {
    pub fn new() -> Self {
        Self {
            keyed: vec![false; RecordKey::COUNT],
            boards: RoaringBitmap::new(),
            board_count: 0,
            lists: HashSet::new(),
            list_bytes: 0,
        }
    }

    /// Adds a record, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Option<RecordKey>, board: Board, moves: Option<&[Move]>) -> Result<bool, Diagnosis> {
        match key {
            Some(key) => Ok(!std::mem::replace(&mut self.keyed[key.index()], true)),
            None => self.insert_impossible(board, moves),
        }
    }

    fn insert_impossible(&mut self, board: Board, moves: Option<&[Move]>) -> Result<bool, Diagnosis> {
        let is_new =
            moves.map_or_else(|| self.boards.insert(bytemuck::cast(board)), |moves| self.lists.insert(moves.into()));
        match moves.filter(|_| is_new) {
            Some(moves) => self.list_bytes += moves.len() + LIST_UPKEEP,
            None => self.board_count += u64::from(is_new),
        }
        if self.board_count > MAX_IMPOSSIBLE_BOARDS || self.list_bytes > MAX_IMPOSSIBLE_LIST_BYTES {
            let cause = "there are too many different impossible records to drop repeats among them \
                (the limit is 30 million boards, or about a million move lists)";
            let valid = Setting::list("only", ["x", "o", "draw", "pending"]);
            return Err(Diagnosis::new(Problem::OverLimit, cause).offer("leave them out with", valid));
        }
        Ok(is_new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tictally_rules::game::Player;

    #[test]
    fn impossible_records_are_told_apart_up_to_the_limit() {
        let mut seen = Seen::new();
        let stray = Board::new(1 << 12, 0);
        assert_eq!([0, 1].map(|_| seen.insert(None, stray, None)), [Ok(true), Ok(false)]);
        let list = |length| vec![Move::new(Player::X, 0); length];
        let refusal = (500_000..).find_map(|length| seen.insert(None, stray, Some(&list(length))).err());
        assert_eq!((refusal.unwrap().problem, seen.lists.len()), (Problem::OverLimit, 135));
    }
}
