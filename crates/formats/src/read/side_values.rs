//! Reading the side fields that have a meaning of their own: a proposed move, a side, weights, or a board to check the moves against.

use std::ops::Range;

use tictally_rules::errors::Diagnosis;
use tictally_rules::game::{self, Board, MoveLists, Player};
use tictally_rules::notation::proposal::ProposalCoding;
use tictally_rules::notation::{RawRecord, from_players_side, weights};
use tictally_rules::play::PolicyTable;
use tictally_rules::play::table::{ROWS, row_of};
use tictally_rules::syntax::error_kind::ParseErrorKind;
use tictally_rules::syntax::text::{bare, is_filled};

use super::batch::Buffers;
use super::detect::findings::BoardCheck;
use super::fast::memo::Memo;
use super::layout::Layout;
use super::options::Malformed;
use super::span::Span;
use super::turns::{self, Change};
use super::wants::Role;

/// A side field that cannot be read, in a record that could.
pub struct BadField {
    pub index: usize,
    /// Nothing if an option stands in its place.
    pub field: Option<Range<usize>>,
    pub kind: ParseErrorKind,
}

impl BadField {
    pub fn stops(&self, malformed: Malformed) -> bool {
        malformed == Malformed::Stop || self.kind.is_fatal()
    }
}

pub struct SideValues<'a> {
    layout: &'a Layout,
    /// A copy for each thread, since a pattern holds its working memory.
    coding: Option<ProposalCoding>,
    proposals: Memo<Result<u8, Box<ParseErrorKind>>>,
    players: Memo<Option<Player>>,
    boards: Memo<Option<Board>>,
    /// For each board that moves led to, the key of the last short field that agreed with it.
    agreed: Vec<u128>,
    weights: Memo<Result<[f64; 9], Box<Diagnosis>>>,
}

/// The side fields of a chunk, and the records that they are about.
struct SideFields<'a> {
    text: &'a [u8],
    fields: &'a [Range<usize>],
    each: usize,
    boards: &'a mut [Board],
    bad: Vec<BadField>,
}

impl<'a> SideFields<'a> {
    #[inline]
    fn field(&self, index: usize, column: usize) -> &'a [u8] {
        &self.text[self.fields[index * self.each + column].clone()]
    }

    #[inline]
    fn span(&self, index: usize, column: usize) -> Span<'a> {
        Span::within(self.text, &self.fields[index * self.each + column])
    }

    fn reject(&mut self, index: usize, column: Option<usize>, kind: ParseErrorKind) {
        if self.boards[index] != Board::MALFORMED {
            let field = column.map(|column| self.fields[index * self.each + column].clone());
            self.bad.push(BadField { index, field, kind });
        }
    }

    /// Rejects the field, and its record with it.
    fn spoil(&mut self, index: usize, column: Option<usize>, kind: ParseErrorKind) {
        self.reject(index, column, kind);
        self.boards[index] = Board::MALFORMED;
    }
}

impl<'a> SideValues<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            coding: layout.findings.proposals.clone(),
            proposals: Memo::default(),
            players: Memo::default(),
            boards: Memo::default(),
            agreed: vec![0; if layout.findings.check.is_some() { ROWS } else { 0 }],
            weights: Memo::default(),
        }
    }

    /// Whether it may swap the players of a record, for which it needs the moves.
    pub fn changes_records(&self) -> bool {
        self.layout.has_turns()
    }

    pub fn may_reject(&self) -> bool {
        self.layout.has_turns()
            || [Role::Grade, Role::Side, Role::Board, Role::Policy, Role::Action]
                .into_iter()
                .any(|role| self.layout.has(role))
    }

    /// Completes the records of `batch`, which was read from `text`, and gives its bad side fields in order.
    ///
    /// A record with no proposal keeps its board, which has a verdict of its own. Any other is marked as malformed.
    pub fn read(&mut self, text: &[u8], batch: &mut Buffers) -> Vec<BadField> {
        let Buffers { side_fields, side_text, boards, moves, proposals, sides, weights, movers, summary, .. } = batch;
        let layout = self.layout;
        let records = 0..boards.len();
        if layout.is_relative {
            for board in boards.iter_mut() {
                *board = from_players_side(*board);
            }
        }
        let text = if side_text.is_empty() { text } else { &side_text[..] };
        let fields = side_fields.as_deref().unwrap_or_default();
        let mut chunk = SideFields { text, fields, each: layout.findings.roles.len(), boards, bad: Vec::new() };
        for (number, (column, _)) in layout.findings.unseen.iter().enumerate() {
            let is_there = |column: usize| records.clone().any(|index| !chunk.field(index, column).is_empty());
            let has_records = || chunk.boards.iter().any(|&board| board != Board::MALFORMED);
            summary.seen |= u64::from(column.map_or_else(has_records, is_there)) << number;
        }
        if layout.has_turns() {
            self.read_turns(&mut chunk, moves, movers);
        }
        self.read_proposals(&mut chunk, proposals);
        self.read_weights(&mut chunk, movers, weights);
        for column in layout.side_fields(Role::Side) {
            for index in records.clone() {
                sides.push(self.players.get(chunk.span(index, column), || player(chunk.field(index, column))));
                if sides[index].is_none() {
                    chunk.spoil(index, Some(column), ParseErrorKind::NoSide);
                }
            }
        }
        self.check_boards(&mut chunk);
        chunk.bad.sort_by_key(|bad| (bad.index, !bad.kind.is_fatal()));
        chunk.bad.dedup_by_key(|bad| bad.index);
        chunk.bad
    }

    fn read_turns(&mut self, chunk: &mut SideFields, lists: &mut Option<MoveLists>, movers: &mut Vec<Option<Player>>) {
        let layout = self.layout;
        let role = if layout.has(Role::Opener) { Role::Opener } else { Role::Mover };
        let column = layout.side_fields(role).next();
        let read = lists.as_mut().map(std::mem::take);
        for index in 0..chunk.boards.len() {
            let board = chunk.boards[index];
            let moves = read.as_ref().and_then(|read| read.get(index));
            let record = game::Record::new(board, moves, None, 0);
            let moves = moves.unwrap_or_default();
            let change = |role, player| turns::change(record, layout.coding.as_ref(), role, player);
            for (column, role, name) in &layout.findings.watched {
                let letter = self.players.get(chunk.span(index, *column), || player(chunk.field(index, *column)));
                if letter.is_some_and(|player| turns::would_change(record, layout.coding.as_ref(), *role, player)) {
                    chunk.spoil(
                        index,
                        Some(*column),
                        ParseErrorKind::OtherTurn { column: name.clone(), may_be_mover: *role == Role::Mover },
                    );
                }
            }
            let mut named = |column| self.players.get(chunk.span(index, column), || player(chunk.field(index, column)));
            let turn = column.map_or(layout.fixed_turn, |column| Some((role, named(column)?)));
            let change = turn.map_or(Change::None, |(role, player)| change(role, player));
            let names_nobody = column.is_some() && turn.is_none();
            match change {
                Change::Swap => chunk.boards[index] = Board::new(board.o, board.x),
                Change::Contradiction => chunk.spoil(index, column, ParseErrorKind::NotMoversTurn),
                // Nobody is to move once a game is over.
                _ if names_nobody && (role == Role::Opener || record.to_move().is_some()) => {
                    chunk.spoil(index, column, ParseErrorKind::NoSide)
                }
                _ => {}
            }
            movers.push((change == Change::OMoves).then_some(Player::O));
            if let Some(lists) = lists {
                if change == Change::Swap { lists.push(&turns::swapped(moves)) } else { lists.push(moves) }
            }
        }
    }

    fn read_proposals(&mut self, chunk: &mut SideFields, proposals: &mut Vec<Option<u8>>) {
        let Some(coding) = &self.coding else { return };
        let column = self.layout.side_fields(Role::Grade).start;
        for index in 0..chunk.boards.len() {
            let field = chunk.span(index, column);
            let cell =
                self.proposals.get(field, || coding.read(&self.layout.escapes.value(field.text())).map_err(Box::new));
            proposals.push(cell.map_err(|kind| chunk.reject(index, Some(column), *kind)).ok());
        }
    }

    fn read_weights(&mut self, chunk: &mut SideFields, movers: &[Option<Player>], all: &mut Vec<[f64; 9]>) {
        let layout = self.layout;
        let Some(column) = layout.side_fields(Role::Policy).chain(layout.side_fields(Role::Action)).next() else {
            return;
        };
        for index in 0..chunk.boards.len() {
            let board = chunk.boards[index];
            let read = match PolicyTable::check_board(board, movers.get(index).copied().flatten()) {
                Ok(()) if board.is_over() => Ok([0.0; 9]),
                Ok(()) => self.weights_in_row(chunk, index, column),
                Err(fault) => Err((None, fault.into())),
            };
            match read {
                Ok(weights) => all.push(weights),
                Err((column, fault)) => {
                    chunk.spoil(index, column, ParseErrorKind::NoPlayer(fault));
                    all.push([0.0; 9]);
                }
            }
        }
    }

    /// The weights of record `index`, whose policy or action is in `column`. A fault comes with its own column.
    fn weights_in_row(
        &mut self,
        chunk: &SideFields,
        index: usize,
        column: usize,
    ) -> Result<[f64; 9], (Option<usize>, Box<Diagnosis>)> {
        let layout = self.layout;
        let text = |column| layout.escapes.value(chunk.field(index, column));
        let read = || match text(column) {
            field if layout.has(Role::Policy) => weights::of_policy(&field),
            field => weights::of_action(&field, layout.action_base),
        };
        let read = self.weights.get(chunk.span(index, column), || read().map_err(Box::new));
        let cells = read.map_err(|fault| (Some(column), fault))?;

        if let Some(late) = layout.side_fields(Role::LateWeight).find(|&late| !chunk.field(index, late).is_empty()) {
            return Err((Some(late), weights::comes_late().into()));
        }
        let Some(column) = layout.side_fields(Role::Weight).next() else { return Ok(cells) };
        let weight = weights::of_weight(&text(column)).map_err(|fault| (Some(column), fault.into()))?;
        Ok(cells.map(|cell| cell * weight))
    }

    fn check_boards(&mut self, chunk: &mut SideFields) {
        let Some(check) = &self.layout.findings.check else { return };
        let columns = self.layout.side_fields(Role::Board);
        let mut joined = Vec::new();
        let mut unchecked = 0;
        while let Some(index) = first_unknown(chunk, unchecked, columns.start, &self.agreed) {
            unchecked = index + 1;
            let played = chunk.boards[index];
            let fields = || columns.clone().map(|column| chunk.field(index, column));
            let read = || {
                let mut record = RawRecord::of(&fields().collect::<Vec<_>>());
                // A board that was left out agrees with any moves, and one that cannot be read with none.
                let is_absent = !fields().any(is_filled);
                if is_absent { Some(Board::EMPTY) } else { check.coding.read(&mut record).ok().map(|()| record.board) }
            };
            let key = if columns.len() == 1 {
                chunk.span(index, columns.start)
            } else {
                joined.clear();
                for field in fields() {
                    joined.extend(field.iter().chain(b"\0"));
                }
                Span::padded(&mut joined)
            };
            if self.boards.get(key, read).is_none_or(|shown| BoardCheck::fails(played, shown)) {
                chunk.spoil(index, Some(columns.start), ParseErrorKind::OtherBoard(check.choices.clone()));
            } else if columns.len() == 1 {
                self.agreed[row_of(played)] = key.short_key().unwrap_or(0);
            }
        }
    }
}

/// The first record from `start` on whose board is legal, and is not known to have `agreed` with its field in `column`.
#[inline(never)]
fn first_unknown(chunk: &SideFields, start: usize, column: usize, agreed: &[u128]) -> Option<usize> {
    let rows = chunk.fields[start * chunk.each..].chunks_exact(chunk.each);
    let is_unknown = |(fields, &played): (&[Range<usize>], &Board)| {
        played.is_drawable() && Span::within(chunk.text, &fields[column]).short_key() != Some(agreed[row_of(played)])
    };
    rows.zip(&chunk.boards[start..]).position(is_unknown).map(|found| start + found)
}

fn player(field: &[u8]) -> Option<Player> {
    turns::player(bare(field))
}
