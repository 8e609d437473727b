//! Where data goes: stdout, or a file that changes only when all of it has been written.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use same_file::Handle;
use tictally::{Error, Files, Result};
use tictally_rules::errors::printable;

use crate::compress::{Compressor, OutputCodec};
use crate::destination::{self, Pending};
use crate::stderr::say;

enum OutputStream {
    Stdout(io::Stdout),
    File(File),
    Compressed(Compressor<File>),
}

/// Dropping it without [`Output::finish`] leaves the destination as it was.
pub struct Output {
    pub name: String,
    stream: OutputStream,
    pending: Option<Pending>,
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Fails if a folder or a glob among `inputs` names the file at `path`, or else that which stdout goes to.
fn refuse_folder_that_holds(path: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
    let output = path.map_or_else(
        || Handle::stdout().ok(),
        |path| Handle::from_path(Some(path).filter(|path| path.is_file())?).ok(),
    );
    let Some(output) = output.filter(|output| output.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    else {
        return Ok(());
    };
    for folder in inputs.iter().filter(|input| input.is_dir() || !input.exists()) {
        let is_output = |file: &Path| Handle::from_path(file).is_ok_and(|file| file == output);
        if Files::find([folder]).is_ok_and(|files| files.paths().any(is_output)) {
            let folder = printable(&folder.to_string_lossy());
            return Err(Error::options(format!(
                "the output is one of the files of {folder}, and would be read too: write it elsewhere"
            )));
        }
    }
    Ok(())
}

impl Output {
    pub fn stdout() -> Self {
        Self { name: "stdout".into(), stream: OutputStream::Stdout(io::stdout()), pending: None }
    }

    /// Opens `path`, or else stdout. If it is one of `inputs`, a copy is kept. `threads` may share the compressing.
    pub fn create(path: Option<&Path>, inputs: &[PathBuf], threads: usize) -> Result<Self> {
        let path = path.filter(|&path| path != Path::new("-"));
        refuse_folder_that_holds(path, inputs)?;
        let Some(path) = path else { return Ok(Self::stdout()) };
        let (file, pending) = destination::open(path, inputs).map_err(|cause| Error::io(path.display(), cause))?;
        let stream = match extension(path).as_str() {
            "gz" => OutputStream::Compressed(Compressor::new(OutputCodec::Gzip, threads, file)),
            "zst" => OutputStream::Compressed(Compressor::new(OutputCodec::Zstd, threads, file)),
            _ => OutputStream::File(file),
        };
        Ok(Self { name: path.display().to_string(), stream, pending })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.stream, OutputStream::Stdout(stdout) if stdout.is_terminal())
    }

    pub fn has_colour(&self) -> bool {
        matches!(&self.stream, OutputStream::Stdout(stdout) if AutoStream::choice(stdout) != ColorChoice::Never)
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.stream, OutputStream::File(_)) && self.pending.is_some()
    }

    /// The same as `write_all`, with the output's name in an error.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|cause| Error::io(&self.name, cause))
    }

    /// Writes a report as the last of the output. A reader that has left must not change the exit status.
    pub fn finish_with(mut self, text: impl AsRef<[u8]>) -> Result<()> {
        match self.put(text.as_ref()).and_then(|()| self.finish()) {
            Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            finished => finished,
        }
    }

    pub fn finish(self) -> Result<()> {
        let finish = || {
            let file = match self.stream {
                OutputStream::Stdout(mut stdout) => return stdout.flush().map(|()| None),
                OutputStream::File(file) => file,
                OutputStream::Compressed(compressor) => compressor.finish()?,
            };
            self.pending.map_or(Ok(None), |pending| pending.commit(file))
        };
        if let Some(original) = finish().map_err(|cause| Error::io(&self.name, cause))? {
            say(printable(&format!("note: {} was also an input, and is kept as {}", self.name, original.display())));
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.stream {
            // Rows that are kept show their format only now.
            OutputStream::Stdout(stdout) if bytes.starts_with(b"PAR1") && stdout.is_terminal() => {
                Err(io::Error::other("parquet is binary: write it to a file with -o, or into a pipe"))
            }
            OutputStream::Stdout(stdout) => stdout.write_all(bytes),
            OutputStream::File(file) => file.write_all(bytes),
            OutputStream::Compressed(compressor) => compressor.write_all(bytes),
        }
        .map(|()| bytes.len())
    }

    /// [`Output::finish`] does that.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Output {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        match &mut self.stream {
            OutputStream::File(file) => file.seek(place),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}
