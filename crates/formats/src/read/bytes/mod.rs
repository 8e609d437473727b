//! The first layer: from a file, stream or slice to chunks of plain bytes.

pub mod chunks;
mod frames;
mod gzip;
pub mod layers;
pub mod seekable;
pub mod unnest;
mod whole_file;
mod zstd;
