//! The records of one chunk.

use std::ops::Range;

use tictally_rules::errors::RecordError;
use tictally_rules::game::{self, Board, Move, MoveLists, Player};
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::parse_error::ParseError;

use super::options::{Empty, Malformed};
use super::span::Span;
use super::summary::{ChunkSummary, EXAMPLES};

/// Some rows of a table, with every column that was read.
#[cfg(feature = "arrow")]
pub type TypedRows = arrow_array::ArrayRef;
#[cfg(not(feature = "arrow"))]
pub type TypedRows = std::convert::Infallible;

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
    /// Where in the chunk each record's side fields are, one record after another; kept only if it has any.
    pub side_fields: Option<Vec<Range<usize>>>,
    /// Takes the place of the chunk for the side fields of typed columns.
    pub side_text: Vec<u8>,
    /// The cell that each record proposes, and the side that it is seen from, if side fields give those.
    pub proposals: Vec<Option<u8>>,
    pub sides: Vec<Option<Player>>,
    /// What a player does on each board.
    pub weights: Vec<[f64; 9]>,
    /// Whose turn it is, where a record would not show it.
    pub movers: Vec<Option<Player>>,
    /// Kept only if the options ask for whole rows, and so are the next two.
    pub rows: Option<Vec<RowSpan>>,
    /// The blank lines, comments and repeated headings among them.
    pub skipped_lines: Vec<Range<usize>>,
    pub arrays: Vec<TypedRows>,
    /// Kept only for a log of moves: how many rows stand above each blank line.
    pub breaks: Option<Vec<usize>>,
    /// The number of each record's game, if the records are the rows of such a log.
    pub games: Vec<u32>,
    /// Kept only to show a fault: each record's line and text, up to the index `last_place`.
    pub places: Option<Vec<(u64, Range<usize>)>>,
    pub last_place: usize,
    /// The records are the first of a file that follows another.
    pub starts_file: bool,
    pub summary: ChunkSummary,
    pub malformed: Malformed,
    pub empty: Empty,
}

impl Buffers {
    pub fn clear(&mut self) {
        self.boards.clear();
        self.side_text.clear();
        self.proposals.clear();
        self.sides.clear();
        self.weights.clear();
        self.movers.clear();
        self.skipped_lines.clear();
        self.arrays.clear();
        self.games.clear();
        self.starts_file = false;
        self.summary = ChunkSummary::default();
        if let Some(breaks) = &mut self.breaks {
            breaks.clear();
        }
        if let Some(moves) = &mut self.moves {
            moves.clear();
        }
        if let Some(side_fields) = &mut self.side_fields {
            side_fields.clear();
        }
        if let Some(rows) = &mut self.rows {
            rows.clear();
        }
    }

    /// Adds a record, without its side fields or its row.
    pub fn push(&mut self, board: Board, moves: &[Move]) {
        self.boards.push(board);
        self.summary.plain += 1;
        if let Some(lists) = &mut self.moves {
            lists.push(moves);
        }
    }

    /// Where every source ends up with a record that no fast path took: adds it if it was `read`, and else rejects it.
    /// `word` makes the error, if that is to be shown. Gives whether there is one more record.
    #[inline]
    pub fn settle<'a>(
        &mut self,
        coding: &Coding,
        (record, read): (&RawRecord<'a>, Result<(), ParseError<'a>>),
        place: (u64, Range<usize>),
        word: impl FnOnce(ParseError<'a>) -> RecordError,
    ) -> bool {
        match read.and_then(|()| if self.empty == Empty::Malformed { coding.refuse_empty(record) } else { Ok(()) }) {
            Ok(()) => self.push(record.board, &record.moves),
            Err(error) => {
                if !self.reject(error.kind.is_fatal(), || word(error)) {
                    return false;
                }
            }
        }
        self.note_place(place);
        true
    }

    /// Deals with a record that cannot be read, and gives whether it counts all the same. After a fault that `is_fatal`,
    /// not even skipping can go on.
    pub fn reject(&mut self, is_fatal: bool, error: impl FnOnce() -> RecordError) -> bool {
        let summary = &mut self.summary;
        if is_fatal || self.malformed == Malformed::Stop {
            summary.error = Some(error());
            summary.is_fatal = is_fatal;
            return false;
        } else if self.malformed == Malformed::Skip && summary.examples.len() < EXAMPLES {
            summary.examples.push(error());
        }
        self.reject_unshown()
    }

    /// The same for a record whose error is not needed.
    pub fn reject_unshown(&mut self) -> bool {
        match self.malformed {
            Malformed::Invalid => self.push(Board::MALFORMED, &[]),
            _ => self.summary.skipped += 1,
        }
        self.malformed == Malformed::Invalid
    }

    /// Whether the next record that is rejected will be shown.
    pub fn shows_errors(&self) -> bool {
        self.malformed == Malformed::Stop
            || (self.malformed == Malformed::Skip && self.summary.examples.len() < EXAMPLES)
    }

    pub fn note_place(&mut self, place: (u64, Range<usize>)) {
        if let Some(places) = &mut self.places {
            places.push(place);
        }
    }

    /// Whether more records are wanted.
    #[inline]
    pub fn goes_on(&self) -> bool {
        self.summary.error.is_none() && self.places.as_ref().is_none_or(|places| places.len() <= self.last_place)
    }

    /// The text that the side fields lie in, given that of the chunk.
    pub fn side_source<'a>(&'a self, chunk: &'a [u8]) -> &'a [u8] {
        if self.side_text.is_empty() { chunk } else { &self.side_text }
    }

    /// Keeps only the records whose item of `is_kept` is true.
    pub fn retain(&mut self, is_kept: &[bool]) {
        if let Some(lists) = &mut self.moves {
            let all = std::mem::take(lists);
            for index in (0..is_kept.len()).filter(|&index| is_kept[index]) {
                lists.push(all.get(index).unwrap_or_default());
            }
        }
        retain(&mut self.boards, is_kept);
        retain(&mut self.proposals, is_kept);
        retain(&mut self.sides, is_kept);
        retain(&mut self.weights, is_kept);
        retain(&mut self.movers, is_kept);
        retain(&mut self.games, is_kept);
        if let Some(places) = &mut self.places {
            retain(places, is_kept);
        }
        if let Some(side_fields) = &mut self.side_fields {
            retain(side_fields, is_kept);
        }
        if let Some(rows) = &mut self.rows {
            retain(rows, is_kept);
        }
    }
}

/// `items` has the same number for each of `is_kept`.
fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let each = items.len() / is_kept.len().max(1);
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(|index: usize| is_kept[index / each]));
}

/// Consecutive records: their boards, and whatever else was kept of them.
#[derive(Clone, Copy, Default)]
pub struct Records<'a> {
    pub boards: &'a [Board],
    pub moves: Option<&'a MoveLists>,
    pub(super) side_fields: &'a [Range<usize>],
    pub(super) side_fields_each: usize,
    pub(super) side_text: &'a [u8],
    pub proposals: &'a [Option<u8>],
    pub sides: &'a [Option<Player>],
    pub weights: &'a [[f64; 9]],
    pub(super) movers: &'a [Option<Player>],
    pub rows: &'a [RowSpan],
    pub skipped_lines: &'a [Range<usize>],
    pub arrays: &'a [TypedRows],
    pub games: &'a [u32],
    pub chunk: &'a [u8],
    /// They are the first of a file that follows another.
    pub starts_file: bool,
}

impl<'a> Records<'a> {
    pub fn new(boards: &'a [Board], moves: Option<&'a MoveLists>) -> Self {
        Self { boards, moves, ..Self::default() }
    }

    #[inline]
    pub fn get(&self, index: usize) -> game::Record<'a> {
        game::Record::new(self.boards[index], self.moves(index), self.movers.get(index).copied().flatten(), 0)
    }

    /// The moves of record `index`, if it is a move list.
    #[inline]
    pub fn moves(&self, index: usize) -> Option<&'a [Move]> {
        self.moves.filter(|_| self.boards[index] != Board::MALFORMED)?.get(index)
    }

    /// Side field number `column` of record `index`, exactly as it is written.
    #[inline]
    pub fn side_span(&self, index: usize, column: usize) -> Span<'a> {
        Span::within(self.side_text, &self.side_fields[index * self.side_fields_each + column])
    }

    /// The first of those without its quotes, if it has any.
    #[inline]
    pub fn side_field(&self, index: usize) -> Option<&'a [u8]> {
        (self.side_fields_each > 0).then(|| tictally_rules::syntax::text::bare(self.side_span(index, 0).text()))
    }

    /// For each record's first side field, a number that only equal side fields share; or 0 if it is long.
    #[inline]
    pub fn side_keys(&self) -> impl Iterator<Item = u128> {
        let key = |place: &Range<usize>| Span::within(self.side_text, place).short_key().unwrap_or(0);
        self.side_fields.iter().step_by(self.side_fields_each.max(1)).map(key)
    }
}

/// Some consecutive records of an input.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(super) boards: Vec<Board>,
    pub(super) moves: Option<MoveLists>,
    pub(super) movers: Vec<Option<Player>>,
    pub(super) lines: Vec<u64>,
    pub(super) skipped: u64,
}

impl Batch {
    /// The board of each record, ready for `Engine::count`.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// How many malformed records among them were left out.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Each record.
    pub fn records(&self) -> impl ExactSizeIterator<Item = game::Record<'_>> {
        let records = Records { movers: &self.movers, ..Records::new(&self.boards, self.moves.as_ref()) };
        self.lines.iter().enumerate().map(move |(index, &line)| {
            let mut record = records.get(index);
            record.line = line;
            record
        })
    }
}
