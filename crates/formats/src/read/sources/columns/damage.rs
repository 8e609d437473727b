//! Turning whatever goes wrong in a decoder into one error.

use std::fmt::Display;

use arrow_array::ArrayRef;
use tictally_rules::errors::{Diagnosis, Problem};

use crate::parallel::catch_quietly;

/// Consecutive rows, an array at a time.
pub type ArrayStream<'a, E = Diagnosis> = Box<dyn Iterator<Item = Result<ArrayRef, E>> + Send + 'a>;

pub fn damaged(kind: &str, cause: impl Display) -> Diagnosis {
    Diagnosis::new(
        Problem::CutOff,
        format!("the {kind} data is cut off or damaged, or written in a way that we cannot read ({cause})"),
    )
    .advise("copy or write it again")
}

pub fn encrypted(what: &str) -> Diagnosis {
    Diagnosis::new(Problem::Unsupported, format!("{what} is encrypted"))
        .advise("decrypt it with a program that has its key")
}

/// The decoders panic on some kinds of damage.
pub fn guarded<T, E: Display>(kind: &str, decode: impl FnOnce() -> Result<T, E>) -> Result<T, Diagnosis> {
    let decoded = catch_quietly(decode).map_err(|_| damaged(kind, "its parts do not fit together"))?;
    decoded.map_err(|cause| damaged(kind, cause))
}

pub fn guard_each<'a, E: Display>(
    kind: &'static str,
    mut arrays: impl Iterator<Item = Result<ArrayRef, E>> + Send + 'a,
) -> ArrayStream<'a> {
    Box::new(std::iter::from_fn(move || guarded(kind, || arrays.next().transpose()).transpose()))
}
