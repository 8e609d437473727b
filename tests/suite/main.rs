//! The integration tests, in one binary because each would have to link wgpu.

#[cfg(feature = "cli")]
mod command;
mod evaluator;
mod faults;

mod forms;
mod kernels;
mod library;
mod play;
mod read;
mod support;
