mod screen;

use std::path::PathBuf;

use serde_json::json;
use tictally::audit::{Auditor, LabelMeans};
use tictally::{Engine, Error, Result, Rules, Wants};

use crate::finding::Finding;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, one_of};
use crate::inputs::Inputs;
use crate::json::{self, Both};
use crate::progress::{self, Work};
use crate::set_if::SetIf;
use crate::stderr::say;
use crate::{numbers, summary};

/// Say what is in a corpus, and what is wrong with it
///
/// The exit status is 1 if a record is invalid, a label or a shard is wrong, or --max-overlap is passed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally audit samples/games.txt")]
pub struct AuditCommand {
    /// Which boards are invalid
    #[arg(long, default_value_t = Rules::XFirst, value_parser = one_of(Rules::ALL, Rules::name))]
    rules: Rules,
    /// Compare the labels in this column or JSON key with the verdicts
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// What the labels mean, unless they name outcomes: code, reward, value, ... or a map such as 1=x,2=o,0=draw
    ///
    /// outcome and value (under perfect play) take labels such as X, O and draw, and code takes 0 to 4. reward,
    /// reward_for_opener, value_for_x and value_for_mover take scores. winners_cell and value_as_cell take -1 for X and
    /// 1 for O. In a map, 0=o+draw gives a label several outcomes, and `value:` before it makes it a map of values.
    #[arg(long, value_name = "MEANING", requires = "label", allow_hyphen_values = true)]
    label_means: Option<LabelMeans>,
    /// Count the records that are also in these files, which are read with the same flags. Name the input first
    #[arg(long, value_name = "TRAIN", num_args = 1..)]
    against: Vec<PathBuf>,
    /// Fail if more than this share of the positions are also in --against
    #[arg(long, value_name = "SHARE", requires = "against", value_parser = numbers::probability)]
    max_overlap: Option<f64>,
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

impl AuditCommand {
    pub fn run(mut self, given: Option<&clap::ArgMatches>) -> Result<Finding> {
        self.json |= self.output.is_json();
        // In `--against train.csv test.csv` the last may be meant as the input.
        let mut lists = given.and_then(|given| given.get_occurrences::<PathBuf>("against")).into_iter().flatten();
        let places = |id| given.and_then(|given| given.indices_of(id)).into_iter().flatten();
        // `--against=train/*` gives the flag only the first.
        let runs_on = places("against").any(|last| places("files").any(|file| file == last + 1));
        if runs_on || (self.input.names_none() && lists.any(|list| list.count() > 1)) {
            let advice = "every file after --against is training data: name the input before it, or `-` for stdin, and write no `=`";
            return Err(Error::options(advice));
        }
        let engine = self.engine.engine();
        let mut inputs = Inputs::new(&self.input)?;
        if inputs.has_stdin() && self.against.iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::options("stdin can be read only once: give --against a file"));
        }
        let output = self.output.open(&[&self.input.files[..], &self.against].concat())?;
        let against = Inputs::of_files(&self.against, inputs.options.clone());
        inputs.wants = Wants::new().set_if(self.label.as_ref(), Wants::label);
        let work = || Work::Bytes(inputs.bytes().zip(against.bytes()).map(|(own, other)| own + other));
        let count_both = || Ok((self.read(&engine, &inputs)?, self.read(&engine, &against)?));
        let (mut corpus, train) = progress::show(&engine, work, count_both)?;
        corpus.prove()?;
        let audit = corpus.audit((!self.against.is_empty()).then_some(&train));
        let report = corpus.report();
        let train_report = train.report();

        summary::warn(&report);
        summary::warn(&train_report);
        let read_as = summary::read_as(&[&report, &train_report]);
        if self.json {
            for line in read_as.lines() {
                say(line);
            }
            output.finish_with(json::line(&Both { first: &audit, then: json!({"read_as": report.read_as}) }))?;
        } else {
            output.finish_with(screen::render(&audit) + "\n" + &read_as)?;
        }
        let excess = audit.positions.position_overlap_share.zip(self.max_overlap).filter(|(share, most)| share > most);
        if let Some((share, most)) = excess {
            say(format_args!(
                "FAILED: {:.2}% of the positions are also in --against, and --max-overlap is {:.2}%",
                100.0 * share,
                100.0 * most
            ));
        }
        Ok(Finding::when(audit.has_faults() || excess.is_some()))
    }

    fn read<'e>(&self, engine: &'e Engine, inputs: &Inputs) -> Result<Auditor<'e>> {
        let mut auditor = Auditor::new(engine, self.rules)?.set_if(self.label_means.clone(), Auditor::label_means);
        inputs.for_each(|reader| auditor.add(reader)).map(|()| auditor)
    }
}
