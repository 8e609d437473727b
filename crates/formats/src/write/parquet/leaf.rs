//! Copying some rows of one Parquet column as they are stored: levels and physical values, whatever they stand for.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Type;
use parquet::column::reader::ColumnReaderImpl;
use parquet::column::writer::{ColumnCloseResult, get_column_writer, get_typed_column_writer};
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type, Int96Type,
};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::read::ParquetFile;

/// Values are held this many rows at a time.
const BATCH_ROWS: usize = 512;

pub trait Leaf: Send {
    /// Reads a row for each item of `mask`, and encodes those whose item is true.
    fn copy(&mut self, mask: &[bool], properties: WriterPropertiesPtr) -> Result<(Bytes, ColumnCloseResult)>;
}

/// The leaf with the number `column`, from its first row on.
pub fn open(file: &Arc<ParquetFile>, column: usize) -> Box<dyn Leaf> {
    match file.schema().column(column).physical_type() {
        Type::BOOLEAN => Typed::<BoolType>::open(file, column),
        Type::INT32 => Typed::<Int32Type>::open(file, column),
        Type::INT64 => Typed::<Int64Type>::open(file, column),
        Type::INT96 => Typed::<Int96Type>::open(file, column),
        Type::FLOAT => Typed::<FloatType>::open(file, column),
        Type::DOUBLE => Typed::<DoubleType>::open(file, column),
        Type::BYTE_ARRAY => Typed::<ByteArrayType>::open(file, column),
        Type::FIXED_LEN_BYTE_ARRAY => Typed::<FixedLenByteArrayType>::open(file, column),
    }
}

struct Typed<T: DataType> {
    file: Arc<ParquetFile>,
    column: usize,
    descriptor: ColumnDescPtr,
    next_group: usize,
    reader: Option<ColumnReaderImpl<T>>,
}

/// Some rows. A repetition level of 0 starts one, and the highest definition level stands for a value.
#[derive(Default)]
struct Levels<V> {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<V>,
}

impl<T: DataType> Typed<T> {
    fn open(file: &Arc<ParquetFile>, column: usize) -> Box<dyn Leaf> {
        let descriptor = file.schema().column(column);
        Box::new(Self { file: file.clone(), column, descriptor, next_group: 0, reader: None })
    }

    fn read(&mut self, mut rows: usize) -> Result<Levels<T::T>> {
        let mut levels = Levels::default();
        loop {
            if let Some(reader) = &mut self.reader {
                let Levels { definitions, repetitions, values } = &mut levels;
                rows -= reader.read_records(rows, Some(definitions), Some(repetitions), values)?.0;
            }
            if rows == 0 {
                return Ok(levels);
            } else if self.next_group == self.file.groups().len() {
                return Err(ParquetError::EOF("a column has too few rows".into()));
            }
            let pages = self.file.pages(self.next_group, self.column)?;
            self.reader = Some(ColumnReaderImpl::new(self.descriptor.clone(), pages));
            self.next_group += 1;
        }
    }
}

impl<T: DataType> Leaf for Typed<T> {
    fn copy(&mut self, mask: &[bool], properties: WriterPropertiesPtr) -> Result<(Bytes, ColumnCloseResult)> {
        let mut bytes = TrackedWrite::new(Vec::new());
        let pages = Box::new(SerializedPageWriter::new(&mut bytes));
        let mut writer = get_typed_column_writer::<T>(get_column_writer(self.descriptor.clone(), properties, pages));
        for mask in mask.chunks(BATCH_ROWS) {
            let kept = self.read(mask.len())?.filter(mask, self.descriptor.max_def_level());
            let [definitions, repetitions] = [&kept.definitions, &kept.repetitions]
                .map(|levels| Some(&levels[..]).filter(|levels| !levels.is_empty()));
            if mask.contains(&true) {
                writer.write_batch(&kept.values, definitions, repetitions)?;
            }
        }
        let closed = writer.close()?;
        Ok((bytes.into_inner()?.into(), closed))
    }
}

impl<V: Default> Levels<V> {
    /// A column has no levels of a kind whose highest is 0.
    fn filter(self, mask: &[bool], highest_definition: i16) -> Self {
        if !mask.contains(&false) {
            return self;
        }
        let mut kept = Self::default();
        let mut rows = mask.iter();
        let mut is_kept = false;
        let levels = self.definitions.len().max(self.values.len());
        let mut values = self.values.into_iter();
        for level in 0..levels {
            let definition = self.definitions.get(level);
            let repetition = self.repetitions.get(level);
            if repetition.is_none_or(|&repetition| repetition == 0) {
                is_kept = rows.next() == Some(&true);
            }
            let has_value = definition.is_none_or(|&definition| definition == highest_definition);
            let value = if has_value { values.next() } else { None };
            if is_kept {
                kept.definitions.extend(definition);
                kept.repetitions.extend(repetition);
                kept.values.extend(value);
            }
        }
        kept
    }
}
