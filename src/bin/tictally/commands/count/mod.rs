mod groups;

use std::time::Instant;

use serde_json::json;
use tictally::{Error, Groups, Outcome, Player, Report, Result, Target, Wants};

use crate::flags::{EngineFlags, GradeFlag, InputFlags, OutputFlag, RulesFlag, one_of};
use crate::inputs::Inputs;
use crate::json::{self, Both, Totals};
use crate::numbers::{grouped, percent};
use crate::output::Output;
use crate::progress::{self, Work};
use crate::set_if::SetIf;
use crate::{corpus, summary};

const TABLES: &[Target] = &[Target::Csv, Target::Jsonl, Target::Parquet];
/// Extensions of tables that `count` does not write.
const OTHER_TABLES: &[&str] = &["md", "markdown", "tsv", "tex"];

/// Count the wins, draws, pending and invalid records
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally count --rules x-first samples/games.txt")]
pub struct Count {
    #[command(flatten)]
    rules: RulesFlag,
    /// Give a tally for each value of COLUMN; repeated, for each combination
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    #[command(flatten)]
    grade: GradeFlag,
    /// Also count the games from one player's side: X's, O's, or that which a column names
    #[arg(long, value_name = "x|o|COLUMN")]
    side: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a row for each group, with 95% intervals [default: by the extension of -o]
    #[arg(long, value_name = "FORMAT", conflicts_with = "json", value_parser = one_of(TABLES, Target::name))]
    to: Option<Target>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Count {
    pub fn run(mut self) -> Result<()> {
        self.json |= self.output.is_json();
        let engine = self.engine.engine();
        let mut inputs = Inputs::new(&self.input)?;
        let fixed_side = self.side.as_ref().and_then(|name| name.parse::<Player>().ok());
        let wants = Wants::new().by(&self.by).set_if(self.grade.grade.as_ref(), Wants::grade);
        inputs.wants = wants.set_if(self.side.as_ref().filter(|_| fixed_side.is_none()), Wants::side);
        let target =
            self.to.or(corpus::named_target(&self.output, None).filter(|named| TABLES.contains(named) && !self.json));
        let extension = self.output.format_extension();
        if target.is_none() && (self.output.expect_text().is_err() || OTHER_TABLES.contains(&extension.as_str())) {
            return Err(Error::options(format!(
                "count cannot write .{extension}: name a table (.csv, .jsonl or .parquet), the totals (.json) or text (.txt)"
            )));
        }
        let is_plain = target.is_none() && self.by.is_empty() && self.grade.grade.is_none() && self.side.is_none();
        let mut groups = Groups::new().set_if(fixed_side, Groups::side);
        let output = Output::create(self.output.output.as_deref(), &self.input.files, 1)?;
        let job = engine.job(self.rules.rules)?;

        let started = Instant::now();
        let count =
            |reader: tictally::Reader| if is_plain { job.count(reader) } else { job.count_groups(reader, &mut groups) };
        progress::show(&engine, || Work::Bytes(inputs.bytes()), || inputs.for_each(count))?;
        let time = started.elapsed();
        let report = job.finish();
        if let Some(target) = target {
            summary::tell(&report);
            return groups.write(corpus::writer(output, target)?)?.output.finish();
        } else if self.json {
            summary::tell(&report);
            let totals = Both { first: Totals::of(&report), then: json!({"read_as": report.read_as}) };
            return output.finish_with(json::line(&Both {
                first: totals,
                then: groups::GroupsJson::of(&groups, !self.by.is_empty()),
            }));
        }
        summary::warn(&report);
        // The positions on which moves are graded are pending as a rule.
        let shows_outcomes =
            self.grade.grade.is_none() || report.tally.pending < report.tally.boards() || report.skipped > 0;
        let tables = if shows_outcomes { table(&report) } else { String::new() }
            + &groups::tables(&groups, &self.by, shows_outcomes);
        let read_as = summary::read_as(&[&report]);
        output.finish_with(format!(
            "{}\n{read_as}{}",
            tables.trim_start_matches('\n'),
            summary::ran_on(&report, time, "boards")
        ))
    }
}

fn table(report: &Report) -> String {
    let boards = report.tally.boards();
    let width = grouped(boards.max(report.skipped)).len();
    let row = |name: &str, count: u64, share: &str| {
        format!("{name:<8} {:>width$} {share:>8}", grouped(count)).trim_end().to_owned() + "\n"
    };
    let outcome_row = |&outcome: &Outcome| {
        row(summary::outcome_name(outcome, false), report.tally[outcome], &percent(report.tally[outcome], boards))
    };
    let skipped = (report.skipped > 0).then(|| row("Skipped", report.skipped, ""));
    Outcome::ALL.iter().map(outcome_row).chain([row("Boards", boards, "")]).chain(skipped).collect()
}
