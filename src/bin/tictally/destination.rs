//! The file that `-o` names. It ends up as a shell's `>` would leave it, but changes only once all has been written.

use std::fs::{self, File};
use std::io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;
use tictally_formats::read::folder_of;

use crate::signals;

/// As in Linux.
const MAX_LINKS: usize = 40;

/// Output that waits in a temporary file. Dropping it leaves the destination as it was.
pub struct Pending {
    temporary: TempPath,
    path: PathBuf,
    /// The file that is there now.
    old: Option<File>,
    /// A rename would keep the old file's owner and links.
    can_rename: bool,
    is_an_input: bool,
}

/// The file to write to and, unless that is the destination itself, what puts it in place.
pub fn open(named: &Path, inputs: &[PathBuf]) -> io::Result<(File, Option<Pending>)> {
    let path = follow_links(named)?;
    if let Some(open) = descriptor(&path) {
        return Ok((open?, None));
    } else if is_descriptor(&path) || fs::metadata(named).is_ok_and(|metadata| !metadata.is_file()) {
        // A device, a pipe or what another process has open cannot be replaced.
        return Ok((File::options().append(true).open(named)?, None));
    } else if fs::metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only: make it writable, or name another"));
    }
    let old = path.exists().then(|| File::options().write(true).open(&path)).transpose()?;
    let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
    let (file, is_beside) = match tempfile::Builder::new().prefix(".tictally-").make_in(folder_of(&path), create) {
        // A file may be writable in a folder that is not.
        Err(_) if old.is_some() => (tempfile::Builder::new().prefix(".tictally-").tempfile()?, false),
        made => (made?, true),
    };
    let (file, temporary) = file.into_parts();
    signals::remove_if_stopped(&temporary);
    let can_rename = is_beside && old.as_ref().map_or(Ok(true), |old| take_identity(&file, old))?;
    let is_an_input = old.is_some() && is_among(&path, inputs);
    Ok((file, Some(Pending { temporary, path, old, can_rename, is_an_input })))
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn follow_links(named: &Path) -> io::Result<PathBuf> {
    let mut path = named.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = folder_of(&path).join(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// Whether `path` stands for a descriptor of some process.
fn is_descriptor(path: &Path) -> bool {
    let folder = fs::canonicalize(folder_of(path)).unwrap_or_default();
    folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
}

/// A copy of this process's open descriptor, if `path` stands for one, as `/dev/fd/2` does.
#[cfg(unix)]
fn descriptor(path: &Path) -> Option<io::Result<File>> {
    let number = path.file_name()?.to_str()?.parse::<u16>().ok()?;
    let folder = fs::canonicalize(folder_of(path)).ok()?;
    ["/dev/fd", "/proc/thread-self/fd"].iter().find(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))?;
    // SAFETY: the descriptor is open, since its entry exists, and nothing closes it before it has been copied.
    let copy = |_| unsafe { std::os::fd::BorrowedFd::borrow_raw(number.into()) }.try_clone_to_owned().map(File::from);
    Some(fs::symlink_metadata(path).and_then(copy))
}

#[cfg(not(unix))]
fn descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

/// Gives `new` the owner and permissions of `old`, and tells whether it can then take its place.
fn take_identity(new: &File, old: &File) -> io::Result<bool> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    let is_alike = {
        use std::os::unix::fs::{MetadataExt, fchown};
        metadata.nlink() == 1 && fchown(new, Some(metadata.uid()), Some(metadata.gid())).is_ok()
    };
    #[cfg(not(unix))]
    let is_alike = true;
    #[cfg(target_os = "linux")]
    let is_alike = is_alike && attribute_names(new) == attribute_names(old) && !attribute_names(old).contains("acl");
    Ok(new.set_permissions(metadata.permissions()).is_ok() && is_alike)
}

/// The extended attributes, among which are access lists.
#[cfg(target_os = "linux")]
fn attribute_names(file: &File) -> String {
    let mut names = vec![0; 1 << 16];
    let length = rustix::fs::flistxattr(file, &mut names[..]).unwrap_or(0);
    String::from_utf8_lossy(&names[..length]).into_owned()
}

/// Whether `path` is one of `inputs`, or stdin, under any name.
fn is_among(path: &Path, inputs: &[PathBuf]) -> bool {
    let Ok(output) = Handle::from_path(path) else { return false };
    // To open a pipe would disturb it.
    let files = inputs.iter().filter(|input| input.is_file()).map(Handle::from_path);
    files.chain([Handle::stdin()]).any(|input| input.is_ok_and(|input| input == output))
}

impl Pending {
    /// Puts what was `written` in place. If that replaces an input, it gives the name under which that was kept.
    pub fn commit(self, mut written: File) -> io::Result<Option<PathBuf>> {
        written.sync_all()?;
        let original = self.is_an_input.then(|| keep_original(&self.path)).transpose()?;
        let mut temporary = self.temporary;
        let mut refusal = io::Error::other("the file cannot be replaced");
        if self.can_rename {
            match temporary.persist(&self.path) {
                Ok(()) => return sync_folder(&self.path).map(|()| original),
                // A file that is mounted, for one, can be written and not replaced.
                Err(failure) => (temporary, refusal) = (failure.path, failure.error),
            }
        }
        let old = self.old.ok_or(refusal)?;
        signals::hold_back(|| overwrite(old, &mut written)).map(|()| original).map_err(|cause| {
            let kept = temporary.keep().unwrap_or_default();
            io::Error::new(cause.kind(), format!("{cause}; the new content is in {}", kept.display()))
        })
    }
}

/// Makes the name `path` last through a crash. Not every system can open a folder, or sync one.
fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(cause) if matches!(cause.kind(), PermissionDenied | InvalidInput | Unsupported) => Ok(()),
        synced => synced,
    }
}

/// Copies `path` to `path.orig`, or to `path.orig.1` and so on if that is taken.
fn keep_original(path: &Path) -> io::Result<PathBuf> {
    let suffixes = [".orig".to_owned()].into_iter().chain((1..).map(|number| format!(".orig.{number}")));
    let mut names =
        suffixes.map(|suffix| PathBuf::from([path.as_os_str(), suffix.as_ref()].join("".as_ref() as &std::ffi::OsStr)));
    let name = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
    let copied = fs::copy(path, &name)
        .and_then(|_| File::options().write(true).open(&name)?.sync_all())
        .and_then(|()| sync_folder(&name));
    let explain = |cause: io::Error| {
        io::Error::new(cause.kind(), format!("it is an input, and no copy of it can be kept: {cause}"))
    };
    copied.inspect_err(|_| _ = fs::remove_file(&name)).map_err(explain).map(|()| name)
}

/// Gives `old` the content of `new`. What it grows by is written first, so that a full disk leaves it whole.
fn overwrite(mut old: File, new: &mut File) -> io::Result<()> {
    let old_length = old.metadata()?.len();
    let new_length = new.metadata()?.len();
    let mut copy = |old: &mut File, start: u64, length: u64| {
        old.seek(SeekFrom::Start(start))?;
        new.seek(SeekFrom::Start(start))?;
        io::copy(&mut new.take(length), old).and_then(|_| old.sync_all())
    };
    copy(&mut old, old_length, u64::MAX).inspect_err(|_| _ = old.set_len(old_length))?;
    copy(&mut old, 0, old_length)?;
    old.set_len(new_length)?;
    old.sync_all()
}
