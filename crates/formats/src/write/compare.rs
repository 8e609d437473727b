//! Whether a file holds what we would write.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};

use super::target::Target;

/// Whether two files of this `target` hold the same values. Only Parquet's bytes may change from release to release.
pub fn hold_the_same(target: Target, mut one: File, mut other: File) -> io::Result<bool> {
    one.rewind()?;
    other.rewind()?;
    let are_equal = have_same_bytes(&one, &other)?;
    Ok(are_equal || (target == Target::Parquet && have_same_rows(one, other)))
}

fn have_same_bytes(one: &File, other: &File) -> io::Result<bool> {
    const BLOCK_BYTES: usize = 1 << 18;
    let mut one = BufReader::with_capacity(BLOCK_BYTES, one);
    let mut other = BufReader::with_capacity(BLOCK_BYTES, other);
    loop {
        let left = one.fill_buf()?;
        let right = other.fill_buf()?;
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

/// A file that cannot be read is like no other.
#[cfg(feature = "arrow")]
fn have_same_rows(one: File, other: File) -> bool {
    use crate::read::ParquetFile;

    let (Ok(one), Ok(other)) = (ParquetFile::open(Box::new(one)), ParquetFile::open(Box::new(other))) else {
        return false;
    };
    let batches = |file: ParquetFile| (0..file.groups().len()).flat_map(move |group| file.arrays(group, usize::MAX));
    let mut others = batches(other);
    let mut right = arrow_array::new_empty_array(&arrow_schema::DataType::Null);
    // The batches of the two need not end together.
    for left in batches(one) {
        let Ok(mut left) = left else { return false };
        while !left.is_empty() {
            if right.is_empty() {
                let Some(Ok(next)) = others.next() else { return false };
                right = next;
            }
            let rows = left.len().min(right.len());
            if !have_same_values(&left.slice(0, rows), &right.slice(0, rows)) {
                return false;
            }
            left = left.slice(rows, left.len() - rows);
            right = right.slice(rows, right.len() - rows);
        }
    }
    right.is_empty() && others.next().is_none()
}

/// Arrow's own comparison also goes by what a writer calls the items of a list, and by whether they could be null.
#[cfg(feature = "arrow")]
fn have_same_values(one: &dyn arrow_array::Array, other: &dyn arrow_array::Array) -> bool {
    use arrow_array::cast::AsArray;

    if let (Some(one), Some(other)) = (one.as_struct_opt(), other.as_struct_opt()) {
        let mut columns = one.columns().iter().zip(other.columns());
        one.column_names() == other.column_names() && columns.all(|(one, other)| have_same_values(one, other))
    } else if let (Some(one), Some(other)) = (one.as_list_opt::<i32>(), other.as_list_opt::<i32>()) {
        one.iter().eq(other.iter())
    } else {
        one == other
    }
}

#[cfg(not(feature = "arrow"))]
fn have_same_rows(_: File, _: File) -> bool {
    false
}
