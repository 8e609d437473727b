//! Everything that was decided about one input.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tictally_rules::errors::{Diagnosis, Problem, RecordError, Setting};
use tictally_rules::game::Player;
use tictally_rules::notation::{CellCoding, Coding, Marks};
use tictally_rules::syntax::escapes::Escapes;
use tictally_rules::syntax::parse_error::Place;
use tictally_rules::syntax::text::plural;

use super::detect::findings::Findings;
use super::options::{Empty, Malformed, ReadOptions};
use super::records::RowStyle;
use super::wants::Role;

/// How an input is read, whatever its source.
#[derive(Clone)]
pub struct Layout {
    /// How its records are found, in words.
    pub(super) framing: String,
    /// Nothing if they are packed boards.
    pub(super) coding: Option<Coding>,
    pub(super) malformed: Malformed,
    pub(super) empty: Empty,
    pub(super) keeps_rows: bool,
    /// The number of the first cell in a player's actions.
    pub(super) action_base: u8,
    /// Whether the X of each board stands for the player who sees it.
    pub(super) is_relative: bool,
    /// Who opens or moves, if it is the same in every record.
    pub(super) fixed_turn: Option<(Role, Player)>,
    /// The compressions and encodings that were undone.
    pub(super) layers: Vec<&'static str>,
    /// Where the first record is.
    pub(super) origin: Place,
    /// How its rows are written, or why they cannot be kept.
    pub(super) rows: Result<RowStyle, &'static str>,
    #[doc(hidden)]
    pub escapes: Escapes,
    /// Whether an empty board would look like a blank line.
    pub(super) has_blank_boards: bool,
    /// The name of the column of labels.
    #[doc(hidden)]
    pub label: Option<String>,
    /// The columns of the groups: which side field each is, and how it was named.
    #[doc(hidden)]
    pub by: Vec<(usize, String)>,
    /// Those of them that are partitions.
    #[doc(hidden)]
    pub by_partitions: Vec<Partition>,
    /// The partitions that rows which are kept get as columns, and which side field each is.
    #[doc(hidden)]
    pub partitions: Vec<(usize, Partition)>,
    /// The folders with a manifest that were named, if it is the first of their readers.
    #[doc(hidden)]
    pub corpora: Vec<PathBuf>,
    /// The path, folder or glob that named it, and whether it starts with the first file of that.
    pub(super) argument: Option<(Arc<str>, bool)>,
    #[doc(hidden)]
    pub pace: Pace,
    /// Its records are taken out of a page of prose.
    pub(super) is_prose: bool,
    /// What has to be known of a table to write its rows again.
    #[cfg(feature = "arrow")]
    pub(crate) stored: Option<super::Stored>,
    /// It is too short to be worth a second thread.
    #[doc(hidden)]
    pub is_short: bool,
    #[doc(hidden)]
    pub findings: Findings,
}

/// A column that folders named `key=value` give. An empty value is null.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    pub key: String,
    pub has_integers: bool,
}

/// What it costs to hand out a chunk, which decides how large one should be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Copied,
    InPlace,
    /// In place, and counted so fast that the handing out would show.
    Bulk,
    RowGroups,
}

impl Layout {
    pub(super) fn new(framing: String, coding: Option<Coding>, findings: Findings, options: &ReadOptions) -> Self {
        let label = findings.columns.iter().find(|(_, role)| *role == Role::Label.name());
        Self {
            framing,
            // Packed boards say for themselves who holds each cell.
            is_relative: options.relative && coding.is_some(),
            coding,
            malformed: options.malformed,
            empty: options.empty,
            keeps_rows: options.wants.rows,
            action_base: options.base.unwrap_or(0),
            fixed_turn: options.fixed_turn().or(findings.opener.map(|opener| (Role::Opener, opener))),
            layers: Vec::new(),
            origin: Place::default(),
            rows: Err("an array has no other columns to keep"),
            escapes: Escapes::None,
            has_blank_boards: false,
            label: label.map(|(name, _)| name.clone()),
            by: options
                .side_fields()
                .enumerate()
                .filter(|(_, (role, _))| *role == Role::By)
                .map(|(index, (_, name))| (index, name.clone()))
                .collect(),
            by_partitions: Vec::new(),
            partitions: Vec::new(),
            corpora: Vec::new(),
            argument: None,
            pace: Pace::Copied,
            is_prose: false,
            #[cfg(feature = "arrow")]
            stored: None,
            is_short: false,
            findings,
        }
    }

    /// Which of a record's side fields have this `role`.
    pub(crate) fn side_fields(&self, role: Role) -> Range<usize> {
        let roles = &self.findings.roles;
        let first = roles.iter().position(|&own| own == role).unwrap_or(0);
        first..first + roles.iter().filter(|&&own| own == role).count()
    }

    #[doc(hidden)]
    pub fn has(&self, role: Role) -> bool {
        self.findings.roles.contains(&role)
    }

    /// Whether something says who opens or moves.
    #[doc(hidden)]
    pub fn has_turns(&self) -> bool {
        self.fixed_turn.is_some() || [Role::Opener, Role::Mover, Role::Watched].into_iter().any(|role| self.has(role))
    }

    /// Whether X's cells are written as -1.
    #[doc(hidden)]
    pub fn is_x_negative(&self) -> bool {
        matches!(self.coding, Some(Coding::Cells(CellCoding { marks: Marks::Numbers([-1.0, ..]), .. })))
    }

    /// Whether malformed records are left out.
    pub fn skips(&self) -> bool {
        self.malformed == Malformed::Skip
    }

    /// Whether the records are move lists.
    pub fn has_moves(&self) -> bool {
        self.coding.as_ref().is_some_and(Coding::has_moves)
    }

    /// Whether the players go by the names A and B.
    pub fn calls_players_a_and_b(&self) -> bool {
        self.coding.as_ref().is_some_and(Coding::calls_players_a_and_b)
    }

    /// Whether both give the same records.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        (&self.framing, &self.coding) == (&other.framing, &other.coding)
    }

    /// How the rows are written, if they can be kept, and if need be given more fields.
    pub(super) fn row_style(&self, adds_fields: bool) -> Result<RowStyle, Diagnosis> {
        let refuse = |cause| Err(Diagnosis::new(Problem::BadOptions, cause).offer("drop", Setting::open("keep")));
        match self.rows {
            _ if !self.keeps_rows => Err(Diagnosis::new(Problem::BadOptions, "its rows were not read")
                .offer("open it with", Setting::on("keep"))),
            Ok(RowStyle::Blocks) if adds_fields => refuse("no field can be added to grids, ARFF or Markdown tables"),
            Ok(style) => Ok(style),
            Err(cause) => refuse(cause),
        }
    }

    /// The decisions, as they follow "read as", given how many lines were passed over among the records.
    pub fn describe(&self, passed_over: u64, blanks: u64) -> String {
        let coding = self.coding.as_ref().map_or("packed boards".into(), Coding::describe);
        let view = self.is_relative.then_some("from a player's side");
        let mut parts = vec![[&[&*self.framing, &*coding], view.as_slice(), &self.layers].concat().join(", ")];
        parts.extend(self.fixed_turn.map(|(role, player)| format!("the {role} is {player}")));
        parts.extend(self.findings.notes.iter().cloned());
        if passed_over > 0 {
            let lines = plural(passed_over, "line");
            parts.push(format!("passed over {lines} among the records (comments, headings or spacers)"));
        }
        if blanks > 0 && self.has_blank_boards {
            parts.push(format!("{} taken for spacing, not for empty boards", plural(blanks, "blank line")));
        }
        parts.join("; ")
    }

    /// The error that stops a run, with the other ways to go on.
    pub(super) fn with_remedies(&self, mut error: RecordError, is_fatal: bool) -> RecordError {
        error.diagnosis.remedies.extend(self.findings.remedies.iter().cloned());
        if !is_fatal && self.findings.is_sound && error.diagnosis.problem != Problem::Changed {
            error.diagnosis =
                error.diagnosis.offer("leave out all such records with", Setting::text("malformed", Malformed::Skip));
        }
        error
    }
}
