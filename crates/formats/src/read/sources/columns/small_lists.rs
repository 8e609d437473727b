//! The fast path for a Parquet column of lists of small numbers, such as moves.
//!
//! The `parquet` crate widens each item and its two levels to eight bytes, and then walks them one by one. Here an item is a
//! byte, and its levels stay packed. A null, an empty list, another encoding or any damage leaves the whole column to the crate.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Int8Array, ListArray};
use arrow_buffer::OffsetBuffer;
use arrow_buffer::bit_iterator::BitIndexIterator;
use arrow_schema::{DataType, Field};
use parquet::basic::{Encoding, Type};
use parquet::column::page::{Page, PageReader};
use parquet::file::metadata::ColumnChunkMetaData;

use crate::hybrid::{Run, for_each_run};

/// A whole chunk is held at once.
const MOST_ITEMS: usize = 1 << 23;

/// Whether it is worth reading the pages of `chunk`, which Arrow takes for this `kind`.
pub fn may_fit(chunk: &ColumnChunkMetaData, kind: &DataType) -> bool {
    let is_list = matches!(kind, DataType::List(item) if item.data_type().is_integer());
    is_list && chunk.dictionary_page_offset().is_some() && chunk.num_values() as usize <= MOST_ITEMS
}

pub fn decode(chunk: &ColumnChunkMetaData, mut pages: Box<dyn PageReader>) -> Option<ListArray> {
    let dictionary = dictionary(pages.next()?.ok()?, chunk.column_type())?;
    let defined = u8::try_from(chunk.column_descr().max_def_level()).ok()?;
    let all = chunk.num_values() as usize;
    let mut items = Vec::with_capacity(all + 8);
    let mut starts = Vec::new();
    for page in pages {
        let page = page.ok()?;
        let count = Some(page.num_values() as usize).filter(|&count| count <= all - items.len())?;
        let [repetitions, definitions, values] = sections(&page)?;

        check_defined(definitions, defined, count)?;
        add_starts(repetitions, items.len()..items.len() + count, &mut starts)?;
        let (&width, indices) = values.split_first()?;
        for_each_run(indices, width.into(), count, |run| {
            run.unpack(width.into(), &mut items);
            Some(())
        })?;
    }
    (items.len() == all && starts.first() == Some(&0) && usize::from(greatest(&items)) < dictionary.len())
        .then_some(())?;
    starts.push(all as i32);
    // In our own files each cell is its own index.
    if !dictionary.iter().copied().eq((0..=u8::MAX).take(dictionary.len())) {
        let entries: [u8; 256] = std::array::from_fn(|index| dictionary.get(index).copied().unwrap_or(0));
        for item in &mut items {
            *item = entries[usize::from(*item)];
        }
    }
    let items = Int8Array::from(bytemuck::cast_vec::<u8, i8>(items));
    let field = Arc::new(Field::new_list_field(DataType::Int8, false));
    Some(ListArray::new(field, OffsetBuffer::new(starts.into()), Arc::new(items), None))
}

/// Gives something if the first `count` definition `levels` are all `defined`.
fn check_defined(levels: &[u8], defined: u8, count: usize) -> Option<()> {
    let width = defined.checked_ilog2()? as usize + 1;
    for_each_run(levels, width, count, |run| {
        let mut unpacked = Vec::new();
        match run {
            Run::Repeated(level, _) => unpacked.push(level),
            packed => packed.unpack(width, &mut unpacked),
        }
        unpacked.iter().all(|&level| level == defined).then_some(())
    })
}

/// Adds the number of each of `items` that starts a list, as a 0 among their repetition `levels` shows.
fn add_starts(levels: &[u8], items: Range<usize>, starts: &mut Vec<i32>) -> Option<()> {
    let mut first = items.start;
    for_each_run(levels, 1, items.len(), |run| {
        match run {
            Run::Repeated(0, count) => starts.extend(first as i32..(first + count) as i32),
            Run::Repeated(1, _) => {}
            Run::Repeated(..) => return None,
            Run::Packed(bits, count) => {
                let are_starts: Vec<_> = bits.iter().map(|bits| !bits).collect();
                starts.extend(BitIndexIterator::new(&are_starts, 0, count).map(|item| (first + item) as i32));
            }
        }
        let (Run::Repeated(_, count) | Run::Packed(_, count)) = run;
        first += count;
        Some(())
    })
}

fn greatest(bytes: &[u8]) -> u8 {
    bytes.iter().copied().fold(0, u8::max)
}

/// The entries of `page`, if each means the same as a signed byte whatever its own type.
fn dictionary(page: Page, kind: Type) -> Option<Vec<u8>> {
    let Page::DictionaryPage { buf, num_values, encoding: Encoding::PLAIN | Encoding::PLAIN_DICTIONARY, .. } = page
    else {
        return None;
    };
    let width = if kind == Type::INT32 { 4 } else { 8 };
    let small = |entry: &[u8]| (entry[0] < 128 && entry[1..].iter().all(|&byte| byte == 0)).then_some(entry[0]);
    buf.get(..width * num_values as usize)?.chunks_exact(width).map(small).collect()
}

/// The repetition levels of `page`, its definition levels and its indices.
fn sections(page: &Page) -> Option<[&[u8]; 3]> {
    let mut rest = &page.buffer()[..];
    let [repetitions, definitions] = match *page {
        Page::DataPage { rep_level_encoding: Encoding::RLE, def_level_encoding: Encoding::RLE, .. } => {
            let mut levels = || {
                let length: u32 = bytemuck::pod_read_unaligned(rest.split_off(..4)?);
                rest.split_off(..length as usize)
            };
            [levels()?, levels()?]
        }
        Page::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
            [rest.split_off(..rep_levels_byte_len as usize)?, rest.split_off(..def_levels_byte_len as usize)?]
        }
        _ => return None,
    };
    let has_indices = matches!(page.encoding(), Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY);
    has_indices.then_some([repetitions, definitions, rest])
}

#[cfg(test)]
mod tests {
    use arrow_array::types::{Int8Type, Int64Type};
    use arrow_array::{ArrayRef, RecordBatch};
    use bytes::Bytes;
    use parquet::arrow::ArrowWriter;
    use parquet::file::properties::{WriterProperties, WriterVersion};
    use parquet::file::reader::{FileReader, SerializedFileReader};

    use super::*;

    type List<T> = Option<Vec<Option<T>>>;

    /// What this path makes of `lists`, once the `parquet` crate has written them in several pages.
    fn decoded(lists: &[List<i64>], version: WriterVersion) -> Option<ListArray> {
        let column: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists.to_vec()));
        let batch = RecordBatch::try_from_iter([("moves", column)]).unwrap();
        let properties = WriterProperties::builder().set_writer_version(version).set_data_page_row_count_limit(300);
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        let file = SerializedFileReader::new(Bytes::from(writer.into_inner().unwrap())).unwrap();
        let group = file.get_row_group(0).unwrap();
        decode(group.metadata().column(0), group.get_column_page_reader(0).unwrap())
    }

    /// Long stretches of one item or of many make runs of each kind.
    fn lists<T: From<i8>>() -> Vec<List<T>> {
        let length = |row: usize| if row < 40 { 1 } else { 1 + row * 7 % 23 };
        let item = |row: usize, index: usize| Some(T::from(if row < 90 { 5 } else { ((row + 5 * index) % 12) as i8 }));
        (0..2000).map(|row| Some((0..length(row)).map(|index| item(row, index)).collect())).collect()
    }

    #[test]
    fn lists_come_back_from_pages_of_both_versions() {
        let expected = ListArray::from_iter_primitive::<Int8Type, _, _>(lists::<i8>());
        for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
            let decoded = decoded(&lists(), version).unwrap();
            assert_eq!((decoded.offsets(), decoded.values()), (expected.offsets(), expected.values()));
        }
    }

    #[test]
    fn one_unusual_list_leaves_all_to_the_crate() {
        for unusual in [None, Some(vec![]), Some(vec![Some(1), None]), Some(vec![Some(-1)]), Some(vec![Some(260)])] {
            let mut lists = lists();
            lists[1500] = unusual;
            assert!(decoded(&lists, WriterVersion::PARQUET_1_0).is_none());
        }
    }
}
