use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::outcome::Outcome;

/// The mask of all nine cells.
pub const ALL_CELLS: u16 = 0o777;

/// The eight winning lines: rows, columns, diagonals. An octal digit is a row, the top one last.
pub const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Whether the nine low bits of `mask` hold a winning line.
#[inline]
pub fn has_line(mask: u16) -> bool {
    static HAS_LINE: [bool; 512] = {
        let mut table = [false; 512];
        let mut i = 0;
        while i < 512 * LINES.len() {
            let mask = i % 512;
            let line = LINES[i / 512] as usize;
            table[mask] |= mask & line == line;
            i += 1;
        }
        table
    };
    HAS_LINE[usize::from(mask & ALL_CELLS)]
}

/// The cells in a `mask` such as [`Board::x`], in ascending order.
pub fn cells_of(mask: u16) -> impl Iterator<Item = u8> {
    (0..9).filter(move |cell| mask >> cell & 1 == 1)
}

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Player {
    /// Who opens, as a rule.
    X,
    /// Who moves second.
    O,
}

/// `X` or `O`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::X { "X" } else { "O" })
    }
}

impl Player {
    /// The outcome in which this side wins.
    pub const fn win(self) -> Outcome {
        match self {
            Self::X => Outcome::X,
            Self::O => Outcome::O,
        }
    }

    /// The other side.
    #[inline]
    pub const fn opponent(self) -> Self {
        Self::on_turn(self as usize + 1)
    }

    /// Who makes move number `turn`, from 0, when X opens.
    #[inline]
    pub const fn on_turn(turn: usize) -> Self {
        if turn.is_multiple_of(2) { Self::X } else { Self::O }
    }
}

/// A position: the cells that X holds and the cells that O holds.
///
/// Bit `3 * row + col` of a mask is a cell, and bit 0 is the top left. Any two masks are a
/// `Board`; the impossible ones are judged [`Invalid`](crate::Outcome::Invalid).
///
/// ```
/// # use tictally_rules as tictally;
/// use tictally::{Board, Outcome, Rules};
///
/// // X X X
/// // O O .
/// // . . .
/// let board = Board::new(0b000_000_111, 0b000_011_000);
/// assert_eq!(board.to_string(), "XXXOO....");
/// assert_eq!(board.outcome(Rules::XFirst), Outcome::X);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Board {
    /// The cells that X holds.
    pub x: u16,
    /// The cells that O holds.
    pub o: u16,
}

impl Board {
    /// The board before the first move.
    pub const EMPTY: Self = Self::new(0, 0);

    /// Stands for a record that could not be read and counts as invalid. Its stray bits make it so to any kernel.
    pub const MALFORMED: Self = Self::new(0xBAD0, 0xBAD0);

    /// How many different values [`Board::key`] takes.
    #[doc(hidden)]
    pub const KEYS: usize = 1 << 18;

    /// The board with these two masks.
    #[inline]
    pub const fn new(x: u16, o: u16) -> Self {
        Self { x, o }
    }

    /// The board with these cells, row by row.
    pub fn from_cells(cells: [Option<Player>; 9]) -> Self {
        let marks = (0..).zip(cells).filter_map(|(cell, holder)| Some((holder?, cell)));
        marks.fold(Self::EMPTY, |board, (player, cell)| board.with(player, cell))
    }

    /// Whether `player` holds `cell`, which is `3 * row + col`.
    #[inline]
    pub const fn holds(self, player: Player, cell: u8) -> bool {
        cell < 9 && self.mask(player) >> cell & 1 == 1
    }

    /// Who holds `cell`, if exactly one player does.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::{Board, Player};
    ///
    /// let board: Board = "
    ///     X O .
    ///     . X .
    ///     . . O".parse()?;
    /// assert_eq!([board.get(0), board.get(1), board.get(2)], [Some(Player::X), Some(Player::O), None]);
    /// # Ok::<(), tictally::Error>(())
    /// ```
    pub const fn get(self, cell: u8) -> Option<Player> {
        match (self.holds(Player::X, cell), self.holds(Player::O, cell)) {
            (true, false) => Some(Player::X),
            (false, true) => Some(Player::O),
            _ => None,
        }
    }

    /// The cells that `player` holds.
    #[inline]
    pub const fn mask(self, player: Player) -> u16 {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }

    /// The mask of the cells that lie in a line of `player`'s.
    pub fn winning_cells(self, player: Player) -> u16 {
        LINES.into_iter().filter(|&line| self.mask(player) & line == line).fold(0, |cells, line| cells | line)
    }

    /// The board that a shader sees as `word`.
    #[inline]
    #[doc(hidden)]
    pub const fn from_word(word: u32) -> Self {
        Self::new(word as u16, (word >> 16) as u16)
    }

    /// An index into a table of all pairs of nine-bit masks.
    #[inline]
    #[doc(hidden)]
    pub const fn key(self) -> usize {
        (self.x & ALL_CELLS) as usize | ((self.o & ALL_CELLS) as usize) << 9
    }

    #[doc(hidden)]
    pub const fn from_key(key: usize) -> Self {
        Self::new(key as u16 & ALL_CELLS, (key >> 9) as u16 & ALL_CELLS)
    }

    /// The same cells with the players exchanged.
    #[inline]
    #[doc(hidden)]
    pub const fn swapped(self) -> Self {
        Self::new(self.o, self.x)
    }

    #[inline]
    #[doc(hidden)]
    pub const fn empty_cells(self) -> u16 {
        !(self.x | self.o) & ALL_CELLS
    }

    #[inline]
    pub(crate) const fn has_stray_bits(self) -> bool {
        self.x | self.o > ALL_CELLS
    }

    /// Whether the board can be drawn: nine cells with at most one mark each.
    #[inline]
    #[doc(hidden)]
    pub const fn is_drawable(self) -> bool {
        self.x & self.o == 0 && !self.has_stray_bits()
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_over(self) -> bool {
        has_line(self.x) || has_line(self.o) || self.empty_cells() == 0
    }

    #[inline]
    #[doc(hidden)]
    pub const fn with(self, player: Player, cell: u8) -> Self {
        match player {
            Player::X => Self::new(self.x | 1 << cell, self.o),
            Player::O => Self::new(self.x, self.o | 1 << cell),
        }
    }

    /// The cells as text, given the marks for empty, X, O and a cell that both hold.
    #[inline]
    #[doc(hidden)]
    pub fn marks(self, marks: &[u8; 4]) -> [u8; 9] {
        std::array::from_fn(|cell| marks[usize::from(self.x >> cell & 1 | (self.o >> cell & 1) << 1)])
    }
}

/// Nine characters, row by row: `X`, `O`, `.`, or `#` for a cell that both players hold. `{:#}` draws three lines.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks = self.marks(b".XO#").map(char::from);
        if !f.alternate() {
            return f.pad(&String::from_iter(marks));
        }
        let rows: Vec<_> =
            marks.as_chunks().0.iter().map(|[left, middle, right]| format!("  {left} {middle} {right}")).collect();
        f.write_str(&rows.join("\n"))
    }
}
