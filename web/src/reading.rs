//! From the page's settings to the library's.

use std::collections::BTreeMap;

use tictally::{Error, Player, ReadFlag, ReadOptions, Result, Rules};

pub struct Settings {
    pub options: ReadOptions,
    pub rules: Rules,
    /// Who begins a game that has no move yet.
    pub opener: Player,
    /// The number of the first row and column.
    pub base: u8,
}

impl Settings {
    /// `json` is an object from the names of the command's flags to their values.
    pub fn parse(json: &str) -> Result<Self> {
        let values: BTreeMap<String, String> =
            serde_json::from_str(json).map_err(|error| Error::options(error.to_string()))?;
        let mut options = ReadOptions::new();
        let mut rules = Rules::Lines;
        for (name, value) in &values {
            match ReadFlag::ALL.iter().find(|flag| flag.name == name) {
                Some(flag) => options = flag.apply(options, value)?,
                None if name == "rules" => rules = value.parse()?,
                None => return Err(Error::options(format!("there is no setting {name:?}"))),
            }
        }
        let opener = values.get("opener").and_then(|opener| opener.parse().ok()).unwrap_or(Player::X);
        let base = values.get("base").and_then(|base| base.parse().ok()).unwrap_or(0);
        Ok(Self { options, rules, opener, base })
    }
}
