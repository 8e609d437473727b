//! Putting each row of a log in its game.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Move;

use super::game::{LoggedGame, Misfit};
use super::ids::Ids;
use super::row::{LogRow, Step};
use crate::read::detect::findings::Seat;

#[derive(Default)]
pub struct Log {
    is_marked: bool,
    /// In the order in which they began.
    pub games: Vec<LoggedGame>,
    pub values: Ids,
    ids: Ids,
    /// The latest game of each id.
    latest: Vec<u32>,
    /// The game of the last row, and its id's number.
    last: Option<(u32, u32)>,
    buffer: Vec<Move>,
    seat: Option<Seat>,
    /// Whether all rows are in, so that a game which lacks one has lost it.
    is_closed: bool,
    /// The ply with which most games start, and so all must.
    first_ply: Option<i64>,
}

impl Log {
    /// If it `is_marked`, each row names its player.
    pub fn new(is_marked: bool, seat: Option<Seat>) -> Self {
        Self { is_marked, seat, ..Self::default() }
    }

    /// An id that the last file ended with may be used again.
    pub fn start_file(&mut self) {
        self.last = None;
    }

    /// Adds `steps` to the game with this `number` for as long as each is plainly its next move, and gives how many.
    #[inline]
    pub fn go_on(&mut self, number: u32, steps: &[Step]) -> usize {
        let game = &mut self.games[number as usize];
        steps.iter().take_while(|step| step.is_plain && game.append(step.ply, step.slot)).count()
    }

    /// Adds `row` to its game, and gives the number of that.
    pub fn add(&mut self, row: LogRow) -> Result<u32, Diagnosis> {
        let id = match (row.id, self.last) {
            (Some(b"" | b"null"), Some((_, id))) if row.is_malformed => id,
            (Some(b"" | b"null"), _) if !row.is_malformed => {
                return Err(Diagnosis::new(Problem::MissingField, "this row does not say which game it is of")
                    .advise("fill in its id"));
            }
            (id, _) => self.ids.number(id.unwrap_or_default()).ok_or_else(no_room)?,
        };
        let values = self.values.number(row.values).ok_or_else(no_room)?;
        let number = match self.latest.get(id as usize).copied() {
            Some(latest) if !self.begins_another(latest, &row)? => latest,
            _ => self.begin(id, LoggedGame::new(row.line, row.ply, values))?,
        };
        self.last = Some((number, id));
        let game = &mut self.games[number as usize];
        if row.is_malformed {
            game.line = if game.is_spoilt { game.line } else { row.line };
            game.is_spoilt = true;
        } else if game.values != values && !game.is_spoilt {
            let cause =
                "this row differs from the others of its game, in a column that is taken to hold for the whole game";
            return Err(Diagnosis::new(Problem::BadRow, cause)
                .advise("give each game one value in each such column, or name the column of marks with the move"));
        }
        match game.add(row.ply, row.slot) {
            Err(_) if row.is_malformed => Ok(number),
            Err(Misfit::SamePly) => Err(Diagnosis::new(Problem::BadRow, "an earlier row has the same game and ply")
                .advise("remove one, or give each game an id of its own")),
            Err(Misfit::FarPly) => {
                Err(Diagnosis::new(Problem::OverLimit, "this ply is over 32,767 from another of its game")
                    .offer("name a column that counts its moves with", Setting::open("ply")))
            }
            Ok(()) => Ok(number),
        }
    }

    /// Whether `row` starts a new game, though it has the id of the game `latest`.
    fn begins_another(&mut self, latest: u32, row: &LogRow) -> Result<bool, Diagnosis> {
        let game = &self.games[latest as usize];
        let is_last = self.last.is_some_and(|(last, _)| last == latest);
        match (row.id, row.ply) {
            (None, ply) => Ok(row.follows_blank_line || ply.is_some_and(|ply| ply <= game.highest_ply())),
            // Right after a game's only row, the same ply is more likely a row that was written twice.
            (Some(_), Some(ply)) => {
                Ok(ply == game.lowest_ply() && ply <= 1 && !game.has_gap() && (ply < game.highest_ply() || !is_last))
            }
            (Some(_), None)
                if !is_last && row.slot.played().is_some() && game.is_over(self.is_marked, &mut self.buffer) =>
            {
                let cause = "this id comes again after its game has ended, so it may be another game's too";
                Err(Diagnosis::new(Problem::Ambiguous, cause)
                    .advise("give each game an id of its own")
                    .offer("name a column that counts its moves with", Setting::open("ply")))
            }
            (Some(_), None) => Ok(false),
        }
    }

    fn begin(&mut self, id: u32, game: LoggedGame) -> Result<u32, Diagnosis> {
        let number = self.games.len().try_into().map_err(|_| no_room())?;
        self.games.try_reserve(1).and_then(|()| self.latest.try_reserve(1)).map_err(|_| no_room())?;
        self.games.push(game);
        self.latest.resize(self.latest.len().max(id as usize + 1), 0);
        self.latest[id as usize] = number;
        Ok(number)
    }

    /// Once all rows are in: notes how most games are numbered, so that one which has lost a row shows.
    pub fn close(&mut self) {
        let mut lowest = self.games.first().map_or(0, LoggedGame::lowest_ply);
        let mut starting_so = 0;
        let mut starting_low = 0;
        for ply in self.games.iter().map(LoggedGame::lowest_ply) {
            if ply < lowest {
                (lowest, starting_so) = (ply, 0);
            }
            starting_so += usize::from(ply == lowest);
            starting_low += usize::from(ply <= 2);
        }
        let start_again = 2 * starting_low >= self.games.len() || (lowest < 9 && 2 * starting_so >= self.games.len());
        // Plies that run on from game to game have no first. Those that all start at 2 have lost it.
        self.first_ply = start_again.then_some(lowest.min(1));
        self.is_closed = true;
        (self.ids, self.latest) = Default::default();
    }

    /// Replaces `moves` with those of `game`, or says why it is malformed.
    pub fn moves(&self, game: &LoggedGame, moves: &mut Vec<Move>) -> Result<(), Diagnosis> {
        if let Some(seat) = self.seat.as_ref().filter(|_| !game.is_spoilt && !game.are_seats_in_turn()) {
            return Err(seat.question.clone());
        }
        let lacks_ply =
            (self.is_closed && game.has_gap()) || self.first_ply.is_some_and(|first| game.lowest_ply() != first);
        let cause = match game.moves(self.is_marked, moves) {
            _ if game.is_spoilt => "this row cannot be read, and so neither can its game",
            _ if lacks_ply => "this row's game lacks a ply",
            false => "a row amid this row's game has no move",
            true => return Ok(()),
        };
        Err(Diagnosis::new(Problem::BadRow, cause).advise("restore the row"))
    }
}

fn no_room() -> Diagnosis {
    Diagnosis::new(Problem::OverLimit, "there is no memory for more games, which take about 90 bytes each")
        .advise("split the log by game")
}
