//! From the page's settings to the library's.

use std::collections::BTreeMap;
use std::str::FromStr;

use tictally::{Error, Player, ReadFlag, ReadOptions, Result, Rules};

/// `settings` is a JSON object from the names of the command's flags to their values.
pub fn options(settings: &str) -> Result<(ReadOptions, Rules)> {
    let settings: BTreeMap<String, String> =
        serde_json::from_str(settings).map_err(|error| Error::options(error.to_string()))?;
    let mut options = ReadOptions::new();
    let mut rules = Rules::Lines;
    for (name, value) in settings {
        match ReadFlag::ALL.iter().find(|flag| flag.name == name) {
            Some(flag) => options = flag.apply(options, &value)?,
            None if name == "rules" => rules = value.parse()?,
            None => return Err(Error::options(format!("there is no setting {name:?}"))),
        }
    }
    Ok((options, rules))
}

/// Who begins a game that has no move yet.
pub fn opener(settings: &str) -> Player {
    parsed(settings, "opener").unwrap_or(Player::X)
}

/// The number of the first row and column.
pub fn base(settings: &str) -> u8 {
    parsed(settings, "base").unwrap_or(0)
}

fn parsed<T: FromStr>(settings: &str, name: &str) -> Option<T> {
    serde_json::from_str::<BTreeMap<String, String>>(settings).ok()?.get(name)?.parse().ok()
}
