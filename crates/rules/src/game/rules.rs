//! The rule sets, and the reasons for which they call a record invalid.

use super::{Board, Outcome, has_line};
use crate::named_enum;

named_enum! {
    /// Which boards count as invalid.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Rules as "rule set" {
        /// Both players have a line, the masks overlap, or a bit above 8 is set.
        #[default]
        Lines = "lines",
        /// Also any board that no legal game opened by X reaches.
        XFirst = "x-first",
        /// Also any board that no legal game reaches, whoever opens.
        AnyFirst = "any-first",
    }
}

named_enum! {
    /// Why a record is invalid.
    #[derive(PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Reason as "reason" {
        /// A bit above 8 is set.
        StrayBits = "stray_bits",
        /// Both players hold a cell.
        Overlap = "overlap",
        /// Both players have a line.
        BothWon = "both_won",
        /// The numbers of marks cannot come from taking turns.
        MarkCounts = "mark_counts",
        /// The numbers of marks show that the loser moved last.
        LoserMovedLast = "loser_moved_last",
        /// A move list plays a cell that is taken.
        RepeatedCell = "repeated_cell",
        /// A move list goes on after the game has ended.
        MoveAfterEnd = "move_after_end",
        /// The record could not be read, and `Malformed::Invalid` counts it.
        Malformed = "malformed",
        /// In a list whose moves name their players, one player moves twice running.
        OutOfTurn = "out_of_turn",
    }
}

impl Reason {
    /// The reason as a phrase.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::StrayBits => "a bit above 8 is set",
            Self::Overlap => "both players hold a cell",
            Self::BothWon => "both players have a line",
            Self::MarkCounts => "the numbers of marks do not fit the turn order",
            Self::LoserMovedLast => "the loser moved last",
            Self::RepeatedCell => "a cell is played twice",
            Self::MoveAfterEnd => "a move follows the end of the game",
            Self::Malformed => "the record is malformed",
            Self::OutOfTurn => "a player moves twice running",
        }
    }
}

impl Board {
    /// The verdict on this one board. `Engine` judges many at a time.
    pub fn outcome(self, rules: Rules) -> Outcome {
        if self.why_invalid(rules).is_some() {
            Outcome::Invalid
        } else if has_line(self.x) {
            Outcome::X
        } else if has_line(self.o) {
            Outcome::O
        } else if self.empty_cells() == 0 {
            Outcome::Draw
        } else {
            Outcome::Pending
        }
    }

    /// Why this board is invalid, if it is.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::{Board, Reason, Rules};
    ///
    /// let nine_xs = Board::new(0b111_111_111, 0);
    /// assert_eq!(nine_xs.why_invalid(Rules::Lines), None);
    /// assert_eq!(nine_xs.why_invalid(Rules::XFirst), Some(Reason::MarkCounts));
    /// ```
    pub fn why_invalid(self, rules: Rules) -> Option<Reason> {
        let x_won = has_line(self.x);
        let o_won = has_line(self.o);
        if self.has_stray_bits() {
            return Some(Reason::StrayBits);
        } else if self.x & self.o != 0 {
            return Some(Reason::Overlap);
        } else if x_won && o_won {
            return Some(Reason::BothWon);
        }
        // X's lead in marks just after a move by X, and just after one by O.
        let (after_x, after_o) = match rules {
            Rules::Lines => return None,
            Rules::XFirst => (1..=1, 0..=0),
            Rules::AnyFirst => (0..=1, -1..=0),
        };
        let lead = self.x.count_ones() as i32 - self.o.count_ones() as i32;
        let x_may_be_last = after_x.contains(&lead);
        let o_may_be_last = after_o.contains(&lead);
        if !x_may_be_last && !o_may_be_last {
            Some(Reason::MarkCounts)
        } else if (x_won && !x_may_be_last) || (o_won && !o_may_be_last) {
            Some(Reason::LoserMovedLast)
        } else {
            None
        }
    }
}
