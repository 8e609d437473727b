//! The header of a `.npy` file, version 1.0.

/// A multiple of 64, as NumPy asks, with room for any number of rows.
const HEADER_BYTES: usize = 128;

pub fn header(dtype: &str, shape: &str) -> Vec<u8> {
    let mut header = b"\x93NUMPY\x01\x00".to_vec();
    header.extend((HEADER_BYTES as u16 - 10).to_le_bytes());
    header.extend(format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}").bytes());
    header.resize(HEADER_BYTES - 1, b' ');
    header.push(b'\n');
    header
}
