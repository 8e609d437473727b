//! What detection has to say about an input, beside how to read it.

use tictally_rules::errors::{Diagnosis, Remedy, Setting};
use tictally_rules::game::{Board, Player};
use tictally_rules::notation::Coding;
use tictally_rules::notation::proposal::ProposalCoding;

use crate::read::turns;
use crate::read::wants::Role;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Decisions that go into "read as".
    pub notes: Vec<String>,

    /// Other readings that were parsed, to be offered if a record turns out to be malformed.
    pub remedies: Vec<Remedy>,
    /// The number of records that a line above them announces.
    pub announced: Option<u64>,
    /// The settings that pin this reading.
    pub settings: Vec<Setting>,
    /// The name and the role of each column.
    pub columns: Vec<(String, &'static str)>,
    pub alternatives: Vec<Alternative>,
    /// The row that names the columns, trimmed.
    pub header: Option<Vec<u8>>,
    /// Whether titles or comments stand above the records, and no header.
    pub has_only_titles: bool,
    /// All that stands above the first record.
    pub preamble: Vec<u8>,
    /// Why each of a record's side fields is read.
    pub roles: Vec<Role>,
    /// The columns that seem to say who opens or moves, if no option names one: the side field, role and name of each.
    pub watched: Vec<(usize, Role, String)>,
    /// Who opens, if the names of the columns say so.
    pub opener: Option<Player>,
    pub seat: Option<Seat>,
    pub proposals: Option<ProposalCoding>,
    pub check: Option<BoardCheck>,
    /// The columns that an option names and the sample lacks: which side field each is, unless it holds the record, and the
    /// error if it never comes.
    pub unseen: Vec<(Option<usize>, Diagnosis)>,
    /// Whether the reading explains so much of the sample that the rest may be skipped.
    pub is_sound: bool,
    /// Whether the sample had a record to learn from.
    pub has_records: bool,
}

/// A column of a log without marks that may say who makes each move.
#[derive(Clone, Debug)]
pub struct Seat {
    /// The value that stands for X, unless the values are X and O.
    pub opener: Option<Vec<u8>>,
    /// What to ask if, by this column, the players do not take turns from X.
    pub question: Diagnosis,
}

impl Seat {
    pub fn player(&self, value: &[u8]) -> Option<Player> {
        match &self.opener {
            None => turns::letter(value),
            Some(_) if value.is_empty() => None,
            Some(opener) => Some(if value == opener { Player::X } else { Player::O }),
        }
    }
}

/// A board beside the moves, which they must lead to.
#[derive(Clone, Debug)]
pub struct BoardCheck {
    pub coding: Coding,
    /// The columns of the board, and those of the moves.
    pub choices: Box<[String; 2]>,
}

impl BoardCheck {
    /// Illegal moves lead to no board, and an empty board may be where the game began.
    #[inline]
    pub fn fails(played: Board, shown: Board) -> bool {
        played != shown && played.is_drawable() && shown != Board::EMPTY
    }
}

/// A reading that was not taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alternative {
    /// The settings that ask for it.
    pub settings: Vec<Setting>,
    /// The reading, in words.
    pub read_as: String,
    /// How many records it finds at the start of the input.
    pub records: usize,
    /// How many of those it can read.
    pub read: usize,
    /// How many of those no game reaches.
    pub illegal: usize,
}
