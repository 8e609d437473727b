//! The tables of a corpus's players, which lie beside its manifest.

use std::path::Path;

use serde_json::json;
use tictally_formats::read::{Input, Reader, Wants};
use tictally_rules::errors::Result;
use tictally_rules::game::Rules;
use tictally_rules::play::{PolicyTable, open_positions};

use crate::engine::{Backend, Engine};

/// X's and O's. Readers of a folder pass over a name that starts so.
pub const NAMES: [&str; 2] = ["_x-player.jsonl", "_o-player.jsonl"];

/// The weights that `table` plays by, each of which reads back as it is.
pub fn to_lines(table: &PolicyTable) -> String {
    let mut lines = String::new();
    for board in open_positions() {
        if let Some(weights) = table.weights(board) {
            lines += &format!("{}\n", json!({"board": board.to_string(), "policy": weights}));
        }
    }
    lines
}

pub fn read(path: &Path) -> Result<PolicyTable> {
    let reader = Reader::open(Input::path(path).wants(Wants::new().player()))?;
    let mut table = PolicyTable::new();
    Engine::new().backend(Backend::Cpu).job(Rules::XFirst)?.read_player(reader, &mut table)?;
    Ok(table)
}
