//! The kinds of [`Source`], and which one an input is.

mod array;
#[cfg(feature = "arrow")]
pub mod columns;
mod games;
mod shards;
mod text;

use tictally_rules::errors::{Error, Result};

pub use self::array::Header;
use super::bytes::layers::{Bytes, Layers, NPY_MAGIC, is_npz, table_kind};
use super::input::{Input, Origin};
use super::options::Format;
use super::source::Opened;

pub fn open(input: Input) -> Result<Opened> {
    let opened = if let Some((files, index)) = input.among {
        shards::open(input, files, index, open_one)
    } else {
        open_one(input)
    };
    opened.map(games::gather)
}

fn open_one(input: Input) -> Result<Opened> {
    let Input { name, origin, options, release, .. } = input;
    let layers = Layers { name: name.clone(), release, ..Layers::default() };
    let opened = match origin {
        Origin::Array(header, items) => array::open(Bytes::Memory(items), layers, Some(&header), &options),
        #[cfg(feature = "arrow")]
        Origin::Columns(field, arrays) => columns::of_arrays(field, arrays, layers, &options),
        Origin::Bytes(origin) => {
            let (bytes, layers) = Bytes::open(origin, layers)?;
            match table_kind(bytes.head()) {
                _ if is_npz(bytes.head()) => array::open_archive(bytes, layers, &options),
                _ if bytes.head().starts_with(NPY_MAGIC) || options.format == Some(Format::Npy) => {
                    array::open(bytes, layers, None, &options)
                }
                #[cfg(feature = "arrow")]
                Some(kind) => columns::of_file(kind, bytes, layers, &options),
                #[cfg(not(feature = "arrow"))]
                Some(kind) => Err(super::bytes::layers::needs_arrow(kind)),
                None => return text::open(bytes, layers, &options),
            }
        }
    };
    opened.map_err(|refusal| Error::input(&name, refusal))
}
