//! Playing one move at a time.

use super::board::{Board, Player, cells_of};
use super::moves::Game;
use super::outcome::Outcome;
use super::rules::Rules;

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell's number is above 8.
    #[error("there is no cell {0}: use 0 to 8")]
    OffBoard(u8),
    /// The cell has a mark.
    #[error("cell {0} is taken")]
    Taken(u8),
    /// The game is over, or the board is one that no game reaches.
    #[error("it is nobody's turn")]
    NobodysTurn,
}

impl Board {
    /// Whose turn it is: the player with fewer marks, or X if they are level.
    ///
    /// It is nobody's if the game is over, or if no game reaches the board.
    pub fn to_move(self) -> Option<Player> {
        self.to_move_after(None)
    }

    /// The same, where level marks are settled by who `moved_last` if that is known.
    #[inline]
    pub(crate) fn to_move_after(self, moved_last: Option<Player>) -> Option<Player> {
        let x_lead = self.x.count_ones().cmp(&self.o.count_ones());
        let is_os_turn = x_lead.is_gt() || (x_lead.is_eq() && moved_last == Some(Player::X));
        (self.outcome(Rules::AnyFirst) == Outcome::Pending).then_some(if is_os_turn { Player::O } else { Player::X })
    }

    /// The cells that can be played, in ascending order.
    pub fn legal_moves(self) -> impl Iterator<Item = u8> {
        cells_of(self.to_move().map_or(0, |_| self.empty_cells()))
    }

    /// The board after the player whose turn it is takes `cell`.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::{Board, IllegalMove, Outcome, Rules};
    ///
    /// let board: Board = "
    ///     X X .
    ///     O O .
    ///     . . .".parse()?;
    /// assert_eq!(board.legal_moves().collect::<Vec<_>>(), [2, 5, 6, 7, 8]);
    /// assert_eq!(board.play(2)?.outcome(Rules::XFirst), Outcome::X);
    /// assert_eq!(board.play(3), Err(IllegalMove::Taken(3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(self, cell: u8) -> Result<Self, IllegalMove> {
        match self.to_move().ok_or(IllegalMove::NobodysTurn)? {
            _ if cell > 8 => Err(IllegalMove::OffBoard(cell)),
            _ if self.empty_cells() >> cell & 1 == 0 => Err(IllegalMove::Taken(cell)),
            mover => Ok(self.with(mover, cell)),
        }
    }
}

impl Game {
    /// The game of these cells, played in turn from X.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// use tictally::Game;
    ///
    /// // O . X
    /// // . X .
    /// // . . .
    /// let game = Game::from_moves([4, 0])?.play(2)?;
    /// assert_eq!((game.to_string(), game.board().to_string()), ("4 0 2".into(), "O.X.X....".into()));
    /// assert_eq!("b2 a1 c1".parse::<Game>()?, game);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_moves(cells: impl IntoIterator<Item = u8>) -> Result<Self, IllegalMove> {
        cells.into_iter().try_fold(Self::new(), Self::play)
    }

    /// The game after one more move.
    pub fn play(self, cell: u8) -> Result<Self, IllegalMove> {
        self.board.play(cell).map(|_| self.then(cell))
    }

    /// The cells that can be played next, in ascending order.
    pub fn legal_moves(&self) -> impl Iterator<Item = u8> + use<> {
        self.board.legal_moves()
    }
}

/// As the list of its cells.
#[cfg(feature = "serde")]
impl serde::Serialize for Game {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.moves().serialize(serializer)
    }
}

/// From a list of cells, which must be a legal game.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Game {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_moves(Vec::<u8>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
