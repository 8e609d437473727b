//! Totals for each value of some columns, with grades and one side's results.

mod counter;
mod counts;
mod order;
mod rows;
mod table;

pub use counts::{Blame, Counts, Grades, SideResults};
pub use table::Groups;
