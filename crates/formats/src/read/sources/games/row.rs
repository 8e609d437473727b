//! One row of a log, out of the chunk that was read.

use tictally_rules::errors::{Diagnosis, Problem};
use tictally_rules::game::{Board, Move, Player};
use tictally_rules::syntax::text::{bare, number};

use super::game::LoggedMove;
use crate::read::batch::Buffers;
use crate::read::detect::findings::Seat;
use crate::read::span::Span;
use crate::read::wants::Role;

pub struct LogRow<'a> {
    pub line: u64,
    /// Nothing if the log has no ids.
    pub id: Option<&'a [u8]>,
    pub ply: Option<i64>,
    /// Its values in the columns that a job asks for.
    pub values: &'a [u8],
    pub slot: LoggedMove,
    pub is_malformed: bool,
    pub follows_blank_line: bool,
}

/// What a row adds to the game of the row above.
#[derive(Clone, Copy)]
pub struct Step {
    /// Whether it differs from that row only in its move and its ply. If not, the rest means nothing,
    /// and nor does any of it in a chunk's first row.
    pub is_plain: bool,
    pub ply: Option<u8>,
    pub slot: LoggedMove,
}

/// Row `index` of `rows`, but for its place. Its `values` are each written after their length.
pub fn row<'a>(
    rows: &'a Buffers,
    chunk: &'a [u8],
    roles: &[Role],
    seat: Option<&Seat>,
    index: usize,
    values: &'a mut Vec<u8>,
) -> Result<LogRow<'a>, Diagnosis> {
    let is_malformed = rows.boards[index] == Board::MALFORMED;
    let mut id = None;
    let mut ply = None;
    let mut player = None;
    values.clear();
    for (column, role) in roles.iter().enumerate() {
        let field = side_field(rows, chunk, index * roles.len() + column);
        match role {
            Role::Game => id = Some(bare(field)),
            Role::Seat => player = seat.and_then(|seat| seat.player(bare(field))),
            Role::Ply => match number(bare(field)).filter(|&ply| ply.abs() < 1e15 && ply as i64 as f64 == ply) {
                None if !is_malformed => {
                    return Err(
                        Diagnosis::new(Problem::BadRow, "this row's ply is no whole number").advise("correct it")
                    );
                }
                whole => ply = whole.map(|ply| ply as i64),
            },
            _ => values.extend((field.len() as u32).to_le_bytes().iter().chain(field)),
        }
    }
    let played = only_move(rows.boards[index]).filter(|_| !is_malformed);
    Ok(LogRow {
        line: 0,
        id,
        ply,
        values,
        slot: LoggedMove::of(played, player),
        is_malformed,
        follows_blank_line: false,
    })
}

/// All `rows` as steps. Column by column, no branch depends on where a game ends.
pub fn steps(rows: &Buffers, chunk: &[u8], roles: &[Role], seat: Option<&Seat>) -> Vec<Step> {
    let step = |&board: &Board| Step { is_plain: true, ply: None, slot: LoggedMove::of(only_move(board), None) };
    let mut steps: Vec<_> = rows.boards.iter().map(step).collect();
    for (index, _) in rows.boards.iter().enumerate().filter(|&(_, &board)| board == Board::MALFORMED) {
        for step in steps[index..].iter_mut().take(2) {
            step.is_plain = false;
        }
    }
    let text = rows.side_source(chunk);
    for (column, role) in roles.iter().enumerate() {
        let places = rows.side_fields.as_deref().unwrap_or_default().chunks_exact(roles.len());
        let fields = steps.iter_mut().zip(places.map(|places| Span::within(text, &places[column])));
        match role {
            Role::Ply => {
                for (step, field) in fields {
                    step.ply = field.onwards.first().map(|digit| digit.wrapping_sub(b'0'));
                    step.is_plain &= field.length == 1 && step.ply < Some(10);
                }
            }
            Role::Seat => {
                for (step, field) in fields {
                    step.slot =
                        LoggedMove::of(step.slot.played(), seat.and_then(|seat| seat.player(bare(field.text()))));
                }
            }
            _ => {
                let mut above = (Span::default(), None);
                for (step, field) in fields {
                    let key = field.short_key();
                    step.is_plain &= if key.is_some() { key == above.1 } else { field.text() == above.0.text() };
                    above = (field, key);
                }
            }
        }
    }
    steps
}

#[inline]
fn side_field<'a>(rows: &'a Buffers, chunk: &'a [u8], index: usize) -> &'a [u8] {
    rows.side_fields.as_ref().map_or(&[], |places| &rows.side_source(chunk)[places[index].clone()])
}

/// A row is read as a game of one move, which its board shows.
#[inline]
fn only_move(Board { x, o }: Board) -> Option<Move> {
    Move::at(Player::on_turn(usize::from(x == 0)), (x | o).trailing_zeros() as u8)
}
