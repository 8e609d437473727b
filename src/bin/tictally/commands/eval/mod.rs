mod typing;
mod verdict;

use std::io::{IsTerminal, stdin};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tictally::{Details, Engine, Error, Filter, Job, Reader, Result, Target};

use self::verdict::Printer;
use crate::flags::{EngineFlags, InputFlags, OutputFlag, RulesFlag};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::progress::{self, Work};
use crate::{corpus, summary};

/// Print a verdict for each record, in order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally eval --show -e '[0,0],[2,0],[1,1],[2,1],[2,2]'")]
pub struct Eval {
    #[command(flatten)]
    rules: RulesFlag,
    /// Draw each board above its verdict
    #[arg(long)]
    show: bool,
    /// Give the reason why a record is invalid
    #[arg(long)]
    why: bool,
    /// Give a pending board's value under perfect play, and the cells (0 to 8) that keep it
    #[arg(long)]
    best: bool,
    /// The players' names [default: A and B for [row,col] lists and boards marked so, else X and O]
    #[arg(long = "players", value_name = "PLAYERS", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["XO", "AB"]).map(|names| names.eq_ignore_ascii_case("AB")))]
    a_and_b: Option<bool>,
    /// Print a JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let engine = self.engine.engine();
        let mut output = Output::create(self.output.output.as_deref(), &self.input.files, engine.thread_count())?;
        let reads_stdin_alone =
            self.input.texts.is_empty() && self.input.files.iter().all(|path| path.as_os_str() == "-");
        let writes_array = self.output.format_extension() == "npy";
        if reads_stdin_alone && stdin().is_terminal() && !writes_array {
            return self.converse(&engine, output);
        }
        let (inputs, job) = (Inputs::new(&self.input)?, engine.job(self.rules.rules)?);
        let is_on_screen = output.is_terminal();
        let work = || if is_on_screen { Work::Hidden } else { Work::Bytes(inputs.bytes()) };
        progress::show(&engine, work, || {
            if writes_array {
                return self.write_array(&job, &inputs, output);
            }
            inputs.for_each(|reader| self.print(&job, reader, &mut output))?;
            output.finish()
        })?;
        summary::tell(&job.finish(), &inputs.names());
        Ok(())
    }

    fn print(&self, job: &Job, reader: Reader, output: &mut Output) -> Result<()> {
        let a_and_b = self.a_and_b.unwrap_or(reader.calls_players_a_and_b());
        let printer = Printer::new(self.json, a_and_b, output.has_colour());
        let details = Details::new().boards(self.show).why(self.why).best(self.best);
        job.evaluate(reader, details, |verdicts| printer.print(&verdicts), |text| output.put(&text))
    }

    fn write_array(&self, job: &Job, inputs: &Inputs, output: Output) -> Result<()> {
        if self.show || self.why || self.best || self.json {
            let advice =
                "a .npy file holds only the verdicts: drop --show, --why, --best and --json, or name a text file";
            return Err(Error::Options(advice.into()));
        }
        let mut writer = corpus::writer(output, Target::Npy)?.outcomes_only();
        inputs.for_each(|reader| job.convert(reader, &mut Filter::new(), &mut writer))?;
        corpus::finish(writer).map(drop)
    }

    fn converse(&self, engine: &Engine, mut output: Output) -> Result<()> {
        let mistakes = typing::converse(&self.input.options(), |reader| {
            let job = engine.job(self.rules.rules)?;
            self.print(&job, reader, &mut output).map(|()| job.finish())
        })?;
        output.finish()?;
        if mistakes == 0 {
            Ok(())
        } else {
            Err(Error::Options(format!("{mistakes} of the records typed could not be read")))
        }
    }
}
