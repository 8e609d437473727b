//! The commands, one to a file.

mod audit;
mod bench;
mod convert;
mod count;
mod devices;
mod eval;
mod generate;
mod manuals;
mod rate;
mod simulate;
mod sniff;
mod verify;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tictally::Result;

use crate::finding::Finding;
use crate::hints;

/// Judge tic-tac-toe games in bulk, with a compute shader and a SIMD kernel that check each other.
/// The CPU counts files, because reading them is the slow part. The GPU works in `verify`, in `bench`,
/// wherever you give `--backend gpu` and, if it is a real card, in a long `simulate`.
#[derive(Parser)]
#[command(
    version,
    verbatim_doc_comment,
    after_help = "Example:\n  tictally generate --games 1M | tictally count\n\n\
        Exit status: 0 done, 1 a check found something, 2 the job could not be done."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Count),
    Eval(eval::Eval),
    Sniff(sniff::Sniff),
    Verify(verify::Verify),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Simulate(simulate::Simulate),
    Rate(rate::Rate),
    Audit(audit::AuditCommand),
    Bench(bench::BenchCommand),
    Devices(devices::Devices),
    Completions(manuals::Completions),
    Man(manuals::Man),
}

impl Cli {
    pub fn run() -> Result<Finding> {
        let matches = Self::command()
            .try_get_matches()
            .map_err(|error| hints::of_command(&error).unwrap_or_else(|| error.exit()))?;
        match Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command {
            Command::Verify(command) => return command.run(),
            Command::Audit(command) => return command.run(matches.subcommand().map(|(_, given)| given)),
            Command::Bench(command) => return command.run(),
            Command::Count(command) => command.run(),
            Command::Eval(command) => command.run(),
            Command::Sniff(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Generate(command) => command.run(),
            Command::Simulate(command) => command.run(),
            Command::Rate(command) => command.run(),
            Command::Devices(command) => command.run(),
            Command::Completions(command) => command.run(Self::command()),
            Command::Man(command) => command.run(Self::command()),
        }
        .map(|()| Finding::Nothing)
    }
}
