//! The WebAssembly half of the page. It speaks JSON, whose shapes `page/protocol.ts` gives.

mod corpus;
mod example;
mod file;
mod game;
mod gpu_test;
mod reading;
mod view;

use tictally::{Backend, Engine};

/// A worker is one thread, and cannot start another.
fn cpu() -> Engine {
    Engine::new().backend(Backend::Cpu).threads(1)
}
