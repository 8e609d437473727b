//! What a corpus is made of, and so what each of its shards holds.

use std::io::{Seek, Write};

use tictally_formats::read::manifest::{Manifest, Recipe, Shard};
use tictally_formats::write::{Target, Writer};
use tictally_rules::errors::{Error, Result};
use tictally_rules::play::{Play, Policy};

use crate::convert::{Filter, Part, Split, write_sides};
use crate::engine::Run;

/// As many as five digits can count.
const MOST_SHARDS: u64 = 99_999;

/// The recipe for a folder of shards, which [`Job::write_corpus`](crate::Job::write_corpus) writes.
///
/// ```
/// use tictally::{Corpus, Engine, Input, Play, Rules, Target};
///
/// let folder = tempfile::tempdir()?;
/// let corpus = Corpus::new(Play::new(2500).seed(7)).target(Target::Csv).shard_games(1000);
/// let engine = Engine::new();
/// assert_eq!(engine.job(Rules::Lines)?.write_corpus(&corpus, folder.path())?.written, 3);
/// assert_eq!(engine.count(Input::path(folder.path()), Rules::Lines)?.tally.boards(), 2500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Corpus<'t> {
    pub(super) play: Play<'t>,
    pub(super) target: Target,
    shard_games: u64,
    positions: bool,
    symmetries: bool,
    holdout: Option<f64>,
    validation: Option<f64>,
    split_seed: u64,
    /// The first shard to write, and the step to the next.
    pub(super) worker: (usize, usize),
}

impl<'t> Corpus<'t> {
    /// The games of `play` in Parquet, ten million to a shard.
    pub fn new(play: Play<'t>) -> Self {
        Self {
            play,
            target: Target::Parquet,
            shard_games: 10_000_000,
            positions: false,
            symmetries: false,
            holdout: None,
            validation: None,
            split_seed: 0,
            worker: (0, 1),
        }
    }

    /// Sets the format of the shards.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Sets how many games go into each shard, or into its sides together.
    pub fn shard_games(self, shard_games: u64) -> Self {
        Self { shard_games, ..self }
    }

    /// Sets whether each game gives a [`Position`](crate::Position) for each move, in place of itself.
    pub fn positions(self, positions: bool) -> Self {
        Self { positions, ..self }
    }

    /// Sets whether each record gives its eight images.
    pub fn symmetries(self, symmetries: bool) -> Self {
        Self { symmetries, ..self }
    }

    /// Adds a test side, as [`Split::holdout`] picks it.
    pub fn holdout(self, holdout: f64) -> Self {
        Self { holdout: Some(holdout), ..self }
    }

    /// Adds a validation side, as [`Split::validation`] picks it. The holdout is then a tenth, unless it is set.
    pub fn validation(self, validation: f64) -> Self {
        Self { validation: Some(validation), ..self }
    }

    /// Picks another split than that of seed 0.
    pub fn split_seed(self, split_seed: u64) -> Self {
        Self { split_seed, ..self }
    }

    /// Writes only every `count`th shard, from number `index` on. It is no part of the recipe.
    pub fn worker(self, index: usize, count: usize) -> Self {
        Self { worker: (index, count), ..self }
    }

    /// That of `manifest`, whose players are `policies`.
    pub(super) fn of_manifest(manifest: &Manifest, [x, o]: [Policy<'t>; 2]) -> Result<Self> {
        let recipe = &manifest.recipe;
        let play = Play::new(recipe.games).start(recipe.start).seed(recipe.seed).unfinished(recipe.unfinished);
        Ok(Self::new(play.x_policy(x).o_policy(o))
            .target(manifest.target()?)
            .shard_games(recipe.shard_games)
            .positions(recipe.positions)
            .symmetries(recipe.symmetries)
            .holdout(recipe.holdout)
            .validation(recipe.validation)
            .split_seed(recipe.split_seed))
    }

    pub(super) fn manifest(&self) -> Manifest {
        let Play { games, start, seed, policies, unfinished, .. } = self.play;
        let [x_policy, o_policy] = policies.map(|policy| policy.to_string());
        let recipe = Recipe {
            games,
            start,
            seed,
            x_policy,
            o_policy,
            unfinished,
            positions: self.positions,
            symmetries: self.symmetries,
            holdout: self.share(Part::Test),
            validation: self.share(Part::Validation),
            split_seed: self.split_seed,
            format: self.target.name().into(),
            shard_games: self.shard_games,
        };
        let mut shards = Vec::new();
        for part in self.parts() {
            for number in 0..self.shard_count() {
                let Play { start, games, .. } = self.games_of(number);
                shards.push(Shard { name: self.name(part, number), start, games });
            }
        }
        Manifest { tictally: env!("CARGO_PKG_VERSION").into(), recipe, shards }
    }

    /// Fails if it could not be written, before anything has been.
    pub(super) fn check(&self, run: &Run) -> Result<()> {
        let least = self.play.games.div_ceil(MOST_SHARDS).max(1);
        if self.shard_games < least {
            return Err(Error::options(format!(
                "a corpus has at most 99,999 shards: put {least} games or more into each"
            )));
        }
        let (index, count) = self.worker;
        if index >= count {
            return Err(Error::options(format!("there is no worker {index} of {count}: count them from 0")));
        }
        self.play.check()?;
        self.split().check()?;
        let mut no_games = *self;
        no_games.play.games = 0;
        no_games.write_shard(run, 0, self.parts().iter().map(|_| (String::new(), std::io::empty()))).map(drop)
    }

    fn share(&self, part: Part) -> f64 {
        let holdout = self.holdout.or(self.validation.and(Some(Split::USUAL_HOLDOUT))).unwrap_or(0.0);
        let validation = self.validation.unwrap_or(0.0);
        match part {
            Part::Test => holdout,
            Part::Validation => validation,
            Part::Train => 1.0 - (holdout + validation),
        }
    }

    fn split(&self) -> Split {
        let shares = Split::new(Part::Train).holdout(self.share(Part::Test)).validation(self.share(Part::Validation));
        shares.seed(self.split_seed)
    }

    /// The sides that it has.
    pub(super) fn parts(&self) -> Vec<Part> {
        Part::ALL.iter().copied().filter(|&part| self.share(part) > 0.0).collect()
    }

    pub(super) fn shard_count(&self) -> usize {
        self.play.games.div_ceil(self.shard_games).max(1) as usize
    }

    fn name(&self, part: Part, number: usize) -> String {
        format!("data/{part}-{number:05}-of-{:05}.{}", self.shard_count(), self.target.extension())
    }

    /// The files of shard `number`, one for each side.
    pub(super) fn names(&self, number: usize) -> Vec<String> {
        self.parts().into_iter().map(|part| self.name(part, number)).collect()
    }

    fn games_of(&self, number: usize) -> Play<'t> {
        let before = number as u64 * self.shard_games;
        let mut play = self.play;
        play.start += before;
        play.games = self.shard_games.min(play.games - before);
        play
    }

    /// Writes shard `number` to `outputs`, which are a name and a file for each side, and gives those back.
    pub(super) fn write_shard<W: Write + Seek + Send>(
        &self,
        run: &Run,
        number: usize,
        outputs: impl IntoIterator<Item = (String, W)>,
    ) -> Result<Vec<W>> {
        let writers = outputs.into_iter().map(|(name, output)| Writer::seekable(output, self.target).named(name));
        let mut writers: Vec<_> = self.parts().into_iter().zip(writers).collect();
        let mut filter = Filter::new().positions(self.positions).symmetries(self.symmetries);
        write_sides(run, &self.games_of(number), &mut filter, self.split(), &mut writers)?;
        writers.into_iter().map(|(_, writer)| Ok(writer.finish()?.output)).collect()
    }
}
