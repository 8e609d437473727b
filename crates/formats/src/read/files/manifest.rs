//! The file that makes a folder a corpus. It is stored data, which `docs/reference.md` describes.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};

use crate::write::Target;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The version that wrote it. The key tells our manifests from others.
    pub tictally: String,
    pub recipe: Recipe,
    pub shards: Vec<Shard>,
}

/// All that decides what a corpus holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub games: u64,
    pub start: u64,
    pub seed: u64,
    /// As the command takes it, or `table` for one that lies beside the manifest.
    pub x_policy: String,
    pub o_policy: String,
    pub unfinished: f64,
    pub positions: bool,
    pub symmetries: bool,
    pub holdout: f64,
    pub validation: f64,
    pub split_seed: u64,
    pub format: String,
    pub shard_games: u64,
}

/// A file, and the games that its records come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shard {
    pub name: String,
    pub start: u64,
    pub games: u64,
}

impl Manifest {
    pub const NAME: &str = "manifest.json";

    /// That of `folder`, if it has one of ours.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = fs::read(&path).map_err(|cause| Error::io(path.display(), cause))?;
        let is_ours = match serde_json::from_slice::<serde_json::Value>(&bytes) {
            Ok(json) => json.get("tictally").is_some(),
            Err(_) => memchr::memmem::find(&bytes, b"\"tictally\":").is_some(),
        };
        if !is_ours {
            return Ok(None);
        }
        serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
            let refusal = Diagnosis::new(Problem::Syntax, format!("it is damaged, or of a later release ({cause})"));
            Error::input(&path.to_string_lossy(), refusal.advise("restore it, or upgrade tictally"))
        })
    }

    pub fn target(&self) -> Result<Target> {
        self.recipe.format.parse()
    }

    /// Where its shards are, all of which must be there.
    pub(super) fn paths(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for Shard { name, .. } in &self.shards {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                let refusal = Diagnosis::new(Problem::Syntax, format!("the shard {name:?} lies outside its folder"));
                return Err(Error::input(&folder.join(Self::NAME).to_string_lossy(), refusal.advise("restore it")));
            }
            let path = folder.join(name);
            match path.metadata() {
                Ok(metadata) if metadata.is_file() => paths.push(path),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(Error::io(path.display(), cause)),
                _ => {
                    let refusal = Diagnosis::new(Problem::CutOff, format!("its shard {name} is missing"));
                    let advice = "restore it, or generate the corpus again, which writes only what is missing";
                    return Err(Error::input(&folder.to_string_lossy(), refusal.advise(advice)));
                }
            }
        }
        Ok(paths)
    }
}
