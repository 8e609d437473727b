//! Complete sets of games and boards.

use crate::game::{Board, Game, Outcome, Rules, cells_of};
use crate::named_enum;

named_enum! {
    /// A complete set of games or boards.
    ///
    /// ```
    /// # use tictally_rules as tictally;
    /// assert_eq!(tictally::Set::Positions.boards().count(), 5478);
    /// assert_eq!(tictally::Game::all().len(), 255_168);
    /// ```
    #[non_exhaustive]
    pub enum Set as "set" {
        /// The 255,168 whole games.
        Games = "games",
        /// The 5,478 boards that those games pass through.
        Positions = "positions",
        /// The 958 boards on which they end.
        Endgames = "endgames",
        /// All 19,683 ways to fill nine cells.
        Boards = "boards",
        /// All 262,144 pairs of masks, in which both players may hold a cell.
        Masks = "masks",
    }
}

impl Set {
    /// The boards of the set, in dictionary order of their nine characters (`.`, `O`, `X`). `Masks` counts up X's, and then O's.
    ///
    /// Those of `Games` are its endgames; [`Game::all`] gives the games themselves.
    pub fn boards(self) -> impl Iterator<Item = Board> {
        let spelled = |number: u16| {
            let mask = |digit| (0..9).map(|cell| u16::from(number / 3u16.pow(8 - cell) % 3 == digit) << cell).sum();
            Board::new(mask(2), mask(1))
        };
        let (masks, fillings) = if self == Self::Masks { (Board::KEYS, 0) } else { (0, 3u16.pow(9)) };
        let boards = (0..fillings).map(spelled).filter(move |board| match board.outcome(Rules::XFirst) {
            Outcome::Invalid => self == Self::Boards,
            Outcome::Pending => matches!(self, Self::Boards | Self::Positions),
            _ => true,
        });
        (0..masks).map(Board::from_key).chain(boards)
    }
}

/// The 4,520 positions in which somebody is to move.
pub fn open_positions() -> impl Iterator<Item = Board> {
    Set::Positions.boards().filter(|board| !board.is_over())
}

impl Game {
    /// Every whole game, in dictionary order of its cells.
    pub fn all() -> Vec<Self> {
        let mut games = Vec::new();
        Self::new().add_endings(&mut games);
        games
    }

    fn add_endings(self, games: &mut Vec<Self>) {
        if self.board.is_over() {
            games.push(self);
        } else {
            for cell in cells_of(self.board.empty_cells()) {
                self.then(cell).add_endings(games);
            }
        }
    }
}
