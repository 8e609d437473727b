//! The fast paths: `rows` for arrays, and this one for text.
//!
//! A corpus has few shapes: its records differ in their marks and digits, and little else. When the
//! plain parser has read a record, [`Shapes::learn`] notes which bytes held its cells or moves and
//! what range each other byte may take. A later record of that shape is then checked with a few
//! vector comparisons, and its cells are gathered with a shuffle. Whatever matches no shape goes to
//! the plain parser, so one mechanism serves every format and none of it words an error.

mod learn;
mod moves;
mod nesting;
mod rows;
mod scan;
mod shape;

use fearless_simd::{Level, dispatch};

pub use self::nesting::after_late_closer;
pub use self::rows::Rows;
pub use self::scan::Cursor;
use self::scan::Scratch;
use self::shape::{Ending, Shape};
use super::batch::Batch;
use super::framing::Framing;
use super::layout::TextLayout;
use super::notation::{CellCoding, Coding, Marks, Record};

const BUCKETS: usize = 1 << 13;
/// Input with more shapes than this has no common case, and learning more would only cost memory.
const MAX_SHAPES: usize = 4096;
/// The most shapes that are tried for one record.
const MAX_IN_BUCKET: usize = 24;
/// Learning costs several plain readings, so it stops when this many attempts have led to nothing.
const MAX_FAILURES: usize = 1024;

/// The shapes that one thread has met in one input, as a hash table with chains.
pub struct Shapes {
    level: Level,
    shapes: Vec<Shape>,
    /// The index of the newest shape with each hash. An index past the end means none.
    buckets: Box<[u16; BUCKETS]>,
    /// Two bytes whose places tell shapes of one length apart.
    possible_landmarks: [u8; 2],
    /// The same, once they have proved to be needed. Until then the hash is the length.
    landmarks: Option<[u8; 2]>,
    /// Where a record is expected to end: as the latest shape does.
    ending: Ending,
    has_moves: bool,
    /// The latest spelling of X, O and an empty cell in one byte.
    symbols: [Option<u8>; 3],
    failures: usize,
    scratch: Option<Box<Scratch>>,
}

impl Shapes {
    pub fn new(layout: &TextLayout, level: Level) -> Self {
        let delimiter = match &layout.framing {
            Framing::Grid(_) => b'\n',
            Framing::Table(table) => table.delimiter,
            _ => b',',
        };
        let second = match &layout.coding {
            Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. }) => b',',
            // A minus sign makes a cell or padding another shape, often of the same length.
            _ => b'-',
        };
        Self {
            level,
            shapes: Vec::new(),
            buckets: Box::new([u16::MAX; BUCKETS]),
            landmarks: None,
            possible_landmarks: [delimiter, second],
            ending: Ending::LINE,
            has_moves: matches!(layout.coding, Coding::Moves(_)),
            symbols: [None; 3],
            failures: 0,
            scratch: None,
        }
    }

    /// Reads records from `chunk` for as long as they have a known shape.
    pub fn read(&mut self, chunk: &[u8], cursor: &mut Cursor, batch: &mut Batch) {
        if !self.shapes.is_empty() {
            // The last record is left to the plain parser, which knows how an input may end.
            let (text, mut scratch) = (chunk.trim_ascii_end(), self.scratch.take().unwrap_or_else(Scratch::new));
            scan::read(self, &mut scratch, text, cursor, batch);
            self.scratch = Some(scratch);
        }
    }

    /// Learns the shape of `text`, which the plain parser has read as `record`. `room` is the
    /// rest of the chunk from the start of `text`.
    pub fn learn(&mut self, layout: &TextLayout, text: &[u8], record: &Record, room: usize) {
        // Near a chunk's end the fast path did not try, so the shape may be known already.
        if room < 3 * shape::MAX_BYTES || self.shapes.len() == MAX_SHAPES || self.failures > MAX_FAILURES {
            return;
        }
        let Some(mut shape) = learn::shape_of(layout, text, record, &mut self.symbols) else {
            self.failures += 1;
            return;
        };
        self.ending = shape.ending;
        let mut window = [0; shape::MAX_BYTES];
        window[..text.len()].copy_from_slice(text);
        let bucket = dispatch!(self.level, simd => scan::bucket(simd, &window, text.len(), self.landmarks));
        shape.next = self.buckets[bucket];
        let follow = |index: u16| self.shapes.get(usize::from(index));
        let chain: Vec<_> = std::iter::successors(follow(shape.next), |it| follow(it.next)).collect();
        if chain.len() == MAX_IN_BUCKET || chain.iter().any(|known| known.is_like(&shape)) {
            self.failures += usize::from(self.ending == Ending::LINE);
        } else if self.landmarks.is_none()
            && chain.iter().any(|known| known.differs_in(&shape, self.possible_landmarks))
        {
            // Start again with the better hash.
            self.landmarks = Some(self.possible_landmarks);
            self.shapes.clear();
            self.buckets.fill(u16::MAX);
        } else {
            self.buckets[bucket] = self.shapes.len() as u16;
            self.shapes.push(shape);
        }
    }
}
