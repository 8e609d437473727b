//! One proposed move, in any notation, alone in its field or amid a reply.

use super::answer::AnswerPattern;
use super::move_spelling::Style;
use super::reply;
use super::written::WrittenMove;
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::text::bare;

/// Stands for any cell that is off the board.
const OFF_BOARD: u8 = 9;

/// Where in its field the move stands.
#[derive(Clone, Debug)]
pub enum ProposalPlace {
    Whole,
    Reply,
    Pattern(AnswerPattern),
}

impl ProposalPlace {
    pub fn find(&self, field: &str) -> Option<WrittenMove> {
        let whole = || WrittenMove::whole(bare(field.as_bytes()).trim_ascii());
        match self {
            Self::Whole => whole(),
            Self::Reply => whole().or_else(|| reply::stated_move(field)),
            Self::Pattern(pattern) => pattern.last_move(field),
        }
    }
}

/// How one input writes its proposed moves.
#[derive(Clone, Debug)]
pub struct ProposalCoding {
    pub place: ProposalPlace,
    pub pair_base: u8,
    /// The number of the first cell, if that is known.
    pub cell_base: Option<u8>,
    /// If not, a number of the other base shows that the guess was wrong.
    pub is_base_given: bool,
}

impl ProposalCoding {
    /// The cell that `field` proposes. It is above 8 if the move is well written and off the board.
    pub fn read(&self, field: &str) -> Result<u8, ParseErrorKind> {
        let written = self
            .place
            .find(field)
            .ok_or(ParseErrorKind::NoProposal { extracts: !matches!(self.place, ProposalPlace::Whole) })?;
        let is_foreign = |style, base: u8, count| written.shows(style, if base == 0 { count } else { 0 });
        let is_mixed = is_foreign(Style::Pairs, self.pair_base, 3)
            || self.cell_base.is_some_and(|base| is_foreign(Style::Numbers, base, 9));
        let index = |number: u32, base: u8, count: u32| number.checked_sub(base.into()).filter(|&index| index < count);
        let of_pair = |[row, column]: [u32; 2], base| Some(3 * index(row, base, 3)? + index(column, base, 3)?);
        let cell = match written {
            _ if is_mixed && !self.is_base_given => return Err(ParseErrorKind::MixedBases),
            WrittenMove::Cell(cell) => {
                index(cell, self.cell_base.or((cell > 9).then_some(0)).ok_or(ParseErrorKind::UnknownBase)?, 9)
            }
            WrittenMove::Pair(pair) => of_pair(pair, self.pair_base),
            WrittenMove::Square(square) => of_pair(square, 1),
        };
        Ok(cell.map_or(OFF_BOARD, |cell| cell as u8))
    }

    pub fn describe(&self) -> String {
        let cells = self.cell_base.map(|base| format!("cell numbers from {base} and ")).unwrap_or_default();
        let which = match self.place {
            ProposalPlace::Whole => "",
            ProposalPlace::Reply => ", as each reply states them",
            ProposalPlace::Pattern(_) => ", where the pattern last matches",
        };
        format!("proposed moves with {cells}[row,col] from {}{which}", self.pair_base)
    }
}
