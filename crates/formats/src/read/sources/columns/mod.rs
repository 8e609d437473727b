//! Typed columns: Parquet, Arrow files and streams, and the arrays of a data frame.
//!
//! A table is a run of struct arrays, so that it and a lone column are read alike. Detection sees the values of the first
//! rows, and picks the columns and their coding. After that only the values of an unusual row are ever spelled out.

pub mod checksums;
mod codes;
mod collection;
mod damage;
mod format;
mod ipc;
mod kernels;
mod open;
mod parquet;
mod piece;
mod sample;
mod side_fields;
mod small_lists;
mod source;
mod types;
mod values;

pub use open::{of_arrays, of_file};
pub use parquet::ParquetFile;
pub use source::Stored;
