//! The rows of one game, in the order of their plies.

use tictally_rules::game::{Move, Player, play_out};

/// A tenth move makes any game invalid. There is room for a row without a move before the first, too.
const MOST_ROWS: usize = 11;

/// A row's move, or its lack of one.
#[derive(Clone, Copy, PartialEq)]
struct Slot(u8);

impl Slot {
    const NONE: Self = Self(u8::MAX);

    fn of(played: Option<Move>) -> Self {
        played.map_or(Self::NONE, |played| Self(2 * played.cell() + played.player() as u8))
    }

    fn get(self) -> Option<Move> {
        Move::at(Player::on_turn(self.0.into()), self.0 / 2)
    }
}

#[derive(Clone, Copy)]
pub struct Game {
    /// That of its first row, or of the row that spoilt it.
    pub line: u64,
    /// The ply of the first row that came, which the others are counted from.
    base: i64,
    plies: [i16; MOST_ROWS],
    slots: [Slot; MOST_ROWS],
    rows: u8,
    pub is_spoilt: bool,
    /// Whether a column that may say who moves starts it unlike the others.
    pub opens_otherwise: bool,
    /// The number of its values in the columns that a job asks for.
    pub values: u32,
}

/// Why a row has no place in a game.
pub enum Misfit {
    SamePly,
    FarPly,
}

impl Game {
    pub fn new(line: u64, ply: Option<i64>, values: u32) -> Self {
        let (plies, slots) = ([0; MOST_ROWS], [Slot::NONE; MOST_ROWS]);
        Self { line, base: ply.unwrap_or(0), plies, slots, rows: 0, is_spoilt: false, opens_otherwise: false, values }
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

    /// Whether a move at `ply`, or else after its rows, would come before all its others.
    pub fn would_open(&self, ply: Option<i64>) -> bool {
        let first = self.slots[..self.rows.into()].iter().position(|&slot| slot != Slot::NONE);
        first.is_none_or(|first| ply.is_some_and(|ply| ply < self.base + i64::from(self.plies[first])))
    }

    /// Adds a row at `ply`, or else after the others.
    #[inline]
    pub fn add(&mut self, ply: Option<i64>, played: Option<Move>) -> Result<(), Misfit> {
        let offset = ply.map_or(Some(self.rows.into()), |ply| ply.checked_sub(self.base));
        let offset = offset.and_then(|offset| i16::try_from(offset).ok()).ok_or(Misfit::FarPly)?;
        let at = self.plies().iter().rposition(|&earlier| earlier <= offset).map_or(0, |earlier| earlier + 1);
        if self.plies()[..at].last() == Some(&offset) {
            return Err(Misfit::SamePly);
        } else if at < MOST_ROWS {
            for later in (at..usize::from(self.rows).min(MOST_ROWS - 1)).rev() {
                (self.plies[later + 1], self.slots[later + 1]) = (self.plies[later], self.slots[later]);
            }
            (self.plies[at], self.slots[at]) = (offset, Slot::of(played));
            self.rows = (self.rows + 1).min(MOST_ROWS as u8);
        }
        Ok(())
    }

    /// Replaces `moves` with its own, and gives whether no row between them lacks one.
    pub fn moves(&self, is_marked: bool, moves: &mut Vec<Move>) -> bool {
        let slots = &self.slots[..self.rows.into()];
        let played = slots.iter().skip_while(|&&slot| slot == Slot::NONE).map_while(|slot| slot.get());
        let with_player = |(turn, played): (_, Move)| {
            if is_marked { played } else { Move::new(Player::on_turn(turn), played.cell()) }
        };
        moves.clear();
        moves.extend(played.enumerate().map(with_player));
        moves.len() == slots.iter().filter(|&&slot| slot != Slot::NONE).count()
    }

    pub fn is_over(&self, is_marked: bool, buffer: &mut Vec<Move>) -> bool {
        self.rows >= 5 && self.moves(is_marked, buffer) && play_out(buffer).0.is_over()
    }
}
