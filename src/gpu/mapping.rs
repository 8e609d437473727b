//! Waiting for a buffer to become visible to the host.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use super::context::{Gpu, PATIENCE};
use crate::error::Result;

/// A request to map a buffer once a submission has finished.
#[derive(Debug)]
pub struct Mapping {
    submission: wgpu::SubmissionIndex,
    answer: Receiver<Result<(), wgpu::BufferAsyncError>>,
    is_mapped: bool,
}

impl Mapping {
    pub fn request(buffer: &wgpu::Buffer, mode: wgpu::MapMode, submission: &wgpu::SubmissionIndex) -> Self {
        let (sender, answer) = channel();
        buffer.map_async(mode, .., move |result| _ = sender.send(result));
        Self { submission: submission.clone(), answer, is_mapped: false }
    }

    /// Whether [`Mapping::wait`] would return at once.
    pub fn is_ready(&mut self, gpu: &Gpu) -> Result<bool> {
        if !self.is_mapped {
            gpu.device.poll(wgpu::PollType::Poll).map_err(|error| gpu.fail(error))?;
            match self.answer.try_recv() {
                Err(TryRecvError::Empty) => {}
                Ok(Ok(())) => self.is_mapped = true,
                _ => return Err(gpu.fail("it could not map a buffer")),
            }
        }
        Ok(self.is_mapped)
    }

    pub fn wait(self, gpu: &Gpu) -> Result<()> {
        if self.is_mapped {
            return Ok(());
        }
        gpu.wait_for(self.submission)?;
        // Another thread's poll may be the one that runs the callback.
        self.answer.recv_timeout(PATIENCE).map_err(|error| gpu.fail(error))?.map_err(|error| gpu.fail(error))
    }
}
