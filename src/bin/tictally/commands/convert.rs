use tictally::unstable::{Encoder, Filter, LeftOut, Run, Side, Split, plural};
use tictally::{Outcome, Result};

use crate::corpus::{Corpus, CorpusFlags};
use crate::flags::{EngineFlags, InputFlags, RulesFlag, one_of};
use crate::inputs::Inputs;
use crate::progress::{self, Work};
use crate::stderr::say;
use crate::{numbers, summary};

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
    #[arg(long, value_parser = one_of(Side::ALL, Side::name))]
    split: Option<Side>,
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
        let run = Run::new(&engine, self.rules.rules)?;
        let is_filtered = self.only.is_some() || self.split.is_some() || self.unique;
        let mut filter =
            Filter::new(self.only, self.split.map(|side| Split { side, holdout: self.holdout }), self.unique);
        let output = self.corpus.open(target, &engine)?;
        let work = if output.is_terminal() { Work::Hidden } else { Work::Bytes(inputs.bytes()) };

        // The first input decides whether there is a column of moves.
        let (mut output, mut corpus) = (Some(output), None);
        let convert = |reader: tictally::unstable::Reader| {
            if let Some(output) = output.take() {
                corpus = Some(Corpus::begin(output, Encoder::new(target, reader.layout.has_moves()), None)?);
            }
            let Some(corpus) = &mut corpus else { return Ok(()) };
            run.convert(reader, corpus.encoder, &mut filter, |bytes, records| corpus.write(bytes, records))
        };
        progress::show(&engine, || work, || inputs.for_each(convert))?;
        summary::tell(&run.finish(), &inputs.names());
        let written = corpus.as_ref().map_or(0, |corpus| corpus.records);
        corpus.map_or(Ok(()), Corpus::finish)?;
        say(format_args!(
            "wrote {}{}",
            plural(written, "record"),
            if is_filtered { left_out(filter.left_out) } else { String::new() }
        ));
        Ok(())
    }
}

fn left_out(LeftOut { other_outcome, other_side, repeats }: LeftOut) -> String {
    let causes = [(other_outcome, "with another outcome"), (other_side, "on the other side"), (repeats, "repeated")];
    let causes: Vec<_> =
        causes.iter().filter(|(count, _)| *count > 0).map(|(count, cause)| format!("{count} {cause}")).collect();
    let detail = if causes.is_empty() { String::new() } else { format!(" ({})", causes.join(", ")) };
    format!(", left out {}{detail}", other_outcome + other_side + repeats)
}
