//! What a job gives back, as plain data: readers add to it, the engine fills it in, and writers write it.

mod device;
mod job;
mod verdicts;

pub use device::{Device, DeviceLimits};
pub use job::{RanOn, Report};
pub use verdicts::{Class, Details, Verdicts};
