mod verdict;

use std::io::{IsTerminal, stdin};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tictally::unstable::{Parsed, Reader, Run, Worker};
use tictally::{Backend, Engine, Error, Format, Input, Malformed, ReadOptions, Report, Result, Rules};

use self::verdict::{Flags, Printer};
use crate::flags::{EngineFlags, InputFlags, OutputFlag, RulesFlag};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::progress::{self, Work};
use crate::stderr::say;
use crate::summary;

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
        let mut output = Output::with_threads(self.output.output.as_deref(), engine.thread_count())?;
        let reads_stdin_alone =
            self.input.texts.is_empty() && self.input.files.iter().all(|path| path.as_os_str() == "-");
        if reads_stdin_alone && stdin().is_terminal() {
            return self.converse(&engine, output);
        }
        let (inputs, run) = (Inputs::new(&self.input)?, Run::new(&engine, self.rules.rules)?);
        let is_on_screen = output.is_terminal();
        let work = || if is_on_screen { Work::Hidden } else { Work::Bytes(inputs.bytes()) };
        progress::show(&engine, work, || inputs.for_each(|reader| self.print(&run, reader, &mut output)))?;
        output.finish()?;
        summary::tell(&run.finish(), &inputs.names());
        Ok(())
    }

    fn print(&self, run: &Run, reader: Reader, output: &mut Output) -> Result<()> {
        let a_and_b = self.a_and_b.unwrap_or(reader.layout.calls_players_a_and_b());
        let flags = Flags { show: self.show, why: self.why, best: self.best, json: self.json, rules: self.rules.rules };
        let printer = Printer::new(flags, a_and_b, output.has_colour());
        let print = |worker: &mut Worker, parsed: &Parsed| {
            Ok(printer.print(&parsed.records, &worker.verdicts(parsed.records.boards)?))
        };
        run.read(reader, self.why || self.best, print, |text, _| output.write(&text))
    }

    /// Answers each record as soon as it has been typed. Each is an input of its own, so a mistake costs only that record.
    fn converse(&self, engine: &Engine, mut output: Output) -> Result<()> {
        say("Type a board or a move list, such as XO./.X./..O or [0,0],[1,1]. Ctrl-D ends.");
        let mut answer = |text: &str| -> Result<Report> {
            let run = Run::new(engine, self.rules.rules)?;
            self.print(
                &run,
                Reader::open(Input::bytes("stdin", text.as_bytes()).options(self.input.options()))?,
                &mut output,
            )?;
            Ok(run.finish())
        };
        let (mut typed, mut mistakes, mut last_read_as) = (String::new(), 0, Vec::new());
        loop {
            let length = stdin().read_line(&mut typed).map_err(|cause| Error::io("stdin", cause))?;
            let may_go_on = typed[typed.len() - length..].trim() != "";
            if may_go_on && is_unfinished(&typed, self.input.options()) {
                continue;
            }
            match answer(&typed) {
                Err(error @ (Error::Record(_) | Error::Input { .. })) => {
                    say(format_args!("error: {error}"));
                    mistakes += 1;
                }
                Ok(report) if may_go_on && report.read_as != last_read_as => {
                    summary::tell(&report, &["stdin".into()]);
                    last_read_as = report.read_as;
                }
                other => summary::warn(&other?),
            }
            typed.clear();
            if length == 0 {
                output.finish()?;
                let unread = Error::Options(format!("{mistakes} of the records typed could not be read"));
                return if mistakes == 0 { Ok(()) } else { Err(unread) };
            }
        }
    }
}

/// Whether `typed` is the start of a record that goes on in the next line.
fn is_unfinished(typed: &str, options: ReadOptions) -> bool {
    let (engine, options) = (Engine::new().backend(Backend::Cpu), options.malformed(Malformed::Stop));
    let read =
        |text: &str, options: &ReadOptions| engine.count(Input::text(text).options(options.clone()), Rules::Lines);
    let is_cut_off = |options| matches!(read(typed, options), Err(Error::Record(record)) if record.is_cut_off());
    // One row alone cannot be told from a bad board, but three of it make a grid.
    let as_grid = options.clone().format(Format::Grid);
    let starts_grid = || {
        let row = typed.lines().last().unwrap_or_default();
        let is_row = read(&[row; 3].join("\n"), &as_grid).is_ok();
        is_row && read(typed, &options).is_err() && is_cut_off(&as_grid)
    };
    typed.trim_end().ends_with("],") || is_cut_off(&options) || starts_grid()
}
