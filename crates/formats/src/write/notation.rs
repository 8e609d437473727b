//! Boards and move lists as plain text.

use tictally_rules::game::{Move, MoveLists, Player};

use super::sink::{Encoded, Kept, Sink, ready};
use super::table::{Column, Table};
use super::target::Target;

/// For an empty cell, X, O, and a cell that both hold.
pub const MARKS: &[u8; 4] = b".XO#";

const GRID: &str = " . │ . │ . \n───┼───┼───\n . │ . │ . \n───┼───┼───\n . │ . │ . \n\n";
/// The bytes at which the dots are in [`GRID`]. A stroke takes three, so cells are 6 apart and rows 50.
const GRID_CELLS: [usize; 9] = [1, 7, 13, 51, 57, 63, 101, 107, 113];

/// Each cell as a pair, for any four bits.
const PAIRS: [[u8; 5]; 16] = {
    let mut pairs = [[0; 5]; 16];
    let mut cell = 0;
    while cell < 9 {
        pairs[cell as usize] = [b'[', b'0' + cell / 3, b',', b'0' + cell % 3, b']'];
        cell += 1;
    }
    pairs
};

/// Writes a table's one column as grids, lines, pairs or digits.
pub struct TextNotation(pub Target);

impl Sink for TextNotation {
    fn encode(&self, table: Table, _: Kept) -> Encoded<'_> {
        let mut out = Vec::new();
        match (self.0, table.columns.first().map(|(_, column)| column)) {
            (Target::Grid, Some(Column::Boards(boards))) => {
                out = GRID.repeat(boards.len()).into();
                for (grid, board) in out.chunks_exact_mut(GRID.len()).zip(boards) {
                    for (at, mark) in GRID_CELLS.into_iter().zip(board.marks(b" XO#")) {
                        grid[at] = mark;
                    }
                }
            }
            (_, Some(Column::Boards(boards))) => {
                for board in boards {
                    out.extend_from_slice(&board.marks(MARKS));
                    out.push(b'\n');
                }
            }
            (Target::Pairs, Some(Column::Moves(lists))) => {
                out.reserve(57 * table.rows);
                for row in 0..table.rows {
                    out.push(b'[');
                    write_moves(lists, row, b',', b"", |cell| PAIRS[usize::from(cell)], &mut out);
                    out.extend_from_slice(b"]\n");
                }
            }
            (_, Some(Column::Moves(lists))) => out = lists.to_bytes(b'0', b'\n', |moves| moves + 1),
            _ => {}
        }
        ready(out)
    }
}

/// Writes one of `lists`. If its moves are not in turn each gets its player's mark, inside `quote`s.
#[inline(always)]
pub fn write_moves<const N: usize>(
    lists: &MoveLists,
    row: usize,
    separator: u8,
    quote: &[u8],
    format: impl Fn(u8) -> [u8; N],
    out: &mut Vec<u8>,
) {
    let start = out.len();
    let list = &lists.in_turn[row];
    if let Some(moves) = list.get() {
        // Writing nine and cutting back spares a branch on the length.
        out.resize(start + 9 * (N + 1), separator);
        for (text, played) in out[start..].chunks_exact_mut(N + 1).zip(list.moves) {
            text[..N].copy_from_slice(&format(played.cell()));
        }
        return out.truncate(start + (moves.len() * (N + 1)).saturating_sub(1));
    }
    let moves = lists.get(row).unwrap_or_default();
    let is_marked = !Move::are_in_turn(moves);
    let item = |played: &Move| {
        let mark = if played.player() == Player::X { b"x" } else { b"o" };
        if is_marked { [quote, mark, &format(played.cell()), quote].concat() } else { format(played.cell()).into() }
    };
    out.extend(moves.iter().map(item).collect::<Vec<_>>().join(&separator));
}
