//! The second layer: where a record starts and ends, and which of its text is to be read.
//!
//! A framing carries no state from one record to the next, so any record can start a chunk.

mod dialect;
mod frame;
mod framing;
pub mod grid;
pub mod grid_lines;
pub mod json;
mod move_list;
mod prose;
pub mod reading;
mod row_style;
pub mod table;

pub use dialect::Dialect;
pub use frame::{Frame, Framed, Next};
pub use framing::Framing;
pub use grid::Grid;
pub use json::Json;
pub use row_style::RowStyle;
pub use table::{Columns, TableFraming};
