//! The rows of one game, in the order of their plies.

use tictally_rules::game::{Move, Player, play_out};

/// A tenth move makes any game invalid. There is room for a row without a move before the first, too.
const MOST_ROWS: usize = 11;

/// A row's move or its lack of one, and the player that a column beside it names, in one byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LoggedMove(u8);

impl LoggedMove {
    const NONE: Self = Self(u8::MAX);
    /// A move is less than this.
    const SEAT: u8 = 32;

    #[inline]
    pub fn of(played: Option<Move>, seat: Option<Player>) -> Self {
        let seat = seat.map_or(0, |player| 1 + player as u8);
        played.map_or(Self::NONE, |played| Self(Self::SEAT * seat + 2 * played.cell() + played.player() as u8))
    }

    #[inline]
    pub fn played(self) -> Option<Move> {
        Move::at(Player::on_turn(self.0.into()), self.0 % Self::SEAT / 2)
    }

    fn seat(self) -> Option<Player> {
        (self.0 / Self::SEAT).checked_sub(1).map(|player| Player::on_turn(player.into()))
    }
}

#[derive(Clone, Copy)]
pub struct LoggedGame {
    /// That of its first row, or of the row that spoilt it.
    pub line: u64,
    /// The ply of the first row that came, which the others are counted from.
    base: i64,
    plies: [i16; MOST_ROWS],
    slots: [LoggedMove; MOST_ROWS],
    rows: u8,
    pub is_spoilt: bool,
    /// The number of its values in the columns that a job asks for.
    pub values: u32,
}

/// Why a row has no place in a game.
pub enum Misfit {
    SamePly,
    FarPly,
}

impl LoggedGame {
    pub fn new(line: u64, ply: Option<i64>, values: u32) -> Self {
        let plies = [0; MOST_ROWS];
        let slots = [LoggedMove::NONE; MOST_ROWS];
        Self { line, base: ply.unwrap_or(0), plies, slots, rows: 0, is_spoilt: false, values }
    }

    fn plies(&self) -> &[i16] {
        &self.plies[..self.rows.into()]
    }

    pub fn lowest_ply(&self) -> i64 {
        self.base + i64::from(self.plies[0])
    }

    pub fn highest_ply(&self) -> i64 {
        self.base + i64::from(self.plies().last().copied().unwrap_or(0))
    }

    pub fn has_gap(&self) -> bool {
        self.highest_ply() - self.lowest_ply() >= self.rows.max(1).into()
    }

    /// Whether the players that are named beside its moves take turns from X.
    pub fn are_seats_in_turn(&self) -> bool {
        let played = self.slots[..self.rows.into()].iter().filter(|&&slot| slot != LoggedMove::NONE);
        played.enumerate().all(|(turn, slot)| slot.seat().is_none_or(|seat| seat == Player::on_turn(turn)))
    }

    /// Adds a row if it belongs after the others, and there is room. Gives whether it did.
    #[inline]
    pub fn append(&mut self, ply: Option<u8>, slot: LoggedMove) -> bool {
        let at = usize::from(self.rows);
        let offset = ply.map_or(at as i64, |ply| i64::from(ply) - self.base);
        let is_next = (1..MOST_ROWS).contains(&at) && (i64::from(self.plies[at - 1]) + 1..1 << 15).contains(&offset);
        if is_next {
            self.plies[at] = offset as i16;
            self.slots[at] = slot;
            self.rows += 1;
        }
        is_next
    }

    /// Adds a row at `ply`, or else after the others.
    #[inline]
    pub fn add(&mut self, ply: Option<i64>, slot: LoggedMove) -> Result<(), Misfit> {
        let offset = ply.map_or(Some(self.rows.into()), |ply| ply.checked_sub(self.base));
        let offset = offset.and_then(|offset| i16::try_from(offset).ok()).ok_or(Misfit::FarPly)?;
        let at = self.plies().iter().rposition(|&earlier| earlier <= offset).map_or(0, |earlier| earlier + 1);
        if self.plies()[..at].last() == Some(&offset) {
            return Err(Misfit::SamePly);
        } else if at < MOST_ROWS {
            for later in (at..usize::from(self.rows).min(MOST_ROWS - 1)).rev() {
                (self.plies[later + 1], self.slots[later + 1]) = (self.plies[later], self.slots[later]);
            }
            self.plies[at] = offset;
            self.slots[at] = slot;
            self.rows = (self.rows + 1).min(MOST_ROWS as u8);
        }
        Ok(())
    }

    /// Replaces `moves` with its own, and gives whether no row between them lacks one.
    pub fn moves(&self, is_marked: bool, moves: &mut Vec<Move>) -> bool {
        let mut slots = &self.slots[..self.rows.into()];
        while let [LoggedMove::NONE, rest @ ..] | [rest @ .., LoggedMove::NONE] = slots {
            slots = rest;
        }
        moves.clear();
        for (turn, slot) in slots.iter().enumerate() {
            let Some(played) = slot.played() else { return false };
            moves.push(if is_marked { played } else { Move::new(Player::on_turn(turn), played.cell()) });
        }
        true
    }

    pub fn is_over(&self, is_marked: bool, buffer: &mut Vec<Move>) -> bool {
        self.rows >= 5 && self.moves(is_marked, buffer) && play_out(buffer).0.is_over()
    }
}
