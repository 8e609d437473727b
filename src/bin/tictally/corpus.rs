//! Writing a corpus: its format, and the flags that it needs to be read back.

use std::path::PathBuf;

use clap::Args;
use tictally::{Engine, Error, Result, Setting, Target, Writer};

use crate::flags::{OutputFlag, one_of};
use crate::output::Output;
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
        let named = match self.output.format_extension().as_str() {
            "" | "txt" => usual,
            "ndjson" => Some(Target::Jsonl),
            extension => extension.parse().ok(),
        };
        self.to.or(named).ok_or_else(|| {
            let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
            Error::Options(format!("say which format to write: --to {}", names.join("|")))
        })
    }

    pub fn open(&self, inputs: &[PathBuf], engine: &Engine) -> Result<Output> {
        Output::create(self.output.output.as_deref(), inputs, engine.thread_count())
    }
}

pub fn writer(output: Output, target: Target) -> Result<Writer<Output>> {
    if output.is_terminal() && target.is_binary() {
        return Err(Error::Options(format!("{target} is binary: write it to a file with -o, or into a pipe")));
    }
    let name = output.name.clone();
    Ok(if output.can_seek() { Writer::seekable(output, target) } else { Writer::new(output, target) }.named(name))
}

/// Completes the output, and gives the number of its records.
pub fn finish(writer: Writer<Output>) -> Result<u64> {
    let written = writer.finish()?;
    let flags: Vec<_> = written.settings_to_read().iter().map(Setting::to_string).collect();
    written.output.finish()?;
    if !flags.is_empty() {
        say(format_args!("note: read this back with {}", flags.join(" ")));
    }
    Ok(written.records)
}
