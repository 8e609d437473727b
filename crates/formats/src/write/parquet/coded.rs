//! A column of few values as two pages: its dictionary, and an index into that for each value.
//!
//! The `parquet` crate hashes every value to find its index, and makes two levels for each move. Our boards, names and cells
//! are indices already, and the levels of a list follow from its length.

use arrow_array::cast::AsArray;
use arrow_array::types::{UInt8Type, UInt16Type};
use arrow_array::{Array, ArrayRef};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::hybrid;

/// The two pages, before they are compressed.
#[derive(Default)]
pub struct Coded {
    dictionary: Vec<u8>,
    entries: usize,
    data: Vec<u8>,
    values: usize,
    rows: usize,
}

impl Coded {
    /// The `arrays` of one `column`, if they are of such a kind and can hold no null.
    pub fn of(column: &ColumnDescPtr, arrays: &[&ArrayRef]) -> Option<Self> {
        let mut coded = Self { rows: arrays.iter().map(|array| array.len()).sum(), ..Self::default() };
        match (column.max_def_level(), column.max_rep_level()) {
            (0, 0) => coded.add_strings(arrays).or_else(|| coded.add_bytes(arrays.iter().copied()))?,
            (1, 1) => coded.add_lists(arrays)?,
            _ => return None,
        }
        Some(coded)
    }

    /// Only those entries of the arrays' own dictionary are written that some row has.
    fn add_strings(&mut self, arrays: &[&ArrayRef]) -> Option<()> {
        const UNSEEN: u16 = u16::MAX;
        let arrays: Vec<_> =
            arrays.iter().map(|array| array.as_dictionary_opt::<UInt16Type>()).collect::<Option<_>>()?;
        let strings = arrays.first()?.values().as_string_opt::<i32>()?;
        let is_same = |other: &ArrayRef| other.to_data().ptr_eq(&strings.to_data()) || other.as_ref() == strings;
        arrays.iter().all(|array| is_same(array.values())).then_some(())?;

        let mut index_of = vec![UNSEEN; strings.len()];
        let mut indices = Vec::with_capacity(self.rows);
        for array in arrays {
            indices.extend(array.keys().values().iter().map(|&key| {
                let key = usize::from(key);
                if index_of[key] == UNSEEN {
                    index_of[key] = self.add_string(strings.value(key));
                }
                index_of[key]
            }));
        }
        self.add_indices(&indices);
        Some(())
    }

    #[cold]
    fn add_string(&mut self, string: &str) -> u16 {
        self.dictionary.extend((string.len() as u32).to_le_bytes().into_iter().chain(string.bytes()));
        self.entries += 1;
        self.entries as u16 - 1
    }

    /// Each byte is its own index.
    fn add_bytes<'a>(&mut self, arrays: impl Iterator<Item = &'a ArrayRef>) -> Option<()> {
        let parts = arrays.map(|array| Some(&array.as_primitive_opt::<UInt8Type>()?.values()[..]));
        let bytes = parts.collect::<Option<Vec<_>>>()?.concat();
        let greatest = bytes.iter().copied().max()?;
        self.dictionary = (0..=i32::from(greatest)).flat_map(i32::to_le_bytes).collect();
        self.entries = usize::from(greatest) + 1;
        self.add_indices(&bytes);
        Some(())
    }

    /// If no list is empty, every definition level is 1. So is every repetition level but that of a list's first item.
    fn add_lists(&mut self, arrays: &[&ArrayRef]) -> Option<()> {
        let lists: Vec<_> = arrays.iter().map(|array| array.as_list_opt::<i32>()).collect::<Option<_>>()?;
        let items: usize = lists.iter().map(|lists| lists.values().len()).sum();
        let mut repeats = vec![u8::MAX; items.div_ceil(8)];
        let mut start = 0;
        for length in lists.iter().flat_map(|lists| lists.offsets().lengths()) {
            *repeats.get_mut(start / 8).filter(|_| length > 0)? &= !(1 << (start % 8));
            start += length;
        }
        (start == items).then_some(())?;
        self.add_levels(|runs| hybrid::put_bits(&repeats, runs));
        self.add_levels(|runs| hybrid::put_repeated(1, items, runs));
        self.add_bytes(lists.iter().map(|lists| lists.values()))
    }

    fn add_levels(&mut self, put: impl FnOnce(&mut Vec<u8>)) {
        let mut runs = Vec::new();
        put(&mut runs);
        self.data.extend((runs.len() as u32).to_le_bytes());
        self.data.extend(runs);
    }

    fn add_indices<T: Copy + Default + Into<u64>>(&mut self, indices: &[T]) {
        let width = self.entries.next_power_of_two().ilog2().max(1);
        self.data.push(width as u8);
        hybrid::put_packed(indices, width as usize, &mut self.data);
        self.values = indices.len();
    }

    /// The chunk of `column`, and what a footer says of it.
    pub fn into_chunk(self, column: ColumnDescPtr) -> Result<(Bytes, ColumnCloseResult)> {
        let level = ZstdLevel::default();
        let compress = |page: &[u8]| zstd::bulk::compress(page, level.compression_level()).map(Bytes::from);
        let dictionary = Page::DictionaryPage {
            buf: compress(&self.dictionary)?,
            num_values: self.entries as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let data = Page::DataPage {
            buf: compress(&self.data)?,
            num_values: self.values as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let mut bytes = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut bytes);
        let dictionary = pages.write_page(CompressedPage::new(dictionary, self.dictionary.len()))?;
        let data = pages.write_page(CompressedPage::new(data, self.data.len()))?;

        let bytes_written = dictionary.bytes_written + data.bytes_written;
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::ZSTD(level))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.values as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(data.offset as i64)
            .set_total_compressed_size(bytes_written as i64)
            .set_total_uncompressed_size((dictionary.uncompressed_size + data.uncompressed_size) as i64)
            .build()?;
        let closed = ColumnCloseResult {
            bytes_written,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((bytes.into_inner()?.into(), closed))
    }
}
