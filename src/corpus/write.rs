//! Writing the shards that a folder lacks.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use serde_json::json;
use tictally_formats::parallel::{lock, side_by_side};
use tictally_formats::read::Files;
use tictally_formats::read::manifest::Manifest;
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::play::Policy;

use super::recipe::Corpus;
use super::{players, whole_file};
use crate::engine::Run;

/// Each shard is made on every thread. With a few in hand, those stay busy while one is begun or goes to the disk.
const SHARDS_AT_ONCE: usize = 2;

/// How far a corpus has come. The sides of a split count as one shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shards {
    /// Those that this call wrote.
    pub written: usize,
    /// Those that are left for other workers.
    pub missing: usize,
    /// Those of the whole corpus.
    pub all: usize,
}

pub fn write(run: &Run, corpus: &Corpus, folder: &Path) -> Result<Shards> {
    let failed = |cause| Error::io(folder.display(), cause);
    corpus.check(run)?;
    fs::create_dir_all(folder).map_err(failed)?;
    claim(corpus, folder)?;
    fs::create_dir_all(folder.join("data")).map_err(failed)?;

    let is_missing = |&number: &usize| !corpus.names(number).iter().all(|name| folder.join(name).is_file());
    let all = corpus.shard_count();
    let (first, step) = corpus.worker;
    let written = for_each_shard(run, (first..all).step_by(step).filter(is_missing), |number| {
        let names = corpus.names(number);
        let mut drafts = Vec::new();
        for name in &names {
            drafts.push((folder.join(name).display().to_string(), whole_file::draft(folder, name)?));
        }
        for (draft, name) in corpus.write_shard(run, number, drafts)?.into_iter().zip(names) {
            whole_file::publish(draft, &folder.join(name))?;
        }
        Ok(())
    })?;
    whole_file::clear_drafts(folder).map_err(failed)?;
    Ok(Shards { written: written.len(), missing: (0..all).filter(is_missing).count(), all })
}

/// Does `work` on each of `numbers`, side by side and in no order. After an error no other is begun.
pub(super) fn for_each_shard<T: Send>(
    run: &Run,
    numbers: impl Iterator<Item = usize> + Send,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let waiting = Mutex::new(Some(numbers));
    let serve = |_| {
        let taken = std::iter::from_fn(|| lock(&waiting).as_mut()?.next());
        taken.map(&work).collect::<Result<Vec<T>>>().inspect_err(|_| *lock(&waiting) = None)
    };
    let mut results = Vec::new();
    for done in side_by_side(0..SHARDS_AT_ONCE.min(run.threads), serve) {
        results.extend(done?);
    }
    Ok(results)
}

/// Makes `folder` that of `corpus`, or fails if it is another's.
fn claim(corpus: &Corpus, folder: &Path) -> Result<()> {
    let refuse = |cause: String| {
        Error::input(&folder.to_string_lossy(), Diagnosis::new(Problem::BadOptions, cause).advise("name a new folder"))
    };
    // In this order, since another worker may be starting too. Its manifest comes before its shards.
    let is_empty = Files::find([folder])
        .is_err_and(|error| error.diagnosis().is_some_and(|why| why.problem == Problem::NoRecords));
    if !is_empty && Manifest::find(folder)?.is_none() {
        return Err(refuse("it holds other files, which a corpus would hide from its readers".into()));
    }
    let ours = corpus.manifest();
    whole_file::write_once(folder, Manifest::NAME, &format!("{:#}\n", json!(ours)))?;
    let theirs = json!(Manifest::find(folder)?.map(|manifest| manifest.recipe));
    for (key, value) in json!(ours.recipe).as_object().into_iter().flatten() {
        if theirs[key] != *value {
            return Err(refuse(format!("it holds another corpus, whose `{key}` is {} and not {value}", theirs[key])));
        }
    }
    for (policy, name) in corpus.play.policies.into_iter().zip(players::NAMES) {
        if let Policy::Table(table) = policy {
            let lines = players::to_lines(table);
            whole_file::write_once(folder, name, &lines)?;
            let path = folder.join(name);
            if fs::read(&path).map_err(|cause| Error::io(path.display(), cause))? != lines.as_bytes() {
                return Err(refuse(format!("it holds another corpus, whose player is that in {name}")));
            }
        }
    }
    Ok(())
}
