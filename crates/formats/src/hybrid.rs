//! Parquet's hybrid of run lengths and bit-packing, in which a page holds its levels and its indices into a dictionary.
//!
//! Each run starts with a varint. If that is even, half of it is how often the next value is repeated. If it is odd, half of
//! it is how many groups of eight values follow, at `width` bits each from the lowest bit on.

/// Writes one run of `count` times `value`, whose width is at most 8.
pub fn put_repeated(value: u8, count: usize, out: &mut Vec<u8>) {
    put_varint(2 * count, out);
    out.push(value);
}

/// Writes one run of values that are one bit wide, and packed already.
pub fn put_bits(bits: &[u8], out: &mut Vec<u8>) {
    put_varint(2 * bits.len() + 1, out);
    out.extend_from_slice(bits);
}

/// Writes `values` as one run. Their `width` is at most 16.
pub fn put_packed<T: Copy + Default + Into<u64>>(values: &[T], width: usize, out: &mut Vec<u8>) {
    let join = |four: &[T]| four.iter().rfold(0, |joined, &value| joined << width | value.into());
    let (whole, rest) = values.as_chunks::<8>();
    let last = (!rest.is_empty()).then(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or_default()));
    put_varint(2 * values.len().div_ceil(8) + 1, out);
    let mut end = out.len();
    out.resize(end + values.len().div_ceil(8) * width + 16, 0);
    for eight in whole.iter().chain(&last) {
        let packed = u128::from(join(&eight[..4])) | u128::from(join(&eight[4..])) << (4 * width);
        out[end..][..16].copy_from_slice(&packed.to_le_bytes());
        end += width;
    }
    out.truncate(end);
}

fn put_varint(mut number: usize, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// So many values of one run.
pub enum Run<'a> {
    Repeated(u8, usize),
    /// The last group may have bits to spare.
    Packed(&'a [u8], usize),
}

/// Shows `visit` the runs of the first `count` values in `bytes`. Gives nothing if there are fewer, if their `width` is not from
/// 1 to 8, or if `visit` does.
#[inline]
pub fn for_each_run(
    mut bytes: &[u8],
    width: usize,
    mut count: usize,
    mut visit: impl FnMut(Run) -> Option<()>,
) -> Option<()> {
    while count > 0 {
        let header = take_varint(&mut bytes).filter(|&header| header > 1 && (1..=8).contains(&width))?;
        let is_packed = header % 2 == 1;
        let values = count.min(if is_packed { 8 * (header / 2) } else { header / 2 });
        visit(match is_packed {
            true => Run::Packed(bytes.split_off(..values.div_ceil(8) * width)?, values),
            false => Run::Repeated(*bytes.split_off_first()?, values),
        })?;
        count -= values;
    }
    Some(())
}

impl Run<'_> {
    /// Adds its values to `values`.
    pub fn unpack(self, width: usize, values: &mut Vec<u8>) {
        let start = values.len();
        match self {
            Self::Repeated(value, count) => values.resize(start + count, value),
            Self::Packed(packed, count) => {
                // Cells take four bits, and get a copy with constant shifts.
                if width == 4 {
                    unpack_groups(packed, 4, values)
                } else {
                    unpack_groups(packed, width, values)
                }
                values.truncate(start + count);
            }
        }
    }
}

#[inline(always)]
fn unpack_groups(packed: &[u8], width: usize, values: &mut Vec<u8>) {
    let start = values.len();
    values.resize(start + 8 * (packed.len() / width), 0);
    let low_bits = |values: usize| (1u64 << (values * width)) - 1;
    let [four, twos, ones] = [low_bits(4), low_bits(2) * 0x1_0000_0001, low_bits(1) * 0x1_0001_0001_0001];
    for (eight, group) in values[start..].as_chunks_mut::<8>().0.iter_mut().zip(packed.chunks_exact(width)) {
        let word = group.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        // Each step moves the upper half of every field up, until each value has a byte.
        let word = (word & four) | (word >> (4 * width) & four) << 32;
        let word = (word & twos) | (word >> (2 * width) & twos) << 16;
        let word = (word & ones) | (word >> width & ones) << 8;
        *eight = word.to_le_bytes();
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().rfold(0, |number, byte| number << 7 | usize::from(byte & 0x7F)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack(runs: &[u8], width: usize, count: usize) -> Option<Vec<u8>> {
        let mut values = Vec::new();
        let add = |run: Run| {
            run.unpack(width, &mut values);
            Some(())
        };
        for_each_run(runs, width, count, add).map(|()| values)
    }

    #[test]
    fn values_are_packed_as_in_the_example_of_the_specification() {
        let mut runs = Vec::new();
        put_packed(&[0u8, 1, 2, 3, 4, 5, 6, 7], 3, &mut runs);
        assert_eq!(runs, [3, 0b1000_1000, 0b1100_0110, 0b1111_1010]);
    }

    #[test]
    fn runs_come_back_at_every_width_unless_they_are_cut() {
        for (width, count) in (1..=8).flat_map(|width| [1, 7, 8, 9, 1030].map(|count| (width, count))) {
            let packed: Vec<_> = (0..count).map(|index: usize| (index * 37 % (1 << width)) as u8).collect();
            let mut runs = Vec::new();
            put_repeated(1, 200, &mut runs);
            put_packed(&packed, width, &mut runs);
            assert_eq!(unpack(&runs, width, 200 + count), Some([vec![1; 200], packed].concat()));
            assert_eq!(unpack(&runs[..runs.len() - 1], width, 200 + count), None);
        }
    }
}
