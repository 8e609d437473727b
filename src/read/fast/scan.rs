//! The hot loop: matching records against known shapes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x8, u64x2};

use super::shape::{Cells, MAX_BYTES, Moves, STRIDE, Shape};
use super::{BUCKETS, Shapes};
use crate::game::{Board, Move, Player, has_line, play_out};
use crate::read::batch::Batch;

/// The start of a record and whatever follows it. A fixed size spares the loop its bounds checks.
type Window = [u8; MAX_BYTES];

/// Reads records from offset `at` for as long as they have a known shape, and returns how many.
#[inline(always)]
pub fn read<S: Simd>(simd: S, shapes: &Shapes, chunk: &[u8], at: &mut usize, batch: &mut Batch) -> usize {
    let keeps_more = batch.moves.is_some() || batch.labels.is_some();
    let before = batch.boards.len();
    *at = match (shapes.has_moves, keeps_more) {
        (false, false) => read_as::<S, false, false>(simd, shapes, chunk, *at, batch),
        (false, true) => read_as::<S, false, true>(simd, shapes, chunk, *at, batch),
        (true, false) => read_as::<S, true, false>(simd, shapes, chunk, *at, batch),
        (true, true) => read_as::<S, true, true>(simd, shapes, chunk, *at, batch),
    };
    batch.boards.len() - before
}

#[inline(always)]
fn read_as<S: Simd, const MOVES: bool, const KEEPS_MORE: bool>(
    simd: S,
    shapes: &Shapes,
    chunk: &[u8],
    mut at: usize,
    batch: &mut Batch,
) -> usize {
    'records: while let Some(window) = chunk[at..].first_chunk() {
        let Some((length, bucket)) = measure(simd, window, shapes.landmarks, shapes.lines) else { break };
        let mut index = shapes.buckets[bucket];
        while let Some(shape) = shapes.shapes.get(usize::from(index)) {
            index = shape.next;
            if shape.length != length || !take::<S, MOVES, KEEPS_MORE>(simd, shape, window, at, batch) {
                continue;
            }
            at += length;
            // Grids seldom change shape, so the next is tried without being measured.
            while !MOVES
                && shapes.lines > 1
                && let Some(window) = chunk[at..].first_chunk()
                && take::<S, MOVES, KEEPS_MORE>(simd, shape, window, at, batch)
            {
                at += length;
            }
            continue 'records;
        }
        break;
    }
    at
}

/// The length of the first `lines` of `window`, and a hash of that and the places of their landmarks.
#[inline(always)]
pub fn measure<S: Simd>(simd: S, window: &Window, landmarks: [u8; 2], mut lines: u32) -> Option<(usize, usize)> {
    // 2^64 over the golden ratio, which mixes every bit into the top ones.
    const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut hash = 0u64;
    for (stride, bytes) in window.as_chunks::<STRIDE>().0.iter().enumerate() {
        let bytes = u8x32::simd_from(simd, *bytes);
        let mut ends = bytes.simd_eq(b'\n').to_bitmask();
        let marks = (bytes.simd_eq(landmarks[0]) | bytes.simd_eq(landmarks[1])).to_bitmask();
        while lines > 1 && ends != 0 {
            (lines, ends) = (lines - 1, ends & (ends - 1));
        }
        if ends != 0 {
            let up_to_end = ends ^ (ends - 1);
            hash = (hash ^ (marks & up_to_end) ^ (up_to_end << 32)).wrapping_mul(MIXER);
            return Some((
                stride * STRIDE + ends.trailing_zeros() as usize + 1,
                (hash >> (64 - BUCKETS.ilog2())) as usize,
            ));
        }
        hash = (hash ^ marks ^ 1 << 63).wrapping_mul(MIXER).rotate_left(32);
    }
    None
}

/// Adds the record at the start of `window` to `batch`, if it has this `shape`.
#[inline(always)]
fn take<S: Simd, const MOVES: bool, const KEEPS_MORE: bool>(
    simd: S,
    shape: &Shape,
    window: &Window,
    at: usize,
    batch: &mut Batch,
) -> bool {
    let Some(lanes) = gather(simd, shape, window) else { return false };
    if MOVES {
        let (board, cells, last) = play(simd, &shape.moves, lanes, window);
        batch.boards.push(board);
        if KEEPS_MORE && let Some(lists) = &mut batch.moves {
            lists.push_in_turn(all_cells(cells, last, shape.moves.count), usize::from(shape.moves.count));
        }
    } else {
        let Some(board) = board_of(&shape.cells, lanes) else { return false };
        batch.boards.push(board);
    }
    if KEEPS_MORE && let Some(labels) = &mut batch.labels {
        labels.push(at + shape.label.start..at + shape.label.end);
    }
    true
}

/// Checks every byte against its range, and gathers those that vary.
#[inline(always)]
fn gather<S: Simd>(simd: S, shape: &Shape, window: &Window) -> Option<u8x16<S>> {
    let zero = u8x32::splat(simd, 0);
    let (mut excess, mut lanes) = (zero, zero);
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

/// The board after a list of moves, the cells of all but the last, and the last.
#[inline(always)]
fn play<S: Simd>(simd: S, moves: &Moves, lanes: u8x16<S>, window: &Window) -> (Board, u16x8<S>, u8) {
    // A lane is `row + 256 * column`, and the product has `3 * row + column` in its high byte.
    let cells = (u16x8::from_bytes(lanes) * 0x0301) >> 8;
    // `1 << cell` by lookup: the low byte's index is the cell, and the high byte's is 8 more.
    let indices = ((cells * 0x0101 + 0x0800) & 0x0F0F).to_bytes();
    let powers = u8x16::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let bits = u16x8::from_bytes(powers.swizzle_dyn_within_blocks(indices)) & u16x8::simd_from(simd, moves.gathered);
    // X has the even lanes and O the odd, so folding to 32 bits leaves a board.
    let [low, high] = bits.bitcast::<u64x2<S>>().to_array();
    let before_last = (low | high | (low | high) >> 32) as u32;

    let [row, column] = moves.last.map(|at| window[usize::from(at)]);
    let last = row.wrapping_mul(moves.weight).wrapping_add(column).wrapping_sub(moves.bias) & 15;
    let board = Board::from_word(before_last | 1 << (last + (!moves.count & 1) * 16));
    // A line stays a line, so if there was none before the last move there never was.
    let before_last = Board::from_word(before_last);
    let had_ended = has_line(before_last.x) | has_line(before_last.o);
    if had_ended || (board.x | board.o).count_ones() != u32::from(moves.count) {
        return (illegal(all_cells(cells, last, moves.count), moves.count), cells, last);
    }
    (board, cells, last)
}

#[inline(always)]
fn all_cells<S: Simd>(all_but_last: u16x8<S>, last: u8, count: u8) -> [u8; 9] {
    let turns = u8x16::from_fn(all_but_last.token(), |turn| turn as u8 + 1);
    let cells =
        turns.simd_eq(count).select(u8x16::splat(turns.token(), last), all_but_last.relaxed_narrow(all_but_last));
    std::array::from_fn(|turn| cells[turn])
}

#[cold]
fn illegal(cells: [u8; 9], count: u8) -> Board {
    let moves: [Move; 9] = std::array::from_fn(|turn| Move::new(Player::on_turn(turn), cells[turn]));
    play_out(&moves[..usize::from(count)]).0
}
