//! Totals for each value of some columns, with grades and one side's results.

mod counts;
mod job;
mod order;

pub use counts::{Blame, Counts, Grades, SideResults};
pub use job::Groups;
