//! The files that paths, folders and globs name.

mod listing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use percent_encoding::percent_decode_str;
use tictally_rules::errors::Result;

/// What Hive and Spark call a partition of nulls.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The files that some paths, folders and globs name.
///
/// A [`Reader`](crate::Reader) of one of them goes on through those that follow, side by side, for as long as they are
/// written alike. `filename`, and any folder named `key=value`, are columns that [`Wants`](crate::Wants) may name.
#[derive(Debug)]
pub struct Files {
    pub(super) listed: Vec<ListedFile>,
    /// How many have been given to a reader.
    taken: AtomicUsize,
}

#[derive(Debug)]
pub(super) struct ListedFile {
    pub path: PathBuf,
    /// The path, folder or glob that named it, and whether it is the first file of that.
    pub argument: Arc<str>,
    pub is_first: bool,
    /// How many parts of its path were written out in that.
    written_parts: usize,
}

impl Files {
    /// Lists each folder and glob in sorted order, passing over the names that start with `.` or `_`.
    ///
    /// It is an error if one of them holds no file. Any other path is not looked at until its turn comes.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut listed = Vec::new();
        for path in paths {
            let argument = Arc::<str>::from(path.as_ref().to_string_lossy());
            let (root, files) = listing::list(path.as_ref())?;
            let written_parts = root.components().count();
            let list =
                |(index, path)| ListedFile { path, argument: argument.clone(), is_first: index == 0, written_parts };
            listed.extend(files.into_iter().enumerate().map(list));
        }
        Ok(Self { listed, taken: AtomicUsize::new(0) })
    }

    /// All of them, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.listed.iter().map(|file| &*file.path)
    }

    /// The index of the first that no reader has taken.
    pub(super) fn next_index(&self) -> Option<usize> {
        Some(self.taken.load(Relaxed)).filter(|&index| index < self.listed.len())
    }

    pub(super) fn take_up_to(&self, index: usize) {
        self.taken.fetch_max(index + 1, Relaxed);
    }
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
