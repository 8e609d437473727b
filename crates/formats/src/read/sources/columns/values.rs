//! One view of Arrow's many kinds of string, number and list.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, downcast_dictionary_array, downcast_run_array};
use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_schema::DataType;

use crate::read::fast::dtype::Dtype;
use crate::read::span::Span;

/// A row of an array.
pub type Value<'a> = (&'a dyn Array, usize);

/// The value itself, where a dictionary or a run stands for it. Nothing if it is null.
pub fn present((array, row): Value) -> Option<Value> {
    downcast_dictionary_array! {
        array => present((array.values(), array.key(row)?)),
        DataType::RunEndEncoded(..) => downcast_run_array! {
            array => present((array.values(), array.get_physical_index(row))),
            _ => None,
        },
        DataType::Null => None,
        _ => array.is_valid(row).then_some((array, row)),
    }
}

/// The value at a `path` of field names and list indices. Nothing if it is null or missing.
pub fn locate<'a>(root: Value<'a>, path: &[String]) -> Option<Value<'a>> {
    path.iter().try_fold(present(root)?, |(array, row), step| match Lists::of(array) {
        Some(lists) => present((lists.items, lists.range(row).nth(step.parse().ok()?)?)),
        None => present((array.as_struct_opt()?.column_by_name(step)?, row)),
    })
}

/// The column at a `path` of field names, if no struct on the way is null.
pub fn column<'a>(root: &'a dyn Array, path: &[String]) -> Option<&'a dyn Array> {
    path.iter().try_fold(root, |array, name| {
        Some(array.as_struct_opt().filter(|fields| fields.null_count() == 0)?.column_by_name(name)?.as_ref())
    })
}

#[derive(Clone, Copy)]
enum ListOffsets<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
    Every(usize),
    /// Starts and lengths, in any order.
    NarrowViews(&'a [i32], &'a [i32]),
    WideViews(&'a [i64], &'a [i64]),
}

impl ListOffsets<'_> {
    #[inline(always)]
    fn range(self, row: usize) -> Range<usize> {
        match self {
            Self::Narrow(offsets) => offsets[row].as_usize()..offsets[row + 1].as_usize(),
            Self::Wide(offsets) => offsets[row].as_usize()..offsets[row + 1].as_usize(),
            Self::Every(length) => row * length..(row + 1) * length,
            Self::NarrowViews(starts, lengths) => {
                starts[row].as_usize()..starts[row].as_usize() + lengths[row].as_usize()
            }
            Self::WideViews(starts, lengths) => {
                starts[row].as_usize()..starts[row].as_usize() + lengths[row].as_usize()
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lists<'a> {
    offsets: ListOffsets<'a>,
    pub items: &'a dyn Array,
}

impl<'a> Lists<'a> {
    pub fn of(array: &'a dyn Array) -> Option<Self> {
        let (offsets, items): (_, &dyn Array) = match array.data_type() {
            DataType::List(_) => (ListOffsets::Narrow(array.as_list().offsets()), array.as_list::<i32>().values()),
            DataType::LargeList(_) => (ListOffsets::Wide(array.as_list().offsets()), array.as_list::<i64>().values()),
            DataType::ListView(_) => {
                let lists = array.as_list_view();
                (ListOffsets::NarrowViews(lists.offsets(), lists.sizes()), lists.values())
            }
            DataType::LargeListView(_) => {
                let lists = array.as_list_view();
                (ListOffsets::WideViews(lists.offsets(), lists.sizes()), lists.values())
            }
            DataType::Map(..) => (ListOffsets::Narrow(array.as_map().offsets()), array.as_map().entries()),
            DataType::FixedSizeList(_, length) => {
                (ListOffsets::Every(length.as_usize()), array.as_fixed_size_list().values())
            }
            _ => return None,
        };
        Some(Self { offsets, items })
    }

    /// The same, if each list's items follow those of the one before.
    pub fn in_order(array: &'a dyn Array) -> Option<Self> {
        Self::of(array)
            .filter(|lists| !matches!(lists.offsets, ListOffsets::NarrowViews(..) | ListOffsets::WideViews(..)))
    }

    /// The items of one list.
    #[inline(always)]
    pub fn range(self, row: usize) -> Range<usize> {
        self.offsets.range(row)
    }
}

#[derive(Clone, Copy)]
pub struct Strings<'a>(Storage<'a>);

#[derive(Clone, Copy)]
enum Storage<'a> {
    Joined(ListOffsets<'a>, &'a [u8]),
    /// Sixteen bytes a string: its length, and then the string itself or where it lies in the buffers.
    Views(&'a [u8], &'a [Buffer]),
}

impl<'a> Strings<'a> {
    pub fn of(array: &'a dyn Array) -> Option<Self> {
        use {ListOffsets::*, Storage::*};
        Some(Self(match array.data_type() {
            DataType::Utf8 => Joined(Narrow(array.as_string().offsets()), array.as_string::<i32>().values()),
            DataType::LargeUtf8 => Joined(Wide(array.as_string().offsets()), array.as_string::<i64>().values()),
            DataType::Binary => Joined(Narrow(array.as_binary().offsets()), array.as_binary::<i32>().values()),
            DataType::LargeBinary => Joined(Wide(array.as_binary().offsets()), array.as_binary::<i64>().values()),
            DataType::FixedSizeBinary(length) => {
                Joined(Every(length.as_usize()), array.as_fixed_size_binary().values())
            }
            DataType::Utf8View => Views(array.as_string_view().views().inner(), array.as_string_view().data_buffers()),
            DataType::BinaryView => {
                Views(array.as_binary_view().views().inner(), array.as_binary_view().data_buffers())
            }
            _ => return None,
        }))
    }

    /// The string in a `row` that is not null.
    #[inline]
    pub fn span(self, row: usize) -> Span<'a> {
        match self.0 {
            Storage::Joined(offsets, bytes) => {
                let range = offsets.range(row);
                Span { onwards: &bytes[range.start..], length: range.len() }
            }
            Storage::Views(views, buffers) => {
                let view = &views[16 * row..];
                let word = |at: usize| bytemuck::pod_read_unaligned::<u32>(&view[at..at + 4]).as_usize();
                Span {
                    onwards: if word(0) <= 12 { &view[4..] } else { &buffers[word(8)][word(12)..] },
                    length: word(0),
                }
            }
        }
    }
}

/// The bytes of an array whose items all have one width, and that width.
pub fn fixed_width(array: &dyn Array) -> Option<(Buffer, usize)> {
    let width = array.data_type().primitive_width()?;
    let data = array.to_data();
    Some((data.buffers().first()?.slice_with_length(data.offset() * width, data.len() * width), width))
}

/// The type of number in `array`, if it holds numbers.
pub fn dtype(array: &dyn Array) -> Option<Dtype> {
    let kind = match array.data_type() {
        kind if kind.is_signed_integer() => b'i',
        kind if kind.is_unsigned_integer() => b'u',
        kind if kind.is_floating() => b'f',
        _ => return None,
    };
    Some(Dtype { kind, bytes: array.data_type().primitive_width()?, is_big_endian: false })
}
