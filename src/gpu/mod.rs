//! Everything that names wgpu.
//!
//! A [`Gpu`] is an open device. Boards reach it through a [`Ring`] of staging buffers, or stay on
//! it as a [`Resident`] corpus; a [`Dealer`] has it play games. All three run their kernels through
//! a `Launcher`, which refuses any result whose counts do not add up.

mod adapter;
mod context;
mod dealer;
mod kernel;
mod launch;
mod mapping;
mod resident;
mod ring;
mod staging;
mod timer;

pub use adapter::{Choice, Device, HOW_TO_GET_AN_ADAPTER, devices};
pub use context::{Gpu, GpuTuning};
pub use dealer::Dealer;
pub use kernel::Kernel;
pub use resident::Resident;
pub use ring::Ring;
