//! Opening the inputs that the flags name, one after another.

use std::fs::File;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use tictally::{Error, Files, Input, ReadOptions, Reader, Result, Wants};
use tictally_rules::errors::printable;

use crate::flags::InputFlags;
use crate::hints;
use crate::mapped::Mapped;
use crate::stderr::say;

pub struct Inputs<'a> {
    texts: &'a [String],
    files: Vec<&'a Path>,
    pub options: ReadOptions,
    pub wants: Wants,
}

impl<'a> Inputs<'a> {
    pub fn new(flags: &'a InputFlags) -> Result<Self> {
        if flags.names_none() && stdin().is_terminal() {
            return Err(Error::options("no input: name a file, pipe one in, or give -e TEXT"));
        }
        let files =
            if flags.names_none() { vec![Path::new("-")] } else { flags.files.iter().map(PathBuf::as_path).collect() };
        Ok(Self { texts: &flags.texts, files, options: flags.read.options.clone(), wants: Wants::new() })
    }

    pub fn of_files(files: &'a [PathBuf], options: ReadOptions) -> Self {
        Self { texts: &[], files: files.iter().map(PathBuf::as_path).collect(), options, wants: Wants::new() }
    }

    pub fn has_stdin(&self) -> bool {
        self.files.iter().any(|&path| is_stdin(path))
    }

    /// The bytes that there are to read, if that can be known.
    pub fn bytes(&self) -> Option<u64> {
        let bytes = |path: &Path| {
            let mut start = [0; 8];
            let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
            std::io::Read::read(&mut File::open(path).ok()?, &mut start).ok()?;
            Input::is_read_in_place(&start).then_some(length)
        };
        Files::find(&self.files).ok()?.paths().map(bytes).sum()
    }

    /// Opens each input in turn and has `read` read it. Files that are written alike make one.
    pub fn for_each(&self, mut read: impl FnMut(Reader) -> Result<()>) -> Result<()> {
        let mut open = |input: Input, options| read(Reader::open(input.options(options).wants(self.wants.clone()))?);
        for text in self.texts {
            open(Input::bytes("-e", text.as_bytes()), self.options.clone().typed())?;
        }
        let mut read = |input: Input| open(input, self.options.clone());
        for paths in self.files.chunk_by(|a, b| !is_stdin(a) && !is_stdin(b)) {
            if is_stdin(paths[0]) {
                let file = open_stdin().map_err(|cause| Error::io("stdin", cause))?;
                let input = Input::file("stdin", file.try_clone().map_err(|cause| Error::io("stdin", cause))?);
                read_mapped(input, Some(file), "stdin", &mut read)?;
                continue;
            }
            let files = Files::find(paths).map_err(hints::of_file)?;
            note_passed_over(files.passed_over());
            files.for_each(|input| {
                let path = input.file_path().map(Path::to_owned).unwrap_or_default();
                // A pipe must be opened only once.
                let file = path.is_file().then(|| File::open(&path).ok()).flatten();
                read_mapped(input, file, &path.to_string_lossy(), &mut read).map_err(hints::of_file)
            })?;
        }
        Ok(())
    }
}

fn note_passed_over(files: &[PathBuf]) {
    const SHOWN: usize = 4;
    if files.is_empty() {
        return;
    }
    let mut names: Vec<_> = files.iter().take(SHOWN).map(|path| printable(&path.to_string_lossy())).collect();
    if files.len() > SHOWN {
        names.push(format!("and {} more", files.len() - SHOWN));
    }
    say(format_args!("note: passed over what is no part of the data: {}", names.join(", ")));
}

/// Has `read` read `input`, from memory if its `file` is worth mapping.
fn read_mapped(input: Input, file: Option<File>, name: &str, read: &mut impl FnMut(Input) -> Result<()>) -> Result<()> {
    let Some((mapped, file)) = file.and_then(|file| Some((Mapped::new(&file, name)?, file))) else {
        return read(input);
    };
    let result = read(input.mapped(mapped.bytes()).on_release(&|part| mapped.release(part)));
    mapped.check_length(&file, name).and(result)
}

/// Whether something is piped in, waiting up to `patience` for its first byte and leaving it to be read.
pub fn stdin_has_data(#[cfg_attr(not(unix), expect(unused))] patience: std::time::Duration) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::FileTypeExt;

        use rustix::event::{PollFd, PollFlags, poll};
        let Ok(metadata) = open_stdin().and_then(|stdin| stdin.metadata()) else { return false };
        if !metadata.file_type().is_fifo() && !metadata.file_type().is_socket() {
            return metadata.is_file() && metadata.len() > 0;
        }
        let stdin = stdin();
        _ = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.try_into().ok().as_ref());
        rustix::io::ioctl_fionread(&stdin).is_ok_and(|waiting| waiting > 0)
    }
    #[cfg(not(unix))]
    false
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// It is opened as a file, so that a redirected one can be mapped.
fn open_stdin() -> std::io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&stdin()).try_clone_to_owned()?;
    // A larger pipe lets the writer run on while a chunk is parsed. Failure costs only speed.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&handle, 1 << 20);
    Ok(handle.into())
}
