//! The flags that several commands share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tictally::{Backend, Engine, Error, Filter, Play, Policy, Rules, SimdLevel};

use crate::numbers;
use crate::output::{Output, extension};
use crate::read_flags::ReadFlags;
use crate::set_if::SetIf;

/// A parser for one of the library's enums, whose names then show in help and completions.
pub fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse())
}

#[derive(Args)]
#[group(skip)]
pub struct RulesFlag {
    /// Which boards are invalid: only the impossible ones, or all that no legal game reaches
    #[arg(long, default_value_t, value_parser = one_of(Rules::ALL, Rules::name))]
    pub rules: Rules,
}

/// Extensions under which plain text would be of no use.
const NOT_TEXT: &[&str] = &[
    "npy", "npz", "parquet", "arrow", "feather", "svg", "png", "jpg", "jpeg", "pdf", "html", "htm", "xlsx", "xls",
    "xml", "yaml", "yml",
];

#[derive(Args)]
#[group(skip)]
pub struct OutputFlag {
    /// Write to FILE, which is replaced only if all goes well; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl OutputFlag {
    /// Opens the output of a command that reads `inputs`, and writes little.
    pub fn open(&self, inputs: &[PathBuf]) -> tictally::Result<Output> {
        self.expect_text()?;
        Output::create(self.output.as_deref(), inputs, 1)
    }

    /// Refuses a name that promises a binary format, a picture or a document.
    pub fn expect_text(&self) -> tictally::Result<()> {
        let extension = self.format_extension();
        if NOT_TEXT.contains(&extension.as_str()) {
            return Err(tictally::Error::options(format!("this writes text, not .{extension}: name a text file")));
        }
        Ok(())
    }

    /// Whether its name asks for what `--json` does.
    pub fn is_json(&self) -> bool {
        self.format_extension() == "json"
    }

    /// The extension that names the output's format, under any that names its compression.
    pub fn format_extension(&self) -> String {
        let path = self.output.clone().unwrap_or_default();
        extension(&if matches!(extension(&path).as_str(), "gz" | "zst") { path.with_extension("") } else { path })
    }
}

#[derive(Args)]
#[group(skip)]
pub struct GradeFlag {
    /// Grade the proposed next move in COLUMN: best, mistake, illegal or malformed
    #[arg(long, value_name = "COLUMN")]
    pub grade: Option<String>,
}

#[derive(Args)]
#[group(skip)]
pub struct TrainingFlags {
    /// Write a record for each move: game, ply, board, to_move, action, value, best, result
    #[arg(long)]
    pub positions: bool,
    /// Write each record's eight rotations and reflections
    #[arg(long)]
    pub symmetries: bool,
}

impl TrainingFlags {
    pub fn filter(&self) -> Filter {
        Filter::new().positions(self.positions).symmetries(self.symmetries)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Files, folders or quoted globs: text, NumPy, Parquet or Arrow; `-` or none is stdin
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read TEXT, before any files; may be repeated
    #[arg(short = 'e', long = "text", value_name = "TEXT", allow_hyphen_values = true)]
    pub texts: Vec<String>,
    #[command(flatten)]
    pub read: ReadFlags,
}

impl InputFlags {
    pub fn names_none(&self) -> bool {
        self.files.is_empty() && self.texts.is_empty()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Where it runs")]
pub struct EngineFlags {
    /// `auto` starts on the CPU, and adds a hardware GPU to a long simulation; `gpu` never falls back
    #[arg(long, default_value_t, value_parser = one_of(Backend::ALL, Backend::name))]
    pub backend: Backend,
    /// The adapter, by its name, index or PCI bus id in `tictally devices`; repeat it, or say `all`, to share the job among several
    #[arg(long, value_name = "NAME|INDEX|all", hide_short_help = true)]
    device: Vec<String>,
    /// Refuse a software adapter
    #[arg(long, hide_short_help = true)]
    require_hardware: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", hide_short_help = true, value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// The CPU's instruction set [default: the best it has]
    #[arg(long, value_name = "LEVEL", hide_short_help = true, value_parser = one_of(SimdLevel::ALL, SimdLevel::name))]
    simd: Option<SimdLevel>,
}

impl EngineFlags {
    pub fn engine(&self) -> Engine {
        Engine::new()
            .backend(self.backend)
            .require_hardware(self.require_hardware)
            .devices(&self.device)
            .set_if(self.threads.map(usize::from), Engine::threads)
            .set_if(self.simd, Engine::simd)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games")]
pub struct PlayFlags {
    /// The seed
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = numbers::count, allow_negative_numbers = true)]
    seed: u64,
    /// The number of the first game
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = numbers::count, allow_negative_numbers = true)]
    start: u64,
    /// How X plays: random, perfect, mixed:P for perfect with probability P at each move, or a FILE with a player's table
    #[arg(long, value_name = "POLICY", default_value = "random")]
    x_policy: PathBuf,
    /// How O plays
    #[arg(long, value_name = "POLICY", default_value = "random")]
    o_policy: PathBuf,
    /// The share of games that are cut at a random earlier move
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = numbers::probability, allow_negative_numbers = true)]
    unfinished: f64,
}

impl PlayFlags {
    /// X's and O's, as they were named.
    pub fn policies(&self) -> [PathBuf; 2] {
        [self.x_policy.clone(), self.o_policy.clone()]
    }

    pub fn play<'t>(&self, games: u64, [x, o]: [Policy<'t>; 2]) -> Play<'t> {
        Play::new(games).seed(self.seed).start(self.start).x_policy(x).o_policy(o).unfinished(self.unfinished)
    }
}
