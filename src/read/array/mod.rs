//! NumPy arrays.

mod header;
pub mod npz;
mod open;
mod rows;

pub use open::open;
pub use rows::Array;
