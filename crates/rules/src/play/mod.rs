//! Synthetic games: what a seed means, and what it should lead to.
//!
//! `docs/reference.md` defines the stream. The kernels in `cpu` and `shaders` must match
//! [`Plan::game`] bit for bit, for good.

pub mod alias;
mod enumerate;
mod exact;
pub mod numbered;
mod plan;
mod policy;
mod rating;
pub mod table;
pub mod threefry;
mod tree;

pub use enumerate::{Set, open_positions};
pub use plan::{CHOICES, COINS, CUT, Plan, STREAMS};
pub use policy::{Play, Policy};
pub use rating::{Rating, Shares, Strength, Weakness};
pub use table::{PolicyTable, Unseen};
