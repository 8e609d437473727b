//! The records of one chunk.

use std::ops::Range;

use crate::game::solver::{Solution, solve_for};
use crate::game::{Board, Graded, Move, MoveLists, Outcome, Player, Reason, Rules, play_out};

/// Where a record's row is in its chunk. In typed columns, `start` is the number of the row and the rest is unused.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowSpan {
    pub start: usize,
    /// A line end, or a separator, follows up to `end`.
    pub text_end: usize,
    pub end: usize,
}

impl RowSpan {
    #[inline]
    pub fn shifted(self, by: usize) -> Self {
        Self { start: self.start + by, text_end: self.text_end + by, end: self.end + by }
    }
}

/// A parser's buffers, which are reused from chunk to chunk.
#[derive(Default)]
pub struct Buffers {
    pub boards: Vec<Board>,
    /// Kept only if the job asks for moves and the input has them.
    pub moves: Option<MoveLists>,
    /// Where in the chunk each record's labels are, one record after another; kept only if it has any.
    pub labels: Option<Vec<Range<usize>>>,
    /// Takes the place of the chunk for the labels of typed columns.
    pub label_text: Vec<u8>,
    /// The cell that each record proposes, and the side that it is seen from, if labels give those.
    pub proposals: Vec<Option<u8>>,
    pub sides: Vec<Option<Player>>,
    /// Kept only if the options ask for whole rows, and so are the next two.
    pub rows: Option<Vec<RowSpan>>,
    /// The blank lines, comments and repeated headings among them.
    pub asides: Vec<Range<usize>>,
    #[cfg(feature = "arrow")]
    pub arrays: Vec<arrow_array::ArrayRef>,
    /// How many of the records no fast path took.
    pub plain: u64,
}

impl Buffers {
    pub fn clear(&mut self) {
        self.boards.clear();
        self.label_text.clear();
        self.proposals.clear();
        self.sides.clear();
        self.asides.clear();
        #[cfg(feature = "arrow")]
        self.arrays.clear();
        self.plain = 0;
        self.moves.iter_mut().for_each(MoveLists::clear);
        self.labels.iter_mut().for_each(Vec::clear);
        self.rows.iter_mut().for_each(Vec::clear);
    }

    /// Adds a record, without its labels or its row.
    pub fn push(&mut self, board: Board, moves: &[Move]) {
        self.boards.push(board);
        self.plain += 1;
        if let Some(lists) = &mut self.moves {
            lists.push(moves);
        }
    }

    /// Keeps only the records whose item of `is_kept` is true.
    pub fn retain(&mut self, is_kept: &[bool]) {
        if let Some(lists) = &mut self.moves {
            let all = std::mem::take(lists);
            (0..is_kept.len())
                .filter(|&index| is_kept[index])
                .for_each(|index| lists.push(all.get(index).unwrap_or_default()));
        }
        retain(&mut self.boards, is_kept);
        retain(&mut self.proposals, is_kept);
        retain(&mut self.sides, is_kept);
        self.labels.iter_mut().for_each(|labels| retain(labels, is_kept));
        self.rows.iter_mut().for_each(|rows| retain(rows, is_kept));
    }
}

/// `items` has the same number for each of `is_kept`.
pub fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let (each, mut indices) = (items.len() / is_kept.len().max(1), 0..);
    items.retain(|_| indices.next().is_some_and(|index: usize| is_kept[index / each]));
}

/// Consecutive records: their boards, and whatever else was kept of them.
#[derive(Clone, Copy, Default)]
pub struct Records<'a> {
    pub boards: &'a [Board],
    pub moves: Option<&'a MoveLists>,
    pub(super) labels: &'a [Range<usize>],
    pub(super) labels_each: usize,
    pub proposals: &'a [Option<u8>],
    pub sides: &'a [Option<Player>],
    pub rows: &'a [RowSpan],
    pub asides: &'a [Range<usize>],
    #[cfg(feature = "arrow")]
    pub arrays: &'a [arrow_array::ArrayRef],
    pub chunk: &'a [u8],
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

    /// The labels of record `index`, exactly as they are written.
    #[inline]
    pub fn labels(&self, index: usize) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let chunk = self.chunk;
        self.labels[index * self.labels_each..][..self.labels_each].iter().map(move |range| &chunk[range.clone()])
    }

    /// The first of those without its quotes, if it has any.
    #[inline]
    pub fn label(&self, index: usize) -> Option<&'a [u8]> {
        self.labels(index).next().map(super::text::bare)
    }

    /// For each record's first label, a number that only equal labels share; or 0 if it is long.
    #[inline]
    pub fn label_keys(&self) -> impl Iterator<Item = u128> {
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
        let key = move |range: &Range<usize>| {
            let (kept, end) = MASKS.get(range.end.wrapping_sub(range.start))?;
            Some(u128::from_le_bytes(*chunk.get(range.start..)?.first_chunk()?) & kept | end)
        };
        self.labels.iter().step_by(self.labels_each.max(1)).map(move |range| key(range).unwrap_or(0))
    }

    /// Whose turn it is in record `index`.
    #[inline]
    fn mover(&self, index: usize) -> Option<Player> {
        self.boards[index].to_move_after(self.moves(index).and_then(<[Move]>::last).map(|last| last.player()))
    }

    /// The result of perfect play from record `index`, if it is pending and somebody's turn.
    pub fn solve(&self, index: usize) -> Option<Solution> {
        self.mover(index).map(|mover| solve_for(self.boards[index], mover))
    }

    /// The grade of each proposed move, given the records' `outcomes`. It is empty unless moves are proposed.
    pub fn grades(&self, outcomes: &[Outcome]) -> Vec<Graded> {
        let grade = |(index, (&proposal, &outcome)): (usize, (&Option<u8>, &Outcome))| match proposal {
            Some(cell) if self.boards[index] != Board::MALFORMED => {
                Graded::of(self.boards[index], self.mover(index).filter(|_| outcome == Outcome::Pending), cell)
            }
            _ => Graded::MALFORMED,
        };
        self.proposals.iter().zip(outcomes).enumerate().map(grade).collect()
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
