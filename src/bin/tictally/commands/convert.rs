use tictally::{Filter, LeftOut, Outcome, Part, Result, Split};

use crate::corpus::{self, CorpusFlags};
use crate::flags::{EngineFlags, InputFlags, RulesFlag, one_of};
use crate::inputs::Inputs;
use crate::numbers::{self, plural};
use crate::progress::{self, Work};
use crate::set_if::SetIf;
use crate::stderr::say;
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
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let (engine, inputs, target) = (self.engine.engine(), Inputs::new(&self.input)?, self.corpus.target(None)?);
        let job = engine.job(self.rules.rules)?;
        let is_filtered = self.only.is_some() || self.split.is_some() || self.unique;
        let split = self.split.map(|part| Split::new(part).holdout(self.holdout));
        let mut filter = Filter::new().set_if(self.only, Filter::only).set_if(split, Filter::split).unique(self.unique);
        let output = self.corpus.open(&self.input.files, &engine)?;
        let work = if output.is_terminal() { Work::Hidden } else { Work::Bytes(inputs.bytes()) };
        let mut writer = corpus::writer(output, target)?;
        progress::show(&engine, || work, || inputs.for_each(|reader| job.convert(reader, &mut filter, &mut writer)))?;
        summary::tell(&job.finish(), &inputs.names());
        let written = corpus::finish(writer)?;
        say(format_args!(
            "wrote {}{}",
            plural(written, "record"),
            if is_filtered { left_out(filter.left_out()) } else { String::new() }
        ));
        Ok(())
    }
}

fn left_out(LeftOut { other_outcome, other_side, repeats, .. }: LeftOut) -> String {
    let causes = [(other_outcome, "with another outcome"), (other_side, "on the other side"), (repeats, "repeated")];
    let causes: Vec<_> =
        causes.iter().filter(|(count, _)| *count > 0).map(|(count, cause)| format!("{count} {cause}")).collect();
    let detail = if causes.is_empty() { String::new() } else { format!(" ({})", causes.join(", ")) };
    format!(", left out {}{detail}", other_outcome + other_side + repeats)
}
