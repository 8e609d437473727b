mod screen;

use std::path::PathBuf;

use serde_json::json;
use tictally::unstable::{self, Census, Run};
use tictally::{Engine, Error, Report, Result, Rules};

use crate::finding::Finding;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, one_of};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::progress::{self, Work};
use crate::stderr::say;
use crate::summary;

/// Say what is in a corpus, and what is wrong with it
///
/// The exit status is 1 if a record is invalid or a label is wrong.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally audit samples/games.txt")]
pub struct Audit {
    /// Which boards are invalid
    #[arg(long, default_value_t = Rules::XFirst, value_parser = one_of(Rules::ALL, Rules::name))]
    rules: Rules,
    /// Compare the labels in this column or JSON key with the verdicts
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Count the records that are also in this file, which is read with the same flags; may be repeated
    #[arg(long, value_name = "TRAIN")]
    against: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Audit {
    pub fn run(self) -> Result<Finding> {
        let (engine, mut inputs) = (self.engine.engine(), Inputs::new(&self.input)?);
        if inputs.names().iter().any(|name| name == "stdin") && self.against.iter().any(|path| path.as_os_str() == "-")
        {
            return Err(Error::Options("stdin can be read only once: give --against a file".into()));
        }
        let output = Output::create(self.output.output.as_deref())?;
        let against = Inputs::of_files(&self.against, inputs.options.clone());
        if let Some(label) = &self.label {
            inputs.options = inputs.options.label(label);
        }
        let work = || Work::Bytes(inputs.bytes().zip(against.bytes()).map(|(own, other)| own + other));
        let count_both = || Ok((self.census(&engine, &inputs)?, self.census(&engine, &against)?));
        let ((census, report), (train, train_report)) = progress::show(&engine, work, count_both)?;
        let audit = unstable::Audit::new(&census, report.skipped, (!self.against.is_empty()).then_some(&train));

        summary::warn(&report);
        summary::warn(&train_report);
        let read_as = summary::read_as(
            &[&report.read_as[..], &train_report.read_as].concat(),
            &[inputs.names(), against.names()].concat(),
        );
        if self.json {
            read_as.lines().for_each(say);
            output.finish_with(summary::json_line([json!(audit), json!({"read_as": report.read_as})]))?;
        } else {
            output.finish_with(screen::render(&audit) + "\n" + &read_as)?;
        }
        Ok(Finding::when(audit.has_faults()))
    }

    fn census(&self, engine: &Engine, inputs: &Inputs) -> Result<(Census, Report)> {
        let run = Run::new(engine, self.rules)?;
        let mut census = Census::new(&run);
        inputs.for_each(|reader| census.add(&run, reader))?;
        Ok((census, run.finish()))
    }
}
