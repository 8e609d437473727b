//! Typed columns, and the one schema each of records, positions and verdicts.

use tictally_rules::game::{Board, Grade, MoveLists, Outcome, Position, Reason};

use crate::read::Partition;
use crate::report::{Details, Verdicts};

/// Stands for no value among bytes and codes.
pub const NULL: u8 = u8::MAX;

pub enum Column {
    Counts(Vec<u64>),
    Bytes(Vec<u8>),
    /// Codes, and the name of each.
    Names(Vec<u8>, &'static [&'static str]),
    Flags(Vec<bool>),
    /// A malformed one is null.
    Boards(Vec<Board>),
    /// Masks of cells. An empty one is null.
    Cells(Vec<u16>),
    Moves(MoveLists),
    Shares(Vec<f64>),
    /// Text from an input, which a spreadsheet must not take for a formula.
    Text(Vec<String>),
    /// The same, where an empty one is null.
    TextOrNull(Vec<String>),
    Integers(Vec<Option<i64>>),
}

impl Column {
    /// The `values` of a partition, in its type.
    pub fn of_partition(partition: &Partition, values: Vec<String>) -> Self {
        if partition.has_integers {
            Self::Integers(values.iter().map(|value| value.parse().ok()).collect())
        } else {
            Self::TextOrNull(values)
        }
    }

    #[cfg(feature = "arrow")]
    pub fn has_nulls(&self) -> bool {
        match self {
            Self::Bytes(codes) | Self::Names(codes, _) => codes.contains(&NULL),
            Self::Boards(boards) => boards.contains(&Board::MALFORMED),
            Self::Cells(masks) => masks.contains(&0),
            Self::TextOrNull(texts) => texts.iter().any(String::is_empty),
            Self::Integers(numbers) => numbers.contains(&None),
            Self::Counts(_) | Self::Flags(_) | Self::Moves(_) | Self::Shares(_) | Self::Text(_) => false,
        }
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        match self {
            Self::Bytes(codes) | Self::Names(codes, _) => codes[row] == NULL,
            Self::Boards(boards) => boards[row] == Board::MALFORMED,
            Self::Cells(masks) => masks[row] == 0,
            Self::TextOrNull(texts) => texts[row].is_empty(),
            Self::Integers(numbers) => numbers[row].is_none(),
            Self::Counts(_) | Self::Flags(_) | Self::Moves(_) | Self::Shares(_) | Self::Text(_) => false,
        }
    }
}

/// Which columns an output has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schema {
    Records {
        board: bool,
        moves: bool,
        outcome: bool,
    },
    Positions,
    Verdicts(Details),
    /// The totals of some groups, whose columns depend on what was counted.
    Groups,
    /// None, for rows that are kept as they are.
    Empty,
}

impl Schema {
    pub fn has_moves(self) -> bool {
        matches!(self, Self::Records { moves: true, .. })
    }
}

/// Some rows of an output.
pub struct Table {
    pub rows: usize,
    pub columns: Vec<(String, Column)>,
}

impl Table {
    /// No rows, but the columns of `schema`.
    pub fn empty(schema: Schema) -> Self {
        match schema {
            Schema::Records { .. } => Self::of_records(schema, &[], None, &[], |_| Outcome::Pending),
            Schema::Positions => Self::of_positions(&[]),
            Schema::Verdicts(details) => Self::of_verdicts(details, &Verdicts::default(), &[]),
            Schema::Groups | Schema::Empty => Self::of_no_columns(0),
        }
    }

    pub fn of_no_columns(rows: usize) -> Self {
        Self { rows, columns: Vec::new() }
    }

    /// The records at `indices`.
    pub fn of_records(
        schema: Schema,
        boards: &[Board],
        lists: Option<&MoveLists>,
        indices: &[usize],
        outcome_of: impl Fn(usize) -> Outcome,
    ) -> Self {
        let mut table = Self::of_no_columns(indices.len());
        if let Schema::Records { board: true, .. } = schema {
            table.add("board", Column::Boards(gather(indices, |index| boards[index])));
        }
        if schema.has_moves() {
            table.add("moves", Column::Moves(lists.map(|lists| lists.select(indices)).unwrap_or_default()));
        }
        if let Schema::Records { outcome: true, .. } = schema {
            table.add("outcome", Column::Names(gather(indices, |index| outcome_of(index) as u8), Outcome::NAMES));
        }
        table
    }

    pub fn of_positions(positions: &[Position]) -> Self {
        let columns = [
            ("game", Column::Counts(gather(positions, |position| position.game))),
            ("ply", Column::Bytes(gather(positions, |position| position.ply))),
            ("board", Column::Boards(gather(positions, |position| position.board))),
            ("to_move", Column::Names(gather(positions, |position| position.to_move.win() as u8), Outcome::NAMES)),
            ("action", Column::Bytes(gather(positions, |position| position.action))),
            ("value", Column::Names(gather(positions, |position| position.value as u8), Outcome::NAMES)),
            ("best", Column::Cells(gather(positions, |position| position.best))),
            ("result", Column::Names(gather(positions, |position| position.result as u8), Outcome::NAMES)),
        ];
        Self { rows: positions.len(), columns: columns.map(|(name, column)| (name.into(), column)).into() }
    }

    /// What `details` ask for of the `verdicts` at `indices`.
    pub fn of_verdicts(details: Details, verdicts: &Verdicts, indices: &[usize]) -> Self {
        let Verdicts { outcomes, boards, why, solutions, grades, .. } = verdicts;
        let mut table = Self::of_no_columns(indices.len());
        table.add("outcome", Column::Names(gather(indices, |index| outcomes[index] as u8), Outcome::NAMES));
        if details.boards {
            table.add("board", Column::Boards(gather(indices, |index| boards[index])));
        }
        if details.why {
            let reasons = gather(indices, |index| why[index].map_or(NULL, |why| why.reason as u8));
            let moves = gather(indices, |index| why[index].and_then(|why| why.at_move).unwrap_or(NULL));
            table.add("reason", Column::Names(reasons, Reason::NAMES));
            table.add("move", Column::Bytes(moves));
        }
        if details.best {
            let values = gather(indices, |index| solutions[index].map_or(NULL, |solution| solution.value as u8));
            let best = gather(indices, |index| solutions[index].map_or(0, |solution| solution.best));
            table.add("value", Column::Names(values, Outcome::NAMES));
            table.add("best", Column::Cells(best));
        }
        if details.grades {
            table.add("grade", Column::Names(gather(indices, |index| grades[index].grade as u8), Grade::NAMES));
            table.add("missed_win", Column::Flags(gather(indices, |index| grades[index].missed_win)));
            table.add("proposed", Column::Bytes(gather(indices, |index| grades[index].proposed.unwrap_or(NULL))));
        }
        table
    }

    pub fn add(&mut self, name: impl Into<String>, column: Column) {
        self.columns.push((name.into(), column));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The names that its columns get beside those of an input. There an `outcome` is the `verdict`.
    pub fn names_beside(&self, taken: &[&str]) -> Vec<String> {
        // A nested key takes the name of its first step.
        let is_taken = |name: &str| {
            taken.iter().any(|taken| taken.split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(name)))
        };
        self.names().map(|name| free_name(if name == "outcome" { "verdict" } else { name }, is_taken)).collect()
    }
}

fn gather<Row: Copy, T>(rows: &[Row], value: impl Fn(Row) -> T) -> Vec<T> {
    rows.iter().map(|&row| value(row)).collect()
}

/// `name`, or else `name_2`, `name_3` and so on.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
