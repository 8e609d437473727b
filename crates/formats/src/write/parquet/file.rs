//! A Parquet file with checksums, whose row groups are encoded elsewhere.

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, compute_leaves};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::TypePtr;
use tictally_rules::errors::{Error, Result};

use crate::parallel::catch_quietly;
use crate::read::checksums::{self, Checksums};
use crate::write::sink::Put;

/// A row group is complete with this many rows, or bytes.
pub const GROUP_ROWS: usize = 1 << 17;
pub const GROUP_BYTES: usize = 1 << 25;

pub fn usual_properties() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_created_by(checksums::CREATED_BY.into())
}

/// Runs an encoder, which may panic on a type that it lacks, for the output `name`.
pub fn guarded<T>(name: &str, encode: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    let encoded = catch_quietly(encode).unwrap_or_else(|panic| Err(ParquetError::General(panic)));
    encoded.map_err(|cause| Error::io(name, io::Error::other(cause)))
}

/// Encodes one row group of `schema`, from an array for each column in each of `batches`.
pub fn encode(
    schema: &Arc<Schema>,
    properties: &WriterProperties,
    batches: &[Vec<ArrayRef>],
) -> Result<Vec<ArrowColumnChunk>, ParquetError> {
    let (_, factory) =
        ArrowWriter::try_new(io::sink(), schema.clone(), Some(properties.clone()))?.into_serialized_writer()?;
    let mut writers = factory.create_column_writers(0)?;
    for batch in batches {
        let mut writers = writers.iter_mut();
        for (field, array) in schema.fields().iter().zip(batch) {
            // A dictionary may stand for its values.
            let field = Field::clone(field).with_data_type(array.data_type().clone());
            compute_leaves(&field, array)?
                .iter()
                .zip(&mut writers)
                .try_for_each(|(leaf, writer)| writer.write(leaf))?;
        }
    }
    writers.into_iter().map(|writer| writer.close()).collect()
}

pub struct File {
    name: String,
    writer: SerializedFileWriter<Vec<u8>>,
    checksums: Checksums,
    /// How many bytes have been handed on.
    length: u64,
}

impl File {
    pub fn new(name: &str, schema: TypePtr, properties: &WriterProperties) -> Result<Self> {
        let writer = guarded(name, || SerializedFileWriter::new(Vec::new(), schema, properties.clone().into()))?;
        Ok(Self { name: name.into(), writer, checksums: Checksums::default(), length: 0 })
    }

    /// Writes a row group, to which `fill` appends the columns.
    pub fn append(
        &mut self,
        fill: impl FnOnce(&mut SerializedRowGroupWriter<Vec<u8>>) -> Result<(), ParquetError>,
        put: Put,
    ) -> Result<()> {
        let group = guarded(&self.name, || {
            let mut group = self.writer.next_row_group()?;
            fill(&mut group)?;
            let group = group.close()?;
            self.writer.flush()?;
            Ok(group)
        })?;
        let bytes = std::mem::take(self.writer.inner_mut());
        for (start, length) in group.columns().iter().map(|column| column.byte_range()) {
            self.checksums.add(&bytes[(start - self.length) as usize..][..length as usize]);
        }
        self.length += bytes.len() as u64;
        put(&bytes)
    }

    pub fn finish(&mut self, put: Put) -> Result<()> {
        let value = self.checksums.unsealed();
        self.writer.append_key_value_metadata(KeyValue::new(checksums::KEY.into(), value.clone()));
        guarded(&self.name, || self.writer.finish())?;
        let mut end = std::mem::take(self.writer.inner_mut());
        checksums::seal(&mut end, &value);
        put(&end)
    }
}
