//! The shapes that have been met.
//!
//! A corpus has few shapes: its records differ in their marks and digits, and little else. When the
//! plain parser has read a record, [`Shapes::learn`] notes which bytes held its cells or moves and
//! what range each other byte may take. A later record of that shape is then checked with a few
//! vector comparisons, and its cells are gathered with a shuffle.

use fearless_simd::{Level, dispatch};
use tictally_rules::notation::{CellCoding, Coding, Marks, RawRecord};

use super::learn::{self, Extent};
use super::memo::Memo;
use super::scan::{self, Cursor, Scratch};
use super::shape::{self, BUCKETS, DigitLines, Ending, Known};
use crate::read::batch::Buffers;
use crate::read::records::reading::Reading;
use crate::read::records::{Frame, Framing};
use crate::read::span::Span;

/// Input with more shapes than this has no common case, and learning more would only cost memory.
const MAX_SHAPES: usize = 4096;
/// The most shapes that are tried for one record.
const MAX_IN_BUCKET: usize = 24;
const MAX_FILLERS: usize = 32;
/// Learning costs several plain readings, so it stops when this many attempts have led to nothing.
const MAX_FAILURES: usize = 1024;

/// The shapes that one thread has met in one input.
pub struct Shapes {
    level: Level,
    known: Known,
    /// The separators to use if lengths prove not to be enough.
    possible_separators: [u8; 2],
    /// The latest spelling of X, O and an empty cell in one byte.
    symbols: [Option<u8>; 3],
    failures: usize,
    /// A measure of the time that has gone into learning, and into trying the wrong shapes.
    pub effort: usize,
    /// Whether whole records are remembered, in place of their shapes.
    pub remembers: bool,
    scratch: Option<Box<Scratch>>,
}

impl Shapes {
    /// Nothing if records of this layout have no shapes.
    pub fn new(layout: &Reading, level: Level) -> Option<Self> {
        let delimiter = match &layout.framing {
            Framing::Prose(_) => return None,
            Framing::Grid(_) => b'\n',
            Framing::Table(table) => table.dialect.delimiter,
            _ => b',',
        };
        let second = match &layout.coding {
            Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. }) => b',',
            // A minus sign makes a cell or padding another shape, often of the same length.
            _ => b'-',
        };
        let buckets = Box::new([u16::MAX; BUCKETS]);
        let has_moves = layout.coding.has_moves();
        let known = Known {
            shapes: Vec::new(),
            buckets,
            separators: None,
            ending: Ending::LINE,
            has_moves,
            digits: None,
            fillers: Vec::new(),
            seen: Memo::default(),
        };
        Some(Self {
            level,
            known,
            possible_separators: [delimiter, second],
            symbols: [None; 3],
            failures: 0,
            effort: 0,
            remembers: false,
            scratch: None,
        })
    }

    /// Reads records from `text` for as long as they have a known shape.
    pub fn read(&mut self, text: &[u8], cursor: &mut Cursor, batch: &mut Buffers) {
        if !self.known.shapes.is_empty() || self.remembers {
            scan::read(self.level, &self.known, self.scratch.get_or_insert_with(Scratch::new), text, cursor, batch);
        }
    }

    /// Reads `spans` for as long as they have a known shape, and gives how many.
    pub fn read_spans(&mut self, spans: &[Span], batch: &mut Buffers) -> usize {
        scan::read_spans(self.level, &self.known, self.scratch.get_or_insert_with(Scratch::new), spans, batch)
    }

    /// Forgets the shapes, and learns no more of them for as long as whole records come again.
    pub fn start_remembering(&mut self) {
        self.forget();
        self.remembers = true;
        self.failures = 0;
    }

    fn forget(&mut self) {
        self.known.shapes.clear();
        self.known.buckets.fill(u16::MAX);
    }

    /// Learns `lines`, in which the plain parser has found no record. `frame` ends them.
    pub fn learn_filler(&mut self, layout: &Reading, lines: &[u8], frame: &Frame) {
        let fillers = &mut self.known.fillers;
        if fillers.len() < MAX_FILLERS
            && let Some(filler) = learn::filler_of(layout, lines, frame)
            && !fillers.iter().any(|known| known.shape.is_like(&filler.shape))
        {
            fillers.insert(0, filler);
        }
    }

    /// Learns from `text`, which the plain parser has read as `record`. Gives whether that has led to anything.
    pub fn learn(&mut self, layout: &Reading, text: &[u8], record: &RawRecord, extent: Extent) -> bool {
        self.effort += 1;
        if self.remembers
            && let Some((seen, ending)) = learn::seen_of(layout, text, record)
        {
            self.known.ending = ending;
            if self.known.seen.find(Span::of(text)).is_some() || self.known.seen.remember(Span::of(text), seen) {
                return true;
            }
        }
        if self.known.shapes.len() == MAX_SHAPES || self.failures > MAX_FAILURES {
            return false;
        }
        let Some(mut shape) = learn::shape_of(layout, text, record, extent, &mut self.symbols) else {
            self.failures += 1;
            return false;
        };
        self.known.ending = shape.ending;
        if let Some(mut digits) = learn::digits_of(&layout.coding, text, record) {
            let is_alike = |known: &DigitLines| known.ends_in_return == digits.ends_in_return;
            digits.counts |= self.known.digits.filter(is_alike).map_or(0, |known| known.counts);
            self.known.digits = Some(digits);
        }
        let mut window = [0; shape::MAX_BYTES];
        window[..text.len()].copy_from_slice(text);
        let bucket = dispatch!(self.level, simd => scan::bucket(simd, &window, text.len(), self.known.separators));
        shape.next = self.known.buckets[bucket];
        let follow = |index: u16| self.known.shapes.get(usize::from(index));
        let chain: Vec<_> = std::iter::successors(follow(shape.next), |shape| follow(shape.next)).collect();
        self.effort += chain.len();
        if chain.len() == MAX_IN_BUCKET || chain.iter().any(|known| known.is_like(&shape)) {
            self.failures += usize::from(self.known.ending == Ending::LINE);
            return false;
        } else if self.known.separators.is_none()
            && chain.iter().any(|known| known.differs_in(&shape, self.possible_separators))
        {
            // Start again with the better hash.
            self.known.separators = Some(self.possible_separators);
            self.forget();
        } else {
            self.known.buckets[bucket] = self.known.shapes.len() as u16;
            self.known.shapes.push(shape);
        }
        true
    }
}
