//! Arrow's own formats: the file, which is also called Feather, and the stream.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StructArray};
use arrow_ipc::Block;
use arrow_ipc::reader::{FileReader, StreamReader, read_footer_length};
use arrow_schema::ArrowError;

use super::damage::{Arrays, guard_each, guarded};
use crate::diagnosis::Diagnosis;
use crate::read::source::ARROW;

/// The end marker and padding. No batch is so small.
const MOST_GAP_BYTES: u64 = 72;

fn as_array(batch: Result<RecordBatch, ArrowError>) -> Result<ArrayRef, ArrowError> {
    Ok(Arc::new(StructArray::from(batch?)))
}

/// The columns of `file` that are wanted. The others are neither unpacked nor checked.
pub fn file<'a>(
    mut file: impl Read + Seek + Send + 'a,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Arrays<'a>, Diagnosis> {
    guarded(ARROW, || check_footer(&mut file))?;
    let schema = guarded(ARROW, || FileReader::try_new(&mut file, None))?.schema();
    let columns = (0..schema.fields().len()).filter(|&column| is_wanted(schema.field(column).name())).collect();
    let mut batches = guarded(ARROW, || FileReader::try_new(file, Some(columns)))?;
    // The decoder takes some damaged batches for the end.
    let missing = || Err(ArrowError::IpcError("a batch is missing".into()));
    Ok(guard_each(ARROW, (0..batches.num_batches()).map(move |_| batches.next().map_or_else(missing, as_array))))
}

/// Checks that the blocks which the footer lists reach up to it, and no further. The decoder would allocate whatever
/// they claim, and not miss one that the list has lost.
fn check_footer(file: &mut (impl Read + Seek)) -> Result<(), ArrowError> {
    let (mut end, outside) = ([0; 10], || ArrowError::IpcError("its footer does not match its batches".into()));
    let length = file.seek(SeekFrom::End(-10))?;
    file.read_exact(&mut end)?;
    let start = length.checked_sub(read_footer_length(end)? as u64).ok_or_else(outside)?;
    let mut footer = vec![0; (length - start) as usize];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut footer)?;
    let footer = arrow_ipc::root_as_footer(&footer).map_err(|_| outside())?;
    let end_of = |block: &Block| {
        let parts = [block.offset(), block.metaDataLength().into(), block.bodyLength()];
        parts.into_iter().map(i64::cast_unsigned).fold(0, u64::saturating_add)
    };
    let last = footer.recordBatches().into_iter().chain(footer.dictionaries()).flatten().map(end_of).max();
    // With no batch there is only the schema. Polars does not say how long that is, but the footer repeats it.
    let last = last.map_or_else(|| end_of_schema(file, start).map(|end| end.max(start.min(length - start))), Ok)?;
    if start.checked_sub(last).is_some_and(|gap| gap <= MOST_GAP_BYTES) { Ok(()) } else { Err(outside()) }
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

pub fn stream<'a>(stream: impl Read + Send + 'a) -> Result<Arrays<'a>, Diagnosis> {
    let mut batches = guarded(ARROW, || StreamReader::try_new(BufReader::new(Unending(stream)), None))?;
    let next = move || {
        batches.next().map(as_array).or_else(|| {
            let goes_on = batches.get_mut().read(&mut [0]).is_ok();
            goes_on.then(|| Err(ArrowError::IpcError("more data follows the end of the stream".into())))
        })
    };
    Ok(guard_each(ARROW, std::iter::from_fn(next)))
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
