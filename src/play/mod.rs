//! Synthetic games: what a seed means, and what it should lead to.
//!
//! `docs/generating.md` defines the stream. The kernels in `cpu` and `shaders` must match
//! [`Plan::game`] bit for bit, for good.

mod enumerate;
mod exact;
mod plan;
mod policy;
pub mod threefry;

pub use enumerate::Set;
pub use plan::{CHOICES, COINS, CUT, Plan, STREAMS};
pub use policy::{Play, Policy};
