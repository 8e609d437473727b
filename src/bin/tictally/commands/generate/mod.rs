mod folder;

use std::path::Path;

use tictally::{Corpus, Error, Result, Rules, Set, Target};

use self::folder::FolderFlags;
use crate::corpus::{self, CorpusFlags};
use crate::flags::{EngineFlags, PlayFlags, TrainingFlags, one_of};
use crate::player::{PlayerFlag, TableFlags};
use crate::progress::{self, Work};
use crate::set_if::SetIf;
use crate::stderr::say;
use crate::{numbers, summary};

/// Write a synthetic corpus
///
/// A game depends only on its number, the seed and the policies. Unless told otherwise, games are written as pairs, boards as lines and positions as csv.
///
/// With -o FOLDER/ it writes Parquet shards and a manifest. The same command then finishes a run that was stopped, and `audit` proves the folder whole.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally generate --games 1M --seed 7 --o-policy mixed:0.8 -o games.csv.zst")]
pub struct Generate {
    /// How many games to play, such as 5000, 10M or 1e9
    #[arg(long, value_name = "N", required_unless_present = "all", value_parser = numbers::count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Write a whole set instead
    #[arg(long, value_name = "SET", conflicts_with_all = ["games", "PlayFlags"], value_parser = one_of(Set::ALL, Set::name))]
    all: Option<Set>,
    #[command(flatten)]
    corpus: CorpusFlags,
    #[command(flatten)]
    training: TrainingFlags,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        if let Some(folder) = self.corpus.output.output.as_deref().filter(|path| folder::is_folder(path)) {
            return self.write_folder(folder);
        }
        if self.folder.are_given() {
            return Err(Error::options("shards and the sides of a split go into a folder: name one, as in -o corpus/"));
        }
        let has_moves = matches!(self.all, None | Some(Set::Games));
        let usual = if has_moves { Target::Pairs } else { Target::Line };
        let target = self.corpus.target(Some(if self.training.positions { Target::Csv } else { usual }))?;
        if self.all == Some(Set::Masks) && target != Target::Npy {
            return Err(Error::options(
                "only a packed array can hold masks that overlap: give -o masks.npy, or --to npy",
            ));
        }
        let mut filter = self.training.filter();
        let engine = self.engine.engine();
        let games = self.games.unwrap_or(0);
        let players = self.tables.players(&self.play.policies())?;
        let play = self.play.play(games, players.each_ref().map(PlayerFlag::policy));
        let output = self.corpus.open(&self.play.policies(), &engine)?;
        let work = if output.is_terminal() { Work::Hidden } else { Work::Items(games) };
        let job = engine.job(Rules::Lines)?;
        let mut writer = corpus::writer(output, target)?;
        match self.all {
            Some(set) => job.write_set(set, &mut filter, &mut writer)?,
            None => progress::show(&engine, || work, || job.write_games(&play, &mut filter, &mut writer))?,
        }
        summary::warn(&job.finish());
        corpus::finish(writer).map(drop)
    }

    fn write_folder(&self, folder: &Path) -> Result<()> {
        let games = self.games.ok_or_else(|| Error::options("a whole set goes into one file: name that with -o"))?;
        let engine = self.engine.engine();
        let players = self.tables.players(&self.play.policies())?;
        let corpus = Corpus::new(self.play.play(games, players.each_ref().map(PlayerFlag::policy)))
            .set_if(self.corpus.to, Corpus::target)
            .positions(self.training.positions)
            .symmetries(self.training.symmetries);
        let corpus = self.folder.apply(corpus);
        let job = engine.job(Rules::Lines)?;
        let work = || Work::Items(games / self.folder.workers());
        let shards = progress::show(&engine, work, || job.write_corpus(&corpus, folder))?;
        summary::warn(&job.finish());
        say(folder::account(folder, shards));
        Ok(())
    }
}
