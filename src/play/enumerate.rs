//! Complete sets of games and boards.

use crate::game::{Board, Game, Outcome, Rules, cells_of};
use crate::named::named_enum;

named_enum! {
    /// A set that `generate --all` writes.
    pub enum Set as "set" {
        /// The 255,168 whole games.
        Games = "games",
        /// The 5,478 boards that those games pass through.
        Positions = "positions",
        /// The 958 boards on which they end.
        Endgames = "endgames",
        /// All 19,683 ways to fill nine cells.
        Boards = "boards",
    }
}

impl Set {
    /// The boards of the set, in dictionary order of their nine characters (`.`, `O`, `X`).
    ///
    /// Those of `Games` are its endgames; [`all_games`] gives the games themselves.
    pub fn boards(self) -> impl Iterator<Item = Board> {
        let spelled = |number: u16| {
            let mask = |digit| (0..9).map(|cell| u16::from(number / 3u16.pow(8 - cell) % 3 == digit) << cell).sum();
            Board::new(mask(2), mask(1))
        };
        (0..3u16.pow(9)).map(spelled).filter(move |board| match board.outcome(Rules::XFirst) {
            Outcome::Invalid => self == Self::Boards,
            Outcome::Pending => matches!(self, Self::Boards | Self::Positions),
            _ => true,
        })
    }
}

/// Every whole game, in dictionary order of its cells.
pub fn all_games() -> Vec<Game> {
    fn extend(game: Game, games: &mut Vec<Game>) {
        if game.board.is_over() {
            games.push(game);
        } else {
            cells_of(game.board.empty_cells()).for_each(|cell| extend(game.then(cell), games));
        }
    }
    let mut games = Vec::new();
    extend(Game::default(), &mut games);
    games
}
