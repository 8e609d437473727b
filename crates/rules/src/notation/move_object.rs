//! The names under which a move's parts are stored, and moves such as `{"row":0,"col":2}`.

use super::mark::Mark;
use crate::game::Player;
use crate::syntax::brackets::closed_length;
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::names;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::{bare, is_one_of, number, quoted, strip_prefix_ignoring_case};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MovePart {
    Player,
    Row,
    Column,
    /// The whole move, in any style.
    Cell,
}

impl MovePart {
    /// The part that a key or a column of this name holds.
    pub fn named(name: &[u8]) -> Option<Self> {
        let names: [(Self, &[&str]); 4] = [
            (Self::Player, &["player", "mark", "symbol", "side", "piece", "by", "who"]),
            (Self::Row, &["row", "r", "y", "i"]),
            (Self::Column, &["col", "column", "c", "x", "j"]),
            (Self::Cell, &["cell", "move", "action", "position", "pos", "square", "index"]),
        ];
        names.into_iter().find(|(_, names)| is_one_of(name, names)).map(|(part, _)| part)
    }
}

/// The keys and values of a JSON object or a Python dictionary, which is closed.
fn entries(object: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = &object[1..object.len() - 1];
    std::iter::from_fn(move || {
        let colon = memchr::memchr(b':', rest)?;
        let key = bare(&rest[..colon]);
        let text = rest[colon + 1..].trim_ascii_start();
        let enclosed = closed_length(text).or_else(|| Some(quoted(text)?.1)).unwrap_or(0);
        let length = memchr::memchr(b',', &text[enclosed..]).map_or(text.len(), |comma| enclosed + comma);
        rest = text.get(length + 1..).unwrap_or_default();
        Some((key, bare(&text[..length])))
    })
}

/// The value of each [`MovePart`] in such an object.
pub fn parts(object: &[u8]) -> [Option<&[u8]>; 4] {
    let mut parts = [None; 4];
    for (key, value) in entries(object) {
        // A `turn` is the player's mark, or else counts the moves.
        let turn = (key == b"turn" && letter(value).is_some()).then_some(MovePart::Player);
        let Some(part) = MovePart::named(key).or(turn) else { continue };
        // An `index` beside the cell counts the moves, and a word such as "human" or "place" gives way to what can be read.
        let is_spelt =
            if part == MovePart::Player { letter(value).is_some() } else { has_digit(value) && key != b"index" };
        if is_spelt || parts[part as usize].is_none() {
            parts[part as usize] = Some(value);
        }
    }
    parts
}

fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

/// The player that `O`, `Player O` or `⭕` names.
pub fn letter(value: &[u8]) -> Option<Player> {
    let mark = match strip_prefix_ignoring_case(value, b"player") {
        Some([b'_' | b'-' | b':', rest @ ..] | rest) => rest,
        None => value,
    };
    match Mark::of(mark.trim_ascii())? {
        Mark::Letter(b'x') => Some(Player::X),
        Mark::Letter(b'o') => Some(Player::O),
        _ => None,
    }
}

/// The first move in `list` that has different cells under two keys, and no row and column to go by.
pub fn two_cells(list: &[u8]) -> Option<ParseError<'_>> {
    for object in objects(list).filter(|object| parts(object)[MovePart::Row as usize].is_none()) {
        let is_cell = |(key, value): &(&[u8], &[u8])| {
            MovePart::named(key) == Some(MovePart::Cell) && *key != b"index" && has_digit(value)
        };
        let mut cells = entries(object).filter(is_cell);
        if let Some(((first, cell), (second, other))) = cells.next().zip(cells.next())
            && cell != other
        {
            let keys = [first, second].map(|key| String::from_utf8_lossy(key).into());
            return Some(ParseError::new(other, ParseErrorKind::TwoCells(Box::new(keys))));
        }
    }
    None
}

/// The objects in a `list` of moves.
fn objects(mut list: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        list = &list[memchr::memchr(b'{', list)?..];
        list.split_off(..closed_length(list)?)
    })
}

/// The first X or O in a `list` of moves without marks that is not the player whose turn it is.
pub fn other_mark(list: &[u8]) -> Option<ParseError<'_>> {
    for (turn, object) in objects(list).enumerate() {
        // The player may be an object, with a mark beside a name.
        let inner = objects(&object[1..]).flat_map(entries);
        for (key, value) in entries(object).chain(inner) {
            let is_other = letter(value).is_some_and(|player| player != Player::on_turn(turn));
            if is_other && !names::is_result_name(&String::from_utf8_lossy(key)) {
                return Some(ParseError::new(value, ParseErrorKind::OtherMark(String::from_utf8_lossy(key).into())));
            }
        }
    }
    None
}

/// The first move in `list` whose number does not follow that of the move before it, or whose game is another.
pub fn out_of_order(list: &[u8]) -> Option<ParseError<'_>> {
    for (before, object) in objects(list).zip(objects(list).skip(1)) {
        for ((key, earlier), (_, value)) in
            entries(before).zip(entries(object)).filter(|(a, b)| a.0 == b.0 && a.1 != b.1)
        {
            let Some(name) = str::from_utf8(key).ok().filter(|_| MovePart::named(key).is_none()) else { continue };
            let follows = number(earlier).zip(number(value)).is_none_or(|(earlier, own)| own == earlier + 1.0);
            let counts_moves = is_one_of(key, &["turn", "step"]) || names::is_move_count(name);
            if (!follows && counts_moves) || names::is_game_id(name) {
                return Some(ParseError::new(value, ParseErrorKind::OutOfOrder(name.into())));
            }
        }
    }
    None
}
