//! The positions that two corpora share. Different games pass through the same ones.

use serde::Serialize;
use tictally_rules::game::{Board, Outcome};

use super::census::Census;

/// The different positions that the valid records show or pass through. All is null if there is no other corpus.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PositionOverlap {
    /// How many this corpus has.
    pub positions_compared: Option<u64>,
    /// How many of those the other has too.
    pub position_overlap: Option<u64>,
    /// The same, where turned and flipped ones are alike.
    pub position_overlap_up_to_symmetry: Option<u64>,
    /// `position_overlap` over `positions_compared`.
    pub position_overlap_share: Option<f64>,
}

impl PositionOverlap {
    pub(super) fn of(corpus: &Census, train: &Census) -> Self {
        let own = positions(corpus);
        let theirs = positions(train);
        let mut classes: Vec<_> = theirs.iter().map(|board| board.canonical().key()).collect();
        classes.sort_unstable();
        let same =
            own.iter().filter(|board| theirs.binary_search_by_key(&board.key(), |board| board.key()).is_ok()).count();
        let alike = own.iter().filter(|board| classes.binary_search(&board.canonical().key()).is_ok()).count();
        Self {
            positions_compared: Some(own.len() as u64),
            position_overlap: Some(same as u64),
            position_overlap_up_to_symmetry: Some(alike as u64),
            position_overlap_share: Some(same as f64 / own.len().max(1) as f64),
        }
    }
}

/// In the order of their keys.
fn positions(census: &Census) -> Vec<Board> {
    let mut is_seen = vec![false; Board::KEYS];
    census.for_each(|entry| {
        if entry.board.outcome(census.rules) != Outcome::Invalid {
            entry.mark_positions(&mut is_seen);
        }
    });
    (0..Board::KEYS).filter(|&key| is_seen[key]).map(Board::from_key).collect()
}
