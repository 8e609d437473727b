//! Perfect play, solved once by negamax over every board.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::{Board, Outcome, Player, Rules, cells_of, has_line};

/// What the player to move can force, and the moves that force it.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// 1 loses, 2 draws, 3 wins; 0 is not solved yet.
    score: u8,
    best: u16,
}

/// Indexed by the key of a board that has the mover's cells as X's.
static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut table = vec![Entry::default(); Board::KEYS];
    for board in (0..Board::KEYS).map(Board::from_key).filter(|board| board.is_drawable()) {
        negamax(board, &mut table);
    }
    table
});

/// The best moves alone, as the kernels look them up.
pub static BEST_MOVES: LazyLock<Vec<u32>> = LazyLock::new(|| TABLE.iter().map(|entry| entry.best.into()).collect());

fn negamax(board: Board, table: &mut [Entry]) -> u8 {
    let mut entry = table[board.key()];
    if entry.score != 0 {
        return entry.score;
    }
    if board.is_over() {
        entry.score = if has_line(board.o) { 1 } else { 2 };
    } else {
        for cell in cells_of(board.empty_cells()) {
            let score = 4 - negamax(board.with(Player::X, cell).swapped(), table);
            match score.cmp(&entry.score) {
                Ordering::Greater => entry = Entry { score, best: 1 << cell },
                Ordering::Equal => entry.best |= 1 << cell,
                Ordering::Less => {}
            }
        }
    }
    table[board.key()] = entry;
    entry.score
}

/// The mask of the moves that keep the value of `board` for `mover`; 0 if the game is over.
#[inline]
pub fn best_moves(board: Board, mover: Player) -> u16 {
    TABLE[if mover == Player::X { board } else { board.swapped() }.key()].best
}

/// The result of perfect play from a pending board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// X, O or a draw.
    pub value: Outcome,
    /// The mask of the moves that keep the value.
    pub best: u16,
}

/// Solves a pending board. The player with fewer marks moves. If they are level it is X, unless X `moved_last`.
///
/// There is no solution if the game is over, or if the numbers of marks show nobody's turn.
pub fn solve(board: Board, moved_last: Option<Player>) -> Option<Solution> {
    if board.outcome(Rules::AnyFirst) != Outcome::Pending {
        return None;
    }
    let x_lead = board.x.count_ones().cmp(&board.o.count_ones());
    let (view, by_score) = if x_lead.is_gt() || (x_lead.is_eq() && moved_last == Some(Player::X)) {
        (board.swapped(), [Outcome::X, Outcome::Draw, Outcome::O])
    } else {
        (board, [Outcome::O, Outcome::Draw, Outcome::X])
    };
    let Entry { score, best } = TABLE[view.key()];
    Some(Solution { value: by_score[usize::from(score) - 1], best })
}
