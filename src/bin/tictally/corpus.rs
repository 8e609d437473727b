//! Writing a corpus: its format, its header, and the flags that it needs to be read back.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use clap::Args;
use tictally::unstable::{Encoder, Target};
use tictally::{Engine, Error, Result};

use crate::flags::{OutputFlag, one_of};
use crate::output::{Output, extension};
use crate::stderr::say;

#[derive(Args)]
pub struct CorpusFlags {
    /// The format to write [default: by the extension of -o]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Target::ALL, Target::name))]
    to: Option<Target>,
    #[command(flatten)]
    output: OutputFlag,
}

impl CorpusFlags {
    /// The format that the flags name, or else `usual` if the file name leaves it open.
    pub fn target(&self, usual: Option<Target>) -> Result<Target> {
        let path = self.output.output.as_deref().unwrap_or(Path::new(""));
        let inner =
            if matches!(extension(path).as_str(), "gz" | "zst") { path.with_extension("") } else { path.into() };
        let named = match extension(&inner).as_str() {
            "" | "txt" => usual,
            "ndjson" => Some(Target::Jsonl),
            extension => extension.parse().ok(),
        };
        self.to.or(named).ok_or_else(|| {
            let names: Vec<_> = Target::ALL.iter().map(|it| it.name()).collect();
            Error::Options(format!("say which format to write: --to {}", names.join("|")))
        })
    }

    pub fn open(&self, target: Target, engine: &Engine) -> Result<Output> {
        let output = Output::with_threads(self.output.output.as_deref(), engine.thread_count())?;
        if output.is_terminal() && Encoder::new(target, true).counts_in_header() {
            return Err(Error::Options(format!("{target} is binary: write it to a file with -o, or into a pipe")));
        }
        Ok(output)
    }
}

pub struct Corpus {
    pub encoder: Encoder,
    pub records: u64,
    output: Output,
    /// The header has to be written again, or for the first time, once the records are counted.
    header_is_due: bool,
    /// Holds the records back if the header is due and the output cannot rewind.
    spool: Option<File>,
    start: Vec<u8>,
}

fn spool_error(cause: std::io::Error) -> Error {
    Error::io(format_args!("a temporary file in {}", std::env::temp_dir().display()), cause)
}

impl Corpus {
    /// Begins a corpus, of `records` if that is known.
    pub fn begin(mut output: Output, encoder: Encoder, records: Option<u64>) -> Result<Self> {
        let header_is_due = encoder.counts_in_header() && records.is_none();
        let spool =
            (header_is_due && !output.can_rewind()).then(tempfile::tempfile).transpose().map_err(spool_error)?;
        let start = encoder.header(records.unwrap_or(0));
        if spool.is_none() {
            output.write(&start)?;
        }
        Ok(Self { encoder, records: 0, output, header_is_due, spool, start })
    }

    pub fn write(&mut self, bytes: &[u8], records: u64) -> Result<()> {
        self.records += records;
        self.start.extend(bytes.iter().take(Encoder::SAMPLE_BYTES - self.start.len()));
        match &mut self.spool {
            Some(spool) => spool.write_all(bytes).map_err(spool_error),
            None => self.output.write(bytes),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.header_is_due {
            if self.spool.is_none() {
                self.output.rewind()?;
            }
            self.output.write(&self.encoder.header(self.records))?;
        }
        if let Some(mut spool) = self.spool {
            spool.rewind().map_err(spool_error)?;
            let mut block = vec![0; 1 << 18];
            while let length @ 1.. = spool.read(&mut block).map_err(spool_error)? {
                self.output.write(&block[..length])?;
            }
        }
        self.output.finish()?;
        if let Some(flags) = self.encoder.flags_to_read(&self.start).filter(|_| self.records > 0) {
            say(format_args!("note: read this back with {flags}"));
        }
        Ok(())
    }
}
