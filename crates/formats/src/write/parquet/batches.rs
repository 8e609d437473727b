//! Parquet from Arrow arrays: those of our own tables, and the rows of a data frame or an Arrow file.

use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_schema::{DataType, SchemaRef, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::arrow::{
    ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, add_encoded_arrow_schema_to_metadata, encode_arrow_schema,
};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::SchemaDescriptor;
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};

use super::arrays::{arrays, fields};
use super::coded::Coded;
use super::file::{File, GROUP_BYTES, GROUP_ROWS, encode, guarded, usual_properties};
use super::meaning::Meaning;
use crate::parallel::{lock, side_by_side};
use crate::read::{Reader, Stored};
use crate::write::sink::{Encoded, Kept, Put, Sink};
use crate::write::table::{Schema, Table};

/// Roughly what a row of our own takes in memory, and what a batch takes beside its rows.
const ROW_BYTES: usize = 32;
const BATCH_BYTES: usize = 2048;
/// A row group may end after this many kept rows, since the encoder spells out a large dictionary in each.
const BATCH_ROWS: usize = 1 << 13;
/// Each row group that is being encoded takes some 15 MiB.
const MOST_GROUPS: usize = 4;

/// Gathers a row group for each thread, and then encodes them side by side.
pub struct Batches {
    name: String,
    schema: SchemaRef,
    leaves: SchemaDescriptor,
    /// That of the inputs, if their rows are kept.
    kept: Option<SchemaRef>,
    meaning: Option<Meaning>,
    properties: WriterProperties,
    threads: usize,
    state: Mutex<(File, Vec<RowGroup>)>,
}

#[derive(Default)]
struct RowGroup {
    batches: Vec<Vec<ArrayRef>>,
    rows: usize,
    bytes: usize,
}

impl RowGroup {
    fn is_complete(&self) -> bool {
        self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES
    }
}

/// One column of a row group, encoded.
enum Chunk {
    Arrow(ArrowColumnChunk),
    Coded(Bytes, ColumnCloseResult),
}

impl Chunk {
    fn append_to(self, group: &mut SerializedRowGroupWriter<Vec<u8>>) -> Result<(), ParquetError> {
        match self {
            Self::Arrow(chunk) => chunk.append_to_row_group(group),
            Self::Coded(bytes, closed) => group.append_column(&bytes, closed),
        }
    }
}

impl Batches {
    pub fn of_tables(schema: Schema, table: &Table, name: &str, threads: usize) -> Result<Self> {
        let fields = fields(table, table.names(), matches!(schema, Schema::Verdicts(_)));
        // Only `game` has ranges by which a reader could pass over a row group, and too many values for a dictionary.
        let properties = usual_properties()
            .set_offset_index_disabled(true)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_column_statistics_enabled("game".into(), EnabledStatistics::Chunk)
            .set_column_dictionary_enabled("game".into(), false);
        Self::new(name, arrow_schema::Schema::new(fields), properties, threads)
    }

    pub fn of_rows(reader: &Reader, kept: &SchemaRef, added: &Table, name: &str, threads: usize) -> Result<Self> {
        if let Some(field) = kept.fields().iter().find(|field| !fits_parquet(field.data_type())) {
            let cause = format!("column `{}` is {}, which Parquet cannot hold", field.name(), field.data_type());
            let refusal = Diagnosis::new(Problem::Unwritable, cause).advise("cast it to another type, or drop it");
            return Err(Error::input(reader.name(), refusal));
        }
        let taken: Vec<_> = kept.fields().iter().map(|field| field.name().as_str()).collect();
        let all = [kept.fields().to_vec(), fields(added, added.names_beside(&taken), true)].concat();
        let is_stale = |key: &str| super::hints::is_foreign_schema(key) && !added.columns.is_empty();
        let metadata = kept.metadata().iter().filter(|(key, _)| !is_stale(key));
        let metadata: std::collections::HashMap<_, _> =
            metadata.map(|(key, value)| (key.clone(), value.clone())).collect();
        let schema = arrow_schema::Schema::new_with_metadata(all, metadata);
        let pairs = schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let properties = usual_properties().set_key_value_metadata(Some(pairs.collect()));
        Ok(Self { kept: Some(kept.clone()), ..Self::new(name, schema, properties, threads)? })
    }

    fn new(
        name: &str,
        schema: arrow_schema::Schema,
        properties: WriterPropertiesBuilder,
        threads: usize,
    ) -> Result<Self> {
        let mut properties = properties.build();
        add_encoded_arrow_schema_to_metadata(&schema, &mut properties);
        let leaves = guarded(name, || ArrowSchemaConverter::new().convert(&schema))?;
        let state = Mutex::new((File::new(name, leaves.root_schema_ptr(), &properties)?, Vec::new()));
        let schema = Arc::new(schema);
        Ok(Self { name: name.into(), schema, leaves, kept: None, meaning: None, properties, threads, state })
    }

    fn append(&self, batch: Vec<ArrayRef>, bytes: usize, put: Put) -> Result<()> {
        let (file, groups) = &mut *lock(&self.state);
        let mut group = groups.pop_if(|group| !group.is_complete()).unwrap_or_default();
        group.rows += batch.first().map_or(0, |array| array.len());
        group.bytes += bytes + BATCH_BYTES;
        group.batches.push(batch);
        let is_complete = group.is_complete();
        groups.push(group);
        let bytes: usize = groups.iter().map(|group| group.bytes).sum();
        if is_complete && (groups.len() >= self.threads.min(MOST_GROUPS) || bytes >= GROUP_BYTES) {
            self.write(file, std::mem::take(groups), put)?;
        }
        Ok(())
    }

    fn write(&self, file: &mut File, groups: Vec<RowGroup>, put: Put) -> Result<()> {
        for chunks in side_by_side(groups, |group| guarded(&self.name, || self.chunks(&group))) {
            let mut chunks = chunks?.into_iter();
            file.append(|group| chunks.try_for_each(|chunk| chunk.append_to(group)), put)?;
        }
        Ok(())
    }

    fn chunks(&self, group: &RowGroup) -> Result<Vec<Chunk>, ParquetError> {
        if self.kept.is_some() {
            return Ok(encode(&self.schema, &self.properties, &group.batches)?.into_iter().map(Chunk::Arrow).collect());
        }
        // Each of our own columns is one leaf.
        let mut chunks = Vec::new();
        for (index, leaf) in self.leaves.columns().iter().enumerate() {
            let arrays: Vec<_> = group.batches.iter().map(|batch| &batch[index]).collect();
            if let Some(coded) = Coded::of(leaf, &arrays) {
                let (bytes, closed) = coded.into_chunk(leaf.clone())?;
                chunks.push(Chunk::Coded(bytes, closed));
            } else {
                let batches: Vec<_> = arrays.into_iter().map(|array| vec![array.clone()]).collect();
                let alone = Arc::new(self.schema.project(&[index])?);
                chunks.extend(encode(&alone, &self.properties, &batches)?.into_iter().map(Chunk::Arrow));
            }
        }
        Ok(chunks)
    }

    /// Each batch of rows that are `kept`, with its share of the `added` columns and its size in memory.
    fn beside(kept: Kept, added: Vec<ArrayRef>) -> Result<Vec<(Vec<ArrayRef>, usize)>, ParquetError> {
        let mask = BooleanArray::from(kept.mask());
        let mut first_row = 0;
        let mut first_kept = 0;
        let batch = |array: ArrayRef| {
            let rows = arrow_select::filter::filter(&array, &mask.slice(first_row, array.len()))?;
            let mut batch = rows.as_struct_opt().map_or_else(|| vec![rows.clone()], |table| table.columns().to_vec());
            batch.extend(added.iter().map(|column| column.slice(first_kept, rows.len())));
            first_row += array.len();
            first_kept += rows.len();
            Ok((batch, rows.to_data().get_slice_memory_size()?))
        };
        let slices = |array: &ArrayRef| -> Vec<_> {
            (0..array.len())
                .step_by(BATCH_ROWS)
                .map(|start| array.slice(start, BATCH_ROWS.min(array.len() - start)))
                .collect()
        };
        kept.records.arrays.iter().flat_map(slices).map(batch).collect()
    }
}

impl Sink for Batches {
    fn begin_input(&mut self, reader: &Reader, _: Put) -> Result<()> {
        let Some(first) = &self.kept else { return Ok(()) };
        reader.row_style(false)?;
        let own = match reader.stored() {
            Some(Stored::Arrow(own)) if own.fields() == first.fields() => own,
            _ => return Err(reader.unlike_first_input()),
        };
        let value = |key: &str| {
            if key == ARROW_SCHEMA_META_KEY { Some(encode_arrow_schema(own)) } else { own.metadata().get(key).cloned() }
        };
        Meaning::of(reader.name(), value)?.follow(&mut self.meaning, reader)
    }

    fn encode(&self, table: Table, kept: Kept) -> Encoded<'_> {
        let bytes = ROW_BYTES * table.rows;
        let batches = guarded(&self.name, || match self.kept {
            Some(_) => Self::beside(kept, arrays(table)),
            None => Ok(vec![(arrays(table), bytes)]),
        });
        let checked = self.meaning.as_ref().map_or(Ok(()), |meaning| meaning.check_kept(&kept.mask()));
        let has_rows = |(batch, _): &(Vec<ArrayRef>, _)| batch.iter().any(|array| !array.is_empty());
        Box::new(move |put| {
            checked
                .and(batches)?
                .into_iter()
                .filter(has_rows)
                .try_for_each(|(batch, bytes)| self.append(batch, bytes, put))
        })
    }

    fn finish(&mut self, put: Put) -> Result<()> {
        let (file, groups) = &mut *lock(&self.state);
        self.write(file, std::mem::take(groups), put)?;
        file.finish(put)
    }
}

/// Whether other programs would read a column of this `kind` back as it is.
fn fits_parquet(kind: &DataType) -> bool {
    use DataType::*;
    match kind {
        Interval(_) | Union(..) | Date64 | Timestamp(TimeUnit::Second, _) | Time32(TimeUnit::Second) => false,
        Struct(fields) => !fields.is_empty() && fields.iter().all(|field| fits_parquet(field.data_type())),
        List(item) | LargeList(item) | FixedSizeList(item, _) | ListView(item) | LargeListView(item) => {
            fits_parquet(item.data_type())
        }
        Map(item, _) | RunEndEncoded(_, item) => fits_parquet(item.data_type()),
        Dictionary(_, value) => fits_parquet(value),
        _ => true,
    }
}
