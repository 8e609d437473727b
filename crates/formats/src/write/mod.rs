//! Output. A job turns each chunk of records into a [`Table`], and a `Sink` writes that in one format.

mod compare;
mod kept_text;
mod notation;
mod npy;
#[cfg(feature = "arrow")]
mod parquet;
mod read_back;
mod sink;
mod table;
mod target;
mod text;
mod writer;

pub use compare::hold_the_same;
pub use npy::{Array, Arrays};
pub use sink::Kept;
pub use table::{Column, Schema, Table, free_name};
pub use target::Target;
pub use writer::{Coming, OpenSink, Writer, Written};
