//! One row of a log, out of the chunk that was read.

use tictally_rules::errors::{Diagnosis, Problem};
use tictally_rules::game::{Board, Move, Player};
use tictally_rules::syntax::text::{bare, number};

use super::game::LoggedMove;
use super::ids::is_same;
use crate::read::batch::Buffers;
use crate::read::detect::findings::Seat;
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

/// A row that differs from the one above only in its move and its ply.
#[derive(Clone, Copy)]
pub struct Step {
    pub ply: Option<i16>,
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

/// The same as a step, if it is one.
#[inline]
pub fn step(rows: &Buffers, chunk: &[u8], roles: &[Role], seat: Option<&Seat>, index: usize) -> Option<Step> {
    let above = index.checked_sub(1)?;
    let mut ply = None;
    let mut player = None;
    for (column, &role) in roles.iter().enumerate() {
        match (role, side_field(rows, chunk, index * roles.len() + column)) {
            (Role::Ply, &[digit @ b'0'..=b'9']) => ply = Some((digit - b'0').into()),
            (Role::Seat, field) => player = seat?.player(bare(field)),
            (_, field)
                if role != Role::Ply && is_same(field, side_field(rows, chunk, above * roles.len() + column)) => {}
            _ => return None,
        }
    }
    let are_read = !rows.boards[above..=index].contains(&Board::MALFORMED);
    are_read.then(|| Step { ply, slot: LoggedMove::of(only_move(rows.boards[index]), player) })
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
