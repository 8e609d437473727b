//! Arrow's own formats: the file, which is also called Feather, and the stream.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StructArray};
use arrow_ipc::Block;
use arrow_ipc::reader::{FileReader, StreamReader, read_footer_length};
use arrow_schema::{ArrowError, Field, SchemaRef};
use tictally_rules::errors::{Diagnosis, Problem};

use super::damage::{ArrayStream, guard_each, guarded};
use crate::parallel::catch_quietly;
use crate::read::bytes::layers::{ARROW, Bytes};

/// The end marker and padding. No batch is so small.
const MOST_GAP_BYTES: u64 = 72;

fn as_array(batch: Result<RecordBatch, ArrowError>) -> Result<ArrayRef, ArrowError> {
    Ok(Arc::new(StructArray::from(batch?)))
}

pub fn schema(file: &mut (impl Read + Seek)) -> Result<SchemaRef, Diagnosis> {
    let footer = guarded(ARROW, || sound_footer(file))?;
    check_types(arrow_ipc::root_as_footer(&footer).ok().and_then(|footer| footer.schema()))?;
    Ok(guarded(ARROW, || FileReader::try_new(file, None))?.schema())
}

/// The columns of `file` that are wanted. The others are neither unpacked nor checked.
pub fn file<'a>(
    mut file: impl Read + Seek + Send + 'a,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<ArrayStream<'a>, Diagnosis> {
    let schema = schema(&mut file)?;
    let columns = (0..schema.fields().len()).filter(|&column| is_wanted(schema.field(column).name())).collect();
    let mut batches = guarded(ARROW, || FileReader::try_new(file, Some(columns)))?;
    // The decoder takes some damaged batches for the end.
    let missing = || Err(ArrowError::IpcError("a batch is missing".into()));
    Ok(guard_each(ARROW, (0..batches.num_batches()).map(move |_| batches.next().map_or_else(missing, as_array))))
}

/// Refuses a column by name, where the decoder would call the whole `schema` broken.
fn check_types(schema: Option<arrow_ipc::Schema>) -> Result<(), Diagnosis> {
    let mut fields = schema.and_then(|schema| schema.fields()).into_iter().flatten();
    let Some(field) = fields.find(|&field| catch_quietly(|| Field::from(field)).is_err()) else { return Ok(()) };
    let cause = format!("column `{}` has a type that is not read, such as Int128", field.name().unwrap_or_default());
    Err(Diagnosis::new(Problem::Unsupported, cause).advise("drop or cast it").advise("save the table as Parquet"))
}

/// The footer, if the blocks that it lists reach up to it, and no further. The decoder would allocate whatever
/// they claim, and not miss one that the list has lost.
fn sound_footer(file: &mut (impl Read + Seek)) -> Result<Vec<u8>, ArrowError> {
    let mut end = [0; 10];
    let outside = || ArrowError::IpcError("its footer does not match its batches".into());
    let length = file.seek(SeekFrom::End(-10))?;
    file.read_exact(&mut end)?;
    let start = length.checked_sub(read_footer_length(end)? as u64).ok_or_else(outside)?;
    let mut bytes = vec![0; (length - start) as usize];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes)?;
    let footer = arrow_ipc::root_as_footer(&bytes).map_err(|_| outside())?;
    let end_of = |block: &Block| {
        let parts = [block.offset(), block.metaDataLength().into(), block.bodyLength()];
        parts.into_iter().map(i64::cast_unsigned).fold(0, u64::saturating_add)
    };
    let last = footer.recordBatches().into_iter().chain(footer.dictionaries()).flatten().map(end_of).max();
    // With no batch there is only the schema. Polars does not say how long that is, but the footer repeats it.
    let last = last.map_or_else(|| end_of_schema(file, start).map(|end| end.max(start.min(length - start))), Ok)?;
    if start.checked_sub(last).is_some_and(|gap| gap <= MOST_GAP_BYTES) { Ok(bytes) } else { Err(outside()) }
}

/// The schema follows the magic bytes, some padding, a marker and its length. The footer starts at `footer`.
fn end_of_schema(file: &mut (impl Read + Seek), footer: u64) -> io::Result<u64> {
    let mut head = Vec::new();
    file.rewind()?;
    file.take(footer.min(128)).read_to_end(&mut head)?;
    let mut words = (4..).step_by(4).zip(head.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))).skip(2);
    let length = words.find(|(_, word)| ![0, u32::MAX].contains(word));
    Ok(length.map_or(footer, |(start, length)| footer.min(start + u64::from(length))))
}

pub fn stream<'a>(source: Bytes<'a>) -> Result<(SchemaRef, ArrayStream<'a>), Diagnosis> {
    // The schema comes first, after a marker and its length.
    let first = source.head().get(8..).and_then(|message| arrow_ipc::root_as_message(message).ok());
    check_types(first.and_then(|message| message.header_as_schema()))?;
    let stream = source.into_stream();
    let mut batches = guarded(ARROW, || StreamReader::try_new(BufReader::new(Unending(stream)), None))?;
    let schema = batches.schema();
    let next = move || {
        batches.next().map(as_array).or_else(|| {
            let goes_on = batches.get_mut().read(&mut [0]).is_ok();
            goes_on.then(|| Err(ArrowError::IpcError("more data follows the end of the stream".into())))
        })
    };
    Ok((schema, guard_each(ARROW, std::iter::from_fn(next))))
}

/// A stream ends with a marker. The decoder would also accept one that just stops, as a cut-off one may.
struct Unending<R>(R);

impl<R: Read> Read for Unending<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::Error::other("the stream has no end marker")),
            length => Ok(length),
        }
    }
}
