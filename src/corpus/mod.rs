//! A corpus as a folder of shards. A game depends only on its recipe and its number, so workers need no coordinator and
//! the proof needs no checksums.

mod players;
mod prove;
mod recipe;
mod whole_file;
mod write;

pub use prove::{Proof, prove};
pub use recipe::Corpus;
pub use write::{Shards, write};
