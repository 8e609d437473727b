//! What is counted for one group.

use serde::Serialize;
use tictally_rules::game::{Grade, Graded, Move, Outcome, Player, Tally, graded_moves};

/// What is counted for one group. Its JSON form is the command's output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The outcomes.
    #[serde(flatten)]
    pub tally: Tally,
    /// The proposed moves, if a column of them was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grades: Option<Grades>,
    /// The games from one side, if one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<SideResults>,
}

/// How many proposed moves had each [`Grade`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Grades {
    /// Those that keep the value.
    pub best: u64,
    /// Those that give some of it up.
    pub mistake: u64,
    /// Those that cannot be played.
    pub illegal: u64,
    /// Those that cannot be read.
    pub malformed: u64,
    /// Those among the first two that pass up a win on the spot.
    pub missed_win: u64,
}

/// Games as one of their players saw them. Those that are pending or invalid are only in the tally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SideResults {
    /// The games that it won.
    pub wins: u64,
    /// The games that it lost.
    pub losses: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// Who went wrong, in the records that are move lists, if there are any.
    #[serde(flatten)]
    pub blame: Option<Blame>,
}

/// Games by who went wrong in them. A game ends at an illegal move, and has at most one first mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// The games in which the side made an illegal move.
    pub illegal_moves: u64,
    /// Those in which its opponent did.
    pub opponent_illegal_moves: u64,
    /// The games in which the side was the first to give up value.
    pub first_mistakes: u64,
    /// Those in which its opponent was.
    pub opponent_first_mistakes: u64,
}

impl Grades {
    #[inline]
    pub(super) fn count(&mut self, Graded { grade, missed_win, .. }: Graded) {
        *[&mut self.best, &mut self.mistake, &mut self.illegal, &mut self.malformed][grade as usize] += 1;
        self.missed_win += u64::from(missed_win);
    }
}

impl SideResults {
    pub(super) fn count(&mut self, side: Player, outcome: Outcome, moves: Option<&[Move]>) {
        self.wins += u64::from(outcome == side.win());
        self.losses += u64::from(outcome == side.opponent().win());
        self.draws += u64::from(outcome == Outcome::Draw);
        if let Some(moves) = moves {
            self.blame.get_or_insert_default().count(side, moves);
        }
    }
}

impl Blame {
    fn count(&mut self, side: Player, moves: &[Move]) {
        let mut is_flawless = true;
        for (mover, grade) in graded_moves(moves) {
            let is_own = mover == side;
            match grade {
                Grade::Illegal => {
                    return *if is_own { &mut self.illegal_moves } else { &mut self.opponent_illegal_moves } += 1;
                }
                Grade::Mistake if std::mem::take(&mut is_flawless) => {
                    *if is_own { &mut self.first_mistakes } else { &mut self.opponent_first_mistakes } += 1;
                }
                _ => {}
            }
        }
    }
}

impl Counts {
    /// Each count, under its key in JSON.
    pub(super) fn figures(&self) -> Vec<(&'static str, u64)> {
        let mut figures: Vec<_> = Outcome::ALL.iter().map(|&outcome| (outcome.name(), self.tally[outcome])).collect();
        if let Some(Grades { best, mistake, illegal, malformed, missed_win }) = self.grades {
            figures.extend(
                Grade::NAMES.iter().copied().chain(["missed_win"]).zip([best, mistake, illegal, malformed, missed_win]),
            );
        }
        if let Some(SideResults { wins, losses, draws, blame }) = self.side {
            figures.extend([("wins", wins), ("losses", losses), ("draws", draws)]);
            figures.extend(blame.into_iter().flat_map(|blame| {
                [
                    ("illegal_moves", blame.illegal_moves),
                    ("opponent_illegal_moves", blame.opponent_illegal_moves),
                    ("first_mistakes", blame.first_mistakes),
                    ("opponent_first_mistakes", blame.opponent_first_mistakes),
                ]
            }));
        }
        figures
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.tally += other.tally;
        if let Some(Grades { best, mistake, illegal, malformed, missed_win }) = other.grades {
            let own = self.grades.get_or_insert_default();
            own.best += best;
            own.mistake += mistake;
            own.illegal += illegal;
            own.malformed += malformed;
            own.missed_win += missed_win;
        }
        if let Some(SideResults { wins, losses, draws, blame }) = other.side {
            let own = self.side.get_or_insert_default();
            own.wins += wins;
            own.losses += losses;
            own.draws += draws;
            if let Some(blame) = blame {
                let own = own.blame.get_or_insert_default();
                own.illegal_moves += blame.illegal_moves;
                own.opponent_illegal_moves += blame.opponent_illegal_moves;
                own.first_mistakes += blame.first_mistakes;
                own.opponent_first_mistakes += blame.opponent_first_mistakes;
            }
        }
    }
}
