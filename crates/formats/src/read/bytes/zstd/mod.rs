//! zstd, by the reference library where C can be compiled, and else by a Rust one.

mod frame;
#[cfg(target_arch = "wasm32")]
mod portable;
#[cfg(not(target_arch = "wasm32"))]
mod reference;

pub use frame::{frame_length, names_no_dictionary};
#[cfg(target_arch = "wasm32")]
pub use portable::{decoder, unpack};
#[cfg(not(target_arch = "wasm32"))]
pub use reference::{decoder, unpack};
