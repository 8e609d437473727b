//! What a job needs of an input beside its records.

use tictally_rules::named_enum;

/// The columns that a job needs beside the records. Each is named as [`ReadOptions::columns`](crate::ReadOptions::columns) has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Wants {
    pub(super) columns: Vec<(Role, String)>,
    pub(super) rows: bool,
    pub(super) turns: bool,
}

named_enum! {
    /// Why a column is read beside the record. Each has the name of the option that asks for it.
    pub enum Role as "role" {
        Label = "label",
        Grade = "grade",
        Side = "side",
        /// A player's nine weights, or else its one cell.
        Policy = "policy",
        Action = "action",
        /// How much that cell counts.
        Weight = "weight",
        /// A key that would say so, and that the first records lack.
        LateWeight = "late weight",
        By = "by",
        Game = "game",
        Ply = "ply",
        /// It alternates within the games of a log, and no option says that it marks the moves.
        Seat = "seat",
        Opener = "opener",
        Mover = "mover",
        /// It seems to be one of those two, and no option says so.
        Watched = "watched",
        /// The board that a record's moves must lead to.
        Board = "check",
    }
}

impl Wants {
    /// Nothing but the records.
    pub fn new() -> Self {
        Self::default()
    }

    /// The labels that an audit compares with the verdicts.
    pub fn label(self, column: impl ToString) -> Self {
        self.with(Role::Label, [column])
    }

    /// The proposed next moves, which jobs then [grade](tictally_rules::Grade). One that cannot be read is a malformed record.
    pub fn grade(self, column: impl ToString) -> Self {
        self.with(Role::Grade, [column])
    }

    /// Which side, X or O, each game is seen from.
    pub fn side(self, column: impl ToString) -> Self {
        self.with(Role::Side, [column])
    }

    /// The values that put records in groups.
    pub fn by(self, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        self.with(Role::By, columns)
    }

    /// The column `policy`, or else `action` and its weight, of a table that is a player.
    pub fn player(self) -> Self {
        self.with(Role::Policy, ["policy"]).turns(true)
    }

    /// Sets whether whole rows are read, as [`Writer::rows`](crate::Writer::rows) needs.
    pub fn rows(self, rows: bool) -> Self {
        Self { rows, ..self }
    }

    /// Sets whether it matters whose turn it is, as it does for best moves. A column that seems to say so is then watched.
    pub fn turns(self, turns: bool) -> Self {
        Self { turns, ..self }
    }

    fn with(mut self, role: Role, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        self.columns.retain(|(own, _)| *own != role);
        self.columns.extend(columns.into_iter().map(|column| (role, column.to_string())));
        self.columns.sort_by_key(|&(role, _)| role as u8);
        self
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|(own, _)| *own == role)
    }
}
