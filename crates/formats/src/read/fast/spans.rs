//! Reading fields whose places are known, be they in a table, in JSON or in a column of strings.

use fearless_simd::Level;
use tictally_rules::game::Board;
use tictally_rules::notation::{Coding, RawRecord};

use super::learn::Extent;
use super::memo::Memo;
use super::shapes::Shapes;
use crate::read::batch::Buffers;
use crate::read::records::Framing;
use crate::read::records::reading::Reading;
use crate::read::span::Span;

/// Boards that take more learning than this are only remembered. Games are too many for that.
const MOST_EFFORT: usize = 64;

pub struct Spans {
    /// The layout of a text that is nothing but the field.
    layout: Reading,
    shapes: Option<Shapes>,
    boards: Memo<Board>,
}

impl Spans {
    /// For fields that `framing` splits.
    pub fn new(framing: Framing, coding: &Coding, level: Level) -> Self {
        let layout =
            Reading { framing, coding: coding.clone(), headings: Vec::new(), passes_remarks: false, page_kind: None };
        let shapes = Shapes::new(&layout, level).filter(|_| coding.row_parts().is_none());
        Self { shapes, layout, boards: Memo::default() }
    }

    /// Reads `spans` up to the first that is malformed or void, and gives how many it read. It adds no side fields.
    pub fn read(&mut self, spans: &[Span], batch: &mut Buffers) -> usize {
        let mut record = RawRecord::default();
        let mut read = 0;
        loop {
            read += self.shapes.as_mut().map_or(0, |shapes| shapes.read_spans(&spans[read..], batch));
            read += self.recall(&spans[read..], batch);
            let Some(&span) = spans.get(read).filter(|span| span.length > 0) else { return read };
            if self.layout.read(span.text(), &mut record).is_err() || self.layout.is_void(&record) {
                return read;
            }
            batch.push(record.board, &record.moves);
            let learn = |shapes: &mut Shapes| shapes.learn(&self.layout, span.text(), &record, Extent::Field);
            if !self.shapes.as_mut().is_some_and(learn) && batch.moves.is_none() {
                self.boards.remember(span, record.board);
            }
            self.shapes.take_if(|shapes| shapes.effort > MOST_EFFORT && !self.layout.coding.has_moves());
            read += 1;
        }
    }

    /// Reads `spans` for as long as they have been read before, and gives how many.
    fn recall(&self, spans: &[Span], batch: &mut Buffers) -> usize {
        let before = batch.boards.len();
        if batch.moves.is_none() {
            for &span in spans {
                let Some(&board) = self.boards.find(span) else { break };
                batch.boards.push(board);
            }
        }
        batch.boards.len() - before
    }
}
