//! What text, arrays and typed columns have in common.

use tictally_rules::errors::{Diagnosis, Result};
use tictally_rules::game::Board;

use super::batch::Buffers;
use super::bytes::chunks::Chunks;
use super::bytes::layers::{Bytes, Layers};
use super::fast::FastPaths;
use super::layout::Layout;

/// An input, from its first record on.
pub trait Source: Send + Sync {
    /// A decoder for one thread. Without `fast` paths, every record goes through the plain code.
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_>;

    /// Goes back to the first record. Only the rows of games that are kept are read twice.
    fn rewind(&self) -> Result<()> {
        Ok(())
    }

    /// The rows of another file, if it has this one's header or schema. Its first records are added to `sample`.
    fn follow(&self, _: Bytes<'static>, _: Layers<'static>, _sample: &mut Buffers) -> Option<Feed> {
        None
    }

    /// Has it give its first records without reading all of the input.
    fn cut_short(&self) {}

    /// Once all chunks are read: checks that it was as long as it said.
    fn check_end(&self) -> Result<(), Diagnosis> {
        Ok(())
    }
}

/// One thread's hand on a source. It holds a chunk of whole records at a time.
pub trait Decoder: Send {
    /// Takes the source's next chunk, of about `size` bytes, and gives its size. One thread at a time does this.
    fn advance(&mut self, size: usize) -> Result<Option<usize>>;

    /// The same from a `feed` that [`Source::follow`] gave.
    fn advance_in(&mut self, _feed: &Feed, _size: usize) -> Result<Option<usize>> {
        Ok(None)
    }

    /// Adds the chunk's records to `batch`.
    fn decode(&mut self, batch: &mut Buffers);

    /// The same with no fast path, so that `batch` learns the place of each.
    fn decode_plainly(&self, batch: &mut Buffers);

    /// The chunk, if it is text.
    fn text(&self) -> &[u8] {
        &[]
    }

    /// The chunk, if it is packed boards as they lie in memory.
    fn boards(&self) -> Option<&[Board]> {
        None
    }

    /// Lets go of the chunk. There are so many `threads` to keep supplied.
    fn release(&self, _threads: usize) {}
}

/// The records of a file that is read as an earlier one was.
pub enum Feed {
    Bytes(Box<Chunks<'static>>),
    /// Of a type that only its source knows.
    #[cfg(feature = "arrow")]
    Rows(Box<dyn std::any::Any + Send + Sync>),
}

impl Feed {
    pub fn of_bytes(mut bytes: Bytes<'static>, layers: Layers<'static>) -> Option<Self> {
        // The thread that opens a file unpacks this much of it, while others do the same.
        const UNPACKED_BYTES: u64 = 1 << 23;
        if !layers.names.is_empty() {
            bytes.read_ahead(UNPACKED_BYTES).ok()?;
        }
        Some(Self::Bytes(Chunks::new(bytes, layers).into()))
    }

    pub fn chunks(&self) -> Option<&Chunks<'static>> {
        match self {
            Self::Bytes(chunks) => Some(chunks),
            #[cfg(feature = "arrow")]
            Self::Rows(..) => None,
        }
    }
}

pub struct Opened<'a> {
    pub layout: Layout,
    pub source: Box<dyn Source + 'a>,
}
