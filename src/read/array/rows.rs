//! Reading the rows of an array. An unusual row is spelled out and given to the plain text parser.

use std::borrow::Cow;
use std::io::{self, Read};

use fearless_simd::dispatch;

use super::header::{Dtype, Header};
use crate::diagnosis::{Diagnosis, Problem};
use crate::error::RecordError;
use crate::game::{Board, Move, Player, play_out};
use crate::read::batch::Batch;
use crate::read::chunk_summary::ChunkSummary;
use crate::read::fast::rows::Rows;
use crate::read::fault::Place;
use crate::read::notation::{CellCoding, Coding, Marks, Record};
use crate::read::options::Malformed;
use crate::read::source::Source;
use crate::read::text::plural;

/// How many rows are converted to numbers at a time.
const BLOCK_ROWS: usize = 256;

/// How to read one array.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub(super) header: Header,
    pub(super) rows: u64,
    /// The items in a row.
    pub(super) width: usize,
    /// Nothing if the rows are packed boards.
    pub coding: Option<Coding>,
}

impl Dtype {
    /// Replaces `values` with the items in `bytes`.
    #[inline(always)]
    fn decode(self, bytes: &[u8], values: &mut Vec<f64>) {
        macro_rules! decode {
            ($type:ty, $convert:expr) => {{
                let from_bytes = |&item: &[u8; size_of::<$type>()]| {
                    if self.is_big_endian { <$type>::from_be_bytes(item) } else { <$type>::from_le_bytes(item) }
                };
                for (value, item) in values.iter_mut().zip(bytes.as_chunks().0) {
                    *value = $convert(from_bytes(item));
                }
            }};
        }
        values.resize(bytes.len() / self.bytes, 0.0);
        match (self.kind, self.bytes) {
            (b'i', 1) => decode!(i8, f64::from),
            (b'i', 2) => decode!(i16, f64::from),
            (b'i', 4) => decode!(i32, f64::from),
            (b'i', _) => decode!(i64, |item| item as f64),
            (b'u' | b'b', 1) => decode!(u8, f64::from),
            (b'u', 2) => decode!(u16, f64::from),
            (b'u', 4) => decode!(u32, f64::from),
            (b'u', _) => decode!(u64, |item| item as f64),
            (_, 2) => decode!(u16, |bits| half::f16::from_bits(bits).to_f64()),
            (_, 4) => decode!(f32, f64::from),
            _ => decode!(f64, f64::from),
        }
    }
}

impl Array {
    pub fn row_bytes(&self) -> usize {
        self.width * self.header.dtype.bytes
    }

    /// What is wrong if the array's data was `bytes` long.
    pub fn check_length(&self, bytes: u64) -> Result<(), Diagnosis> {
        let (found, claimed) = (bytes / self.row_bytes() as u64, plural(self.rows, "row"));
        if found < self.rows {
            let cause = format!("its header claims {claimed} and it is cut off after {found}");
            Err(Diagnosis::new(Problem::CutOff, cause).advise("copy or save the array again"))
        } else if found > self.rows || !bytes.is_multiple_of(self.row_bytes() as u64) {
            let cause = format!("more data follows the {claimed} that its header claims");
            Err(Diagnosis::new(Problem::Syntax, cause).advise("save each array to a file of its own"))
        } else {
            Ok(())
        }
    }

    pub fn describe(&self) -> String {
        format!("npy ({})", self.header)
    }

    /// The chunk itself, if it is packed boards as they lie in memory.
    pub fn boards_in_place<'a>(&self, chunk: &'a [u8]) -> Option<&'a [Board]> {
        bytemuck::try_cast_slice(chunk).ok().filter(|_| self.coding.is_none() && !self.header.dtype.is_big_endian)
    }

    /// The items of one row, as text.
    pub(super) fn spell(&self, row: &[u8]) -> Vec<String> {
        let mut values = Vec::new();
        self.header.dtype.decode(row, &mut values);
        values.iter().map(|value| if value.abs() < 1e9 { value.to_string() } else { format!("{value:e}") }).collect()
    }

    /// Adds the whole rows of `chunk` to `batch`. `on_record` gets the number of each, and says whether to go on.
    pub fn parse(
        &self,
        chunk: &[u8],
        malformed: Malformed,
        mut fast_path: Option<&mut Rows>,
        batch: &mut Batch,
        mut on_record: impl FnMut(u64) -> bool,
    ) -> ChunkSummary {
        let mut summary = ChunkSummary::default();
        let (mut values, mut moves) = (Vec::new(), Vec::new());
        for block in chunk.chunks(BLOCK_ROWS * self.row_bytes()) {
            if let Some((rows, coding)) = fast_path.as_mut().zip(self.coding.as_ref()) {
                dispatch!(rows.level(), _ => self.header.dtype.decode(block, &mut values));
                if rows.read(coding, &values[..values.len() / self.width * self.width], self.width, batch) {
                    summary.end.line += (values.len() / self.width) as u64;
                    continue;
                }
            } else {
                self.header.dtype.decode(block, &mut values);
            }
            for (row, bytes) in values.chunks_exact(self.width).zip(block.chunks_exact(self.row_bytes())) {
                let (line, before) = (summary.end.line, batch.boards.len());
                match self
                    .read_usual_row(row, &mut moves)
                    .map_or_else(|| self.read_as_text(bytes, line, &mut moves), Ok)
                {
                    Ok(board) => batch.push(board, &moves, 0..0),
                    Err(error) => summary.reject(malformed, batch, || *error),
                }
                if summary.error.is_some() || (batch.boards.len() > before && !on_record(line)) {
                    return summary;
                }
                summary.end = Place { line: line + 1, column: 0 };
            }
        }
        summary
    }

    #[inline]
    fn read_usual_row(&self, row: &[f64], moves: &mut Vec<Move>) -> Option<Board> {
        match &self.coding {
            None => Some(Board::new(row[0] as u16, row[1] as u16)),
            Some(Coding::Cells(CellCoding { marks: Marks::Numbers(values), .. })) => {
                let row: &[f64; 9] = row.try_into().ok()?;
                let mask = |value: f64| (0..9).fold(0, |mask, cell| mask | u16::from(row[cell] == value) << cell);
                let board = Board::new(mask(values[0]), mask(values[1]));
                (board.empty_cells() == mask(values[2])).then_some(board)
            }
            Some(Coding::Moves(coding)) => {
                let is_pad = |value: f64| value == -1.0 || coding.pads.iter().any(|pad| pad.parse() == Ok(value));
                let played = row.iter().rposition(|&value| !is_pad(value)).map_or(0, |last| last + 1);
                moves.clear();
                for (turn, &value) in row[..played].iter().enumerate() {
                    let cell = (value as u8).wrapping_sub(coding.base);
                    if cell > 8 || f64::from(cell + coding.base) != value || is_pad(value) {
                        return None;
                    }
                    moves.push(Move::new(Player::on_turn(turn), cell));
                }
                Some(play_out(moves).0)
            }
            Some(Coding::Planes(planes)) if row.len() == 9 * planes.order.len() => {
                let mut masks = [0; 3];
                for (index, &value) in row.iter().enumerate() {
                    let (plane, cell) = planes.place(index);
                    masks[plane] |= u16::from(value == 1.0) << cell;
                }
                planes.board_of(masks).filter(|_| row.iter().all(|&value| value == 0.0 || value == 1.0))
            }
            Some(_) => None,
        }
    }

    fn read_as_text(&self, row: &[u8], line: u64, moves: &mut Vec<Move>) -> Result<Board, Box<RecordError>> {
        let text = self.spell(row).join(" ");
        let mut record = Record { fields: text.split(' ').map(str::as_bytes).collect(), ..Record::default() };
        if let Some(Err(fault)) = self.coding.as_ref().map(|coding| coding.read(&mut record)) {
            let error = fault.into_error(text.as_bytes(), text.as_bytes());
            let column = text[..error.column as usize].matches(' ').count() as u64;
            let in_row = |it: Diagnosis| Diagnosis { cause: format!("in this row of the array, {}", it.cause), ..it };
            return Err(Box::new(RecordError { line, column, ..error.amended(in_row) }));
        }
        *moves = record.moves;
        Ok(record.board)
    }

    /// The data of a column-major array, row by row. That takes all of it at once.
    pub(super) fn in_row_order<'a>(&self, source: Source<'a>) -> Result<Source<'a>, Diagnosis> {
        let columns = match source {
            Source::Memory(bytes) => Cow::Borrowed(bytes),
            Source::Stream { head, rest: None } => Cow::Owned(head),
            Source::Stream { .. } => {
                let cause = "a large array in Fortran order cannot be streamed";
                return Err(Diagnosis::new(Problem::Unsupported, cause).advise("save numpy.ascontiguousarray of it"));
            }
        };
        self.check_length(columns.len() as u64)?;
        Source::peek(Transposed { columns, array: self.clone(), position: 0 })
            .map_err(|error| Diagnosis::new(Problem::CutOff, error.to_string()))
    }
}

struct Transposed<'a> {
    columns: Cow<'a, [u8]>,
    array: Array,
    position: usize,
}

impl Read for Transposed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Array { header, rows, width, .. } = &self.array;
        let is_one_record = header.shape.iter().product::<u64>() == *width as u64;
        let axes = &header.shape[usize::from(!is_one_record)..];
        let (item_bytes, length) = (header.dtype.bytes, buffer.len().min(self.columns.len() - self.position));
        for (byte, position) in buffer[..length].iter_mut().zip(self.position..) {
            let (row, item) = (position / item_bytes / width, position / item_bytes % width);
            // The first axis changes fastest, so the item's indices are taken in reverse.
            let reverse = |(column, rest), &length: &u64| {
                (column * length as usize + rest % length as usize, rest / length as usize)
            };
            let (column, _) = axes.iter().rev().fold((0, item), reverse);
            *byte = self.columns[(column * *rows as usize + row) * item_bytes + position % item_bytes];
        }
        self.position += length;
        Ok(length)
    }
}
