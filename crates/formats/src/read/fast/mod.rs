//! The fast paths. None words an error or decides a meaning: what one does not know, it leaves to the plain parser.
//!
//! | path | for |
//! |---|---|
//! | [`Shapes`] | text whose records differ in their marks and digits, and little else |
//! | [`Fields`] | tables and JSON with ids, scores or prose: it finds the wanted field, and looks that up in a [`memo`] |
//! | [`rows::Rows`] | numbers, in arrays and typed columns |

mod digits;
pub mod dtype;
mod fields;
mod json_walk;
mod learn;
pub mod memo;
mod moves;
pub mod nesting;
mod packed;
pub mod rows;
mod scan;
mod shape;
mod shapes;
pub mod spans;
pub mod table_index;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::text::{first_line, without_returns};

use self::fields::Fields;
pub use self::scan::Cursor;
use self::shapes::Shapes;
use super::batch::{Buffers, RowSpan};
use super::records::Frame;
use super::records::reading::Reading;

/// Once learning whole records has cost this much, they are taken to have no common shapes.
const MOST_EFFORT: usize = 2048;

/// Which fast paths may run.
#[derive(Clone, Copy)]
pub struct FastPaths {
    pub level: Level,
    /// The shapes of whole records are not tried first. This lets a short test reach the other paths.
    pub prefers_fields: bool,
}

/// One thread's fast paths for one text.
pub struct TextPaths<'a> {
    shapes: Option<Shapes>,
    fields: Option<Fields<'a>>,
    keeps_rows: bool,
    level: Level,
}

impl<'a> TextPaths<'a> {
    pub fn new(layout: &'a Reading, FastPaths { level, prefers_fields }: FastPaths, keeps_rows: bool) -> Self {
        let fields = Fields::new(layout, level);
        // A shape knows the place of one side field, and not that of its row. That is found again if it is a line.
        let is_enough = layout.framing.side_fields() <= 1
            && (!keeps_rows || (fields.is_none() && layout.framing.has_a_record_a_line()));
        let mut paths = Self { shapes: Shapes::new(layout, level).filter(|_| is_enough), fields, keeps_rows, level };
        if prefers_fields
            || matches!(layout.coding, Coding::Planes(_) | Coding::Mixed(_))
            || layout.coding.row_parts().is_some()
        {
            paths.give_up_on_shapes(layout);
        }
        paths
    }

    fn give_up_on_shapes(&mut self, layout: &Reading) {
        if self.fields.is_some() {
            self.shapes = None;
        } else if let Some(shapes) =
            self.shapes.as_mut().filter(|shapes| !shapes.remembers && !layout.coding.has_moves())
        {
            shapes.start_remembering();
        }
    }

    /// Reads records from `text` for as long as they are of a known kind.
    pub fn read(&mut self, text: &[u8], cursor: &mut Cursor, batch: &mut Buffers) {
        match (&mut self.shapes, &mut self.fields) {
            (Some(shapes), _) => {
                let start = cursor.at;
                shapes.read(text, cursor, batch);
                if let Some(rows) = batch.rows.as_mut().filter(|_| cursor.at > start) {
                    dispatch!(self.level, simd => add_lines(simd, &text[..cursor.at], start, rows));
                }
            }
            (None, Some(fields)) => fields.read(text, cursor, batch),
            (None, None) => {}
        }
    }

    /// Learns from `text`, whose `row` the plain parser has read as `record`. `room` is the rest of the chunk from its start.
    pub fn learn(&mut self, layout: &Reading, text: &[u8], row: &[u8], record: &RawRecord, room: usize) {
        if self.keeps_rows && (first_line(text) != (row, text.len())) {
            return;
        }
        // Near a chunk's end the fast path did not try, so the shape may be known already.
        if let Some(shapes) = self.shapes.as_mut().filter(|_| room >= 3 * shape::MAX_BYTES) {
            shapes.learn(layout, text, record, learn::Extent::Frame);
            if shapes.effort > MOST_EFFORT {
                self.give_up_on_shapes(layout);
            }
        }
    }

    /// Learns `lines`, in which the plain parser has found no record. `frame` ends them.
    pub fn learn_filler(&mut self, layout: &Reading, lines: &[u8], frame: &Frame) {
        if let Some(shapes) = self.shapes.as_mut().filter(|_| !self.keeps_rows) {
            shapes.learn_filler(layout, lines, frame);
        }
    }
}

/// Adds a row for each line of `text` from `start` on. They are too short to pay for a call to `memchr` each.
#[inline(always)]
fn add_lines<S: Simd>(simd: S, text: &[u8], mut start: usize, rows: &mut Vec<RowSpan>) {
    let (steps, rest) = text[start..].as_chunks::<64>();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    for (step, first) in steps.iter().chain([&last]).zip((start..).step_by(64)) {
        let mut ends = u8x64::simd_from(simd, *step).simd_eq(b'\n').to_bitmask();
        while ends != 0 {
            let end = first + ends.trailing_zeros() as usize;
            ends &= ends - 1;
            rows.push(RowSpan { start, text_end: start + without_returns(&text[start..end]).len(), end: end + 1 });
            start = end + 1;
        }
    }
}
