//! Arrow's own formats: the file, which is also called Feather, and the stream.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StructArray};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;

use super::damage::{Arrays, guard_each, guarded};
use crate::diagnosis::Diagnosis;
use crate::read::seekable::Seekable;
use crate::read::source::ARROW;

fn as_array(batch: Result<RecordBatch, ArrowError>) -> Result<ArrayRef, ArrowError> {
    Ok(Arc::new(StructArray::from(batch?)))
}

/// The columns of `file` that are wanted. The others are neither unpacked nor checked.
pub fn file<'a>(mut file: Seekable<'a>, is_wanted: impl Fn(&str) -> bool) -> Result<Arrays<'a>, Diagnosis> {
    let schema = guarded(ARROW, || FileReader::try_new(&mut file, None))?.schema();
    let columns = (0..schema.fields().len()).filter(|&column| is_wanted(schema.field(column).name())).collect();
    Ok(guard_each(ARROW, guarded(ARROW, || FileReader::try_new(file, Some(columns)))?.map(as_array)))
}

/// All columns of a `file` that is only lent.
pub fn lent_file<'a>(file: &'a mut Seekable) -> Result<Arrays<'a>, Diagnosis> {
    Ok(guard_each(ARROW, guarded(ARROW, || FileReader::try_new(file, None))?.map(as_array)))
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
