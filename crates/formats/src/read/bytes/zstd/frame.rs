//! The outline of a frame, as RFC 8878 gives it.

const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

/// The bits of the byte that follows the magic ones.
const SINGLE_SEGMENT: u8 = 1 << 5;
const HAS_CHECKSUM: u8 = 1 << 2;
const DICTIONARY_ID: u8 = 0b11;

/// The length of the frame that starts `packed`, if all of it is there.
pub fn frame_length(packed: &[u8]) -> Option<usize> {
    let length = match *packed {
        [0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ..] => {
            (u32::from_le_bytes([a, b, c, d]) as usize).checked_add(8)?
        }
        _ => {
            let flags = *packed.strip_prefix(&MAGIC)?.first()?;
            let content_size = [usize::from(flags & SINGLE_SEGMENT != 0), 2, 4, 8][usize::from(flags >> 6)];
            let header = dictionary_id_start(flags) + [0, 1, 2, 4][usize::from(flags & DICTIONARY_ID)] + content_size;
            end_of_blocks(packed, header)? + if flags & HAS_CHECKSUM == 0 { 0 } else { 4 }
        }
    };
    (length <= packed.len()).then_some(length)
}

/// Whether `frame` has a dictionary id of one byte, which is 0.
pub fn names_no_dictionary(frame: &[u8]) -> bool {
    let Some(&[flags, ..]) = frame.strip_prefix(&MAGIC) else { return false };
    flags & DICTIONARY_ID == 1 && frame.get(dictionary_id_start(flags)) == Some(&0)
}

/// A frame of several segments has a byte for its window.
fn dictionary_id_start(flags: u8) -> usize {
    if flags & SINGLE_SEGMENT == 0 { 6 } else { 5 }
}

fn end_of_blocks(packed: &[u8], mut at: usize) -> Option<usize> {
    loop {
        let &[a, b, c] = packed.get(at..)?.first_chunk()?;
        let header = u32::from_le_bytes([a, b, c, 0]) as usize;
        let is_last = header & 1 == 1;
        let is_one_byte_repeated = header >> 1 & 3 == 1;
        at += 3 + if is_one_byte_repeated { 1 } else { header >> 3 };
        if is_last {
            return Some(at);
        }
    }
}
