//! Everything that names wgpu.
//!
//! A [`Gpu`] is an open device. Boards reach it through a [`Ring`] of staging buffers, or stay on
//! it as a [`Resident`] corpus; a [`GameLauncher`] has it play games, and a [`Stress`] keeps it busy.
//! All run their kernels through a `Launcher`, which refuses any result whose counts do not add up. It records tallies and verdicts with an [`Evaluator`],
//! as a user does on a device of their own.

mod adapter;
mod choice;
mod context;
mod driver;
mod evaluator;
mod flight;
mod games;
mod kernel;
mod launch;
pub mod machine;
mod mapping;
mod memory;
mod pace;
mod program;
mod resident;
mod ring;
mod shader;
mod staging;
mod stress;
mod timer;
mod uploader;

pub use adapter::devices;
pub use choice::{Choice, OpenedGpus};
pub use context::{Gpu, GpuTuning};
pub use driver::missing_driver;
pub use evaluator::Evaluator;
pub use games::GameLauncher;
pub use kernel::Kernel;
pub use memory::{MemoryFaults, Pattern, Piece, WrongWord};
pub use resident::Resident;
pub use ring::{MOST_FEEDERS, Ring};
pub use shader::Shader;
pub use stress::{Landed, Stress, Task};
