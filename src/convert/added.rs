//! The fields that are added to a row that is kept.

use crate::engine::{Details, Verdicts};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Verdict,
    Reason,
    Move,
    Value,
    Best,
    Grade,
    MissedWin,
}

/// None is ever text from the input, so none can be taken for a spreadsheet's formula.
#[derive(Clone, Copy)]
pub enum Value {
    Word(&'static str),
    Number(u8),
    Cells(u16),
    Flag(bool),
}

impl Field {
    /// The fields that `details` ask for, and those of a grade if it `has_grades`. Each has a name that is not `taken`.
    pub fn named(details: Details, has_grades: bool, taken: &[&str]) -> Vec<(Self, String)> {
        let all = [
            (Self::Verdict, "verdict", true),
            (Self::Reason, "reason", details.why),
            (Self::Move, "move", details.why),
            (Self::Value, "value", details.best),
            (Self::Best, "best", details.best),
            (Self::Grade, "grade", has_grades),
            (Self::MissedWin, "missed_win", has_grades),
        ];
        // A nested key takes the name of its first step.
        let is_taken = |name: &str| {
            taken.iter().any(|taken| taken.split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(name)))
        };
        all.into_iter()
            .filter(|&(.., is_wanted)| is_wanted)
            .map(|(field, name, _)| (field, free_name(name, is_taken)))
            .collect()
    }

    /// Nothing where it does not apply to record `index`.
    #[inline]
    pub fn value(self, verdicts: &Verdicts, index: usize) -> Option<Value> {
        Some(match self {
            Self::Verdict => Value::Word(verdicts.outcomes[index].name()),
            Self::Reason => Value::Word(verdicts.why[index]?.reason.name()),
            Self::Move => Value::Number(verdicts.why[index]?.at_move?),
            Self::Value => Value::Word(verdicts.solutions[index]?.value.name()),
            Self::Best => Value::Cells(verdicts.solutions[index]?.best),
            Self::Grade => Value::Word(verdicts.grades[index].grade.name()),
            Self::MissedWin => Value::Flag(verdicts.grades[index].missed_win),
        })
    }
}

/// `name`, or else `name_2`, `name_3` and so on.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
