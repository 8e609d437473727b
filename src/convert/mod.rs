//! Writing an input's records in another format, all of them or some.

mod filter;
mod job;
mod seen;
mod split;
mod turnstile;

pub use filter::{Filter, LeftOut};
pub use split::{Part, Split};
