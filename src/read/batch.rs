//! The records of one chunk.

use crate::game::solver::{Solution, solve_for};
use crate::game::{Board, Move, MoveLists, Reason, Rules, play_out};

/// A parser's buffers, which are reused from chunk to chunk.
#[derive(Default)]
pub struct Buffers {
    pub boards: Vec<Board>,
    /// Kept only if the job asks for moves and the input has them.
    pub moves: Option<MoveLists>,
    /// Where in the chunk each label is; kept only if the input has a label column.
    pub labels: Option<Vec<std::ops::Range<usize>>>,
    /// Takes the place of the chunk for the labels of typed columns.
    pub label_text: Vec<u8>,
    /// How many of the records no fast path took.
    pub plain: u64,
}

impl Buffers {
    pub fn clear(&mut self) {
        self.boards.clear();
        self.label_text.clear();
        self.plain = 0;
        self.moves.iter_mut().for_each(MoveLists::clear);
        self.labels.iter_mut().for_each(Vec::clear);
    }

    pub fn push(&mut self, board: Board, moves: &[Move], label: std::ops::Range<usize>) {
        self.boards.push(board);
        self.plain += 1;
        if let Some(lists) = &mut self.moves {
            lists.push(moves);
        }
        if let Some(labels) = &mut self.labels {
            labels.push(label);
        }
    }
}

/// Consecutive records: their boards, and their moves and labels if those were kept.
#[derive(Clone, Copy, Default)]
pub struct Records<'a> {
    pub boards: &'a [Board],
    pub(crate) moves: Option<&'a MoveLists>,
    pub(super) labels: &'a [std::ops::Range<usize>],
    pub(super) chunk: &'a [u8],
}

impl<'a> Records<'a> {
    pub fn new(boards: &'a [Board], moves: Option<&'a MoveLists>) -> Self {
        Self { boards, moves, ..Self::default() }
    }

    /// The moves of record `index`, if it is a move list.
    #[inline]
    pub fn moves(&self, index: usize) -> Option<&'a [Move]> {
        self.moves.filter(|_| self.boards[index] != Board::MALFORMED)?.get(index)
    }

    /// The label of record `index` as it was written, if it has one.
    #[inline]
    pub fn label(&self, index: usize) -> Option<&'a [u8]> {
        let range = self.labels.get(index).filter(|_| self.boards[index] != Board::MALFORMED)?;
        Some(super::text::bare(&self.chunk[range.clone()]))
    }

    /// For each label, a number that only equal labels share; or 0 if it is long, or its record is malformed.
    #[inline]
    pub(crate) fn label_keys(&self) -> impl Iterator<Item = u128> {
        /// For each length, its bytes and then the bit that ends them.
        static MASKS: [(u128, u128); 16] = {
            let (mut masks, mut length) = ([(0, 0); 16], 0);
            while length < 16 {
                masks[length] = ((1 << (8 * length)) - 1, 1 << (8 * length));
                length += 1;
            }
            masks
        };
        let chunk = self.chunk;
        let key = move |range: &std::ops::Range<usize>| {
            let (kept, end) = MASKS.get(range.end.wrapping_sub(range.start))?;
            Some(u128::from_le_bytes(*chunk.get(range.start..)?.first_chunk()?) & kept | end)
        };
        let labelled = self.labels.iter().zip(self.boards);
        labelled.map(move |(range, &board)| key(range).filter(|_| board != Board::MALFORMED).unwrap_or(0))
    }

    /// The result of perfect play from record `index`, if it is pending and somebody's turn.
    pub fn solve(&self, index: usize) -> Option<Solution> {
        let (board, last) = (self.boards[index], self.moves(index).and_then(<[Move]>::last));
        board.to_move_after(last.map(|last| last.player())).map(|mover| solve_for(board, mover))
    }

    /// Why record `index` is invalid, if it is, and the number from 1 of the move at fault.
    pub fn why_invalid(&self, index: usize, rules: Rules) -> Option<(Reason, Option<usize>)> {
        let board = self.boards[index];
        match board.why_invalid(rules)? {
            _ if board == Board::MALFORMED => Some((Reason::Malformed, None)),
            reason => match self.moves(index).and_then(|moves| play_out(moves).1) {
                Some((reason, at)) => Some((reason, Some(at + 1))),
                None => Some((reason, None)),
            },
        }
    }
}
