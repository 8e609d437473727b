//! Measuring this machine's GPUs and CPU. Every timed result is checked.

mod adapter;
mod baseline;
mod compare;
mod contention;
mod cpu_rows;
mod data;
mod gpu_rows;
mod lineup;
mod measurement;
mod race;
mod report;
mod row;
mod saved;
mod sweep;

pub use adapter::AdapterFacts;
pub use baseline::Baseline;
pub use lineup::{Entrant, EntrantRow, Lineup};
pub use measurement::Measurement;
pub use report::{Bench, ComparedRow, Comparison};
pub use row::Row;
pub use saved::SavedRun;
pub use sweep::BenchPlan;
