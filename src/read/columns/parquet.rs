//! A Parquet file, whose row groups any number of threads decode at once.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, StructArray};
use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::Encoding;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length};

use super::damage::{Arrays, damaged, guard_each, guarded};
use crate::diagnosis::Diagnosis;
use crate::read::seekable::Seekable;
use crate::read::source::PARQUET;
use crate::sync::lock;

/// Few rows at a time while all columns are read, and then as many as stay in the cache.
const BATCH_ROWS: [usize; 2] = [512, 1 << 14];

#[derive(Clone)]
pub struct ParquetFile {
    file: Shared,
    metadata: ArrowReaderMetadata,
    projection: Option<ProjectionMask>,
    keeps_types: bool,
}

impl ParquetFile {
    /// If it `keeps_types`, the arrays are as their writer had them, so that they can be written again.
    pub fn open(mut file: Seekable, keeps_types: bool) -> Result<Self, Diagnosis> {
        guarded(PARQUET, || {
            let file = Shared { length: file.length()?, position: 0, file: Arc::new(Mutex::new(file.into_owned())) };
            // Without the writer's hints, every kind of string comes out as the plain one.
            let metadata =
                ArrowReaderMetadata::load(&file, ArrowReaderOptions::new().with_skip_arrow_metadata(!keeps_types))?;
            let rows: i128 = metadata.metadata().row_groups().iter().map(|group| i128::from(group.num_rows())).sum();
            if rows != metadata.metadata().file_metadata().num_rows().into() {
                return Err(ParquetError::General("its row groups do not add up to its rows".into()));
            }
            Ok(Self { file, metadata, projection: None, keeps_types })
        })
    }

    /// Reads only the columns that are wanted. Strings that are stored as a dictionary stay one.
    pub fn project(self, is_wanted: impl Fn(&str) -> bool) -> Result<Self, Diagnosis> {
        if self.keeps_types {
            return Ok(Self { projection: Some(ProjectionMask::all()), ..self });
        }
        let has_dictionary = |name: &str| {
            let chunks = self.groups().first().into_iter().flat_map(RowGroupMetaData::columns);
            let mut encodings =
                chunks.filter(|chunk| chunk.column_path().parts() == [name]).flat_map(|chunk| chunk.encodings());
            encodings.any(|encoding| matches!(encoding, Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY))
        };
        let keep_dictionary = |field: &Arc<Field>| match field.data_type() {
            strings @ (DataType::Utf8 | DataType::Binary)
                if is_wanted(field.name()) && has_dictionary(field.name()) =>
            {
                Field::clone(field).with_data_type(DataType::Dictionary(DataType::Int32.into(), strings.clone().into()))
            }
            _ => Field::clone(field),
        };
        let fields = self.metadata.schema().fields();
        let schema = Schema::new(fields.iter().map(keep_dictionary).collect::<Vec<_>>());
        let options = ArrowReaderOptions::new().with_schema(schema.into());
        let metadata = guarded(PARQUET, || ArrowReaderMetadata::try_new(self.metadata.metadata().clone(), options))?;
        let roots = (0..fields.len()).filter(|&column| is_wanted(fields[column].name()));
        let projection = Some(ProjectionMask::roots(metadata.parquet_schema(), roots));
        Ok(Self { file: self.file.clone(), metadata, projection, keeps_types: false })
    }

    pub fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// The rows of one group, and then an error unless they are as many as the file says.
    pub fn arrays(&self, group: usize) -> Arrays<'static> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.metadata.clone())
            .with_row_groups(vec![group])
            .with_batch_size(BATCH_ROWS[usize::from(self.projection.is_some())])
            .with_projection(self.projection.clone().unwrap_or_else(ProjectionMask::all));
        let mut arrays = match guarded(PARQUET, || builder.build()) {
            Ok(batches) => guard_each(
                PARQUET,
                batches.map(|read| read.map(|batch| Arc::new(StructArray::from(batch)) as ArrayRef)),
            ),
            Err(damage) => return Box::new(std::iter::once(Err(damage))),
        };
        let mut missing = self.groups()[group].num_rows();
        Box::new(std::iter::from_fn(move || match arrays.next() {
            Some(array) => Some(array.inspect(|array| missing = missing.saturating_sub(array.len() as i64))),
            None => (std::mem::take(&mut missing) != 0)
                .then(|| Err(damaged(PARQUET, "a row group does not have the rows that it claims"))),
        }))
    }
}

/// A place in a file that several threads read. Clones of a `File` would share one position.
#[derive(Clone)]
struct Shared {
    file: Arc<Mutex<Seekable<'static>>>,
    length: u64,
    position: u64,
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.length.saturating_sub(self.position).min(buffer.len() as u64);
        lock(&self.file).read_exact_at(self.position, &mut buffer[..length as usize])?;
        self.position += length;
        Ok(length as usize)
    }
}

impl Length for Shared {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Shared {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> Result<Self::T> {
        Ok(BufReader::new(Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if length as u64 > self.length.saturating_sub(start) {
            return Err(ParquetError::EOF("a page lies past the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        lock(&self.file).read_exact_at(start, &mut bytes)?;
        Ok(bytes.into())
    }
}
