//! Writing Parquet: our own tables, the rows of a data frame, or the rows of another Parquet file.

mod arrays;
mod batches;
mod coded;
mod copy;
mod file;
mod hints;
mod leaf;
mod meaning;

use tictally_rules::errors::Result;

use super::sink::Sink;
use super::table::{Schema, Table};
use crate::read::{Reader, Stored};

/// A sink for tables of `schema`, with the columns of `table`. `name` is the output's.
pub fn of_tables(schema: Schema, table: &Table, name: &str, threads: usize) -> Result<Box<dyn Sink>> {
    Ok(Box::new(batches::Batches::of_tables(schema, table, name, threads)?))
}

/// A sink for rows like those of `reader`, which get the columns of `added`.
pub fn of_rows(reader: &Reader, added: &Table, name: &str, threads: usize) -> Result<Box<dyn Sink>> {
    Ok(match reader.stored() {
        Some(Stored::Parquet(file)) => Box::new(copy::Copies::new(file, added, name, threads)?),
        Some(Stored::Arrow(schema)) => Box::new(batches::Batches::of_rows(reader, schema, added, name, threads)?),
        None => return Err(reader.unlike_first_input()),
    })
}
