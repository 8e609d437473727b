use tictally::{Filter, Outcome, Part, Result, Split, Wants};

use crate::corpus::{self, CorpusFlags};
use crate::flags::{EngineFlags, InputFlags, RulesFlag, TrainingFlags, one_of};
use crate::inputs::Inputs;
use crate::numbers;
use crate::progress::{self, Work};
use crate::set_if::SetIf;
use crate::summary;

/// Write the same records in another format, all of them or some
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally convert samples/games.txt --unique --to csv")]
pub struct Convert {
    #[command(flatten)]
    corpus: CorpusFlags,
    #[command(flatten)]
    rules: RulesFlag,
    /// Keep only the records with these outcomes
    #[arg(long, value_name = "OUTCOME,...", value_delimiter = ',', ignore_case = true, value_parser = one_of(Outcome::ALL, Outcome::name))]
    only: Option<Vec<Outcome>>,
    /// Keep the first of each record: games if moves are written, else boards
    #[arg(long)]
    unique: bool,
    /// Keep one side of a split by symmetry class: of games if moves are written, else of boards
    #[arg(long, value_parser = one_of(Part::ALL, Part::name))]
    split: Option<Part>,
    /// The share of the classes that go to the test side
    #[arg(long, value_name = "P", default_value_t = 0.1, requires = "split", value_parser = numbers::probability)]
    holdout: f64,
    /// The share of the classes that go to the validation side, in place of the training side
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, requires = "split", value_parser = numbers::probability)]
    validation: f64,
    /// Pick another split
    #[arg(long, value_name = "S", default_value_t = 0, requires = "split", value_parser = numbers::count)]
    split_seed: u64,
    /// Pass whole rows through, as they came
    #[arg(long, conflicts_with_all = ["positions", "symmetries"])]
    keep: bool,
    #[command(flatten)]
    training: TrainingFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let engine = self.engine.engine();
        let mut inputs = Inputs::new(&self.input)?;
        inputs.wants = Wants::new().rows(self.keep);
        let target = (!self.keep).then(|| self.corpus.target(None)).transpose()?;
        let job = engine.job(self.rules.rules)?;
        let output = self.corpus.open(&self.input.files, &engine)?;
        let is_filtered = self.only.is_some() || self.split.is_some() || self.unique;
        let split = self
            .split
            .map(|part| Split::new(part).holdout(self.holdout).validation(self.validation).seed(self.split_seed));
        let mut filter =
            self.training.filter().set_if(self.only, Filter::only).set_if(split, Filter::split).unique(self.unique);
        let is_on_screen = output.is_terminal();
        let work = || if is_on_screen { Work::Hidden } else { Work::Bytes(inputs.bytes()) };
        let mut writer = match target {
            Some(target) => corpus::writer(output, target)?,
            None => corpus::row_writer(output, self.corpus.to.or(corpus::named_target(&self.corpus.output, None))),
        };
        progress::show(&engine, work, || inputs.for_each(|reader| job.convert(reader, &mut filter, &mut writer)))?;
        summary::tell(&job.finish());
        let multiplies = self.training.positions || self.training.symmetries;
        corpus::finish(writer).map(|written| corpus::tell_account(written, &filter, is_filtered, multiplies))
    }
}
