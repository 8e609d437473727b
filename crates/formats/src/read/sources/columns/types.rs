//! The types that Parquet columns are read as.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef};
use parquet::arrow::parquet_to_arrow_schema;
use parquet::basic::ConvertedType;
use parquet::errors::Result;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

/// The digits that fit a 128-bit decimal.
const MOST_DIGITS: i32 = 38;

/// `stored`, with plain bytes or numbers in place of each type that Arrow lacks, and of wide decimals. None holds a record.
pub fn readable(stored: &TypePtr) -> Result<TypePtr> {
    match &**stored {
        Type::GroupType { basic_info, fields } => {
            let fields = fields.iter().map(readable).collect::<Result<_>>()?;
            Ok(Arc::new(Type::GroupType { basic_info: basic_info.clone(), fields }))
        }
        Type::PrimitiveType { basic_info, physical_type, type_length, precision, .. } => {
            let is_wide = basic_info.converted_type() == ConvertedType::DECIMAL && *precision > MOST_DIGITS;
            let alone = Type::group_type_builder("").with_fields(vec![stored.clone()]).build()?;
            if !is_wide && parquet_to_arrow_schema(&SchemaDescriptor::new(alone.into()), None).is_ok() {
                return Ok(stored.clone());
            }
            let plain = Type::primitive_type_builder(stored.name(), *physical_type);
            plain.with_repetition(basic_info.repetition()).with_length(*type_length).build().map(Arc::new)
        }
    }
}

/// `kind` with its strings as views, so that a value which many rows share is in memory once.
pub fn sharing_strings(kind: &DataType) -> DataType {
    let within = |field: &FieldRef| Arc::new(Field::clone(field).with_data_type(sharing_strings(field.data_type())));
    match kind {
        DataType::Utf8 => DataType::Utf8View,
        DataType::Binary => DataType::BinaryView,
        DataType::List(item) => DataType::List(within(item)),
        DataType::Map(entry, is_sorted) => DataType::Map(within(entry), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(within).collect()),
        other => other.clone(),
    }
}
