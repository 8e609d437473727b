//! The Arrow schema that a Parquet file carries as metadata. Readers ignore it unless it lists every column.

use arrow_ipc::{Message, MessageArgs, MessageHeader, Schema, SchemaArgs};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flatbuffers::{FlatBufferBuilder, WIPOffset};

/// What precedes the length of a message.
const MARKER: [u8; 4] = [0xFF; 4];

/// The schema `first` with the fields of `second` after its own. Both are as a file stores them.
///
/// No field is decoded, since some writers use types that the `arrow` crates lack, such as 128-bit integers. Both
/// messages are copied whole into a new one, whose lists point into the copies.
pub fn joined(first: &str, second: &str) -> Option<String> {
    let messages = [decode(first)?, decode(second)?];
    let mut builder = FlatBufferBuilder::new();
    let mut fields = Vec::new();
    let mut metadata = Vec::new();
    for message in &messages {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(message);
        // Offsets count back from the end of the buffer, and a vector starts with its length.
        let start = builder.create_vector(&words).value() - 4;
        let schema = arrow_ipc::root_as_message(message).ok()?.header_as_schema()?;
        fields.extend(schema.fields()?.iter().map(|field| WIPOffset::new(start - field._tab.loc() as u32)));
        let pairs = schema.custom_metadata().into_iter().flatten();
        metadata.extend(pairs.map(|pair| WIPOffset::new(start - pair._tab.loc() as u32)));
    }
    let fields = Some(builder.create_vector(&fields));
    let custom_metadata = Some(builder.create_vector(&metadata));
    let schema = Schema::create(&mut builder, &SchemaArgs { fields, custom_metadata, ..SchemaArgs::default() });
    let message = MessageArgs {
        version: arrow_ipc::root_as_message(&messages[0]).ok()?.version(),
        header_type: MessageHeader::Schema,
        header: Some(schema.as_union_value()),
        ..MessageArgs::default()
    };
    let message = Message::create(&mut builder, &message);
    builder.finish(message, None);
    let bytes = builder.finished_data();
    Some(BASE64_STANDARD.encode([&MARKER, &(bytes.len() as u32).to_le_bytes(), bytes].concat()))
}

/// The message, without the length before it.
pub fn decode(stored: &str) -> Option<Vec<u8>> {
    let bytes = BASE64_STANDARD.decode(stored).ok()?;
    Some(bytes.strip_prefix(&MARKER).unwrap_or(&bytes).get(4..)?.to_vec())
}

/// Whether the metadata under `key` is another program's list of the columns, which would hide any that are added.
pub fn is_foreign_schema(key: &str) -> bool {
    ["org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema"].contains(&key)
}
