//! The fast path for text.
//!
//! A corpus has few shapes: its records differ in their marks and digits, and little else. When the
//! plain parser has read a record, [`Shapes::learn`] notes which bytes held its cells or moves and
//! what range each other byte may take. A later record of that shape is then checked with a few
//! vector comparisons, and its cells are gathered with a shuffle. Whatever matches no shape goes to
//! the plain parser, so one mechanism serves every format and none of it words an error.

mod learn;
mod scan;
mod shape;

use fearless_simd::{Level, dispatch};

use self::shape::Shape;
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
    /// Two bytes whose places, with the length, tell shapes apart.
    landmarks: [u8; 2],
    /// How many lines a record is expected to have.
    lines: u32,
    has_moves: bool,
    /// The latest spelling of X, O and an empty cell in one byte.
    symbols: [Option<u8>; 3],
    failures: usize,
}

impl Shapes {
    /// No shapes yet, or nothing if `layout` has no fast path.
    pub fn new(layout: &TextLayout, level: Level) -> Option<Self> {
        let delimiter = match &layout.framing {
            framing if !framing.is_made_of_lines() => return None,
            Framing::Grid(_) => b'\n',
            Framing::Table(table) => table.delimiter,
            _ => b',',
        };
        let second = match &layout.coding {
            Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. }) => b',',
            // A minus sign makes a cell or padding another shape, often of the same length.
            _ => b'-',
        };
        Some(Self {
            level,
            shapes: Vec::new(),
            buckets: Box::new([u16::MAX; BUCKETS]),
            landmarks: [delimiter, second],
            lines: 1,
            has_moves: matches!(layout.coding, Coding::Moves(_)),
            symbols: [None; 3],
            failures: 0,
        })
    }

    /// Reads records from offset `at` of `chunk` for as long as they have a known shape.
    pub fn read(&self, chunk: &[u8], at: &mut usize, lines: &mut u64, batch: &mut Batch) {
        if !self.shapes.is_empty() {
            let records = dispatch!(self.level, simd => scan::read(simd, self, chunk, at, batch));
            *lines += records as u64 * u64::from(self.lines);
        }
    }

    /// Learns the shape of `text`, which the plain parser has read as `record`. `room` is the
    /// rest of the chunk from the start of `text`.
    pub fn learn(&mut self, layout: &TextLayout, text: &[u8], record: &Record, room: usize) {
        // Near a chunk's end the fast path did not try, so the shape may be known already.
        if room < shape::MAX_BYTES || self.shapes.len() == MAX_SHAPES || self.failures > MAX_FAILURES {
            return;
        }
        let Some(mut shape) = learn::shape_of(layout, text, record, &mut self.symbols) else {
            self.failures += 1;
            return;
        };
        self.lines = shape.lines;
        let mut window = [0; shape::MAX_BYTES];
        window[..text.len()].copy_from_slice(text);
        let Some((_, bucket)) = dispatch!(self.level, simd => scan::measure(simd, &window, self.landmarks, self.lines))
        else {
            return;
        };
        shape.next = self.buckets[bucket];
        let chain =
            std::iter::successors(self.shapes.get(usize::from(shape.next)), |it| self.shapes.get(usize::from(it.next)));
        if chain.enumerate().any(|(tried, known)| tried == MAX_IN_BUCKET || known.is_like(&shape)) {
            self.failures += usize::from(self.lines == 1);
            return;
        }
        self.buckets[bucket] = self.shapes.len() as u16;
        self.shapes.push(shape);
    }
}
