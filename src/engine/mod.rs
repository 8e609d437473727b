//! Choosing a back end, and spreading a job over it.
//!
//! An [`Engine`] holds settings. The threads of one job share a [`Run`], and each has a [`Worker`] that sends a batch to
//! the GPU or the CPU.

mod async_count;
mod async_gpu;
mod games;
mod gpus;
mod progress;
mod run;
mod settings;
mod spread;
mod stream;
mod verdicts;
mod worker;

pub use async_gpu::AsyncGpu;
pub use progress::{Progress, Watch};
pub use run::Run;
#[cfg(feature = "testing")]
pub use settings::Tuning;
pub use settings::{Backend, Engine};
pub use stream::Parsed;
pub use worker::Worker;
