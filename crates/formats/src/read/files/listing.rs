//! Walking a folder, or what a glob matches.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use walkdir::{DirEntry, WalkDir};

const PASSED_OVER: &str = "names that start with `.` or `_` are passed over";

/// The start of `path` that has no wildcard, and the files that it names.
pub fn list(path: &Path) -> Result<(PathBuf, BTreeSet<PathBuf>)> {
    let root = path.iter().take_while(|part| !has_wildcard(&part.to_string_lossy())).collect::<PathBuf>();
    let mut files = BTreeSet::new();
    let rest = path.strip_prefix(&root).unwrap_or(path);
    if path.is_dir() {
        add_files(path, &mut files)?;
        let empty = Diagnosis::new(Problem::NoRecords, format!("this folder holds no file to read ({PASSED_OVER})"));
        return if files.is_empty() {
            Err(Error::input(&path.to_string_lossy(), empty))
        } else {
            Ok((path.into(), files))
        };
    }
    // The glob crate's own walk would go round a link that loops, and so find a file many times.
    let Some(glob) = Glob::new(rest).filter(|_| root != path && path.symlink_metadata().is_err()) else {
        return Ok((path.into(), [path.into()].into()));
    };
    let start = if root.as_os_str().is_empty() { Path::new(".") } else { &root };
    let below = |path: &'_ Path| path.strip_prefix(start).unwrap_or(path).to_owned();
    for entry in walk(start, |path| glob.may_lead_to_match(&below(path))).filter(|_| start.is_dir()) {
        let found = below(entry?.path());
        if glob.matches(&found) {
            add_files(&root.join(found), &mut files)?;
        }
    }
    let nothing = io::Error::new(io::ErrorKind::NotFound, format!("no file matches this pattern ({PASSED_OVER})"));
    if files.is_empty() { Err(Error::io(path.display(), nothing)) } else { Ok((root, files)) }
}

fn has_wildcard(part: &str) -> bool {
    part.contains(['*', '?', '['])
}

/// Adds `path`, or the files at any depth in it.
fn add_files(path: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    for entry in walk(path, |_| true) {
        match entry? {
            entry if entry.file_type().is_file() => _ = files.insert(entry.into_path()),
            entry if entry.path().is_dir() => {}
            entry => {
                let cause = "this is a pipe or a device: name it on its own, or move it out of the folder";
                return Err(Error::io(entry.path().display(), io::Error::other(cause)));
            }
        }
    }
    Ok(())
}

/// `root` and what lies in it, as far as that is wanted and not hidden.
fn walk(root: &Path, is_wanted: impl Fn(&Path) -> bool + Copy) -> impl Iterator<Item = Result<DirEntry>> {
    let is_hidden = |path: &Path| matches!(path.file_name().unwrap_or_default().as_encoded_bytes(), [b'.' | b'_', ..]);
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

struct Glob {
    whole: Pattern,
    /// Those above the first `**`, and whether there is one.
    parts: Vec<Pattern>,
    has_any_depth: bool,
}

impl Glob {
    fn new(pattern: &Path) -> Option<Self> {
        let parts = pattern.iter().take_while(|&part| part != "**").map(|part| Pattern::new(part.to_str()?).ok());
        let whole = Pattern::new(pattern.to_str()?).ok()?;
        let parts = parts.collect::<Option<_>>()?;
        Some(Self { whole, parts, has_any_depth: pattern.iter().any(|part| part == "**") })
    }

    fn may_lead_to_match(&self, path: &Path) -> bool {
        (self.has_any_depth || path.iter().count() <= self.parts.len())
            && self.parts.iter().zip(path).all(|(pattern, part)| pattern.matches(&part.to_string_lossy()))
    }

    fn matches(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        !path.as_os_str().is_empty() && self.whole.matches_with(&path.to_string_lossy(), options)
    }
}
