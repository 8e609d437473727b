//! How well the command serves the owner of a file.

use std::path::Path;

use crate::advice::{self, Flag};
use crate::command::{Ran, eval, saved};
use crate::generate::OrdinaryFile;

/// How many messages in a row a person will follow.
const ROUNDS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Right,
    RightAfterFlags,
    WarnedThoughRight,
    WarnedAndWrong,
    RefusedUnhelpfully,
    /// No advice leads to the truth, and the first leads to a wrong answer with no warning.
    WrongAfterFlags,
    SilentlyWrong,
    Crashed,
}

pub struct Judgement {
    pub class: Class,
    /// The flags with which it is read rightly, or else the owner's own.
    pub flags: Vec<String>,
    /// What the first run said.
    pub stderr: String,
}

pub fn judge(file: &OrdinaryFile) -> Judgement {
    let input = saved(&file.text());
    let ran = eval(&file.flags, &input);
    let mut flags = file.flags.clone();
    let class = match (ran.has_read(&file.truth), ran.has_warning()) {
        _ if ran.is_refusal() => match follow_advice(file, input.path(), &file.flags, &ran, ROUNDS) {
            Ending::Right(settling) => {
                flags = settling;
                Class::RightAfterFlags
            }
            Ending::Wrong => Class::WrongAfterFlags,
            Ending::Stuck => Class::RefusedUnhelpfully,
        },
        _ if !ran.is_done() => Class::Crashed,
        (true, false) => Class::Right,
        (true, true) => Class::WarnedThoughRight,
        (false, true) => Class::WarnedAndWrong,
        (false, false) => Class::SilentlyWrong,
    };
    Judgement { class, flags, stderr: ran.stderr }
}

enum Ending {
    Right(Vec<String>),
    Wrong,
    Stuck,
}

/// Tries each alternative that `ran` names, and ends as the first does unless one is right.
fn follow_advice(file: &OrdinaryFile, input: &Path, given: &[String], ran: &Ran, rounds: usize) -> Ending {
    let mut first_ending = None;
    for advice in advice::alternatives(ran.message()).into_iter().filter_map(|advice| as_its_owner_takes(file, advice))
    {
        let flags = advice::follow(given, &advice);
        let ran = eval(&flags, input);
        let ending = if ran.has_read(&file.truth) {
            Ending::Right(flags)
        } else if ran.is_done() && !ran.has_warning() {
            Ending::Wrong
        } else if rounds > 1 {
            follow_advice(file, input, &flags, &ran, rounds - 1)
        } else {
            Ending::Stuck
        };
        if matches!(ending, Ending::Right(_)) {
            return ending;
        }
        first_ending.get_or_insert(ending);
    }
    first_ending.unwrap_or(Ending::Stuck)
}

/// The owner knows what the cells' numbers mean, whether there are any, and that no record is damaged.
fn as_its_owner_takes(file: &OrdinaryFile, advice: Vec<Flag>) -> Option<Vec<Flag>> {
    let taken = |flag: Flag| match flag.name.as_str() {
        "--malformed" => None,
        "--cells" => Some(Flag { value: Some(file.cells.clone()?), ..flag }),
        _ => Some(flag),
    };
    advice.into_iter().map(taken).collect()
}
