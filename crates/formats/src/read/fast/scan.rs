//! The hot loops: matching records against known shapes.
//!
//! A block of text goes through stages, each a short loop whose turns do not wait for each other:
//! find where records end, match and gather each, then play all the move lists at once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64};
use tictally_rules::game::Board;

use super::moves::GatheredMoves;
use super::shape::{BLOCK_BYTES, BUCKETS, Cells, Ending, Filler, Known, MAX_BYTES, STRIDE, Shape, Window};
use crate::read::batch::Buffers;
use crate::read::span::Span;
use crate::simd::{MIXER, places_of, prefetch_ahead};

/// What one stage leaves for the next.
pub struct Scratch {
    /// The offsets in the block of the byte that ends records, with room to overshoot.
    closers: [u16; BLOCK_BYTES + 64],
    pub boards: [Board; BLOCK_BYTES],
    pub moves: GatheredMoves,
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self { closers: [0; _], boards: [Board::default(); _], moves: GatheredMoves::new() })
    }

    /// Adds the records at `indices` to `batch`.
    pub fn keep(&self, level: Level, indices: Range<usize>, batch: &mut Buffers) {
        batch.boards.extend_from_slice(&self.boards[indices.clone()]);
        if let Some(lists) = &mut batch.moves {
            dispatch!(level, simd => self.moves.keep(simd, indices, lists));
        }
    }

    /// Plays the first `count` records if they are move lists, and adds them to `batch`.
    fn finish(&mut self, level: Level, has_moves: bool, count: usize, batch: &mut Buffers) {
        if has_moves {
            dispatch!(level, simd => self.moves.play(simd, &mut self.boards, count));
        }
        self.keep(level, 0..count, batch);
    }
}

/// How far a chunk has been read.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    pub lines: u64,
}

/// Reads records for as long as they have a known shape.
pub fn read(
    level: Level,
    shapes: &Known,
    scratch: &mut Scratch,
    chunk: &[u8],
    cursor: &mut Cursor,
    batch: &mut Buffers,
) {
    // The first block is small, so that little is wasted if it holds an odd record.
    let mut block_bytes = MAX_BYTES;
    let is_plain = shapes.ending == Ending::LINE
        && shapes.seen.is_empty()
        && shapes.separators.is_none()
        && batch.side_fields.is_none();
    while let Some(room) = chunk.len().checked_sub(cursor.at + MAX_BYTES) {
        let block = &chunk[cursor.at..][..block_bytes.min(room)];
        let closers = dispatch!(level, simd => find(simd, block, shapes.ending.byte, &mut scratch.closers));
        block_bytes = (2 * block_bytes).min(BLOCK_BYTES);
        let text = &chunk[cursor.at..];
        let ends = &scratch.closers[..closers];
        if let Some(digits) = shapes.digits.filter(|_| is_plain)
            && dispatch!(level, simd => digits.gather(simd, text, ends, &mut scratch.moves))
        {
            *cursor =
                Cursor { at: cursor.at + usize::from(ends[closers - 1]) + 1, lines: cursor.lines + closers as u64 };
            scratch.finish(level, true, closers, batch);
            continue;
        }
        let block = Block { shapes, closers, chunk };
        let Taken { records, goes_on, only_shape } = match (shapes.has_moves, is_plain) {
            (true, true) => dispatch!(level, simd => block.take::<_, true, true>(simd, scratch, cursor, batch)),
            (true, false) => dispatch!(level, simd => block.take::<_, true, false>(simd, scratch, cursor, batch)),
            (false, true) => dispatch!(level, simd => block.take::<_, false, true>(simd, scratch, cursor, batch)),
            (false, false) => dispatch!(level, simd => block.take::<_, false, false>(simd, scratch, cursor, batch)),
        };
        scratch.finish(level, shapes.has_moves, records, batch);
        match only_shape {
            _ if !goes_on => return,
            Some(shape) => {
                let start = cursor.at;
                let first = batch.boards.len();
                if let Some(packed) = shape.packed() {
                    let taken = packed.take(level, &chunk[start..], &mut batch.boards);
                    *cursor =
                        Cursor { at: start + taken * shape.length, lines: cursor.lines + taken as u64 * shape.lines };
                }
                dispatch!(level, simd => take_run(simd, shape, scratch, chunk, cursor, batch));
                let starts = (0..batch.boards.len() - first).map(|record| start + record * shape.length);
                if let Some(side_fields) = &mut batch.side_fields {
                    side_fields.extend(starts.map(|at| placed(&shape.side_field, at)));
                }
            }
            None => {}
        }
    }
}

#[inline(always)]
fn placed(field: &Range<u8>, record: usize) -> Range<usize> {
    record + usize::from(field.start)..record + usize::from(field.end)
}

/// Reads `spans` for as long as they have a known shape, and gives how many.
pub fn read_spans(level: Level, shapes: &Known, scratch: &mut Scratch, spans: &[Span], batch: &mut Buffers) -> usize {
    let mut read = 0;
    for block in spans.chunks(BLOCK_BYTES) {
        let count = match shapes.has_moves {
            true => dispatch!(level, simd => take_spans::<_, true>(simd, shapes, block, scratch)),
            false => dispatch!(level, simd => take_spans::<_, false>(simd, shapes, block, scratch)),
        };
        scratch.finish(level, shapes.has_moves, count, batch);
        read += count;
        if count < block.len() {
            break;
        }
    }
    read
}

#[inline(always)]
fn take_spans<S: Simd, const MOVES: bool>(simd: S, shapes: &Known, spans: &[Span], scratch: &mut Scratch) -> usize {
    let mut padded = [0; MAX_BYTES];
    for (record, span) in spans.iter().enumerate() {
        let window = span.onwards.first_chunk().unwrap_or_else(|| {
            padded[..span.onwards.len()].copy_from_slice(span.onwards);
            &padded
        });
        let first = shapes.buckets[bucket(simd, window, span.length, shapes.separators)];
        let slots = (&mut scratch.boards, &mut scratch.moves);
        if take_one::<_, MOVES>(simd, &shapes.shapes, first, window, span.length, slots, record).is_none() {
            return record;
        }
    }
    spans.len()
}

/// Tries the chain of shapes from `index` on, and puts what the first to fit gathers at place `record` of the `slots`.
#[inline(always)]
fn take_one<'a, S: Simd, const MOVES: bool>(
    simd: S,
    shapes: &'a [Shape],
    mut index: u16,
    window: &Window,
    length: usize,
    (boards, moves): (&mut [Board; BLOCK_BYTES], &mut GatheredMoves),
    record: usize,
) -> Option<(u16, &'a Shape)> {
    loop {
        let shape = shapes.get(usize::from(index))?;
        if shape.length == length
            && let Some(lanes) = gather(simd, shape, window)
        {
            if MOVES {
                moves.set(record, &shape.moves, lanes, window);
                return Some((index, shape));
            } else if let Some(board) = board_of(&shape.cells, lanes) {
                boards[record % BLOCK_BYTES] = board;
                return Some((index, shape));
            }
        }
        index = shape.next;
    }
}

/// Writes the offsets of `byte` in the whole 64-byte steps of `block` to `offsets`, and returns how many.
#[inline(always)]
fn find<S: Simd>(simd: S, block: &[u8], byte: u8, offsets: &mut [u16; BLOCK_BYTES + 64]) -> usize {
    let mut count = 0;
    for (step, bytes) in block.as_chunks::<64>().0.iter().enumerate() {
        prefetch_ahead(bytes);
        let mut found = u8x64::simd_from(simd, *bytes).simd_eq(byte).to_bitmask();
        let end = count + found.count_ones() as usize;
        if let Some(places) = places_of(simd, found).filter(|_| end <= count + 32) {
            (places.widen().0 + (64 * step) as u16).store_slice(&mut offsets[count % BLOCK_BYTES..][..32]);
            count = end;
        }
        // Writing four at a time, wanted or not, makes the number of turns easy to predict.
        while count < end {
            for offset in &mut offsets[count % BLOCK_BYTES..][..4] {
                *offset = (64 * step) as u16 + found.trailing_zeros() as u16;
                found &= found.wrapping_sub(1);
            }
            count += 4;
        }
        count = end;
    }
    count
}

/// The text from a cursor on, in which some closers have been found.
struct Block<'a> {
    shapes: &'a Known,
    closers: usize,
    chunk: &'a [u8],
}

struct Taken<'a> {
    records: usize,
    /// Whether it stopped only because the block ended.
    goes_on: bool,
    /// Set if all were boards of one shape.
    only_shape: Option<&'a Shape>,
}

impl<'a> Block<'a> {
    /// Matches records until one is not known.
    ///
    /// `PLAIN` records are lines with no side field whose length finds their shape, which halves the work.
    #[inline(always)]
    fn take<S: Simd, const MOVES: bool, const PLAIN: bool>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        cursor: &mut Cursor,
        batch: &mut Buffers,
    ) -> Taken<'a> {
        let Known { shapes, buckets, fillers, seen, .. } = self.shapes;
        let shapes = &shapes[..];
        let buckets = &**buckets;
        let (separators, ending) =
            if PLAIN { (None, Ending::LINE) } else { (self.shapes.separators, self.shapes.ending) };
        let step = usize::from(ending.count);
        let text = &self.chunk[cursor.at..];
        let closers = &scratch.closers[..self.closers.min(BLOCK_BYTES)];
        let mut at = 0;
        let mut passed = 0;
        let mut lines = 0;
        let mut records = 0;
        let mut last = u16::MAX;
        let mut changes = 0;
        'block: while let Some(&closer) = closers.get(passed + step - 1) {
            let Some(window) = text.get(at..at + MAX_BYTES).and_then(<[u8]>::first_chunk) else { break };
            let length = (usize::from(closer) + 1 + usize::from(ending.tail)).wrapping_sub(at);
            let first = buckets[bucket(simd, window, length, separators)];
            let slots = (&mut scratch.boards, &mut scratch.moves);
            let (its_lines, side_field) = if !MOVES
                && !PLAIN
                && length < MAX_BYTES
                && let Some(seen) = seen.find(Span { onwards: window, length })
            {
                scratch.boards[records % BLOCK_BYTES] = seen.board;
                (seen.lines.into(), &seen.side_field)
            } else if let Some((index, shape)) =
                take_one::<_, MOVES>(simd, shapes, first, window, length, slots, records)
            {
                changes += usize::from(!MOVES && index != last);
                last = index;
                (if PLAIN { 1 } else { shape.lines }, &shape.side_field)
            } else {
                for Filler { shape, is_reported } in fillers {
                    if gather(simd, shape, window).is_some() {
                        *if *is_reported { &mut batch.summary.passed_over } else { &mut batch.summary.blanks } += 1;
                        at += shape.length;
                        passed += shape.lines as usize;
                        lines += shape.lines;
                        continue 'block;
                    }
                }
                break;
            };
            if !PLAIN && let Some(side_fields) = &mut batch.side_fields {
                side_fields.push(placed(side_field, cursor.at + at));
            }
            at += length;
            passed += step;
            lines += its_lines;
            records += 1;
        }
        *cursor = Cursor { at: cursor.at + at, lines: cursor.lines + lines };
        let only_shape = shapes.get(usize::from(last)).filter(|_| changes == 1 && passed == records * step);
        Taken { records, goes_on: at > 0 && passed + step > closers.len(), only_shape }
    }
}

/// Takes boards for as long as they all have one `shape`, which needs no search for their ends.
#[inline(always)]
fn take_run<S: Simd>(
    simd: S,
    shape: &Shape,
    scratch: &mut Scratch,
    chunk: &[u8],
    cursor: &mut Cursor,
    batch: &mut Buffers,
) {
    let mut at = cursor.at;
    let mut taken = BLOCK_BYTES;
    while taken == BLOCK_BYTES {
        taken = 0;
        for slot in &mut scratch.boards {
            let Some(window) = chunk.get(at..).and_then(<[u8]>::first_chunk) else { break };
            prefetch_ahead(window);
            prefetch_ahead(&window[64..]);
            let Some(lanes) = gather(simd, shape, window) else { break };
            let Some(board) = board_of(&shape.cells, lanes) else { break };
            *slot = board;
            at += shape.length;
            taken += 1;
        }
        batch.boards.extend_from_slice(&scratch.boards[..taken]);
        *cursor = Cursor { at, lines: cursor.lines + taken as u64 * shape.lines };
    }
}

/// A hash of a record's `length` and of the places of the `separators` in it.
#[inline(always)]
pub fn bucket<S: Simd>(simd: S, window: &Window, length: usize, separators: Option<[u8; 2]>) -> usize {
    let Some([first, second]) = separators else { return length % BUCKETS };
    let mut hash = length as u64;
    for (stride, bytes) in window.as_chunks::<STRIDE>().0.iter().enumerate() {
        let bytes = u8x32::simd_from(simd, *bytes);
        let places = (bytes.simd_eq(first) | bytes.simd_eq(second)).to_bitmask();
        let left = length.wrapping_sub(stride * STRIDE);
        if left <= STRIDE {
            hash = (hash ^ places.wrapping_shl(64 - left as u32).rotate_left(40)).wrapping_mul(MIXER);
            break;
        }
        hash = (hash ^ places << 8).wrapping_mul(MIXER).rotate_left(32);
    }
    (hash >> (64 - BUCKETS.ilog2())) as usize
}

/// Checks every byte against its range, and gathers those that vary.
#[inline(always)]
fn gather<S: Simd>(simd: S, shape: &Shape, window: &Window) -> Option<u8x16<S>> {
    let zero = u8x32::splat(simd, 0);
    let mut excess = zero;
    let mut lanes = zero;
    for (index, (stride, bytes)) in shape.strides.iter().zip(window.as_chunks::<STRIDE>().0).enumerate() {
        let above_low = u8x32::simd_from(simd, *bytes) - u8x32::simd_from(simd, stride.low);
        excess |= above_low.saturating_sub(stride.span);
        lanes |= above_low.swizzle_dyn_within_blocks(stride.pick) & u8x32::simd_from(simd, stride.keep);
        if (index + 1) * STRIDE >= shape.length {
            break;
        }
    }
    let (low, high) = lanes.split();
    excess.simd_eq(0).all_true().then_some(low | high)
}

#[inline(always)]
fn board_of<S: Simd>(cells: &Cells, lanes: u8x16<S>) -> Option<Board> {
    let x = lanes.simd_eq(cells.symbols[0]).to_bitmask() as u16 & cells.allowed[0];
    let o = lanes.simd_eq(cells.symbols[1]).to_bitmask() as u16 & cells.allowed[1];
    let empty = lanes.simd_eq(cells.symbols[2]).to_bitmask() as u16 & cells.allowed[2];
    (x | o | empty == cells.varying).then_some(Board::new(x | cells.fixed.x, o | cells.fixed.o))
}
