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
//! | write a folder of shards | [`Corpus`] |
//! | watch or stop a job | [`Progress`] |
//! | keep boards on the GPU | [`Resident`] |
//! | judge boards in your own `wgpu` buffers | [`Evaluator`] |
//! | check your own evaluator | [`verify::CrossCheck`], [`Shader`] |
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
mod corpus;
mod cpu;
mod engine;
mod gpu;
mod groups;
mod job;
pub mod verify;

/// The Arrow crate whose arrays [`Input::columns`] takes.
#[cfg(feature = "arrow")]
pub use arrow_array;
pub use convert::{Filter, LeftOut, Part, Split};
pub use corpus::{Corpus, Shards};
pub use engine::{AsyncGpu, Backend, Engine, Progress};
pub use gpu::machine::Machine;
pub use gpu::{Evaluator, Resident, Shader, WrongWord, devices, missing_driver};
pub use groups::{Blame, Counts, Grades, Groups, SideResults};
pub use job::Job;
#[doc(inline)]
pub use tictally_formats::{
    Alternative, Array, Arrays, Batch, Class, Details, Device, DeviceLimits, Empty, Format, Input, Malformed, Notation,
    Quoting, RanOn, ReadFlag, Reader, Report, SimdLevel, Sniffed, Target, Verdicts, Wants, Written,
};
#[doc(inline)]
pub use tictally_rules::{
    Board, Error, Game, Grade, Graded, IllegalMove, Illegality, Move, Outcome, Player, Policy, PolicyTable, Position,
    Problem, Rating, Reason, Record, RecordError, Remedy, Result, Rules, Set, Setting, SettingValue, Shares, Solution,
    Strength, Tally, Unseen, Warning, Weakness, cells_of,
};
/// The wgpu that this crate is built with, and whose types [`Evaluator`] takes.
pub use wgpu;

// The examples of these need an engine, which their own crates lack.

/// ```
/// use tictally::{Engine, Files, Input, Reader, Rules};
///
/// let engine = Engine::new();
/// let mut files = Files::find(["samples/shards"])?;
/// let job = engine.job(Rules::Lines)?;
/// while let Some(input) = Input::next_of(&mut files) {
///     job.count(Reader::open(input)?)?;
/// }
/// assert_eq!(job.finish().tally.boards(), 40);
/// # Ok::<(), tictally::Error>(())
/// ```
#[doc(inline)]
pub use tictally_formats::Files;

/// ```
/// use tictally::{Engine, Input, ReadOptions, Rules};
///
/// let input = Input::text("1,1,1,-1,-1,0,0,0,0").options(ReadOptions::new().cells(1, -1, 0));
/// assert_eq!(Engine::new().count(input, Rules::Lines)?.tally.x, 1);
/// # Ok::<(), tictally::Error>(())
/// ```
#[doc(inline)]
pub use tictally_formats::ReadOptions;

/// ```
/// use tictally::{Details, Engine, Filter, Input, Reader, Rules, Wants, Writer};
///
/// let reader = Reader::open(Input::text("id;board\r\n007;XXXOO....\r\n").wants(Wants::new().rows(true)))?;
/// let mut writer = Writer::rows(Vec::new()).verdicts(Details::new());
/// Engine::new().job(Rules::Lines)?.convert(reader, &mut Filter::new(), &mut writer)?;
/// assert_eq!(writer.finish()?.output, b"id;board;verdict\r\n007;XXXOO....;x\r\n");
/// # Ok::<(), tictally::Error>(())
/// ```
#[doc(inline)]
pub use tictally_formats::Writer;

/// ```
/// use tictally::{Engine, Input, Problem, Rules};
///
/// let error = Engine::new().count(Input::text("1 5 8"), Rules::Lines).unwrap_err();
/// let diagnosis = error.diagnosis().unwrap();
/// assert_eq!(diagnosis.problem, Problem::Ambiguous);
/// assert_eq!(diagnosis.remedies[0].choices[1][0].to_string(), "--base 1");
/// ```
#[doc(inline)]
pub use tictally_rules::Diagnosis;

/// ```
/// use tictally::{Engine, Play, Policy};
///
/// let play = Play::new(1000).seed(7).x_policy(Policy::Perfect).o_policy(Policy::Perfect);
/// let engine = Engine::new();
/// let job = engine.job(tictally::Rules::Lines)?;
/// job.simulate(&play)?;
/// assert_eq!(job.finish().tally.draw, 1000);
/// # Ok::<(), tictally::Error>(())
/// ```
#[doc(inline)]
pub use tictally_rules::Play;

/// Hooks for this crate's own tests and benchmarks. Any release may change them, and they can make a shader unsound.
#[cfg(feature = "testing")]
pub mod testing {
    pub use crate::engine::Tuning;
    pub use crate::gpu::{GpuTuning, Kernel};
    pub use tictally_rules::game::reference;
}

/// Has the manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
