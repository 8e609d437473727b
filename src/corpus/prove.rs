//! Playing a recipe again, and comparing every shard with it.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use serde::Serialize;
use tictally_formats::read::Files;
use tictally_formats::read::manifest::Manifest;
use tictally_formats::write::hold_the_same;
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::play::{Policy, PolicyTable};

use super::players;
use super::recipe::Corpus;
use super::write::for_each_shard;
use crate::engine::Run;

/// How the shards of a corpus compare with its recipe. Both fields are nothing if there is no manifest.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// The files that were compared.
    pub shards_checked: Option<u64>,
    /// The names of those that differ, as the manifest has them. With several corpora, each starts with its folder.
    pub shards_wrong: Option<Vec<String>>,
}

/// The proof of the corpora in `folders`.
pub fn prove(run: &Run, folders: &[impl AsRef<Path>]) -> Result<Proof> {
    let mut proof = Proof::default();
    for folder in folders.iter().map(AsRef::as_ref) {
        for (name, is_right) in compare(run, folder)? {
            *proof.shards_checked.get_or_insert(0) += 1;
            let name = if folders.len() > 1 { folder.join(name).display().to_string() } else { name };
            proof.shards_wrong.get_or_insert_default().extend((!is_right).then_some(name));
        }
    }
    Ok(proof)
}

/// The name of each file, and whether it holds what the recipe gives.
fn compare(run: &Run, folder: &Path) -> Result<Vec<(String, bool)>> {
    let refuse = |cause| {
        let name = folder.join(Manifest::NAME);
        Error::input(&name.to_string_lossy(), Diagnosis::new(Problem::Changed, cause).advise("restore it"))
    };
    let manifest = Manifest::find(folder)?.ok_or_else(|| refuse("it is gone"))?;
    let words = [&manifest.recipe.x_policy, &manifest.recipe.o_policy];
    let table =
        |side: usize| (words[side] == "table").then(|| players::read(&folder.join(players::NAMES[side]))).transpose();
    let tables: [Option<PolicyTable>; 2] = [table(0)?, table(1)?];
    let policy =
        |side: usize| tables[side].as_ref().map_or_else(|| words[side].parse(), |table| Ok(Policy::Table(table)));
    let corpus = Corpus::of_manifest(&manifest, [policy(0)?, policy(1)?])?;
    corpus.check(run)?;
    // Readers go by the list, so it has to be the recipe's too.
    if corpus.manifest().shards.iter().collect::<HashSet<_>>() != manifest.shards.iter().collect() {
        return Err(refuse("its shards are not those of its recipe"));
    }

    let compared = for_each_shard(run, 0..corpus.shard_count(), |number| {
        let scratch = format!("a temporary file in {}", std::env::temp_dir().display());
        let names = corpus.names(number);
        let mut outputs = Vec::new();
        for _ in &names {
            outputs.push((scratch.clone(), tempfile::tempfile().map_err(|cause| Error::io(&scratch, cause))?));
        }
        let mut compared = Vec::new();
        for (expected, name) in corpus.write_shard(run, number, outputs)?.into_iter().zip(names) {
            let path = folder.join(&name);
            let is_right = File::open(&path).and_then(|stored| hold_the_same(corpus.target, expected, stored));
            compared.push((name, is_right.map_err(|cause| Error::io(path.display(), cause))?));
        }
        Ok(compared)
    })?;
    let mut compared = compared.concat();
    // We pass over a file that is not listed, but other programs would read it.
    let found = Files::find([folder])?;
    for stray in found.passed_over().iter().filter_map(|path| path.strip_prefix(folder).ok()) {
        if stray.starts_with("data") {
            compared.push((stray.display().to_string(), false));
        }
    }
    compared.sort();
    Ok(compared)
}
