//! What a newcomer most likely meant.

use std::io;
use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use tictally::{Error, Input, Reader};
use tictally_rules::errors::printable;

fn is_record(text: &str) -> bool {
    Reader::open(Input::text(text)).and_then(Reader::sniff).is_ok_and(|sniffed| !sniffed.records.is_empty())
}

/// `error`, unless it is about a file that is not there and whose name is a game.
pub fn of_file(error: Error) -> Error {
    match &error {
        Error::Io { name, cause, .. } if cause.kind() == io::ErrorKind::NotFound && is_record(name) => {
            Error::options(format!("there is no such file: to read this as a game, write -e '{}'", printable(name)))
        }
        _ => error,
    }
}

/// What to say in place of `error`, if that is about a word which is no command.
pub fn of_command(error: &clap::Error) -> Option<Error> {
    let ContextValue::String(word) = error.get(ContextKind::InvalidSubcommand)? else { return None };
    let shown = printable(word);
    let is_file = Path::new(word).is_file() || Path::new(word).extension().is_some();
    let hint = match word.as_str() {
        "grade" => "to grade proposed moves, run `tictally count FILE --grade COLUMN`".into(),
        _ if is_record(word) => format!("to judge this game, run `tictally eval -e '{shown}'`"),
        _ if is_file => format!("to count its games, run `tictally count {shown}`"),
        _ => return None,
    };
    Some(Error::options(format!("`{shown}` is no command: {hint}")))
}
