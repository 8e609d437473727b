//! What every output format has to do.

use tictally_rules::errors::Result;

use super::table::Table;
use crate::read::{Reader, Records};

/// Takes the next bytes of an output.
pub type Put<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// What is left to do for some rows, once those before them are written.
pub type Encoded<'a> = Box<dyn FnOnce(Put) -> Result<()> + Send + 'a>;

/// The input's own rows, which a table's columns are to stand beside.
#[derive(Clone, Copy, Default)]
pub struct Kept<'a> {
    pub records: Records<'a>,
    /// The record of each row of the table.
    pub indices: &'a [usize],
}

/// One output, in one format.
pub trait Sink: Send + Sync {
    /// What stands above so many `rows`. It is as long for any number.
    fn header(&self, _rows: u64) -> Vec<u8> {
        Vec::new()
    }

    /// Gets ready for the rows of one more input, or refuses them.
    fn begin_input(&mut self, _reader: &Reader, _put: Put) -> Result<()> {
        Ok(())
    }

    /// Does the slow part of writing `table`. Any number of threads call this at once, in any order.
    fn encode(&self, table: Table, kept: Kept) -> Encoded<'_>;

    fn finish(&mut self, _put: Put) -> Result<()> {
        Ok(())
    }
}

/// The part that only writes `bytes`.
pub fn ready(bytes: Vec<u8>) -> Encoded<'static> {
    Box::new(move |put| put(&bytes))
}

#[cfg(feature = "arrow")]
impl Kept<'_> {
    /// For each row of some typed columns, whether it is kept.
    pub fn mask(self) -> Vec<bool> {
        let mut mask = vec![false; self.records.arrays.iter().map(|array| array.len()).sum()];
        for &index in self.indices {
            mask[self.records.rows[index].start] = true;
        }
        mask
    }
}
