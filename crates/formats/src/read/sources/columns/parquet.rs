//! A Parquet file, whose row groups any number of threads decode at once.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};

use arrow_array::{Array, ArrayRef, StructArray};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::Encoding;
use parquet::column::page::PageReader;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor};
use tictally_rules::errors::Diagnosis;

use super::checksums::{self, Checksums};
use super::damage::{ArrayStream, damaged, encrypted, guard_each, guarded};
use super::small_lists;
use super::types::{readable, sharing_strings};
use crate::parallel::lock;
use crate::read::bytes::layers::PARQUET;
use crate::read::bytes::seekable::Seekable;

/// A batch has as many rows as stay in the cache, or fewer if they are wide.
const BATCH_ROWS: usize = 1 << 14;
const BATCH_BYTES: usize = 1 << 22;

#[derive(Clone)]
pub struct ParquetFile {
    file: Shared,
    /// The columns as the file declares them.
    schema: SchemaDescPtr,
    metadata: ArrowReaderMetadata,
    projection: ProjectionMask,
    checksums: Option<Arc<Checksums>>,
}

impl ParquetFile {
    pub fn open(mut file: Box<dyn Seekable>) -> Result<Self, Diagnosis> {
        guarded(PARQUET, || {
            let file = Shared { length: file.length()?, position: 0, file: Arc::new(Mutex::new(file)) };
            let stored = ParquetMetaDataReader::new().parse_and_finish(&file)?;
            let schema = stored.file_metadata().schema_descr_ptr();
            // Without the writer's hints, every kind of string comes out as the plain one.
            let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
            let stored = match readable(&schema.root_schema_ptr())? {
                root if root == schema.root_schema_ptr() => stored,
                root => {
                    let options = options.clone().with_parquet_schema(SchemaDescriptor::new(root).into());
                    ParquetMetaData::clone(ArrowReaderMetadata::load(&file, options)?.metadata())
                }
            };
            let metadata = ArrowReaderMetadata::try_new(Arc::new(with_rows_counted(stored)?), options)?;
            let mut opened = Self { file, schema, metadata, projection: ProjectionMask::all(), checksums: None };
            opened.checksums = opened.read_checksums()?.map(Arc::new);
            opened.with_types(|field| sharing_strings(field.data_type()))
        })
    }

    fn read_checksums(&self) -> Result<Option<Checksums>> {
        if !Checksums::apply_to(self.metadata.metadata().file_metadata().created_by()) {
            return Ok(None);
        }
        let last = |bytes: u64| self.file.get_bytes(self.file.length.saturating_sub(bytes), bytes as usize);
        let end = last(8 + u64::from(bytemuck::pod_read_unaligned::<u32>(&last(8)?[..4])))?;
        let pair = self.key_values().iter().rfind(|pair| pair.key == checksums::KEY);
        let checksums = pair.and_then(|pair| Checksums::of_footer(&end, pair.value.as_ref()?));
        let cause =
            "its footer does not match its checksum, which may also mean that another program has appended to it";
        checksums.map(Some).ok_or_else(|| ParquetError::General(cause.into()))
    }

    fn with_types(self, kind: impl Fn(&Field) -> DataType) -> Result<Self> {
        let fields =
            self.metadata.schema().fields().iter().map(|field| Field::clone(field).with_data_type(kind(field)));
        let options = ArrowReaderOptions::new().with_schema(Schema::new(fields.collect::<Vec<_>>()).into());
        Ok(Self { metadata: ArrowReaderMetadata::try_new(self.metadata.metadata().clone(), options)?, ..self })
    }

    /// Reads only the columns that are wanted. Strings that are stored as a dictionary stay one.
    pub fn project(self, is_wanted: impl Fn(&str) -> bool) -> Result<Self, Diagnosis> {
        let has_dictionary = |name: &str| {
            let chunks = self.groups().first().into_iter().flat_map(RowGroupMetaData::columns);
            let mut encodings =
                chunks.filter(|chunk| chunk.column_path().parts() == [name]).flat_map(|chunk| chunk.encodings());
            encodings.any(|encoding| matches!(encoding, Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY))
        };
        let kind = |field: &Field| match field.data_type() {
            DataType::BinaryView if is_wanted(field.name()) && has_dictionary(field.name()) => {
                DataType::Dictionary(DataType::Int32.into(), DataType::Binary.into())
            }
            DataType::Utf8View if is_wanted(field.name()) && has_dictionary(field.name()) => {
                DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into())
            }
            other => other.clone(),
        };
        let fields = self.metadata.schema().fields();
        let roots = (0..fields.len()).filter(|&column| is_wanted(fields[column].name()));
        let projection = ProjectionMask::roots(self.schema(), roots);
        Ok(Self { projection, ..guarded(PARQUET, || self.clone().with_types(kind))? })
    }

    pub fn schema(&self) -> &SchemaDescriptor {
        &self.schema
    }

    pub fn arrow_schema(&self) -> Arc<Schema> {
        self.metadata.schema().clone()
    }

    pub fn key_values(&self) -> &[KeyValue] {
        self.metadata.metadata().file_metadata().key_value_metadata().map_or(&[], Vec::as_slice)
    }

    pub fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    fn wanted_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.schema().num_columns()).filter(|&column| self.projection.leaf_included(column))
    }

    /// The rows of a group, and the bytes that its wanted columns unpack to.
    pub fn size(&self, group: usize) -> (usize, usize) {
        let group = &self.groups()[group];
        let sizes = self.wanted_columns().map(|column| group.column(column).uncompressed_size() as usize);
        (group.num_rows() as usize, sizes.fold(0, usize::saturating_add))
    }

    /// The mean bytes in a row, in the group where those are most.
    pub fn widest_row_bytes(&self) -> usize {
        let sizes = (0..self.groups().len()).map(|group| self.size(group));
        sizes.map(|(rows, bytes)| bytes / rows.max(1)).max().unwrap_or(0)
    }

    fn check(&self, group: usize, column: usize) -> Result<()> {
        let Some(checksums) = &self.checksums else { return Ok(()) };
        let (start, length) = self.groups()[group].column(column).byte_range();
        let index = group * self.schema().num_columns() + column;
        let is_sound = checksums.matches(index, &self.file.get_bytes(start, length as usize)?);
        if is_sound { Ok(()) } else { Err(ParquetError::General("a column does not match its checksum".into())) }
    }

    /// An encrypted column starts with the length of a short block. A plain one starts with Thrift, which has no such zeros.
    fn is_encrypted(&self, group: usize, column: usize) -> bool {
        const NONCE_AND_TAG_BYTES: u32 = 28;
        let start = guarded(PARQUET, || self.file.get_bytes(self.groups()[group].column(column).byte_range().0, 4));
        start.is_ok_and(|bytes| (NONCE_AND_TAG_BYTES..1 << 16).contains(&bytemuck::pod_read_unaligned(&bytes)))
    }

    /// The pages of one column in one group.
    pub fn pages(&self, group: usize, column: usize) -> Result<Box<dyn PageReader>> {
        self.check(group, column)?;
        let file = Arc::new(self.file.clone());
        let group = &self.groups()[group];
        Ok(Box::new(SerializedPageReader::new(file, group.column(column), group.num_rows() as usize, None)?))
    }

    /// The rows of one group, at most `most_rows` at a time, and then an error unless they are as many as the file says.
    pub fn arrays(&self, group: usize, most_rows: usize) -> ArrayStream<'static> {
        if let Some(column) = self.wanted_columns().find(|&column| group == 0 && self.is_encrypted(group, column)) {
            let what = format!("the Parquet column `{}`", self.schema().column(column).name());
            return Box::new(std::iter::once(Err(encrypted(&what))));
        }
        let mut arrays = match guarded(PARQUET, || self.batches(group, most_rows)) {
            Ok(batches) => guard_each(PARQUET, batches),
            Err(damage) => return Box::new(std::iter::once(Err(damage))),
        };
        let mut missing = self.groups()[group].num_rows();
        Box::new(std::iter::from_fn(move || match arrays.next() {
            Some(array) => Some(array.inspect(|array| missing = missing.saturating_sub(array.len() as i64))),
            None => (std::mem::take(&mut missing) != 0)
                .then(|| Err(damaged(PARQUET, "a row group does not have the rows that it claims"))),
        }))
    }

    fn batches(
        &self,
        group: usize,
        most_rows: usize,
    ) -> Result<impl Iterator<Item = Result<ArrayRef, ArrowError>> + Send + use<>> {
        let (rows, bytes) = self.size(group);
        let mut lists = Vec::new();
        let mut others = Vec::new();
        for column in self.wanted_columns() {
            let chunk = self.groups()[group].column(column);
            let fields = self.metadata.schema().fields();
            let field = &fields[self.schema().get_column_root_idx(column)];
            // Such lists come last in a batch, where another column of their name would hide them.
            let has_own_name = || fields.iter().filter(|other| other.name() == field.name()).count() == 1;
            // A sample is not worth a whole column.
            if most_rows == usize::MAX
                && small_lists::may_fit(chunk, field.data_type())
                && has_own_name()
                && let Some(decoded) = small_lists::decode(chunk, self.pages(group, column)?)
                && decoded.len() == rows
            {
                lists.push((Arc::new(Field::new(field.name(), decoded.data_type().clone(), false)), decoded));
            } else {
                self.check(group, column)?;
                others.push(column);
            }
        }
        let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.metadata.clone())
            .with_row_groups(vec![group])
            .with_batch_size((BATCH_BYTES / (bytes / rows.max(1)).max(1)).min(most_rows).clamp(1, BATCH_ROWS))
            .with_projection(ProjectionMask::leaves(self.schema(), others))
            .build()?;
        let mut first_row = 0;
        Ok(batches.map(move |batch| {
            let (schema, mut columns, rows) = batch?.into_parts();
            let fields = schema.fields().iter().chain(lists.iter().map(|(field, _)| field)).cloned().collect();
            columns.extend(lists.iter().map(|(_, lists)| Arc::new(lists.slice(first_row, rows)) as ArrayRef));
            first_row += rows;
            Ok(Arc::new(StructArray::try_new_with_length(fields, columns, None, rows)?) as ArrayRef)
        }))
    }
}

/// Fails unless the row groups add up to the rows that the footer gives. Some old writers left that at 0.
fn with_rows_counted(stored: ParquetMetaData) -> Result<ParquetMetaData> {
    let footer = stored.file_metadata();
    match stored.row_groups().iter().try_fold(0i64, |rows, group| rows.checked_add(group.num_rows())) {
        Some(rows) if rows == footer.num_rows() => Ok(stored),
        Some(rows) if footer.num_rows() == 0 => {
            let footer = FileMetaData::new(
                footer.version(),
                rows,
                footer.created_by().map(Into::into),
                footer.key_value_metadata().cloned(),
                footer.schema_descr_ptr(),
                footer.column_orders().cloned(),
            );
            Ok(ParquetMetaData::new(footer, stored.row_groups().to_vec()))
        }
        _ => Err(ParquetError::General("its row groups do not add up to its rows".into())),
    }
}

/// A place in a file that several threads read. Clones of a `File` would share one position.
#[derive(Clone)]
struct Shared {
    file: Arc<Mutex<Box<dyn Seekable>>>,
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
