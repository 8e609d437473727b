//! The fast path for numbers. Each item of a block becomes a one-byte code, and the codes become boards.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};
use tictally_rules::game::{ALL_CELLS, Board};
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{CellCoding, Coding, Marks, Planes};
use tictally_rules::syntax::text::number;

use super::dtype::Dtype;
use super::packed::Packed;
use super::scan::Scratch;
use crate::read::batch::Buffers;

/// The most rows in a block.
pub const BLOCK_ROWS: usize = 1024;
/// A code is a move's cell, a plane's bit, or 0, 1 and 2 for X, O and an empty cell. These are the others.
pub const PADDING: u8 = 9;
const END: u8 = 10;
pub const OTHER: u8 = u8::MAX;
/// What follows the codes, so that a vector may be loaded from any of them.
const SLACK: usize = 64;

/// The bits of the items that have a code, in one type of number.
pub struct CodeBook {
    dtype: Dtype,
    entries: Vec<(u64, u8)>,
}

impl CodeBook {
    pub fn new(coding: &Coding, dtype: Dtype) -> Self {
        let values: Vec<_> = match coding {
            Coding::Cells(CellCoding { marks: Marks::Numbers(marks), .. }) => marks.iter().copied().zip(0..).collect(),
            Coding::Moves(moves) => {
                let pads = moves.pads.tokens.iter().filter_map(|pad| number(pad.as_bytes())).chain([-1.0, f64::NAN]);
                let end = moves.pads.end.as_ref().and_then(|end| Some((number(end.as_bytes())?, END)));
                (0..9)
                    .map(|cell| (f64::from(cell + moves.base), cell))
                    .chain(pads.map(|pad| (pad, PADDING)))
                    .chain(end)
                    .collect()
            }
            Coding::Planes(_) => vec![(0.0, 0), (1.0, 1)],
            _ => Vec::new(),
        };
        let entries = values.into_iter().flat_map(|(value, code)| dtype.bits_of(value).map(move |bits| (bits, code)));
        Self { dtype, entries: entries.collect() }
    }

    /// The kernel for rows of nine cells, if the items are bytes and so need no codes.
    pub fn packed(&self, coding: &Coding) -> Option<Packed> {
        let (Coding::Cells(_), 1, &[x, o, empty]) = (coding, self.dtype.bytes, &self.entries[..]) else { return None };
        Some(Packed::new(&[0; 9], 0, [x, o, empty].map(|(bits, _)| bits as u8)))
    }

    /// Adds the codes of `items` to `codes`.
    pub fn encode(&self, level: Level, items: &[u8], codes: &mut Vec<u8>) {
        let start = codes.len();
        codes.resize(start + items.len() / self.dtype.bytes, OTHER);
        let codes = &mut codes[start..];
        dispatch!(level, _ => match self.dtype.bytes {
            1 => self.encode_as::<u8>(items, codes),
            2 => self.encode_as::<u16>(items, codes),
            4 => self.encode_as::<u32>(items, codes),
            _ => self.encode_as::<u64>(items, codes),
        });
    }

    /// Of two entries with the same bits, the later counts.
    #[inline(always)]
    fn encode_as<Bits: Pod + PartialEq>(&self, items: &[u8], codes: &mut [u8]) {
        for entries in self.entries.chunks(4) {
            let four: [(Bits, u8); 4] = std::array::from_fn(|index| {
                let (bits, code) = entries[index.min(entries.len() - 1)];
                (bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<Bits>()]), code)
            });
            for (known, item) in codes.iter_mut().zip(items.chunks_exact(size_of::<Bits>())) {
                let item: Bits = bytemuck::pod_read_unaligned(item);
                *known = four.iter().fold(*known, |known, &(bits, code)| if item == bits { code } else { known });
            }
        }
    }
}

/// How the codes of a block lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    ByRow,
    ByColumn,
}

/// One thread's buffers.
pub struct Rows {
    pub level: Level,
    /// The block that is to be read.
    pub codes: Vec<u8>,
    /// The rows of the block that were not read, in order, and whether each seems malformed.
    unusual: Vec<(usize, bool)>,
    packed_codes: Packed,
    scratch: Box<Scratch>,
}

impl Rows {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            codes: Vec::new(),
            unusual: Vec::new(),
            packed_codes: Packed::new(&[0; 9], 0, [0, 1, 2]),
            scratch: Scratch::new(),
        }
    }

    /// Whether rows of `width` items can be read.
    pub fn fits(coding: &Coding, width: usize) -> bool {
        match coding {
            Coding::Cells(_) => width == 9,
            Coding::Moves(moves) => moves.style == Style::Numbers && (2..16).contains(&width),
            Coding::Planes(planes) => width == 9 * planes.order.len(),
            Coding::Mixed(_) => false,
        }
    }

    /// Reads and clears the `codes`. An unusual row goes to `read_plainly`, with whether it seems malformed.
    /// That says whether to go on.
    pub fn read(
        &mut self,
        coding: &Coding,
        width: usize,
        order: Order,
        batch: &mut Buffers,
        mut read_plainly: impl FnMut(usize, bool, &mut Buffers) -> bool,
    ) -> bool {
        let rows = self.codes.len() / width;
        if !matches!(coding, Coding::Cells(_)) && order == Order::ByColumn {
            let columns = self.codes.clone();
            for (item, column) in columns.chunks(rows.max(1)).enumerate() {
                for (row, &code) in self.codes.chunks_exact_mut(width).zip(column) {
                    row[item] = code;
                }
            }
        }
        self.codes.resize(rows * width + SLACK, 0);
        self.unusual.clear();
        dispatch!(self.level, simd => match (coding, order) {
            (Coding::Cells(_), Order::ByRow) => self.boards_by_row(simd, rows),
            (Coding::Cells(_), Order::ByColumn) => self.boards_by_column(rows),
            (Coding::Planes(planes), _) => self.planes(simd, planes, rows, width),
            _ => self.games(simd, rows, width),
        });
        self.codes.clear();
        let mut start = 0;
        for &(row, seems_malformed) in &self.unusual {
            self.keep(start..row, batch);
            if !read_plainly(row, seems_malformed, batch) {
                return false;
            }
            start = row + 1;
        }
        self.keep(start..rows, batch);
        true
    }

    fn keep(&self, rows: Range<usize>, batch: &mut Buffers) {
        if !rows.is_empty() {
            self.scratch.keep(self.level, rows, batch);
        }
    }

    #[inline(always)]
    fn boards_by_row<S: Simd>(&mut self, simd: S, rows: usize) {
        let packed = self.packed_codes;
        for first in (0..rows).step_by(packed.records) {
            let Some(codes) = self.codes[9 * first..].first_chunk() else { break };
            let Some(boards) = self.scratch.boards[first..].first_chunk_mut() else { break };
            let strays = packed.step(simd, codes, boards);
            if strays != 0 {
                let unusual = (0..packed.records).filter(|lane| strays >> (9 * lane) & 0x1FF != 0);
                self.unusual.extend(unusual.map(|lane| (first + lane, true)));
            }
        }
    }

    /// With a cell of many boards side by side, plain loops vectorise.
    #[inline(always)]
    fn boards_by_column(&mut self, rows: usize) {
        const STRAY: u16 = 1 << 15;
        let boards = &mut self.scratch.boards[..rows];
        boards.fill(Board::default());
        for (cell, codes) in self.codes.chunks(rows.max(1)).take(9).enumerate() {
            for (board, &code) in boards.iter_mut().zip(codes) {
                let x = u16::from(code == 0) << cell | (u16::from(code > 2) * STRAY);
                *board = Board::new(board.x | x, board.o | u16::from(code == 1) << cell);
            }
        }
        if boards.iter().fold(0, |all, board| all | board.x) >= STRAY {
            self.unusual.extend((0..rows).filter(|&row| boards[row].x >= STRAY).map(|row| (row, true)));
        }
    }

    #[inline(always)]
    fn planes<S: Simd>(&mut self, simd: S, planes: &Planes, rows: usize, width: usize) {
        let mut plane_by_plane = [0; 32];
        for (item, (plane, cell)) in (0..width).map(|item| (item, planes.place(item))) {
            plane_by_plane[9 * plane + cell] = item as u8;
        }
        for row in 0..rows {
            let bits = u8x32::from_slice(simd, &self.codes[row * width..][..32]).swizzle_dyn(plane_by_plane);
            let ones = bits.simd_eq(1).to_bitmask() & !(u64::MAX << width);
            let board = planes.board_of([0, 9, 18].map(|first| (ones >> first) as u16 & ALL_CELLS));
            match board.filter(|_| bits.simd_lt(2).all_true()) {
                Some(board) => self.scratch.boards[row] = board,
                None => self.unusual.push((row, true)),
            }
        }
    }

    #[inline(always)]
    fn games<S: Simd>(&mut self, simd: S, rows: usize, width: usize) {
        for row in 0..rows {
            let Some(codes) = self.codes[row * width..].first_chunk() else { break };
            let lanes = u8x16::simd_from(simd, *codes);
            let past_end = u64::MAX << (lanes.simd_eq(END).to_bitmask() | 1 << width).trailing_zeros();
            let padding = lanes.simd_eq(PADDING).to_bitmask() | past_end;
            let strangers = lanes.simd_eq(OTHER).to_bitmask();
            let count = padding.trailing_zeros() as usize;
            let has_stranger = strangers & !past_end != 0;
            if (1..=9).contains(&count) && padding == u64::MAX << count && !has_stranger {
                self.scratch.moves.set_cells(simd, row, codes, count);
            } else {
                self.scratch.moves.set_cells(simd, row, &[0; 16], 1);
                let played = !padding >> (!padding).trailing_zeros().min(63);
                self.unusual.push((row, has_stranger || !(played + 1).is_power_of_two()));
            }
        }
        self.scratch.moves.play(simd, &mut self.scratch.boards, rows);
    }
}
