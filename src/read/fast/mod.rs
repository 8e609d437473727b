//! The fast paths: `rows` for arrays, and this one for text.
//!
//! A corpus has few shapes: its records differ in their marks and digits, and little else. When the
//! plain parser has read a record, [`Shapes::learn`] notes which bytes held its cells or moves and
//! what range each other byte may take. A later record of that shape is then checked with a few
//! vector comparisons, and its cells are gathered with a shuffle. Whatever matches no shape goes to
//! the plain parser, so one mechanism serves every format and none of it words an error.

mod learn;
mod moves;
pub mod nesting;
pub mod rows;
mod scan;
mod shape;

use fearless_simd::{Level, dispatch};

pub use self::scan::Cursor;
use self::scan::Scratch;
use self::shape::{BUCKETS, Ending, Known};
use super::batch::Batch;
use super::framing::Framing;
use super::notation::{CellCoding, Coding, Marks, Record};
use super::text_layout::TextLayout;

/// Input with more shapes than this has no common case, and learning more would only cost memory.
const MAX_SHAPES: usize = 4096;
/// The most shapes that are tried for one record.
const MAX_IN_BUCKET: usize = 24;
/// Learning costs several plain readings, so it stops when this many attempts have led to nothing.
const MAX_FAILURES: usize = 1024;

/// The shapes that one thread has met in one input.
pub struct Shapes {
    level: Level,
    known: Known,
    /// The landmarks to use if lengths prove not to be enough.
    possible_landmarks: [u8; 2],
    /// The latest spelling of X, O and an empty cell in one byte.
    symbols: [Option<u8>; 3],
    failures: usize,
    scratch: Option<Box<Scratch>>,
}

impl Shapes {
    /// Nothing if records of this layout have no shapes.
    pub fn new(layout: &TextLayout, level: Level) -> Option<Self> {
        let delimiter = match &layout.framing {
            _ if layout.game_end.is_some() || matches!(layout.coding, Coding::Planes(_) | Coding::Mixed(_)) => {
                return None;
            }
            Framing::Grid(_) => b'\n',
            Framing::Table(table) => table.dialect.delimiter,
            _ => b',',
        };
        let second = match &layout.coding {
            Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. }) => b',',
            // A minus sign makes a cell or padding another shape, often of the same length.
            _ => b'-',
        };
        let (buckets, has_moves) = (Box::new([u16::MAX; BUCKETS]), layout.coding.has_moves());
        let known = Known { shapes: Vec::new(), buckets, landmarks: None, ending: Ending::LINE, has_moves };
        Some(Self {
            level,
            known,
            possible_landmarks: [delimiter, second],
            symbols: [None; 3],
            failures: 0,
            scratch: None,
        })
    }

    /// Reads records from `text` for as long as they have a known shape.
    pub fn read(&mut self, text: &[u8], cursor: &mut Cursor, batch: &mut Batch) {
        if !self.known.shapes.is_empty() {
            scan::read(self.level, &self.known, self.scratch.get_or_insert_with(Scratch::new), text, cursor, batch);
        }
    }

    /// Learns the shape of `text`, which the plain parser has read as `record`. `room` is the
    /// rest of the chunk from the start of `text`.
    pub fn learn(&mut self, layout: &TextLayout, text: &[u8], record: &Record, room: usize) {
        // Near a chunk's end the fast path did not try, so the shape may be known already.
        if room < 3 * shape::MAX_BYTES || self.known.shapes.len() == MAX_SHAPES || self.failures > MAX_FAILURES {
            return;
        }
        let Some(mut shape) = learn::shape_of(layout, text, record, &mut self.symbols) else {
            self.failures += 1;
            return;
        };
        self.known.ending = shape.ending;
        let mut window = [0; shape::MAX_BYTES];
        window[..text.len()].copy_from_slice(text);
        let bucket = dispatch!(self.level, simd => scan::bucket(simd, &window, text.len(), self.known.landmarks));
        shape.next = self.known.buckets[bucket];
        let follow = |index: u16| self.known.shapes.get(usize::from(index));
        let chain: Vec<_> = std::iter::successors(follow(shape.next), |it| follow(it.next)).collect();
        if chain.len() == MAX_IN_BUCKET || chain.iter().any(|known| known.is_like(&shape)) {
            self.failures += usize::from(self.known.ending == Ending::LINE);
        } else if self.known.landmarks.is_none()
            && chain.iter().any(|known| known.differs_in(&shape, self.possible_landmarks))
        {
            // Start again with the better hash.
            self.known.landmarks = Some(self.possible_landmarks);
            self.known.shapes.clear();
            self.known.buckets.fill(u16::MAX);
        } else {
            self.known.buckets[bucket] = self.known.shapes.len() as u16;
            self.known.shapes.push(shape);
        }
    }
}
