//! What is said of each record, as columns.

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::solver::Solution;
use tictally_rules::game::{Board, Grade, Graded, Illegality, Move, MoveLists, Outcome};

use crate::read::{Reader, Records};

/// What `Job::evaluate` gives beside the outcomes. Each costs some speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Details {
    #[doc(hidden)]
    pub boards: bool,
    #[doc(hidden)]
    pub moves: bool,
    /// Set by a job, if its input proposes moves.
    #[doc(hidden)]
    pub grades: bool,
    #[doc(hidden)]
    pub why: bool,
    #[doc(hidden)]
    pub best: bool,
}

impl Details {
    /// Nothing but the outcomes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the boards are given.
    pub fn boards(self, boards: bool) -> Self {
        Self { boards, ..self }
    }

    /// Sets whether the moves are given, and with them the boards.
    pub fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// Sets whether it is said why a record is invalid.
    pub fn why(self, why: bool) -> Self {
        Self { why, ..self }
    }

    /// Sets whether pending records are solved.
    pub fn best(self, best: bool) -> Self {
        Self { best, ..self }
    }

    #[doc(hidden)]
    pub fn needs_moves(self, reader: &Reader) -> bool {
        self.moves || self.why || self.best || reader.has_proposals()
    }
}

/// Columns with an item for each of some consecutive records. One that was not asked for is empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdicts {
    /// The verdicts themselves.
    pub outcomes: Vec<Outcome>,
    /// With [`Details::boards`]: the boards.
    pub boards: Vec<Board>,
    /// With [`Details::why`]: why each invalid record is so.
    pub why: Vec<Option<Illegality>>,
    /// With [`Details::best`]: the result of perfect play, where a record is pending and it is somebody's turn.
    pub solutions: Vec<Option<Solution>>,
    /// With [`Wants::grade`](crate::Wants::grade): the grade of each proposed move.
    pub grades: Vec<Graded>,
    /// The side fields beside the boards, as they were written.
    #[doc(hidden)]
    pub side_fields: Vec<Option<Vec<u8>>>,
    #[doc(hidden)]
    pub moves: Option<MoveLists>,
}

/// An outcome or a grade, by which records can be picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// The records with this outcome.
    Outcome(Outcome),
    /// Those whose proposed move has this grade.
    Grade(Grade),
    /// Those whose proposed move passes up a win.
    MissedWin,
}

impl From<Outcome> for Class {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

impl From<Grade> for Class {
    fn from(grade: Grade) -> Self {
        Self::Grade(grade)
    }
}

/// Reads the name of an outcome or of a grade.
impl std::str::FromStr for Class {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = Outcome::ALL
            .iter()
            .map(|outcome| outcome.name())
            .chain(Grade::ALL.iter().map(|grade| grade.name()))
            .chain(["missed_win"]);
        if text == "missed_win" {
            return Ok(Self::MissedWin);
        }
        let unknown = |_| {
            Error::options(format!(
                "unknown outcome or grade {text:?}: use one of {}",
                names.collect::<Vec<_>>().join(", ")
            ))
        };
        text.parse().map(Self::Outcome).or_else(|_| text.parse().map(Self::Grade)).map_err(unknown)
    }
}

impl Verdicts {
    /// Whether record `index` is in any of `classes`.
    #[inline]
    pub fn is_among(&self, index: usize, classes: &[Class]) -> bool {
        classes.iter().any(|class| match class {
            Class::Outcome(outcome) => self.outcomes.get(index) == Some(outcome),
            Class::Grade(grade) => self.grades.get(index).is_some_and(|graded| graded.grade == *grade),
            Class::MissedWin => self.grades.get(index).is_some_and(|graded| graded.missed_win),
        })
    }

    /// With [`Details::moves`]: the moves of record `index`, if it is a move list.
    pub fn moves(&self, index: usize) -> Option<&[Move]> {
        self.boards.get(index).and_then(|_| Records::new(&self.boards, self.moves.as_ref()).moves(index))
    }
}
