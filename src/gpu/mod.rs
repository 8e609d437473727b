//! Everything that names wgpu.
//!
//! A [`Gpu`] is an open device. Boards reach it through a [`Ring`] of staging buffers, or stay on
//! it as a [`Resident`] corpus; a [`GameLauncher`] has it play games. All three run their kernels through
//! a `Launcher`, which refuses any result whose counts do not add up.

mod adapter;
mod choice;
mod context;
mod driver;
mod games;
mod kernel;
mod launch;
pub mod machine;
mod mapping;
mod memory;
mod pace;
mod resident;
mod ring;
mod staging;
mod timer;
mod uploader;

pub use adapter::devices;
pub use choice::{Choice, OpenedGpus};
pub use context::{Gpu, GpuTuning};
pub use driver::missing_driver;
pub use games::GameLauncher;
pub use kernel::Kernel;
pub use memory::{Memory, Pattern, WrongWord};
pub use resident::Resident;
pub use ring::Ring;
