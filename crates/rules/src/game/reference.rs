//! The naive judge that every kernel is checked against.
//!
//! It shares no logic with them: it looks at a 3x3 array and knows no win masks, and it finds the
//! reachable boards by playing every game, where the kernels compare the numbers of marks.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Board, Outcome, Player, Rules};

type Squares = [[Option<Player>; 3]; 3];

static X_OPENS: LazyLock<HashSet<Squares>> = LazyLock::new(|| reachable(Player::X));
static O_OPENS: LazyLock<HashSet<Squares>> = LazyLock::new(|| reachable(Player::O));

/// The verdict on `board`.
pub fn judge(board: Board, rules: Rules) -> Outcome {
    let Some(grid) = unpack(board) else { return Outcome::Invalid };
    let allowed = match rules {
        Rules::Lines => true,
        Rules::XFirst => X_OPENS.contains(&grid),
        Rules::AnyFirst => X_OPENS.contains(&grid) || O_OPENS.contains(&grid),
    };
    match (wins(&grid, Player::X), wins(&grid, Player::O)) {
        _ if !allowed => Outcome::Invalid,
        (true, true) => Outcome::Invalid,
        (true, false) => Outcome::X,
        (false, true) => Outcome::O,
        _ if grid.iter().flatten().all(Option::is_some) => Outcome::Draw,
        _ => Outcome::Pending,
    }
}

fn unpack(board: Board) -> Option<Squares> {
    if board.x >= 512 || board.o >= 512 {
        return None;
    }
    let mut grid = Squares::default();
    for (bit, cell) in grid.iter_mut().flatten().enumerate() {
        *cell = match (board.x >> bit & 1, board.o >> bit & 1) {
            (0, 0) => None,
            (1, 0) => Some(Player::X),
            (0, 1) => Some(Player::O),
            _ => return None,
        };
    }
    Some(grid)
}

fn wins(grid: &Squares, player: Player) -> bool {
    let holds = |row: usize, col: usize| grid[row][col] == Some(player);
    (0..3).any(|row| (0..3).all(|col| holds(row, col)))
        || (0..3).any(|col| (0..3).all(|row| holds(row, col)))
        || (0..3).all(|i| holds(i, i))
        || (0..3).all(|i| holds(i, 2 - i))
}

fn reachable(opener: Player) -> HashSet<Squares> {
    let mut seen = HashSet::new();
    let mut to_visit = vec![(Squares::default(), opener)];
    while let Some((grid, mover)) = to_visit.pop() {
        if !seen.insert(grid) || wins(&grid, Player::X) || wins(&grid, Player::O) {
            continue;
        }
        for (row, col) in (0..9).map(|cell| (cell / 3, cell % 3)) {
            if grid[row][col].is_none() {
                let mut next = grid;
                next[row][col] = Some(mover);
                to_visit.push((next, if mover == Player::X { Player::O } else { Player::X }));
            }
        }
    }
    seen
}
