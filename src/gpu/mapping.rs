//! Waiting for a buffer to become visible to the host. This is the one place where a job waits for the GPU.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use tictally_rules::errors::Result;

use super::context::{Gpu, PATIENCE, Submission};

/// A request to map a buffer once a submission has finished.
#[derive(Debug)]
pub struct Mapping {
    submission: Submission,
    answer: Receiver<Result<(), wgpu::BufferAsyncError>>,
    /// Wakes a task once there is an answer.
    #[cfg(target_arch = "wasm32")]
    answered: futures_channel::oneshot::Receiver<()>,
    is_mapped: bool,
}

impl Mapping {
    pub fn request(buffer: &wgpu::Buffer, mode: wgpu::MapMode, submission: &Submission) -> Self {
        let (sender, answer) = channel();
        #[cfg(target_arch = "wasm32")]
        let (waker, answered) = futures_channel::oneshot::channel();
        buffer.map_async(mode, .., move |result| {
            _ = sender.send(result);
            #[cfg(target_arch = "wasm32")]
            drop(waker);
        });
        Self {
            submission: submission.clone(),
            answer,
            #[cfg(target_arch = "wasm32")]
            answered,
            is_mapped: false,
        }
    }

    /// Whether [`Mapping::wait`] would return at once.
    pub fn is_ready(&mut self, gpu: &Gpu) -> Result<bool> {
        if !self.is_mapped {
            gpu.device.poll(wgpu::PollType::Poll).map_err(|error| gpu.fail(error))?;
            match self.answer.try_recv() {
                Err(TryRecvError::Empty) => {}
                Ok(Ok(())) => self.is_mapped = true,
                _ => return Err(gpu.fail("it was lost, or would not give a buffer back")),
            }
        }
        Ok(self.is_mapped)
    }

    /// Blocks until the buffer is mapped. In a browser, that has to be so already.
    pub fn wait(&mut self, gpu: &Gpu) -> Result<()> {
        if cfg!(target_arch = "wasm32") {
            return if self.is_ready(gpu)? {
                Ok(())
            } else {
                Err(gpu.fail("a browser cannot block: use the async methods"))
            };
        } else if !self.is_mapped {
            gpu.wait_for(self.submission.clone())?;
            // Another thread's poll may be the one that runs the callback.
            self.answer.recv_timeout(PATIENCE).map_err(|error| gpu.fail(error))?.map_err(|error| gpu.fail(error))?;
            self.is_mapped = true;
        }
        Ok(())
    }

    /// The same for a task, outside [`Gpu::guarded`]. A browser answers from its event loop, so the task yields to that.
    pub async fn settle(&mut self, gpu: &Gpu) -> Result<()> {
        #[cfg(target_arch = "wasm32")]
        let _ = (&mut self.answered).await;
        gpu.guarded(|| self.wait(gpu))
    }
}
