//! The flags for a corpus that is a folder.

use std::path::{Path, is_separator};

use tictally::{Corpus, Shards};
use tictally_rules::errors::printable;

use crate::numbers::{self, plural};
use crate::set_if::SetIf;

#[derive(clap::Args)]
#[command(next_help_heading = "A folder of shards (-o FOLDER/)")]
#[command(group = clap::ArgGroup::new("sides").multiple(true))]
pub struct FolderFlags {
    /// The games that go into each shard [default: 10M]
    #[arg(long, value_name = "N", value_parser = numbers::count)]
    shard_games: Option<u64>,
    /// Write only every Nth shard from number I, counted from 0
    #[arg(long, value_name = "I/N", value_parser = worker)]
    worker: Option<(usize, usize)>,
    /// Put this share of the symmetry classes into test shards [default: 0.1 with --validation]
    #[arg(long, value_name = "P", group = "sides", value_parser = numbers::probability)]
    holdout: Option<f64>,
    /// Put this share of them into validation shards
    #[arg(long, value_name = "SHARE", group = "sides", value_parser = numbers::probability)]
    validation: Option<f64>,
    /// Pick another split
    #[arg(long, value_name = "S", requires = "sides", value_parser = numbers::count)]
    split_seed: Option<u64>,
}

fn worker(text: &str) -> Result<(usize, usize), &'static str> {
    let parse = || {
        let (index, count) = text.split_once('/')?;
        Some((index.parse().ok()?, count.parse().ok()?))
    };
    parse()
        .filter(|(index, count)| index < count)
        .ok_or("give this worker's number from 0 and how many there are, such as 0/4")
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

impl FolderFlags {
    pub fn are_given(&self) -> bool {
        self.shard_games.is_some() || self.worker.is_some() || self.holdout.is_some() || self.validation.is_some()
    }

    pub fn workers(&self) -> u64 {
        self.worker.map_or(1, |(_, count)| count as u64)
    }

    pub fn apply<'t>(&self, corpus: Corpus<'t>) -> Corpus<'t> {
        corpus
            .set_if(self.shard_games, Corpus::shard_games)
            .set_if(self.worker, |corpus, (index, count)| corpus.worker(index, count))
            .set_if(self.holdout, Corpus::holdout)
            .set_if(self.validation, Corpus::validation)
            .set_if(self.split_seed, Corpus::split_seed)
    }
}

pub fn account(folder: &Path, Shards { written, missing, all, .. }: Shards) -> String {
    let folder = printable(&folder.to_string_lossy());
    let state = if missing == 0 { format!("has all {all}") } else { format!("still lacks {missing} of {all}") };
    format!("wrote {}, and {folder} {state}", plural(written as u64, "shard"))
}
