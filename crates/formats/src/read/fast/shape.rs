//! What records of one shape have in common.

use std::ops::{Range, RangeInclusive};

use tictally_rules::game::{ALL_CELLS, Board};
use tictally_rules::syntax::text::count;

use super::memo::Memo;
use super::packed::Packed;

/// The bytes that are compared at a time.
pub const STRIDE: usize = 32;
/// Only a shorter record can have a shape.
pub const MAX_BYTES: usize = 8 * STRIDE;

/// The most text that goes through the stages at a time.
pub const BLOCK_BYTES: usize = 4096;
pub const O_OPENS: u32 = 32;
pub const BUCKETS: usize = 1 << 13;

/// The start of a record and whatever follows it. A fixed size spares the loops their bounds checks.
pub type Window = [u8; MAX_BYTES];

/// The lines of digits that the plain parser has read.
#[derive(Clone, Copy, PartialEq)]
pub struct DigitLines {
    /// The digit of the first cell.
    pub first: u8,
    pub ends_in_return: bool,
    /// A bit for each number of moves that has been met.
    pub counts: u16,
}

/// The shapes that have been learned, as a hash table with chains.
pub struct Known {
    pub shapes: Vec<Shape>,
    /// The index of the newest shape with each hash. An index past the end means none.
    pub buckets: Box<[u16; BUCKETS]>,
    /// Two bytes whose places tell shapes of one length apart. Until they are needed, the hash is the length.
    pub separators: Option<[u8; 2]>,
    /// Where a record is expected to end: as the latest shape does.
    pub ending: Ending,
    pub has_moves: bool,
    /// Set once a record has been a line of digits.
    pub digits: Option<DigitLines>,
    /// Lines that stand between records, such as blank ones and captions.
    pub fillers: Vec<Filler>,
    /// Whole records, where they have too many shapes.
    pub seen: Memo<Remembered>,
}

pub struct Filler {
    pub shape: Shape,
    /// Whether it is reported as passed over. If not, it is a blank line.
    pub is_reported: bool,
}

/// What is known of a record that has been met before.
#[derive(Clone)]
pub struct Remembered {
    pub board: Board,
    pub lines: u8,
    pub side_field: Range<u8>,
}

/// What one stride of a record must hold, and what to take from it.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(32))]
pub struct Stride {
    /// A byte fits if, less `low`, it is at most `span`.
    pub low: [u8; STRIDE],
    pub span: [u8; STRIDE],
    /// For each half, a shuffle that moves its bytes to their lanes, and the lanes that it fills.
    pub pick: [u8; STRIDE],
    pub keep: [u8; STRIDE],
}

/// Nine cells, gathered into lanes 0 to 8.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cells {
    /// The byte for X, O and an empty cell in every lane, and the cells in which each may stand.
    pub symbols: [[u8; 16]; 3],
    pub allowed: [u16; 3],
    /// The cells that vary; the others are spelled in a way that is part of the shape, and `fixed`.
    pub varying: u16,
    pub fixed: Board,
}

/// One to nine moves in turn. All but the last are gathered, as a row and a column in each 16-bit lane.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MoveShape {
    /// Cell 9, which is off the board, in the lanes that hold no move.
    pub unused: [u8; 16],
    /// Of the bytes at these two offsets, `weight * row + column + bias` is the last move's bit in a
    /// board's word if X opened, plus [`O_OPENS`] if O did, plus 256 times the number of moves.
    pub last: [u8; 2],
    pub weight: u32,
    pub bias: u32,
}

/// A record ends `tail` bytes after the `count`th `byte` in it.
#[derive(Clone, Copy, PartialEq)]
pub struct Ending {
    pub byte: u8,
    pub count: u8,
    pub tail: u8,
}

impl Ending {
    pub const LINE: Self = Self { byte: b'\n', count: 1, tail: 0 };

    /// That of `text`, whose end is told by the byte at offset `closer`.
    pub fn of(text: &[u8], closer: usize) -> Self {
        Self { byte: text[closer], count: count(text, text[closer]) as u8, tail: (text.len() - closer - 1) as u8 }
    }
}

#[derive(Clone, PartialEq)]
#[repr(C)]
pub struct Shape {
    /// The next shape in the same bucket.
    pub next: u16,
    pub length: usize,
    pub lines: u64,
    pub ending: Ending,
    pub side_field: Range<u8>,
    pub cells: Cells,
    pub moves: MoveShape,
    pub strides: [Stride; MAX_BYTES / STRIDE],
}

impl Shape {
    /// The shape that only `text` has, whose end is told by the byte at offset `closer`.
    pub fn exactly(text: &[u8], closer: usize) -> Self {
        let anything = Stride { low: [0; STRIDE], span: [u8::MAX; STRIDE], pick: [0; STRIDE], keep: [0; STRIDE] };
        let mut shape = Self {
            next: u16::MAX,
            length: text.len(),
            lines: count(text, b'\n') as u64,
            ending: Ending::of(text, closer),
            side_field: 0..0,
            cells: Cells::default(),
            moves: MoveShape::default(),
            strides: [anything; MAX_BYTES / STRIDE],
        };
        for (at, &byte) in text.iter().enumerate() {
            shape.allow(at, byte..=byte);
        }
        shape
    }

    /// Lets the byte at offset `at` be any of `bytes`.
    pub fn allow(&mut self, at: usize, bytes: RangeInclusive<u8>) {
        let stride = &mut self.strides[at / STRIDE];
        stride.low[at % STRIDE] = *bytes.start();
        stride.span[at % STRIDE] = bytes.end() - bytes.start();
    }

    pub fn allows(&self, at: usize, byte: u8) -> bool {
        self.strides
            .get(at / STRIDE)
            .is_some_and(|stride| byte.wrapping_sub(stride.low[at % STRIDE]) <= stride.span[at % STRIDE])
    }

    /// Has the byte at offset `at`, less the lowest that it may be, gathered into `lane`.
    pub fn gather(&mut self, at: usize, lane: usize) {
        let stride = &mut self.strides[at / STRIDE];
        let half = at % STRIDE / 16 * 16;
        stride.pick[half + lane] = (at % 16) as u8;
        stride.keep[half + lane] = u8::MAX;
    }

    /// Whether one of the shapes has one of `bytes` where the other cannot.
    pub fn differs_in(&self, other: &Self, bytes: [u8; 2]) -> bool {
        (0..self.length).any(|at| bytes.iter().any(|&byte| self.allows(at, byte) != other.allows(at, byte)))
    }

    /// The same shape for reading several records at a time, if it is short and only its adjacent cells vary.
    pub fn packed(&self) -> Option<Packed> {
        let Stride { low, span, pick, .. } = &self.strides[0];
        let first = span.iter().position(|&span| span > 0)?;
        let is_packed = self.length <= 16
            && self.cells.allowed == [ALL_CELLS; 3]
            && span[..self.length].iter().filter(|&&span| span > 0).count() == 9
            && (0..9).all(|cell| usize::from(pick[cell]) == first + cell);
        is_packed.then(|| Packed::new(&low[..self.length], first, self.cells.symbols.map(|lanes| lanes[0])))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.cells == other.cells && self.moves == other.moves && self.strides == other.strides
    }
}
