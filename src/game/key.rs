//! A number for every board and every game, so that records can be counted in a fixed table.

use super::{Board, Move, Player, cells_of};

/// How many lists of fewer than `n` different cells there are: the sum of 9! / (9 - k)! for k below `n`.
const SHORTER: [usize; 11] = [0, 1, 10, 82, 586, 3610, 18_730, 79_210, 260_650, 623_530, 986_410];
const LISTS: usize = SHORTER[10];

/// An index below [`RecordKey::COUNT`]: first the boards, then the games that X opens, then O's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordKey(u32);

impl RecordKey {
    pub const COUNT: usize = Board::KEYS + 2 * LISTS;

    /// The key of a record's `moves` if it has them, else of its board.
    ///
    /// There is none for a board that cannot be drawn, nor for a list that repeats a cell or breaks
    /// the turn order: those have no bound.
    #[inline]
    pub fn of(board: Board, moves: Option<&[Move]>) -> Option<Self> {
        let Some(moves) = moves else { return board.is_drawable().then(|| Self(board.key() as u32)) };
        let opener = moves.first().map_or(0, |first| first.player() as usize);
        // Each move is a digit: its rank among the cells that are still free.
        let (mut rank, mut taken, mut in_turn) = (0, 0u16, true);
        for (turn, it) in moves.iter().take(9).enumerate() {
            let below = (taken & ((1 << it.cell()) - 1)).count_ones() as usize;
            rank = rank * (9 - turn) + usize::from(it.cell()) - below;
            taken |= 1 << it.cell();
            in_turn &= it.player() == Player::on_turn(opener + turn);
        }
        let is_keyed = in_turn && taken.count_ones() as usize == moves.len();
        is_keyed.then(|| Self((Board::KEYS + opener * LISTS + SHORTER[moves.len()] + rank) as u32))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The moves that have the key `index`, or else its board.
    pub fn record(index: usize) -> Result<Vec<Move>, Board> {
        let list = index.checked_sub(Board::KEYS).ok_or(Board::from_key(index))?;
        let (opener, list) = (list / LISTS, list % LISTS);
        let length = SHORTER.partition_point(|&shorter| shorter <= list) - 1;
        let (mut rank, mut ranks) = (list - SHORTER[length], vec![0; length]);
        for turn in (0..length).rev() {
            (rank, ranks[turn]) = (rank / (9 - turn), rank % (9 - turn));
        }
        let mut free: Vec<u8> = cells_of(super::ALL_CELLS).collect();
        Ok((opener..).zip(ranks).map(|(turn, rank)| Move::new(Player::on_turn(turn), free.remove(rank))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_key_leads_back_to_itself() {
        for index in (Board::KEYS..RecordKey::COUNT).filter(|&index| index != Board::KEYS + LISTS) {
            let moves = RecordKey::record(index).unwrap();
            assert_eq!(RecordKey::of(Board::default(), Some(&moves)).unwrap().index(), index);
        }
    }
}
