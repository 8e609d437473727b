//! Which cell a written move means, and who plays it.

use super::move_object;
use super::move_spelling::{self, RowParts, Style, Token};
use super::padding::Padding;
use super::record::RawRecord;
use crate::game::{Move, Player, play_out};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::number;

/// How one input writes its move lists.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveCoding {
    pub style: Style,
    /// The number of the first row, column or cell.
    pub base: u8,
    /// The padding that was named, beside the usual kinds.
    pub pads: Padding,
    /// Whether the moves name their players.
    pub is_marked: bool,
    pub a_and_b: bool,
    /// Whether an option says who opens, so that an X or O under another key of a move does not matter.
    pub is_opener_given: bool,
    /// The fields that make each move, if a move is a row of its own.
    pub row_parts: Option<RowParts>,
}

impl MoveCoding {
    pub fn new(style: Style, base: u8) -> Self {
        Self {
            style,
            base,
            pads: Padding::default(),
            is_marked: false,
            a_and_b: false,
            is_opener_given: false,
            row_parts: None,
        }
    }

    pub fn read<'a>(&self, record: &mut RawRecord<'a>) -> Result<(), ParseError<'a>> {
        self.spell(&record.fields, &mut record.tokens)?;
        if let Some((parts, token)) = self.row_parts.zip(record.tokens.first())
            && parts.is_marked != token.mark.is_some()
        {
            return Err(ParseError::new(token.last, ParseErrorKind::PartlyMarked));
        }
        if let [list] = record.fields[..] {
            let is_unmarked = record.tokens.first().is_some_and(|token| token.mark.is_none());
            let other_mark = if is_unmarked && !self.is_opener_given { move_object::other_mark(list) } else { None };
            if let Some(doubt) =
                other_mark.or_else(|| move_object::out_of_order(list)).or_else(|| move_object::two_cells(list))
            {
                return Err(doubt);
            }
        }
        self.moves(&record.tokens, &mut record.moves)?;
        record.board = play_out(&record.moves).0;
        Ok(())
    }

    /// Replaces `tokens` with the moves in `fields`.
    pub fn spell<'a>(&self, fields: &[&'a [u8]], tokens: &mut Vec<Token<'a>>) -> Result<(), ParseError<'a>> {
        match self.row_parts {
            Some(parts) => move_spelling::tokenize_rows(fields, parts, self.style, &self.pads, tokens),
            None => move_spelling::spell(fields, self.style, &self.pads, tokens),
        }
    }

    /// Replaces `moves` with those that `tokens` mean.
    pub fn moves<'a>(&self, tokens: &[Token<'a>], moves: &mut Vec<Move>) -> Result<(), ParseError<'a>> {
        moves.clear();
        for (turn, token) in tokens.iter().enumerate() {
            let cell = match token.row {
                None => self.index(token.last, 9, "cell")?,
                Some(row) => 3 * self.index(row, 3, "row")? + self.column(token.last)?,
            };
            let player = match token.mark {
                None => Player::on_turn(turn),
                Some(b'x' | b'a') => Player::X,
                Some(_) => Player::O,
            };
            moves.push(Move::new(player, cell));
        }
        Ok(())
    }

    fn column<'a>(&self, text: &'a [u8]) -> Result<u8, ParseError<'a>> {
        match (self.style, text[0].to_ascii_lowercase()) {
            (Style::Squares, letter @ b'a'..=b'c') => Ok(letter - b'a'),
            (Style::Squares, _) => Err(ParseError::new(text, ParseErrorKind::ColumnLetter)),
            _ => self.index(text, 3, "column"),
        }
    }

    fn index<'a>(&self, text: &'a [u8], count: u8, part: &'static str) -> Result<u8, ParseError<'a>> {
        let index = number(text).map(|value| value - f64::from(self.base));
        let off_board =
            || ParseError::new(text, ParseErrorKind::OffBoard { part, first: self.base, last: self.base + count - 1 });
        index.filter(|index| (0.0..f64::from(count)).contains(index)).map(|index| index as u8).ok_or_else(off_board)
    }

    pub fn describe(&self) -> String {
        match self.style {
            Style::Pairs => format!("move lists of [row,col] from {}", self.base),
            Style::Numbers => format!("move lists of cell numbers from {}", self.base),
            Style::Squares => "move lists of squares such as a1".into(),
        }
    }
}
