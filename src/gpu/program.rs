//! Joining a user's WGSL with the loop that calls it.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use tictally_formats::parallel::lock;

pub const HARNESS: &str = concat!(include_str!("../../shaders/job.wgsl"), include_str!("../../shaders/yours.wgsl"));
/// All that the harness declares outside its functions.
pub const OUR_NAMES: [&str; 13] = [
    "WORKGROUP_SIZE",
    "Job",
    "job",
    "totals",
    "Counts",
    "workgroup_totals",
    "add_to_workgroup",
    "add_to_totals",
    "boards",
    "codes",
    "STORES_CODES",
    "count_board",
    "main",
];
/// The language's own names that the harness uses. A user's declaration would take their place.
pub const BUILT_INS: [&str; 10] =
    ["array", "atomic", "atomicAdd", "atomicLoad", "bool", "u32", "vec2", "vec3", "vec4", "workgroupBarrier"];

/// The whole text, and the names in it that the host has to know.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub source: String,
    pub entry_point: String,
    pub stores_codes: String,
}

impl Program {
    /// The user's `source` and then the harness, whose names get a prefix that is nowhere in `source`.
    pub fn around(source: &str) -> Self {
        let mut prefix = String::from("tictally_");
        while source.contains(&prefix) {
            prefix.insert(0, 't');
        }
        let mut joined = format!("{source}\n");
        for piece in HARNESS.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
            if OUR_NAMES.contains(&word) {
                joined += &prefix;
            }
            joined += piece;
        }
        Self { source: joined, entry_point: format!("{prefix}main"), stores_codes: format!("{prefix}STORES_CODES") }
    }

    /// Keeps it for the life of the process, as the pipelines are that are made of it.
    pub fn keep(self) -> &'static Self {
        static KEPT: LazyLock<Mutex<HashSet<&'static Program>>> = LazyLock::new(Mutex::default);
        let mut kept = lock(&KEPT);
        let program = kept.get(&self).copied().unwrap_or_else(|| Box::leak(Box::new(self)));
        kept.insert(program);
        program
    }
}
