//! Walking a folder, or what a glob matches.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf, is_separator};

use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::syntax::text::push_natural_key;
use walkdir::{DirEntry, WalkDir};

use super::glob::{Glob, has_wildcard};
use super::kinds::{is_beside_the_data, is_hidden, refuse_logged_table};
use super::manifest::Manifest;
use crate::write::Target;

const PASSED_OVER: &str = "names that start with `.` or `_` are passed over, as is a README and the like";

/// What one path, folder or glob names.
#[derive(Default)]
pub struct Listing {
    /// Its start, as far as that has no wildcard.
    pub root: PathBuf,
    pub files: Vec<PathBuf>,
    pub passed_over: Vec<PathBuf>,
    /// The folders that have a manifest.
    pub corpora: Vec<PathBuf>,
    /// The format of each file that a manifest lists.
    pub formats: HashMap<PathBuf, Target>,
    has_links: bool,
}

impl Listing {
    pub fn of(path: &Path) -> Result<Self> {
        let root: PathBuf = path.iter().take_while(|part| !has_wildcard(&part.to_string_lossy())).collect();
        let mut listing = Self { root: path.into(), ..Self::default() };
        if path.is_dir() {
            // A partition of a table has removed files too.
            for partition in path.ancestors().take_while(|folder| folder.to_string_lossy().contains('=')) {
                refuse_logged_table(folder_of(partition))?;
            }
            let is_data_of_a_corpus = path.ends_with("data") && Manifest::find(folder_of(path))?.is_some();
            listing.add(if is_data_of_a_corpus { folder_of(path) } else { path })?;
            if listing.files.is_empty() {
                let empty =
                    Diagnosis::new(Problem::NoRecords, format!("this folder holds no file to read ({PASSED_OVER})"));
                return Err(Error::input(&path.to_string_lossy(), empty));
            }
        } else if root != path && path.symlink_metadata().is_err() {
            listing.root = root;
            listing.add_matches(path)?;
        } else {
            listing.files.push(path.into());
        }
        listing.put_in_order();
        Ok(listing)
    }

    // The glob crate's own walk would go round a link that loops, and so find a file many times.
    fn add_matches(&mut self, pattern: &Path) -> Result<()> {
        let not_found = |cause: String| Error::io(pattern.display(), io::Error::new(io::ErrorKind::NotFound, cause));
        let root = self.root.clone();
        let glob = Glob::new(pattern.strip_prefix(&root).unwrap_or(pattern)).map_err(|cause| {
            not_found(format!(
                "this is no file, and a bad pattern ({cause}): close each `[`, and set `**` between slashes"
            ))
        })?;
        let wants_folders = pattern.to_string_lossy().ends_with(is_separator);
        let start = if root.as_os_str().is_empty() { Path::new(".") } else { &root };
        let below = |path: &'_ Path| path.strip_prefix(start).unwrap_or(path).to_owned();
        let mut folders = HashSet::new();
        for entry in walk(start, |path| glob.may_lead_to_match(&below(path))).filter(|_| start.is_dir()) {
            let entry = entry?;
            self.has_links |= entry.path_is_symlink();
            let found = below(entry.path());
            // A folder that has matched was added whole.
            let is_added = found.ancestors().any(|folder| folders.contains(folder));
            if is_added || !glob.matches(&found) || (wants_folders && !entry.file_type().is_dir()) {
                continue;
            }
            self.add(&root.join(&found))?;
            if entry.file_type().is_dir() {
                folders.insert(found);
            }
        }
        let found = self
            .files
            .iter()
            .flat_map(|file| file.ancestors())
            .filter(|path| path.starts_with(&root) && **path != root);
        for folder in found.map(folder_of).collect::<HashSet<_>>() {
            refuse_logged_table(folder)?;
        }
        if self.files.is_empty() {
            return Err(not_found(format!("no file matches this pattern ({PASSED_OVER})")));
        }
        Ok(())
    }

    /// Adds `path`, or the files at any depth in it.
    fn add(&mut self, path: &Path) -> Result<()> {
        for entry in walk(path, |_| true) {
            let entry = entry?;
            let path = entry.path();
            self.has_links |= entry.path_is_symlink();
            // The walk is depth first, so only the last corpus can hold it.
            let is_in_corpus = self.corpora.last().is_some_and(|corpus| path.starts_with(corpus));
            if entry.file_type().is_dir() {
                if !is_in_corpus {
                    self.enter(path)?;
                }
            } else if is_in_corpus {
                if !self.formats.contains_key(path) && !path.ends_with(Manifest::NAME) {
                    self.passed_over.push(path.into());
                }
            } else if is_beside_the_data(path) {
                self.passed_over.push(path.into());
            } else if entry.file_type().is_file() {
                self.files.push(path.into());
            } else {
                let cause = "this is a pipe or a device: name it on its own, or move it out of the folder";
                return Err(Error::io(path.display(), io::Error::other(cause)));
            }
        }
        Ok(())
    }

    fn enter(&mut self, folder: &Path) -> Result<()> {
        refuse_logged_table(folder)?;
        if let Some(manifest) = Manifest::find(folder)? {
            let target = manifest.target()?;
            for shard in manifest.paths(folder)? {
                self.formats.insert(shard.clone(), target);
                self.files.push(shard);
            }
            self.corpora.push(folder.into());
        }
        Ok(())
    }

    /// Sorts the files, and keeps the first name of each.
    fn put_in_order(&mut self) {
        self.files.sort_by_cached_key(|path| {
            let mut key = Vec::new();
            for part in path {
                push_natural_key(&mut key, part.as_encoded_bytes());
                key.push(0);
            }
            (key, path.clone())
        });
        self.files.dedup();
        if self.has_links {
            let mut seen = HashSet::new();
            let mut is_new = |path: &PathBuf| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()));
            // Two shards that are alike may be links to one file, as in Hugging Face's cache.
            let corpora: HashSet<_> =
                self.corpora.iter().filter(|corpus| is_new(corpus)).map(PathBuf::as_path).collect();
            let is_listed = |path: &Path| path.ancestors().any(|folder| corpora.contains(folder));
            self.files.retain(|path| is_new(path) || is_listed(path));
        }
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `root` and what lies in it, as far as that is wanted and not hidden.
fn walk(root: &Path, is_wanted: impl Fn(&Path) -> bool + Copy) -> impl Iterator<Item = Result<DirEntry>> {
    let is_listed = move |path: &Path, depth: usize| depth == 0 || (!is_hidden(path) && is_wanted(path));
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| is_listed(entry.path(), entry.depth())).filter_map(move |entry| {
        let error = match entry {
            Ok(entry) => return Some(Ok(entry)),
            Err(error) => error,
        };
        let path = Some(error.path().unwrap_or(root).to_owned()).filter(|path| is_listed(path, error.depth()))?;
        let looping = || io::Error::other("this link loops back to a folder that holds it: remove it");
        Some(Err(Error::io(path.display(), error.into_io_error().unwrap_or_else(looping))))
    })
}
