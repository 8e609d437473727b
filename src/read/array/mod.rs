//! NumPy arrays.

mod header;
pub mod npz;
mod open;
mod rows;
mod tiles;

pub use open::open;
pub use rows::Array;
