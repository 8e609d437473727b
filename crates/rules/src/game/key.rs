//! A number for every board and every game, so that records can be counted in a fixed table.

use super::{Board, InTurn, Move, Player};

/// How many lists of fewer than `n` different cells there are: the sum of 9! / (9 - k)! for k below `n`.
const SHORTER: [usize; 11] = [0, 1, 10, 82, 586, 3610, 18_730, 79_210, 260_650, 623_530, 986_410];
const LISTS: usize = SHORTER[10];

/// For each length, the value of each move's digit; 0 past the end. A ninth move has no choice.
const WEIGHTS: [[u32; 8]; 10] = {
    let mut weights = [[0; 8]; 10];
    let mut i = 0;
    while i < 10 * 8 {
        let length = i / 8;
        let turn = i % 8;
        if turn < length {
            weights[length][turn] =
                ((SHORTER[length + 1] - SHORTER[length]) / (SHORTER[turn + 2] - SHORTER[turn + 1])) as u32;
        }
        i += 1;
    }
    weights
};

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
        let taken = moves.iter().fold(0u16, |taken, played| taken | 1 << played.cell());
        (Move::alternate(moves) && taken.count_ones() as usize == moves.len())
            .then(|| Self::of_list(opener, moves, moves.len()))
    }

    /// The same for a list that is known to repeat no cell.
    #[inline(always)]
    pub fn of_legal(list: &InTurn) -> Self {
        Self::of_list(0, &list.moves, usize::from(list.length).min(9))
    }

    /// Each of the first `length` moves is a digit: its rank among the cells that are still free.
    #[inline(always)]
    fn of_list(opener: usize, moves: &[Move], length: usize) -> Self {
        // A nibble for each cell holds its rank. Playing a cell lowers the ranks of those above it.
        let mut ranks = 0x8_7654_3210u64;
        let mut key = (Board::KEYS + opener * LISTS + SHORTER[length]) as u32;
        for (played, weight) in moves.iter().zip(WEIGHTS[length]) {
            key += (ranks >> (4 * played.cell())) as u32 % 16 * weight;
            ranks = ranks.wrapping_sub(0x1_1111_1110 << (4 * played.cell()));
        }
        Self(key)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The moves that have the key `index`, which are put in `buffer`, or else its board.
    pub fn record(index: usize, buffer: &mut Vec<Move>) -> Result<&[Move], Board> {
        let list = index.checked_sub(Board::KEYS).ok_or(Board::from_key(index))?;
        let opener = list / LISTS;
        let list = list % LISTS;
        let length = SHORTER.partition_point(|&shorter| shorter <= list) - 1;
        // A nibble for each free cell, in order.
        let mut free = 0x8_7654_3210u64;
        let mut digits = (list - SHORTER[length]) as u32;
        buffer.clear();
        for (turn, weight) in WEIGHTS[length].into_iter().chain([1]).take(length).enumerate() {
            let shift = 4 * (digits / weight);
            buffer.push(Move::new(Player::on_turn(opener + turn), (free >> shift) as u8 % 16));
            free = free & ((1 << shift) - 1) | free >> shift >> 4 << shift;
            digits %= weight;
        }
        Ok(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_key_leads_back_to_itself() {
        for index in (Board::KEYS..RecordKey::COUNT).filter(|&index| index != Board::KEYS + LISTS) {
            let moves = RecordKey::record(index, &mut Vec::new()).unwrap().to_vec();
            assert_eq!(RecordKey::of(Board::default(), Some(&moves)).unwrap().index(), index);
        }
    }
}
