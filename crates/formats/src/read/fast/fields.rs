//! Finding the structure of a block of records first, and then reading only the field that is wanted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tictally_rules::syntax::json::{self, Path};
use tictally_rules::syntax::limits::MAX_RECORD_BYTES;
use tictally_rules::syntax::text::{count, offset_in, without_returns};

use super::json_walk::Walk;
use super::scan::Cursor;
use super::spans::Spans;
use super::table_index::Index;
use crate::read::batch::{Buffers, RowSpan};
use crate::read::records::json::JsonShape;
use crate::read::records::reading::Reading;
use crate::read::records::{Framing, Json, TableFraming};
use crate::read::span::Span;

/// The first block is small, so that little is wasted if it holds an odd record. The largest fits the L1 cache.
const BLOCK_BYTES: Range<usize> = 128..1 << 13;

pub struct Fields<'a> {
    layout: &'a Reading,
    level: Level,
    /// In a table, the columns from the first that is read to the last.
    columns: Range<usize>,
    odd_starts: [bool; 256],
    index: Index,
    spans: Spans,
}

/// The records of a block, with places from its start.
#[derive(Default)]
struct FoundFields<'a> {
    spans: Vec<Span<'a>>,
    side_fields: Vec<Range<usize>>,
    rows: Vec<RowSpan>,
}

impl<'a> Fields<'a> {
    /// Nothing unless the layout is a standard one, with the record in one stretch of each row or object.
    pub fn new(layout: &'a Reading, level: Level) -> Option<Self> {
        let (columns, framing) = match &layout.framing {
            Framing::Table(table) => table.narrowed().map(|(columns, table)| (columns, Framing::Table(table)))?,
            Framing::Json(json) => (0..0, Framing::Json(json.narrowed()?)),
            _ => return None,
        };
        Some(Self {
            layout,
            level,
            columns,
            odd_starts: layout.odd_starts(),
            index: Index::default(),
            spans: Spans::new(framing, &layout.coding, level),
        })
    }

    /// Reads records from `text` for as long as they keep to their standard, and can be read.
    pub fn read(&mut self, text: &[u8], cursor: &mut Cursor, batch: &mut Buffers) {
        let mut found = FoundFields::default();
        let mut bytes = BLOCK_BYTES.start;
        while let Some(rest) = text.get(cursor.at..) {
            let goes_on = match &self.layout.framing {
                Framing::Table(table) => self.find_rows(table, rest, bytes, &mut found),
                Framing::Json(json) => dispatch!(self.level, simd => {
                    self.find_objects(Walk { simd, text: rest, spans_lines: json.shape != JsonShape::Lines }, json, bytes, &mut found)
                })
                .is_some(),
                _ => false,
            };
            let read = self.spans.read(&found.spans, batch);
            if let Some(side_fields) = &mut batch.side_fields {
                side_fields.extend(
                    found.side_fields[..read * self.layout.framing.side_fields()]
                        .iter()
                        .map(|label| cursor.at + label.start..cursor.at + label.end),
                );
            }
            if let Some(rows) = &mut batch.rows {
                rows.extend(found.rows[..read].iter().map(|row| row.shifted(cursor.at)));
            }
            let length = found.rows[..read].last().map_or(0, |row| row.end);
            let spans_lines = match &self.layout.framing {
                Framing::Json(json) => json.shape != JsonShape::Lines,
                _ => self.index.has_quoted_line_ends,
            };
            let lines = if spans_lines { count(&rest[..length], b'\n') } else { read };
            *cursor = Cursor { at: cursor.at + length, lines: cursor.lines + lines as u64 };
            if !goes_on || read < found.spans.len() {
                return;
            }
            found.spans.clear();
            found.side_fields.clear();
            found.rows.clear();
            bytes = (2 * bytes).min(BLOCK_BYTES.end);
        }
    }

    /// Gives whether it stopped only because it had found `bytes` of them.
    fn find_rows<'t>(
        &mut self,
        table: &TableFraming,
        text: &'t [u8],
        bytes: usize,
        found: &mut FoundFields<'t>,
    ) -> bool {
        let is_standard = self.index.fill(self.level, text, table.dialect.delimiter, bytes);
        let ends = self.index.row_ends.get();
        let separators = self.index.separators.get().chunks_exact(table.width);
        let mut start = 0;
        for (&end, separators) in ends.iter().zip(separators.clone()) {
            let row = without_returns(&text[start..end as usize]);
            let is_odd = self.odd_starts[usize::from(text[start])] && self.layout.may_pass_over(row);
            let hides_rows = || self.index.has_quoted_line_ends && self.layout.hides_rows(table, row);
            if separators.last() != Some(&end) || is_odd || hides_rows() {
                break;
            }
            found.rows.push(RowSpan { start, text_end: start + row.len(), end: end as usize + 1 });
            start = end as usize + 1;
        }

        // A column at a time, the loops have nothing to decide.
        let places = |columns: Range<usize>| {
            found.rows.iter().zip(separators.clone()).map(move |(row, separators)| {
                let first = columns.start.checked_sub(1).map_or(row.start, |before| separators[before] as usize + 1);
                first..(separators[columns.end - 1] as usize).min(row.text_end)
            })
        };
        found.spans.extend(places(self.columns.clone()).map(|field| Span::within(text, &field)));
        let each = table.side_fields.len();
        found.side_fields.resize(found.rows.len() * each, 0..0);
        for (side, &column) in table.side_fields.iter().enumerate() {
            for (fields, place) in found.side_fields.chunks_exact_mut(each).zip(places(column..column + 1)) {
                fields[side] = place;
            }
        }
        is_standard && found.rows.len() == ends.len()
    }

    /// Gives something if it stopped only because it had found `bytes` of them.
    #[inline(always)]
    fn find_objects<'t, S: Simd>(
        &self,
        walk: Walk<'t, S>,
        json: &Json,
        bytes: usize,
        found: &mut FoundFields<'t>,
    ) -> Option<()> {
        let text = walk.text;
        let mut start = 0;
        let mut side_fields = vec![None; json.side_fields.len()];
        while start < bytes {
            let mut field = None;
            let mut has_late_mark = false;
            let after = walk.object(walk.spaces(start), |key, value| {
                let key = json::string(&text[key]);
                has_late_mark |= json.late_mark(&key, &text[value.clone()]).is_some();
                let is_wanted = |path: &Path| path.first().is_some_and(|first| *first.as_bytes() == *key);
                // As in the plain parser, the first of two equal keys counts.
                if field.is_none() && is_wanted(&json.paths[0]) {
                    field = Some(value.clone());
                }
                for (label, _) in side_fields.iter_mut().zip(&json.side_fields).filter(|(_, path)| is_wanted(path)) {
                    label.get_or_insert(value.clone());
                }
            })?;
            let next = walk.spaces(after);
            let end = match (json.shape, walk.byte(next)) {
                _ if has_late_mark => return None,
                (JsonShape::Lines, b'\n')
                    if !(self.odd_starts[usize::from(text[start])]
                        && self.layout.may_pass_over(&text[start..next])) =>
                {
                    next + 1
                }
                (JsonShape::Values, b'{') => after,
                (JsonShape::Array, b',') if walk.byte(walk.spaces(next + 1)) == b'{' => walk.spaces(next + 1),
                _ => return None,
            };
            let place = |member: Option<Range<usize>>, path: &Path| {
                let value = json::find(&text[member.filter(|_| end - start <= MAX_RECORD_BYTES)?], &path[1..])?;
                Some(offset_in(text, value)..offset_in(text, value) + value.len())
            };
            let field = place(field, &json.paths[0])?;
            for (label, path) in side_fields.iter_mut().zip(&json.side_fields) {
                // As in the plain parser, a side field that the record lacks is empty.
                found.side_fields.push(place(label.take(), path).unwrap_or(start..start));
            }
            found.spans.push(Span::within(text, &field));
            found.rows.push(RowSpan { start, text_end: after, end });
            start = end;
        }
        Some(())
    }
}
