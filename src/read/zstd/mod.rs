//! zstd, by the reference library where C can be compiled, and else by a Rust one.

#[cfg(target_arch = "wasm32")]
mod portable;
#[cfg(not(target_arch = "wasm32"))]
mod reference;

#[cfg(target_arch = "wasm32")]
pub use portable::{decoder, frame_length, unpack};
#[cfg(not(target_arch = "wasm32"))]
pub use reference::{decoder, frame_length, unpack};
