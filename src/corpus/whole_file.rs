//! Files that appear whole or not at all, while other workers may be writing the same.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;
use tictally_rules::errors::{Error, Result};

/// A draft of `train.csv` is called `.train.csv.part-Ab12Cd`.
const DRAFT_MARK: &str = ".part-";

/// A hidden file at the top of `folder`, which is to become the one of this `name` in it.
pub fn draft(folder: &Path, name: &str) -> Result<NamedTempFile> {
    let prefix = format!(".{}{DRAFT_MARK}", name.rsplit('/').next().unwrap_or(name));
    // The crate's own files would be for their owner alone.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let made = tempfile::Builder::new().prefix(&prefix).make_in(folder, create);
    made.map_err(|cause| Error::io(folder.join(name).display(), cause))
}

/// Gives `draft` its `path`, unless another worker has been faster. That one may also have cleared the draft away.
pub fn publish(draft: NamedTempFile, path: &Path) -> Result<()> {
    let published = draft.as_file().sync_all().and_then(|()| draft.persist_noclobber(path).map_err(io::Error::from));
    match published {
        Err(cause) if !path.is_file() => Err(Error::io(path.display(), cause)),
        _ => Ok(()),
    }
}

/// Makes sure that `folder` has a file of this `name`, and writes `text` to it if it is new.
pub fn write_once(folder: &Path, name: &str, text: &str) -> Result<()> {
    let path = folder.join(name);
    if path.is_file() {
        return Ok(());
    }
    let mut draft = draft(folder, name)?;
    io::Write::write_all(&mut draft, text.as_bytes()).map_err(|cause| Error::io(path.display(), cause))?;
    publish(draft, &path)
}

/// Removes the drafts of files that are now whole. Any other may be that of a worker which is still alive.
pub fn clear_drafts(folder: &Path) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let own = entry.file_name().to_string_lossy().into_owned();
        let Some((name, _)) = own.strip_prefix('.').and_then(|own| own.rsplit_once(DRAFT_MARK)) else { continue };
        if folder.join(name).is_file() || folder.join("data").join(name).is_file() {
            // Another worker may be clearing up too.
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
