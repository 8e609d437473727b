//! The ways to split a sample into records.

pub mod extract;
pub mod grid;
mod header;
pub mod json;
pub mod lines;
pub mod nested;
pub mod table;
#[cfg(feature = "arrow")]
pub mod typed;
