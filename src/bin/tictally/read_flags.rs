//! The library's options of reading, as flags.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use tictally::{ReadFlag, ReadOptions};

/// Those that most people need, which `-h` shows too.
const COMMON: [&str; 3] = ["cells", "columns", "malformed"];
/// Those whose value may start with a minus sign.
const SIGNED: [&str; 5] = ["cells", "pad", "delimiter", "eos", "answer"];
/// Those that only games and replies can need, and a player's table cannot.
const FOR_GAMES: [&str; 6] = ["game", "ply", "answer", "eos", "extract", "empty"];

pub struct ReadFlags<const ARE_FOR_PLAYER: bool = false> {
    pub options: ReadOptions,
    pub given: Vec<&'static str>,
}

fn argument(flag: &'static ReadFlag) -> Arg {
    let argument = Arg::new(flag.name).long(flag.name).help(flag.help).hide_short_help(!COMMON.contains(&flag.name));
    let checked = |value: &str| flag.apply(ReadOptions::new(), value).map(|_| value.to_owned());
    match (flag.value_name, flag.choices) {
        ("", _) => argument.action(ArgAction::Set).num_args(0).default_missing_value("yes"),
        (name, []) => argument
            .value_name(name)
            .value_parser(checked)
            .allow_hyphen_values(SIGNED.contains(&flag.name))
            .action(if flag.name == "pad" { ArgAction::Append } else { ArgAction::Set }),
        (_, choices) => argument.value_name(flag.value_name).value_parser(PossibleValuesParser::new(choices)),
    }
}

impl<const ARE_FOR_PLAYER: bool> ReadFlags<ARE_FOR_PLAYER> {
    fn flags() -> impl Iterator<Item = &'static ReadFlag> {
        ReadFlag::ALL.iter().filter(|flag| !(ARE_FOR_PLAYER && FOR_GAMES.contains(&flag.name)))
    }
}

impl<const ARE_FOR_PLAYER: bool> clap::Args for ReadFlags<ARE_FOR_PLAYER> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::flags().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ARE_FOR_PLAYER: bool> clap::FromArgMatches for ReadFlags<ARE_FOR_PLAYER> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = ReadOptions::new();
        let mut given = Vec::new();
        for flag in Self::flags() {
            let Some(values) = matches.get_many::<String>(flag.name) else { continue };
            let applied = flag.apply(options, &values.cloned().collect::<Vec<_>>().join(","));
            options = applied.map_err(|error| clap::Error::raw(clap::error::ErrorKind::ValueValidation, error))?;
            given.push(flag.name);
        }
        Ok(Self { options, given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
