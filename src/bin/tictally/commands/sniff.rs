use tictally::{Result, Rules, Setting, Sniffed};
use tictally_rules::errors::printable;

use crate::flags::{InputFlags, OutputFlag};
use crate::inputs::Inputs;
use crate::json;
use crate::summary::outcome_name;

/// The most columns that are listed, beside those that are read.
const SHOWN_COLUMNS: usize = 30;
/// The most characters of a line that are shown.
const SHOWN_CHARACTERS: usize = 80;

/// Show how each input will be read, and the flags that pin that reading
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally sniff samples/games.txt")]
pub struct Sniff {
    /// Print a JSON object for each input
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    input: InputFlags,
}

impl Sniff {
    pub fn run(mut self) -> Result<()> {
        self.json |= self.output.is_json();
        let inputs = Inputs::new(&self.input)?;
        let mut output = self.output.open(&self.input.files)?;
        inputs.for_each(|reader| {
            let sniffed = reader.sniff()?;
            let text = if self.json {
                json::line(&sniffed)
            } else {
                screen(&sniffed).iter().map(|line| printable(line) + "\n").collect::<String>() + "\n"
            };
            output.put(text.as_bytes())
        })?;
        output.finish()
    }
}

fn screen(sniffed: &Sniffed) -> Vec<String> {
    let flags = |settings: &[Setting]| settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ");
    let cut = |line: &str| line.replace('\t', " ").chars().take(SHOWN_CHARACTERS).collect::<String>();
    let mut lines = vec![format!("{}: read as {}", sniffed.name, sniffed.read_as)];
    let mut section = |title: &str, items: Vec<String>| {
        lines.extend((!items.is_empty()).then(|| title.to_owned()));
        lines.extend(items.iter().map(|item| format!("  {item}").trim_end().to_owned()));
    };
    section(
        "Flags that pin this reading",
        Some(flags(&sniffed.settings)).filter(|flags| !flags.is_empty()).into_iter().collect(),
    );
    let columns =
        (1..).zip(&sniffed.columns).filter(|(number, (_, role))| *number <= SHOWN_COLUMNS || *role != "not read");
    section(
        "Columns",
        columns.map(|(number, (name, role))| format!("{number:>3}  {role:<8}  {}", cut(name))).collect(),
    );
    let records = sniffed.records.iter().flat_map(|(text, board)| {
        let meaning = format!("{board}  {}", outcome_name(board.outcome(Rules::Lines), false));
        let margins = [meaning].into_iter().chain(std::iter::repeat(String::new()));
        margins.zip(text.split('\n')).map(|(margin, line)| format!("{margin:<20}{}", cut(line)))
    });
    section("First records", records.collect());
    section(
        "First malformed record",
        sniffed.malformed.iter().map(|error| format!("line {}: {}", error.line, error.diagnosis)).collect(),
    );

    let alternatives = sniffed.alternatives.iter().flat_map(|other| {
        [
            format!("{}: reads {} of {}, {} illegal", other.read_as, other.read, other.records, other.illegal),
            format!("  {}", flags(&other.settings)),
        ]
    });
    section("Other readings", alternatives.collect());
    lines
}
