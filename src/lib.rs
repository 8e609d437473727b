//! Judge tic-tac-toe games in bulk on the GPU, cross-checked by the CPU.
//!
//! An [`Engine`] counts or evaluates an [`Input`]: a file, a stream, text or packed [`Board`]s.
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
//! use tictally::{Board, Engine, Game, Play, Policy, Rules};
//!
//! let engine = Engine::new();
//! let play = Play::new(10_000).seed(1).o_policy(Policy::Perfect);
//! let boards: Vec<Board> = engine.generate(&play)?.games.iter().map(Game::board).collect();
//!
//! let tally = engine.count(&boards, Rules::Lines)?.tally;
//! assert_eq!(tally.x, 0);
//! assert_eq!(tally, engine.simulate(&play)?.tally);
//! # Ok::<(), tictally::Error>(())
//! ```
//!
//! Nothing here prints, exits, installs a signal handler or panics on input. Turn off the default
//! `cli` feature to leave out the command's dependencies; `arrow` brings back Parquet and Arrow input.

#[cfg(target_endian = "big")]
compile_error!("shaders and .npy files see a board as a little-endian word");

mod audit;
mod bench;
mod cpu;
mod diagnosis;
mod engine;
mod error;
mod game;
mod gpu;
mod named;
mod play;
mod read;
mod set_if;
mod simd;
mod sync;
mod threads;
mod verify;
mod write;

pub use diagnosis::{Diagnosis, Problem, Remedy, Setting, SettingValue};
pub use engine::{Backend, Engine, Evaluation, Generated, Report};
pub use error::{Error, RecordError, Result, Warning};
pub use game::{Board, Game, Outcome, Reason, Rules, Tally};
pub use gpu::{Device, Resident, devices};
pub use play::{Play, Policy};
pub use read::{Format, Input, Malformed, Notation, ReadOptions};
pub use simd::SimdLevel;

/// Hooks for this crate's own tests and benchmarks. Any release may change them, and they can make a shader unsound.
#[cfg(feature = "testing")]
pub mod testing {
    pub use crate::engine::Tuning;
    pub use crate::gpu::{GpuTuning, Kernel};
}

/// What the command, the Python package, the benches and the tests need beyond the API above.
/// It is unstable, as is every method hidden from these docs: any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::audit::{Audit, Census};
    pub use crate::bench::{Baseline, Bench, BenchPlan, Comparison, Measurement, Row};
    pub use crate::engine::{Filter, LeftOut, Parsed, Run, Side, Split, Worker};
    pub use crate::error::printable;
    pub use crate::game::solver::{Solution, solve};
    pub use crate::game::{LINES, MALFORMED, Move, cells_of, reference};
    pub use crate::gpu::HOW_TO_GET_AN_ADAPTER;
    pub use crate::play::{Set, agrees_with, all_games};
    pub use crate::read::{Reader, Records, Sniffed, is_read_as_it_lies, plural};
    pub use crate::set_if::SetIf;
    pub use crate::verify::{Interval, Verification};
    pub use crate::write::{Encoder, Target};
}
