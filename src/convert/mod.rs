//! Writing an input's records again: in another format, as training positions, or as the rows that they came in.

mod added;
mod encoded;
mod filter;
mod job;
#[cfg(feature = "arrow")]
mod kept_columns;
mod kept_text;
mod read_back;
mod seen;
mod sieve;
mod split;
mod stages;
mod turnstile;
mod writer;

pub use filter::{Filter, LeftOut};
pub use split::{Part, Split};
pub use writer::{Writer, Written};
