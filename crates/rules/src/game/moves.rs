//! Move lists, and how one becomes a board.

use std::fmt;

use bytemuck::{NoUninit, Pod, Zeroable};

use super::{Board, Outcome, Player, Reason, Rules};

/// A cell and who played it, in one byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, NoUninit)]
#[repr(transparent)]
pub struct Move(u8);

/// The player and the cell, as in `X4`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.player(), self.cell())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Move {
    /// `cell` must be below 9.
    #[inline]
    #[doc(hidden)]
    pub const fn new(player: Player, cell: u8) -> Self {
        Self(cell | (player as u8) << 4)
    }

    /// The move of `player` on `cell`, if that is from 0 to 8.
    #[inline]
    pub const fn at(player: Player, cell: u8) -> Option<Self> {
        if cell < 9 { Some(Self::new(player, cell)) } else { None }
    }

    /// The cell, as `3 * row + col`.
    #[inline]
    pub const fn cell(self) -> u8 {
        self.0 & 15
    }

    /// Who played it.
    #[inline]
    pub const fn player(self) -> Player {
        Player::on_turn((self.0 >> 4) as usize)
    }

    /// The same cell, played by the other player.
    #[inline]
    #[doc(hidden)]
    pub const fn swapped(self) -> Self {
        Self::new(self.player().opponent(), self.cell())
    }

    /// Whether no player moves twice running, whoever opens.
    #[inline]
    #[doc(hidden)]
    pub fn alternate(moves: &[Self]) -> bool {
        moves.windows(2).all(|pair| pair[0].player() != pair[1].player())
    }

    /// Whether X opens and the players take turns, so that the marks need not be written.
    #[inline]
    #[doc(hidden)]
    pub fn are_in_turn(moves: &[Self]) -> bool {
        moves.iter().enumerate().all(|(turn, played)| played.player() == Player::on_turn(turn))
    }
}

/// The board after `moves`, and the reason and index of the first illegal one.
///
/// Play stops at an illegal move, whose cell goes to both players. The masks then overlap, so a
/// kernel finds the record invalid without knowing of moves.
pub fn play_out(moves: &[Move]) -> (Board, Option<(Reason, usize)>) {
    let mut board = Board::default();
    for (index, played) in moves.iter().enumerate() {
        let reason = if board.is_over() {
            Reason::MoveAfterEnd
        } else if board.empty_cells() >> played.cell() & 1 == 0 {
            Reason::RepeatedCell
        } else if index > 0 && moves[index - 1].player() == played.player() {
            Reason::OutOfTurn
        } else {
            board = board.with(played.player(), played.cell());
            continue;
        };
        return (board.with(Player::X, played.cell()).with(Player::O, played.cell()), Some((reason, index)));
    }
    (board, None)
}

/// A legal game that X opened, as `Job::generate` makes them.
///
/// Its bytes are a detail of the kernels, and may change.
// The layout is the `vec4<u32>` that `play.wgsl` writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Game {
    #[doc(hidden)]
    pub board: Board,
    /// Zero from `length` on.
    pub(crate) cells: [u8; 9],
    pub(crate) length: u8,
    pub(crate) padding: [u8; 2],
}

/// The cells played, between spaces.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.moves().iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl Game {
    /// The game of no moves.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its moves with their players.
    #[inline]
    #[doc(hidden)]
    pub fn in_turn(&self) -> InTurn {
        let mut lanes = InTurn::PLAYERS;
        for (lane, cell) in lanes.iter_mut().zip(self.cells) {
            *lane |= cell;
        }
        lanes[15] = self.length.min(9);
        InTurn::from_lanes(lanes)
    }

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

    /// How it ended, or that it is pending.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.board.outcome(Rules::Lines)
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

/// A list of up to nine moves in turn from X: the usual kind, in a fixed size that needs no branch.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct InTurn {
    /// Those from `length` on mean nothing.
    pub moves: [Move; 15],
    pub length: u8,
}

impl InTurn {
    /// What to add to each cell to make it a move, since every other one is O's.
    pub const PLAYERS: [u8; 16] = [0, 16, 0, 16, 0, 16, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0];
    /// Stands for a list of another kind.
    pub const OTHER: Self = Self { moves: [Move(0); 15], length: u8::MAX };

    /// From a vector that holds the moves, and then their number.
    #[inline(always)]
    pub fn from_lanes([moves @ .., length]: [u8; 16]) -> Self {
        Self { moves: std::array::from_fn(|turn| Move(moves[turn])), length }
    }

    /// Its cells as `first` and on, and then `filler`. This compiles to a few vector steps.
    #[inline(always)]
    fn cells(self, first: u8, filler: u8) -> [u8; 16] {
        static MASKS: [[u8; 16]; 2] = [[u8::MAX; 16], [0; 16]];
        let is_played = &MASKS.as_flattened()[16 - usize::from(self.length % 16)..][..16];
        let mut bytes = [self.length; 16];
        bytes[..15].copy_from_slice(bytemuck::cast_slice(&self.moves));
        for lane in 0..16 {
            bytes[lane] = ((first + (bytes[lane] & 15)) & is_played[lane]) | (filler & !is_played[lane]);
        }
        bytes
    }

    #[inline]
    pub fn get(&self) -> Option<&[Move]> {
        self.moves.get(..usize::from(self.length))
    }
}

/// Many move lists of any length.
#[derive(Clone, Debug, Default)]
pub struct MoveLists {
    pub in_turn: Vec<InTurn>,
    /// The lists of other kinds, with their indices.
    others: Vec<(usize, Box<[Move]>)>,
}

impl MoveLists {
    pub fn clear(&mut self) {
        self.in_turn.clear();
        self.others.clear();
    }

    pub fn push(&mut self, moves: &[Move]) {
        let mut list = InTurn::OTHER;
        if moves.len() <= 9 && Move::are_in_turn(moves) {
            list.moves[..moves.len()].copy_from_slice(moves);
            list.length = moves.len() as u8;
        } else {
            self.others.push((self.in_turn.len(), moves.into()));
        }
        self.in_turn.push(list);
    }

    /// The lists at `indices`, which rise.
    pub fn select(&self, indices: &[usize]) -> Self {
        if indices.len() == self.in_turn.len() {
            return self.clone();
        }
        let in_turn: Vec<_> = indices.iter().map(|&index| self.in_turn[index]).collect();
        let others =
            indices.iter().enumerate().filter(|&(at, _)| !self.others.is_empty() && in_turn[at].get().is_none());
        let others = others.map(|(at, &index)| (at, self.get(index).unwrap_or_default().into())).collect();
        Self { in_turn, others }
    }

    pub fn of_games(games: &[Game]) -> Self {
        Self { in_turn: games.iter().map(Game::in_turn).collect(), others: Vec::new() }
    }

    /// The cells of all lists end to end, as `first` and on. `room` gives the bytes that a list of some length takes, of
    /// which those past its moves are `filler`.
    #[inline]
    pub fn to_bytes(&self, first: u8, filler: u8, room: impl Fn(usize) -> usize) -> Vec<u8> {
        let longest = self.unusual().map(<[Move]>::len).sum::<usize>() + room(9) * self.in_turn.len();
        let mut bytes = vec![filler; longest + 16];
        let mut end = 0;
        for (index, list) in self.in_turn.iter().enumerate() {
            let length = if let Some(moves) = list.get() {
                // Writing sixteen bytes, and the next list over those that are too many, spares a branch on the length.
                bytes[end..][..16].copy_from_slice(&list.cells(first, filler));
                moves.len()
            } else {
                let moves = self.get(index).unwrap_or_default();
                for (byte, played) in bytes[end..].iter_mut().zip(moves) {
                    *byte = first + played.cell();
                }
                bytes[end + moves.len()..][..9].fill(filler);
                moves.len()
            };
            end += room(length);
        }
        bytes.truncate(end);
        bytes
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[Move]> {
        (0..self.in_turn.len()).map(|index| self.get(index).unwrap_or_default())
    }

    /// The lists that are over nine moves long, or not in turn from X.
    pub fn unusual(&self) -> impl Iterator<Item = &[Move]> {
        self.others.iter().map(|(_, moves)| &**moves)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&[Move]> {
        let other = || Some(&*self.others[self.others.binary_search_by_key(&index, |(index, _)| *index).ok()?].1);
        self.in_turn.get(index)?.get().or_else(other)
    }
}
