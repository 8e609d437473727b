//! Reading the labels that have a meaning of their own: a proposed move, and a side.

use foldhash::HashMap;

use super::batch::Buffers;
use super::flaw::Flaw;
use super::layout::Layout;
use super::text::{bare, is_one_of};
use crate::game::{Board, Player};

/// Longer fields seldom repeat.
const MOST_REMEMBERED_BYTES: usize = 16;

/// A label that cannot be read, in a record that could.
pub struct BadLabel<'a> {
    pub index: usize,
    pub field: &'a [u8],
    pub flaw: Flaw,
}

/// Fills in the proposals and the sides of `batch`, whose labels lie in `text`.
///
/// A record with no side is marked as malformed. One with no proposal keeps its board, which has a verdict of its own.
pub fn read<'a>(layout: &Layout, text: &'a [u8], batch: &mut Buffers) -> Vec<BadLabel<'a>> {
    let (mut bad, mut known) = (Vec::new(), HashMap::<&[u8], _>::default());
    let (grade, side) = (layout.label_number("grade").zip(layout.findings.proposals), layout.label_number("side"));
    let labels = batch.labels.as_deref().filter(|_| grade.is_some() || side.is_some()).unwrap_or_default();
    for (index, (labels, board)) in
        labels.chunks_exact(layout.label_options.len().max(1)).zip(&mut batch.boards).enumerate()
    {
        let (mut fault, was_read) = (None, *board != Board::MALFORMED);
        if let Some((number, coding)) = grade {
            let field = &text[labels[number].clone()];
            let cell = match field.len() {
                0..=MOST_REMEMBERED_BYTES => known.entry(field).or_insert_with(|| coding.read(field)).clone(),
                _ => coding.read(field),
            };
            batch.proposals.push(cell.map_err(|flaw| fault = Some((field, flaw))).ok());
        }
        if let Some(number) = side {
            let field = &text[labels[number].clone()];
            let names = [(Player::X, ["x", "a", "first"]), (Player::O, ["o", "b", "second"])];
            let side = names.into_iter().find(|(_, names)| is_one_of(bare(field), names)).map(|(side, _)| side);
            if side.is_none() {
                (fault, *board) = (Some((field, Flaw::NoSide)), Board::MALFORMED);
            }
            batch.sides.push(side);
        }
        bad.extend(fault.filter(|_| was_read).map(|(field, flaw)| BadLabel { index, field, flaw }));
    }
    bad
}
