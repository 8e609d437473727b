//! The files that paths, folders and globs name.

mod glob;
mod kinds;
mod listing;
pub mod manifest;
mod settled;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use tictally_rules::errors::{Error, Problem, Result};

use self::listing::Listing;
pub use self::listing::folder_of;
use self::settled::Settled;
use super::input::Input;
use crate::parallel::lock;
use crate::write::Target;

/// What Hive and Spark call a partition of nulls.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The files that some paths, folders and globs name.
///
/// A [`Reader`](crate::Reader) of one of them goes on through those that follow, side by side, for as long as they are
/// written alike. `filename`, and any folder named `key=value`, are columns that [`Wants`](crate::Wants) may name.
#[derive(Debug, Default)]
pub struct Files {
    pub(super) listed: Vec<ListedFile>,
    /// How many have been given to a reader.
    taken: AtomicUsize,
    passed_over: Vec<PathBuf>,
    /// The folders that have a manifest, until the first reader takes them.
    pub(super) corpora: Mutex<Vec<PathBuf>>,
    /// The partitions with a value that is no whole number.
    text_keys: HashSet<String>,
    pub(super) settled: Settled,
}

#[derive(Debug)]
pub(super) struct ListedFile {
    pub path: PathBuf,
    /// The path, folder or glob that named it, and whether it is the first file of that.
    pub argument: Arc<str>,
    pub is_first: bool,
    /// How many parts of its path were written out in that.
    written_parts: usize,
    /// Its format, if a manifest gives that.
    pub format: Option<Target>,
}

impl Files {
    /// Lists each folder and glob in natural order, passing over the names that start with `.` or `_`. A folder that has
    /// our manifest gives the files that it lists.
    ///
    /// It is an error if one of them holds no file. Any other path is not looked at until its turn comes.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut found = Self::default();
        for path in paths {
            let argument = Arc::<str>::from(path.as_ref().to_string_lossy());
            let listing = Listing::of(path.as_ref())?;
            let written_parts = listing.root.components().count();
            for (index, path) in listing.files.into_iter().enumerate() {
                let format = listing.formats.get(&path).copied();
                let file = ListedFile { path, argument: argument.clone(), is_first: index == 0, written_parts, format };
                found.text_keys.extend(file.partitions(0).filter(|(_, value)| is_text(value)).map(|(key, _)| key));
                found.listed.push(file);
            }
            found.passed_over.extend(listing.passed_over);
            lock(&found.corpora).extend(listing.corpora);
        }
        Ok(found)
    }

    /// The files that were found and are no part of the data, such as a README.
    pub fn passed_over(&self) -> &[PathBuf] {
        &self.passed_over
    }

    /// Has `read` read each input that [`Input::next_of`] gives, until one fails.
    pub fn for_each(mut self, mut read: impl FnMut(Input) -> Result<()>) -> Result<()> {
        loop {
            let Some(done) = Input::next_of(&mut self).map(&mut read) else { return Ok(()) };
            done.map_err(|error| self.explain(error))?;
        }
    }

    /// `error`, with the way to be rid of its file, if that is a shard or a stranger in a folder.
    fn explain(&self, mut error: Error) -> Error {
        let (name, diagnosis) = match &mut error {
            Error::Input { name, diagnosis, .. } => (&*name, &mut **diagnosis),
            Error::Record(record) => (&record.name, &mut record.diagnosis),
            _ => return error,
        };
        let Some(file) = self.listed.iter().find(|file| file.path == Path::new(name)) else { return error };
        if file.format.is_some() {
            if diagnosis.problem != Problem::BadOptions {
                *diagnosis =
                    diagnosis.clone().advise("if this shard is damaged, delete it and generate the corpus again");
            }
            return error;
        }
        let folder = Path::new(&*file.argument);
        let others = self.listed.iter().filter(|other| other.argument == file.argument && other.path != file.path);
        let others: Vec<_> = others.map(|other| &*other.path).collect();
        if folder.is_dir()
            && !matches!(diagnosis.problem, Problem::Changed | Problem::Ambiguous)
            && let Some((pattern, count)) = glob::leaving_out(&file.path, &others)
        {
            let glob = Path::new(&::glob::Pattern::escape(&file.argument)).join("**").join(pattern);
            let advice = format!(
                "if it holds no games, name '{}', which is {count} of the {} other files",
                glob.display(),
                others.len()
            );
            *diagnosis = diagnosis.clone().advise(advice);
        }
        error
    }

    /// Whether each value of the partition `key` is a whole number or null.
    pub(super) fn has_integers(&self, key: &str) -> bool {
        !self.text_keys.contains(key)
    }

    /// All of them, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.listed.iter().map(|file| &*file.path)
    }

    /// The index of the first that no reader has taken.
    pub(super) fn next_index(&self) -> Option<usize> {
        Some(self.taken.load(Relaxed)).filter(|&index| index < self.listed.len())
    }

    /// Takes the next file that gets a reader. An empty one in a folder has no columns to name, and settles nothing.
    pub(super) fn take_next(&self) -> Option<usize> {
        loop {
            let index = self.next_index()?;
            self.take_up_to(index);
            let file = &self.listed[index];
            let is_named = file.path == Path::new(&*file.argument);
            let must_tell_of_corpora = index + 1 == self.listed.len() && !lock(&self.corpora).is_empty();
            if is_named || must_tell_of_corpora || !kinds::is_blank(&file.path) {
                return Some(index);
            }
        }
    }

    pub(super) fn take_up_to(&self, index: usize) {
        self.taken.fetch_max(index + 1, Relaxed);
    }
}

/// Whether a partition's `value` would change if it were written as a number, as `007` would.
fn is_text(value: &str) -> bool {
    !value.is_empty() && !value.parse::<i64>().is_ok_and(|number| number.to_string() == value)
}

impl ListedFile {
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// The value of the column `name`, if its path gives one. Of two folders with one key, the inner counts.
    pub fn column(&self, name: &str) -> Option<String> {
        let partition = self.partitions(0).filter(|(key, _)| key == name).last();
        partition.map(|(_, value)| value).or_else(|| (name == "filename").then(|| self.name()))
    }

    pub fn has_partition(&self, name: &str) -> bool {
        self.partitions(0).any(|(key, _)| key == name)
    }

    /// The keys of the partitions that were found, and not written out.
    pub fn found_keys(&self) -> Vec<String> {
        self.partitions(self.written_parts).map(|(key, _)| key).collect()
    }

    fn partitions(&self, skipped: usize) -> impl Iterator<Item = (String, String)> {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        self.path.parent().into_iter().flatten().skip(skipped).filter_map(move |folder| {
            let folder = folder.to_string_lossy();
            let (key, value) = folder.split_once('=').filter(|(key, _)| !key.is_empty())?;
            Some((decode(key), if value == NULL_PARTITION { String::new() } else { decode(value) }))
        })
    }
}
