//! What can go wrong, as data and in words.

mod diagnosis;
mod error;
mod printable;

pub use diagnosis::{Diagnosis, Problem, Remedy, Setting, SettingValue};
pub use error::{Error, RecordError, Result, Warning};
pub use printable::printable;
