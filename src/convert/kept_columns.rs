//! Writing the rows of typed columns again, with some columns added.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BooleanArray, RecordBatch, UInt8Array};
use arrow_schema::{ArrowError, Schema};
use arrow_select::filter::filter_record_batch;

use super::added::{Field, Value};
use super::encoded::Encoded;
use crate::engine::{Details, Verdicts};
use crate::game::cells_of;
use crate::read::Records;
use crate::write::columns::{cell_lists, names};

/// The rows with these `indices`, and the columns that `details` ask for if they are given.
pub fn copy(
    records: &Records,
    verdicts: &Verdicts,
    mut indices: &[usize],
    details: Option<Details>,
    has_grades: bool,
) -> Encoded {
    let (mut encoded, mut first_row) = (Encoded { records: indices.len() as u64, ..Encoded::default() }, 0);
    for array in records.arrays {
        let (own, mut is_kept);
        (own, indices) =
            indices.split_at(indices.partition_point(|&index| records.rows[index].start < first_row + array.len()));
        is_kept = vec![false; array.len()];
        own.iter().for_each(|&index| is_kept[records.rows[index].start - first_row] = true);
        first_row += array.len();
        let table = match array.as_struct_opt() {
            Some(table) => {
                RecordBatch::try_new(Arc::new(Schema::new(table.fields().clone())), table.columns().to_vec())
            }
            None => RecordBatch::try_from_iter_with_nullable([("row", array.clone(), true)]),
        };
        let kept = table.and_then(|table| filter_record_batch(&table, &is_kept.into()));
        encoded.batches.push(kept.and_then(|kept| {
            details.map_or(Ok(kept.clone()), |details| widened(&kept, details, has_grades, verdicts, own))
        }));
    }
    encoded
}

fn widened(
    table: &RecordBatch,
    details: Details,
    has_grades: bool,
    verdicts: &Verdicts,
    indices: &[usize],
) -> Result<RecordBatch, ArrowError> {
    let (mut fields, mut columns) = (table.schema_ref().fields().to_vec(), table.columns().to_vec());
    let taken: Vec<_> = table.schema_ref().fields().iter().map(|field| field.name().as_str()).collect();
    for (field, name) in Field::named(details, has_grades, &taken) {
        let column = column(field, indices.iter().map(|&index| field.value(verdicts, index)));
        fields.push(arrow_schema::Field::new(name, column.data_type().clone(), true).into());
        columns.push(column);
    }
    RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)
}

fn column(field: Field, values: impl ExactSizeIterator<Item = Option<Value>> + Clone) -> ArrayRef {
    match field {
        Field::Move => Arc::new(
            values
                .map(|value| if let Some(Value::Number(number)) = value { Some(number) } else { None })
                .collect::<UInt8Array>(),
        ),
        Field::MissedWin => {
            Arc::new(values.map(|value| matches!(value, Some(Value::Flag(true)))).collect::<BooleanArray>())
        }
        Field::Best => {
            let lists =
                values.clone().map(|value| cells_of(if let Some(Value::Cells(mask)) = value { mask } else { 0 }));
            cell_lists(lists, Some(values.map(|value| value.is_some()).collect()))
        }
        _ => names(values.map(|value| if let Some(Value::Word(word)) = value { Some(word) } else { None })),
    }
}
