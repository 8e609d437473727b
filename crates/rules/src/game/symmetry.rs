//! The eight rotations and reflections of the square.

use std::sync::LazyLock;

use super::board::{ALL_CELLS, Board, cells_of};
use super::moves::Move;

/// Where each symmetry sends each cell.
const SYMMETRIES: [[u8; 9]; 8] = {
    let mut table = [[0; 9]; 8];
    let mut i = 0;
    while i < 8 * 9 {
        let symmetry = i / 9;
        let cell = i % 9;
        // Its three bits: flip the rows, flip the columns, transpose.
        let row = if symmetry & 1 == 0 { cell / 3 } else { 2 - cell / 3 };
        let col = if symmetry & 2 == 0 { cell % 3 } else { 2 - cell % 3 };
        table[symmetry][cell] = if symmetry & 4 == 0 { 3 * row + col } else { 3 * col + row } as u8;
        i += 1;
    }
    table
};

/// A way to turn or flip the board, as its index in `SYMMETRIES`.
#[derive(Clone, Copy)]
pub struct Symmetry(u8);

/// Where each symmetry sends each set of cells.
static MASKS: LazyLock<[[u16; 512]; 8]> = LazyLock::new(|| {
    let image = |to: [u8; 9], mask| cells_of(mask as u16).map(|cell| 1 << to[usize::from(cell)]).sum();
    SYMMETRIES.map(|to| std::array::from_fn(|mask| image(to, mask)))
});

impl Symmetry {
    pub const ALL: &[Self] = &[Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Where it sends `cell`. A number above 8 stays as it is.
    #[inline]
    pub fn cell(self, cell: u8) -> u8 {
        SYMMETRIES[usize::from(self.0)].get(usize::from(cell)).copied().unwrap_or(cell)
    }

    /// Where it sends the cells of `mask`. Bits above 8 stay as they are.
    #[inline]
    pub fn mask(self, mask: u16) -> u16 {
        MASKS[usize::from(self.0)][usize::from(mask & ALL_CELLS)] | (mask & !ALL_CELLS)
    }

    #[inline]
    pub fn board(self, board: Board) -> Board {
        if board == Board::MALFORMED { board } else { Board::new(self.mask(board.x), self.mask(board.o)) }
    }
}

impl Board {
    /// The same board for all eight images of this one: that with the least `x + 512 * o`. Bits above 8 are dropped.
    pub fn canonical(self) -> Self {
        let board = Self::from_key(self.key());
        Symmetry::ALL.iter().map(|symmetry| symmetry.board(board)).min_by_key(|image| image.key()).unwrap_or(board)
    }
}

/// The image of `moves` whose cells come first in dictionary order.
pub fn least_moves(moves: &[Move]) -> impl Iterator<Item = Move> {
    // The symmetries that give the least image so far. Two or three moves usually leave one.
    let mut tied = u8::MAX;
    moves.iter().map(move |played| {
        let image = |symmetry: usize| SYMMETRIES[symmetry][usize::from(played.cell())];
        if tied.is_power_of_two() {
            return Move::new(played.player(), image(tied.trailing_zeros() as usize));
        }
        let still_tied = (0..8).filter(|symmetry| tied >> symmetry & 1 == 1);
        let least = still_tied.clone().map(image).min().unwrap_or_default();
        tied = still_tied.filter(|&symmetry| image(symmetry) == least).map(|symmetry| 1 << symmetry).sum();
        Move::new(played.player(), least)
    })
}
