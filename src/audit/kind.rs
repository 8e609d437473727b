//! The kinds of record that a label can tell apart.

use tictally_formats::read::Records;
use tictally_rules::game::{Outcome, Player};

/// All that any meaning needs to know of a record: its outcome, or for one that can go on, whose turn and what value.
#[derive(Clone, Copy, PartialEq)]
pub struct LabelKind(pub usize);

impl LabelKind {
    /// From here on come the wins of X and of O, in games that O opened.
    const O_OPENED: usize = 5 + 2 * 3;
    pub const COUNT: usize = Self::O_OPENED + 2;

    #[inline]
    pub fn of(records: &Records, index: usize, outcome: Outcome) -> Self {
        let board = records.boards[index];
        // The winner moved last, so it has one mark more if it opened.
        if (outcome as usize) < 2 && board.o.count_ones() == board.x.count_ones() + outcome as u32 {
            return Self(Self::O_OPENED + outcome as usize);
        }
        let solution = (outcome == Outcome::Pending).then(|| records.get(index).solve()).flatten();
        Self(solution.map_or(outcome as usize, |solution| 5 + 3 * solution.to_move as usize + solution.value as usize))
    }

    pub fn outcome(self) -> Outcome {
        Outcome::ALL.get(self.0 % Self::O_OPENED).copied().unwrap_or(Outcome::Pending)
    }

    pub fn value(self) -> Outcome {
        self.solved().map_or(self.outcome(), |solved| Outcome::ALL[solved % 3])
    }

    /// Whether somebody is to move, so that perfect play has yet to decide the game.
    pub fn is_open(self) -> bool {
        self.solved().is_some()
    }

    /// Who opened a game that has been won. In any other it makes no difference to a reward.
    pub fn opener(self) -> Player {
        if self.0 >= Self::O_OPENED { Player::O } else { Player::X }
    }

    fn solved(self) -> Option<usize> {
        (self.0 % Self::O_OPENED).checked_sub(5)
    }

    /// In a game that has been won, it would be the loser's turn.
    pub fn to_move(self) -> Player {
        Player::on_turn(self.solved().map_or(usize::from(self.outcome() == Outcome::X), |solved| solved / 3))
    }
}
