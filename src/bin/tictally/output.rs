//! Where data goes: stdout, or a file that is replaced only when all of it has been written.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use tictally::{Error, Result};

use crate::compress::{Codec, Compressor};
use crate::signals;

enum Stream {
    Stdout(io::Stdout),
    File(File),
    Compressed(Compressor<File>),
}

/// Dropping it without [`Output::finish`] leaves the destination as it was.
pub struct Output {
    name: String,
    stream: Stream,
    /// The temporary file, and the path that it is to have.
    pending: Option<(TempPath, PathBuf)>,
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Output {
    pub fn create(path: Option<&Path>) -> Result<Self> {
        Self::with_threads(path, 1)
    }

    /// The same, where `threads` may share the work of compressing.
    pub fn with_threads(path: Option<&Path>, threads: usize) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self { name: "stdout".into(), stream: Stream::Stdout(io::stdout()), pending: None });
        };
        let open = || {
            let (file, pending) = open(path)?;
            let stream = match extension(path).as_str() {
                "gz" => Stream::Compressed(Compressor::new(Codec::Gzip, threads, file)),
                "zst" => Stream::Compressed(Compressor::new(Codec::Zstd, threads, file)),
                _ => Stream::File(file),
            };
            Ok(Self { name: path.display().to_string(), stream, pending })
        };
        open().map_err(|cause| Error::io(path.display(), cause))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.stream, Stream::Stdout(stdout) if stdout.is_terminal())
    }

    pub fn has_colour(&self) -> bool {
        self.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.stream {
            Stream::Stdout(stdout) => stdout.write_all(bytes),
            Stream::File(file) => file.write_all(bytes),
            Stream::Compressed(compressor) => compressor.write_all(bytes),
        }
        .map_err(|cause| Error::io(&self.name, cause))
    }

    /// Whether [`Output::rewind`] can be used.
    pub fn can_rewind(&self) -> bool {
        matches!(self.stream, Stream::File(_)) && self.pending.is_some()
    }

    /// Has the next write replace the first bytes.
    pub fn rewind(&mut self) -> Result<()> {
        let Stream::File(file) = &mut self.stream else { return Ok(()) };
        file.rewind().map_err(|cause| Error::io(&self.name, cause))
    }

    /// Writes `text` as the last of the output.
    pub fn finish_with(mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.write(text.as_ref())?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        let finish = || {
            let file = match self.stream {
                Stream::Stdout(mut stdout) => return stdout.flush(),
                Stream::File(file) => file,
                Stream::Compressed(compressor) => compressor.finish()?,
            };
            let Some((temporary, path)) = self.pending else { return Ok(()) };
            // The old content must outlive a crash until the new is on the disk.
            if path.exists() {
                file.sync_all()?;
            }
            temporary.persist(path).map_err(|failure| failure.error)
        };
        finish().map_err(|cause| Error::io(&self.name, cause))
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, nor can whatever `/dev/stdout` stands for.
    if existing.as_ref().is_some_and(|it| !it.is_file())
        || path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
    {
        return Ok((File::options().append(true).open(path)?, None));
    } else if existing.as_ref().is_some_and(|it| it.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only: make it writable, or name another"));
    }
    // Follow a symbolic link, so that it goes on pointing at the output.
    let not_yet_there = fs::read_link(path).map_or(path.into(), |target| path.with_file_name("").join(target));
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(not_yet_there))?;
    let create = |name: &Path| File::create_new(name);
    let (file, temporary) =
        tempfile::Builder::new().prefix(".tictally-").make_in(path.parent().unwrap_or(&path), create)?.into_parts();
    signals::remove_if_stopped(&temporary);
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some((temporary, path))))
}
