//! A player as the flags name it: a word, or a file with a table.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tictally::{Backend, Engine, Error, Policy, PolicyTable, Result, Rules, Unseen, Wants};
use tictally_rules::errors::printable;

use crate::flags::one_of;
use crate::inputs::Inputs;
use crate::read_flags::ReadFlags;
use crate::set_if::SetIf;
use crate::stderr::say;
use crate::summary;

/// A masked softmax leaves a smaller share than this on taken cells.
const LEAST_SHOWN: f64 = 0.00005;

#[derive(clap::Args)]
#[command(next_help_heading = "A player's table")]
pub struct TableFlags {
    /// How it plays where it has no weight [default: such a position is an error]
    #[arg(long, value_parser = one_of(Unseen::ALL, Unseen::name))]
    unseen: Option<Unseen>,
    #[command(flatten)]
    read: ReadFlags<true>,
}

#[derive(Clone)]
pub enum PlayerFlag {
    Word(Policy<'static>),
    Table(PolicyTable),
}

impl PlayerFlag {
    pub fn policy(&self) -> Policy<'_> {
        match self {
            Self::Word(policy) => *policy,
            Self::Table(table) => Policy::Table(table),
        }
    }
}

impl TableFlags {
    /// X and O. A table that plays both is read once, since it may come through a pipe.
    pub fn players(&self, [x_name, o_name]: &[PathBuf; 2]) -> Result<[PlayerFlag; 2]> {
        let with_note = |name: &PathBuf| {
            self.player(name).inspect(|player| {
                if let PlayerFlag::Table(table) = player
                    && table.illegal_share() >= LEAST_SHOWN
                {
                    let share = 100.0 * table.illegal_share();
                    let name = printable(&name.to_string_lossy());
                    say(format_args!("note: {share:.2}% of the weight in {name} is on taken cells, and was dropped"));
                }
            })
        };
        let x = with_note(x_name)?;
        let o = if o_name == x_name { x.clone() } else { with_note(o_name)? };
        if let (PlayerFlag::Word(_), PlayerFlag::Word(_), Some(flag)) = (&x, &o, self.read.given.first()) {
            return Err(Error::options(format!(
                "--{flag} says how a player's table is read, and neither player is one: leave it out"
            )));
        }
        Ok([x, o])
    }

    pub fn player(&self, name: &Path) -> Result<PlayerFlag> {
        let no_word = match name.to_string_lossy().parse() {
            Ok(policy) => return Ok(PlayerFlag::Word(policy)),
            Err(no_word) => no_word,
        };
        let engine = Engine::new().backend(Backend::Cpu);
        let files = [PathBuf::from(name)];
        let job = engine.job(Rules::XFirst)?;
        let mut table = PolicyTable::new().set_if(self.unseen, PolicyTable::unseen);
        let mut inputs = Inputs::of_files(&files, self.read.options.clone());
        inputs.wants = Wants::new().player();
        inputs.for_each(|reader| job.read_player(reader, &mut table)).map_err(|error| match error {
            Error::Io { cause, .. } if cause.kind() == ErrorKind::NotFound && !name.exists() => no_word,
            error => error,
        })?;
        summary::tell(&job.finish());
        Ok(PlayerFlag::Table(table))
    }
}
