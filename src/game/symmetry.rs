//! The eight rotations and reflections of the square.

use super::{Board, Move, cells_of};

/// Where each symmetry sends each cell.
const SYMMETRIES: [[u8; 9]; 8] = {
    let mut table = [[0; 9]; 8];
    let mut i = 0;
    while i < 8 * 9 {
        let (symmetry, cell) = (i / 9, i % 9);
        // Its three bits: flip the rows, flip the columns, transpose.
        let row = if symmetry & 1 == 0 { cell / 3 } else { 2 - cell / 3 };
        let col = if symmetry & 2 == 0 { cell % 3 } else { 2 - cell % 3 };
        table[symmetry][cell] = if symmetry & 4 == 0 { 3 * row + col } else { 3 * col + row } as u8;
        i += 1;
    }
    table
};

/// The image of `board` with the least `x + 512 * o`. Bits above 8 are dropped.
pub fn least_board(board: Board) -> Board {
    let images = SYMMETRIES.iter().map(|to| {
        let image = |mask| cells_of(mask).map(|cell| 1 << to[usize::from(cell)]).sum();
        Board::new(image(board.x), image(board.o))
    });
    images.min_by_key(|image| image.key()).unwrap_or(board)
}

/// The image of `moves` whose cells come first in dictionary order.
pub fn least_moves(moves: &[Move]) -> impl Iterator<Item = Move> {
    // The symmetries that give the least image so far. Two or three moves usually leave one.
    let mut tied = u8::MAX;
    moves.iter().map(move |it| {
        let image = |symmetry: usize| SYMMETRIES[symmetry][usize::from(it.cell())];
        if tied.is_power_of_two() {
            return Move::new(it.player(), image(tied.trailing_zeros() as usize));
        }
        let still_tied = (0..8).filter(|symmetry| tied >> symmetry & 1 == 1);
        let least = still_tied.clone().map(image).min().unwrap_or_default();
        tied = still_tied.filter(|&symmetry| image(symmetry) == least).map(|symmetry| 1 << symmetry).sum();
        Move::new(it.player(), least)
    })
}
