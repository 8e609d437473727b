//! The GPUs that share a job, and which of them are still in it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tictally_formats::report::Device;

use crate::gpu::Gpu;

/// A GPU's part in one job.
#[derive(Debug)]
pub struct Enlisted {
    pub gpu: &'static Gpu,
    was_used: AtomicBool,
    has_failed: AtomicBool,
}

impl Enlisted {
    pub fn note_use(&self) {
        self.was_used.store(true, Relaxed);
    }

    /// Takes it out of the job, and tells whether it was still in.
    pub fn retire(&self) -> bool {
        !self.has_failed.swap(true, Relaxed)
    }
}

#[derive(Debug, Default)]
pub struct Gpus(pub Vec<Enlisted>);

impl Gpus {
    pub fn new(gpus: Vec<&'static Gpu>) -> Self {
        Self(gpus.into_iter().map(|gpu| Enlisted { gpu, was_used: false.into(), has_failed: false.into() }).collect())
    }

    /// The GPU for worker number `index`. Those that have not failed take turns.
    pub fn for_worker(&self, index: usize) -> Option<&Enlisted> {
        let working: Vec<_> = self.0.iter().filter(|member| !member.has_failed.load(Relaxed)).collect();
        Some(working[index.checked_rem(working.len())?])
    }

    pub fn used(&self) -> Vec<Device> {
        self.0.iter().filter(|member| member.was_used.load(Relaxed)).map(|member| member.gpu.info.clone()).collect()
    }
}
