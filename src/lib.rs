//! Judge tic-tac-toe games in bulk on the GPU, cross-checked by the CPU.
//!
//! An [`Engine`] counts an [`Input`]: a file, a stream, text or packed [`Board`]s.
//! The format is detected, and a record that cannot be read is an [`Error`] with its place.
//!
//! ```
//! use tictally::{Engine, Input, Rules};
//!
//! let report = Engine::new().count(Input::path("samples/games.txt"), Rules::XFirst)?;
//! assert_eq!((report.tally.boards(), report.tally.invalid), (200, 0));
//! # Ok::<(), tictally::Error>(())
//! ```
//!
//! It also makes games. Each is a function of its number and the seed, on any back end.
//!
//! ```
//! use tictally::{Engine, Play, Policy, Rules};
//!
//! let engine = Engine::new();
//! let job = engine.job(Rules::Lines)?;
//! job.simulate(&Play::new(10_000).seed(1).o_policy(Policy::Perfect))?;
//! assert_eq!(job.finish().tally.x, 0);
//! # Ok::<(), tictally::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | play or solve one board | [`Board`], [`Game`] |
//! | go through an input's records, with their places | [`Reader`] |
//! | total several inputs, or stream verdicts | [`Job`] |
//! | read a folder or a glob | [`Files`] |
//! | total by group, or grade moves | [`Groups`] |
//! | play or rate your own player | [`PolicyTable`], [`Policy::rate`] |
//! | write or filter a corpus | [`Writer`], [`Filter`] |
//! | watch or stop a job | [`Progress`] |
//! | keep boards on the GPU | [`Resident`] |
//! | use the GPU in a browser | [`AsyncGpu`] |
//! | check a corpus, a GPU or its speed | [`audit`], [`verify`], [`mod@bench`] |
//!
//! Nothing here prints, exits, installs a signal handler or panics on input. A panic in a driver or a decoder becomes an
//! error, and a panic hook keeps it from being printed; all other panics go to the hook that was there before.
//!
//! | feature | adds |
//! |---|---|
//! | `cli` (default) | the command, and `arrow` |
//! | `arrow` | Parquet and Arrow |
//! | `serde` | `Serialize` and `Deserialize` for [`Board`], [`Game`] and [`Player`] |

#![warn(missing_docs)]

#[cfg(target_endian = "big")]
compile_error!("shaders and .npy files see a board as a little-endian word");

pub mod audit;
pub mod bench;
mod convert;
mod cpu;
mod diagnosis;
mod engine;
mod error;
mod game;
mod gpu;
mod groups;
mod job;
mod machine;
mod named;
mod play;
mod printable;
mod read;
mod report;
mod sequencer;
mod simd;
mod sync;
mod threads;
mod unwind;
pub mod verify;
mod write;

/// The Arrow crate whose arrays [`Input::columns`] takes.
#[cfg(feature = "arrow")]
pub use arrow_array;
pub use convert::{Filter, LeftOut, Part, Split};
pub use diagnosis::{Diagnosis, Problem, Remedy, Setting, SettingValue};
pub use engine::{AsyncGpu, Backend, Class, Details, Engine, Progress, Verdicts};
pub use error::{Error, RecordError, Result, Warning};
pub use game::solver::Solution;
pub use job::Job;
pub use report::{RanOn, Report};

pub use game::{
    Board, Game, Grade, Graded, IllegalMove, Illegality, Move, Outcome, Player, Position, Reason, Record, Rules, Tally,
    cells_of,
};
pub use gpu::{Device, DeviceLimits, Resident, WrongWord, devices, missing_driver};
pub use groups::{Blame, Counts, Grades, Groups, SideResults};
pub use machine::Machine;
pub use play::{Play, Policy, PolicyTable, Rating, Set, Shares, Strength, Unseen, Weakness};
pub use read::{
    Alternative, Batch, Empty, Files, Format, Input, Malformed, Notation, Quoting, ReadFlag, ReadOptions, Reader,
    Sniffed, Wants,
};
pub use simd::SimdLevel;
pub use write::{Array, Arrays, Target, Writer, Written};

/// Hooks for this crate's own tests and benchmarks. Any release may change them, and they can make a shader unsound.
#[cfg(feature = "testing")]
pub mod testing {
    pub use crate::engine::Tuning;
    pub use crate::game::reference;
    pub use crate::gpu::{GpuTuning, Kernel};
}

/// Has the manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
