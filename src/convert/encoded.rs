//! Some records on their way to a writer.

#[cfg(feature = "arrow")]
use std::io;

use crate::diagnosis::Diagnosis;
use crate::game::{Board, Move, Outcome, Position};
use crate::write::Encoder;
#[cfg(feature = "arrow")]
use crate::write::{Target, columns, parquet::RowGroup, parquet::Waiting};

#[derive(Default)]
pub struct Encoded {
    pub records: u64,
    pub bytes: Vec<u8>,
    /// Of a JSON array: what is to follow `bytes` if another item does, and what ends the array if that has come.
    pub separator: Vec<u8>,
    pub closer: Option<Vec<u8>>,
    /// For Parquet: rows that have yet to join a row group, and then any group that they completed.
    #[cfg(feature = "arrow")]
    pub batches: Vec<Result<arrow_array::RecordBatch, arrow_schema::ArrowError>>,
    #[cfg(feature = "arrow")]
    pub group: Option<RowGroup>,
}

impl Encoded {
    /// Encodes `records` up to the first that the target cannot express, and says why it cannot.
    pub fn of_records<'a>(
        encoder: Encoder,
        records: impl Iterator<Item = (Board, Option<&'a [Move]>, Outcome)>,
    ) -> (Self, Option<Diagnosis>) {
        let (mut encoded, mut refusal) = (Self::default(), None);
        let expressed = records.map_while(|record @ (board, moves, outcome)| {
            refusal = encoder.encode(board, moves, outcome, &mut encoded.bytes).err();
            refusal.is_none().then_some(record)
        });
        #[cfg(feature = "arrow")]
        if encoder.target == Target::Parquet {
            let rows: Vec<_> = expressed.collect();
            let batches = vec![columns::of_records(&rows, encoder.writes_moves)];
            return (Self { records: rows.len() as u64, batches, ..encoded }, refusal);
        }
        encoded.records = expressed.count() as u64;
        (encoded, refusal)
    }

    pub fn of_positions(encoder: Encoder, positions: &[Position]) -> Self {
        let counted = Self { records: positions.len() as u64, ..Self::default() };
        #[cfg(feature = "arrow")]
        if encoder.target == Target::Parquet {
            return Self { batches: vec![columns::of_positions(positions)], ..counted };
        }
        Self { bytes: encoder.encode_positions(positions), ..counted }
    }
}

#[cfg(feature = "arrow")]
impl Encoded {
    /// Gives the batches to `add`, and encodes the row group that it gives back if they completed one.
    pub fn gather(&mut self, add: impl FnOnce(Vec<arrow_array::RecordBatch>) -> Option<Waiting>) -> io::Result<()> {
        let batches = self.batches.drain(..).collect::<Result<_, _>>().map_err(io::Error::other)?;
        self.group = add(batches).map_or(Ok(None), Waiting::encode).map_err(io::Error::other)?;
        Ok(())
    }
}
