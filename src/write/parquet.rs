//! Writing Parquet, whose row groups any number of threads encode at once.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::columns::positions_as_stored;

/// A row group is complete with this many rows, or bytes in memory, or batches.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 1 << 26;
const GROUP_BATCHES: usize = 1 << 12;

fn begin<W: io::Write + Send>(
    output: W,
    schema: SchemaRef,
) -> Result<(SerializedFileWriter<W>, ArrowRowGroupWriterFactory)> {
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
    let (schema, properties) = match positions_as_stored(&schema) {
        // Only `game` has ranges by which a reader could pass over a row group, and only it has too many values for a dictionary.
        Some(stored) => (
            stored,
            properties
                .set_statistics_enabled(EnabledStatistics::None)
                .set_column_statistics_enabled("game".into(), EnabledStatistics::Chunk)
                .set_column_dictionary_enabled("game".into(), false),
        ),
        None => (schema, properties),
    };
    ArrowWriter::try_new(output, schema, Some(properties.build()))?.into_serialized_writer()
}

/// The rows that wait until there are enough for a row group.
#[derive(Debug, Default)]
pub struct Waiting {
    batches: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
}

impl Waiting {
    /// Adds some rows, and gives all that wait if they now make a row group.
    pub fn add(&mut self, batches: Vec<RecordBatch>) -> Option<Self> {
        self.rows += batches.iter().map(RecordBatch::num_rows).sum::<usize>();
        self.bytes += batches.iter().map(RecordBatch::get_array_memory_size).sum::<usize>();
        self.batches.extend(batches);
        (self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES || self.batches.len() >= GROUP_BATCHES)
            .then(|| std::mem::take(self))
    }

    /// Nothing if no batch has come, not even an empty one.
    pub fn encode(self) -> Result<Option<RowGroup>> {
        let Some(schema) = self.batches.first().map(RecordBatch::schema) else { return Ok(None) };
        let mut writers = begin(io::sink(), schema.clone())?.1.create_column_writers(0)?;
        for batch in &self.batches {
            check_schema(&batch.schema(), &schema)?;
            let mut writers = writers.iter_mut();
            for (field, column) in schema.fields().iter().zip(batch.columns()).filter(|_| batch.num_rows() > 0) {
                compute_leaves(field, column)?
                    .iter()
                    .zip(&mut writers)
                    .try_for_each(|(leaf, writer)| writer.write(leaf))?;
            }
        }
        let columns =
            writers.into_iter().filter(|_| self.rows > 0).map(|writer| writer.close()).collect::<Result<_>>()?;
        Ok(Some(RowGroup { schema, columns }))
    }
}

fn check_schema(later: &SchemaRef, first: &SchemaRef) -> Result<()> {
    let differ = || ParquetError::General("the inputs have different columns: write each to a file of its own".into());
    if later.fields() == first.fields() { Ok(()) } else { Err(differ()) }
}

/// Some rows, encoded and compressed. It has no columns if they are none.
pub struct RowGroup {
    schema: SchemaRef,
    columns: Vec<ArrowColumnChunk>,
}

/// A file, of which each call gives the next bytes. Its first row group settles its columns.
#[derive(Debug, Default)]
pub struct ParquetFile(Option<(SerializedFileWriter<Vec<u8>>, SchemaRef)>);

impl ParquetFile {
    pub fn append(&mut self, RowGroup { schema, columns }: RowGroup) -> Result<Vec<u8>> {
        let begun = self
            .0
            .take()
            .map_or_else(|| begin(Vec::new(), schema.clone()).map(|(file, _)| (file, schema.clone())), Ok)?;
        let (file, first_schema) = self.0.insert(begun);
        check_schema(&schema, first_schema)?;
        if !columns.is_empty() {
            let mut group = file.next_row_group()?;
            columns.into_iter().try_for_each(|column| column.append_to_row_group(&mut group))?;
            group.close()?;
        }
        Ok(std::mem::take(file.inner_mut()))
    }

    pub fn finish(&mut self) -> Result<Vec<u8>> {
        self.0.take().map_or(Ok(Vec::new()), |(file, _)| file.into_inner())
    }
}
