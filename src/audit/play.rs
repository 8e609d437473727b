//! How the valid records of a corpus were played.

use serde::Serialize;
use tictally_rules::game::{Board, Grade, LINES, Outcome, Player, Rules, Tally, cells_of, graded_moves};

use super::census::{Census, Entry};

/// A figure for each player.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sides<T> {
    /// X's.
    pub x: T,
    /// O's.
    pub o: T,
}

impl<T> Sides<T> {
    fn of(&mut self, player: Player) -> &mut T {
        if player == Player::X { &mut self.x } else { &mut self.o }
    }
}

/// A row, a column or a diagonal.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WinningLine {
    /// Its three cells.
    pub cells: Vec<u8>,
    /// The records in which each player holds it.
    #[serde(flatten)]
    pub wins: Sides<u64>,
}

/// One player's moves.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Mistakes {
    /// How many there are.
    pub moves: u64,
    /// The moves that give up value.
    pub mistakes: u64,
    /// The mistakes, over the moves.
    pub share: f64,
}

/// How the valid records were played. The last three figures are null unless every record is a move list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayReport {
    /// Indexed by the number of marks.
    pub outcomes_by_length: [Tally; 10],
    /// The rows, the columns and the diagonals.
    pub winning_lines: [WinningLine; 8],
    /// For each cell, the records in which each player holds it.
    pub cells_held: [Sides<u64>; 9],
    /// Indexed by the first cell played.
    pub outcomes_by_opening: Option<[Tally; 9]>,
    /// Each player's.
    pub mistakes: Option<Sides<Mistakes>>,
    /// Whole games in which no move gives up value.
    pub flawless_games: Option<u64>,
}

impl PlayReport {
    fn empty(has_moves: bool) -> Self {
        Self {
            outcomes_by_length: Default::default(),
            winning_lines: LINES.map(|line| WinningLine { cells: cells_of(line).collect(), wins: Sides::default() }),
            cells_held: Default::default(),
            outcomes_by_opening: has_moves.then(Default::default),
            mistakes: has_moves.then(Default::default),
            flawless_games: has_moves.then_some(0),
        }
    }

    /// The figures for the records of `census`.
    pub(super) fn of(census: &Census) -> Self {
        let mut report = Self::empty(census.has_moves());
        // Many games end on one board.
        let mut boards = vec![0; Board::KEYS];
        census.for_each(|entry| {
            let outcome = entry.board.outcome(census.rules);
            if outcome != Outcome::Invalid {
                boards[entry.board.key()] += entry.count;
                report.add_game(entry, outcome);
            }
        });
        for (key, &count) in boards.iter().enumerate().filter(|&(_, &count)| count > 0) {
            report.add_board(Board::from_key(key), count);
        }
        for side in report.mistakes.iter_mut().flat_map(|sides| [&mut sides.x, &mut sides.o]) {
            side.share = side.mistakes as f64 / side.moves.max(1) as f64;
        }
        report
    }

    fn add_board(&mut self, board: Board, count: u64) {
        let outcome = board.outcome(Rules::Lines);
        self.outcomes_by_length[(board.x | board.o).count_ones() as usize][outcome] += count;
        for (player, mask) in [(Player::X, board.x), (Player::O, board.o)] {
            for (cell, held) in self.cells_held.iter_mut().enumerate() {
                *held.of(player) += count * u64::from(mask >> cell & 1);
            }
            for (line, line_wins) in LINES.into_iter().zip(&mut self.winning_lines) {
                *line_wins.wins.of(player) += count * u64::from(mask & line == line);
            }
        }
    }

    fn add_game(&mut self, &Entry { moves, count, .. }: &Entry, outcome: Outcome) {
        let (Some(moves @ [first, ..]), Some(openings), Some(sides), Some(flawless)) =
            (moves, &mut self.outcomes_by_opening, &mut self.mistakes, &mut self.flawless_games)
        else {
            return;
        };
        openings[usize::from(first.cell())][outcome] += count;
        let mut is_flawless = outcome != Outcome::Pending;
        for (mover, grade) in graded_moves(moves) {
            let side = sides.of(mover);
            let keeps_value = grade == Grade::Best;
            side.moves += count;
            side.mistakes += if keeps_value { 0 } else { count };
            is_flawless &= keeps_value;
        }
        *flawless += if is_flawless { count } else { 0 };
    }
}
