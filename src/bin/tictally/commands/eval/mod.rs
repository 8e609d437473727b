mod typing;
mod verdict;

use std::io::{IsTerminal, stdin};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tictally::{Class, Details, Engine, Error, Filter, Job, Reader, Result, Target, Wants, Writer};

use self::verdict::Printer;
use crate::flags::{EngineFlags, GradeFlag, InputFlags, OutputFlag, RulesFlag};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::progress::{self, Work};
use crate::set_if::SetIf;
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
    #[command(flatten)]
    grade: GradeFlag,
    /// Write each row as it came, with a `verdict` field added, and those of --why, --best and --grade
    #[arg(long, conflicts_with_all = ["show", "json", "a_and_b"])]
    keep: bool,
    /// Only the records with these outcomes or grades
    #[arg(long, value_name = "OUTCOME,...", value_delimiter = ',')]
    only: Option<Vec<Class>>,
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
        if !writes_array && !self.keep {
            self.output.expect_text()?;
        }
        let is_typed = reads_stdin_alone && stdin().is_terminal();
        let prints_verdicts = !writes_array && !self.keep && self.grade.grade.is_none();
        if is_typed && prints_verdicts {
            return self.converse(&engine, output);
        }
        if self.grade.grade.is_none() && self.only.iter().flatten().any(|class| !matches!(class, Class::Outcome(_))) {
            return Err(Error::options("only proposed moves have grades: name their column with --grade"));
        }
        let mut inputs = Inputs::new(&self.input)?;
        let job = engine.job(self.rules.rules)?;
        inputs.wants = Wants::new().rows(self.keep).turns(self.best).set_if(self.grade.grade.as_ref(), Wants::grade);
        let mut filter = Filter::new().set_if(self.only.clone(), Filter::only);
        let is_on_screen = output.is_terminal();
        let work = || if is_on_screen { Work::Hidden } else { Work::Bytes(inputs.bytes()) };
        let kept = progress::show(&engine, work, || {
            if self.keep {
                return self.write_rows(&job, &inputs, &mut filter, output).map(Some);
            } else if writes_array {
                return self.write_array(&job, &inputs, &mut filter, output).map(|()| None);
            }
            inputs.for_each(|reader| self.print(&job, reader, &mut output))?;
            output.finish().map(|()| None)
        })?;
        summary::tell(&job.finish());
        if let Some(written) = kept {
            corpus::tell_account(written, &filter, self.only.is_some(), false);
        }
        Ok(())
    }

    fn print(&self, job: &Job, reader: Reader, output: &mut Output) -> Result<()> {
        let details = Details::new().boards(self.show).why(self.why).best(self.best);
        if self.json {
            let name = output.name.clone();
            let mut filter = Filter::new().set_if(self.only.clone(), Filter::only);
            let mut writer = Writer::new(output, Target::Jsonl).verdicts(details).named(name);
            return job.convert(reader, &mut filter, &mut writer).and_then(|()| writer.finish().map(drop));
        }
        let printer = Printer::new(self.a_and_b.unwrap_or(reader.calls_players_a_and_b()), output.has_colour());
        job.evaluate(
            reader,
            details,
            |verdicts| printer.print(&verdicts, self.only.as_deref()),
            |text| output.put(&text),
        )
    }

    fn write_rows(&self, job: &Job, inputs: &Inputs, filter: &mut Filter, output: Output) -> Result<u64> {
        let details = Details::new().why(self.why).best(self.best);
        let mut writer = corpus::row_writer(output, corpus::named_target(&self.output, None)).verdicts(details);
        inputs.for_each(|reader| job.convert(reader, filter, &mut writer))?;
        corpus::finish(writer)
    }

    fn write_array(&self, job: &Job, inputs: &Inputs, filter: &mut Filter, output: Output) -> Result<()> {
        if self.show || self.why || self.best || self.json || self.grade.grade.is_some() {
            let advice = "a .npy file holds only the verdicts: drop --show, --why, --best, --grade and --json, or name a text file";
            return Err(Error::options(advice));
        }
        let mut writer = corpus::writer(output, Target::Npy)?.verdicts(Details::new());
        inputs.for_each(|reader| job.convert(reader, filter, &mut writer))?;
        corpus::finish(writer).map(drop)
    }

    fn converse(&self, engine: &Engine, mut output: Output) -> Result<()> {
        let mistakes = typing::converse(&self.input.read.options, |reader| {
            let job = engine.job(self.rules.rules)?;
            self.print(&job, reader, &mut output).map(|()| job.finish())
        })?;
        output.finish()?;
        if mistakes == 0 {
            Ok(())
        } else {
            Err(Error::options(format!("{mistakes} of the records typed could not be read")))
        }
    }
}
