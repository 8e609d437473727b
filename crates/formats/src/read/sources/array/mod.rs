//! NumPy arrays.

mod fortran;
mod header;
mod npz;
mod open;
mod rows;
mod source;

pub use header::Header;
pub use open::{open, open_archive};
