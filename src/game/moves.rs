//! Move lists, and how one becomes a board.

use bytemuck::{Pod, Zeroable};

use super::{Board, Player, Reason};

/// A cell and who played it, in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

impl Move {
    /// `cell` must be below 9.
    #[inline]
    pub(crate) const fn new(player: Player, cell: u8) -> Self {
        Self(cell | (player as u8) << 4)
    }

    #[inline]
    pub const fn cell(self) -> u8 {
        self.0 & 15
    }

    #[inline]
    pub const fn player(self) -> Player {
        Player::on_turn((self.0 >> 4) as usize)
    }

    /// Whether X opens and the players take turns, so that the marks need not be written.
    #[inline]
    pub fn are_in_turn(moves: &[Self]) -> bool {
        moves.iter().enumerate().all(|(turn, it)| it.player() == Player::on_turn(turn))
    }
}

/// The board after `moves`, and the reason and index of the first illegal one.
///
/// Play stops at an illegal move, whose cell goes to both players. The masks then overlap, so a
/// kernel finds the record invalid without knowing of moves.
pub fn play_out(moves: &[Move]) -> (Board, Option<(Reason, usize)>) {
    let mut board = Board::default();
    for (index, it) in moves.iter().enumerate() {
        let reason = if board.is_over() {
            Reason::MoveAfterEnd
        } else if board.empty_cells() >> it.cell() & 1 == 0 {
            Reason::RepeatedCell
        } else {
            board = board.with(it.player(), it.cell());
            continue;
        };
        return (board.with(Player::X, it.cell()).with(Player::O, it.cell()), Some((reason, index)));
    }
    (board, None)
}

/// A legal game that X opened, as [`Engine::generate`](crate::Engine::generate) makes them.
// The layout is the `vec4<u32>` that `generate.wgsl` writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Game {
    pub(crate) board: Board,
    /// Zero from `length` on.
    pub(crate) cells: [u8; 9],
    pub(crate) length: u8,
    pub(crate) padding: [u8; 2],
}

impl Game {
    /// The position after the last move.
    #[inline]
    pub const fn board(&self) -> Board {
        self.board
    }

    /// The cells played, in order, each as `3 * row + col`.
    #[inline]
    pub fn moves(&self) -> &[u8] {
        &self.cells[..usize::from(self.length).min(9)]
    }

    /// The game after one more move, which must be legal.
    #[inline]
    pub(crate) fn then(mut self, cell: u8) -> Self {
        let turn = usize::from(self.length);
        self.board = self.board.with(Player::on_turn(turn), cell);
        self.cells[turn] = cell;
        self.length += 1;
        self
    }
}

/// Many move lists of any length, end to end in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MoveLists {
    moves: Vec<Move>,
    ends: Vec<usize>,
}

impl MoveLists {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.ends.clear();
    }

    pub fn push(&mut self, moves: &[Move]) {
        self.moves.extend_from_slice(moves);
        self.ends.push(self.moves.len());
    }

    /// Adds the first `length` of `cells`, played in turn from X.
    #[inline]
    pub fn push_in_turn(&mut self, cells: [u8; 9], length: usize) {
        // Copying all nine and cutting back spares a branch on the length, which is unpredictable.
        let end = self.moves.len() + length;
        self.moves.extend((0..9).map(|turn| Move::new(Player::on_turn(turn), cells[turn])));
        self.moves.truncate(end);
        self.ends.push(end);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&[Move]> {
        let end = *self.ends.get(index)?;
        Some(&self.moves[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}
