//! What the name of a column says about it.

use super::text::is_one_of;
use crate::game::Player;

/// What a name says that its column holds, if it is one of the few that are listed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListedName {
    Moves,
    Board,
}

/// What a name is about. That tells a header from a row, and never makes a column speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Moves,
    Board,
    Nothing,
    /// An index, a result, a next move or the like.
    Label,
}

const LABELS: &str = "id idx index unnamed class label target winner result outcome player turn best next legal valid \
    optimal available possible winning score value reward num number total count length n y seed time timestamp date \
    parents children default mask vote votes policy";
const MOVES: &str = "moves movelist sequence history actions";
const BOARDS: &str = "board boards cells state position grid squares observation obs";
const PLACES: &str =
    "top bottom upper lower left right middle mid center centre corner edge row col column north south east west";
const COMPASS: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];

/// The words in `name`, whether it is `snake_case`, `camelCase` or prose.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn has_word(name: &str, known: &str) -> bool {
    words(name).iter().any(|word| known.split(' ').any(|known| known == word))
}

/// The letters of the last key in `name`, in lower case.
fn letters(name: &str) -> String {
    words(name.rsplit('.').next().unwrap_or_default()).concat()
}

pub fn listed(name: &str) -> Option<ListedName> {
    match &letters(name)[..] {
        "moves" | "actions" | "history" | "movehistory" | "movelist" | "movesequence" => Some(ListedName::Moves),
        "board" => Some(ListedName::Board),
        _ => None,
    }
}

pub fn is_result_name(name: &str) -> bool {
    matches!(&letters(name)[..], "winner" | "result" | "outcome" | "verdict" | "value" | "label" | "class")
}

/// Whether `name` has a word for games or boards, as `next_state` has.
pub fn is_about_records(name: &str) -> bool {
    has_word(name, MOVES) || has_word(name, BOARDS)
}

pub fn is_game_id(name: &str) -> bool {
    matches!(&letters(name)[..], "game" | "gameid" | "gid" | "match" | "matchid" | "episode" | "episodeid")
}

/// Whether `name` is one for the number of a move, as `ply` and `move_number` are.
pub fn is_move_count(name: &str) -> bool {
    match &words(name.rsplit('.').next().unwrap_or_default())[..] {
        [word] => word == "ply",
        [thing, count] => {
            has_word(thing, "move ply turn step") && has_word(count, "number num no nr count order index idx")
        }
        _ => false,
    }
}

/// Whether `name` starts a series of moves, as `m1` and `Move 0` do.
pub fn is_first_move(name: &str) -> bool {
    let Some((stem, 0 | 1)) = place_in_series(name) else { return false };
    matches!(&letters(stem)[..], "m" | "mv" | "move" | "action" | "ply" | "turn" | "step")
}

/// The player whose letter is a word of `name`, as in `O1` and `Move 1-X`.
pub fn player(name: &str) -> Option<Player> {
    match (has_word(name, "x xmove movex"), has_word(name, "o omove moveo")) {
        (true, false) => Some(Player::X),
        (false, true) => Some(Player::O),
        _ => None,
    }
}

/// Whether some of the `names` of nine cells may say where those are, other than by counting them in their order.
pub fn speak_of_places(names: &[String]) -> bool {
    let is_counted = series(names) == [Vec::from_iter(0..names.len())];
    let is_place = |name: &String| {
        let letters = letters(name);
        let are_initials = |word: &String| word.len() <= 2 && word.chars().all(|letter| "tmbclrnesw".contains(letter));
        let has_place = PLACES.split(' ').any(|place| letters.contains(place));
        has_place || words(name).last().is_some_and(are_initials) || place_in_series(name).is_some()
    };
    !is_counted && names.iter().filter(|name| is_place(name)).count() > 3
}

/// Whether `keys` are the same but for their numbers, as `g1` and `g2` are.
pub fn differ_in_numbers(keys: &[String]) -> bool {
    keys.iter().all(|key| words(key) == words(&keys[0]))
}

pub fn hint(name: &str) -> Hint {
    let words = words(name);
    let has = |known| has_word(name, known);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        _ if has(LABELS) => Hint::Label,
        _ if has(MOVES) => Hint::Moves,
        ["move", "list" | "order"] => Hint::Moves,
        _ if has(BOARDS) => Hint::Board,
        ["move" | "action" | "ply" | "step" | "row" | "col" | "column" | "top" | "initial"] => Hint::Label,
        _ => Hint::Nothing,
    }
}

pub enum Turn {
    Opener,
    Mover,
}

/// Whether `name` is one for who opens the game, or for whose turn it is.
pub fn turn(name: &str) -> Option<Turn> {
    let has = |known| has_word(name, known);
    if has("winner won wins result outcome last previous prev second") {
        None
    } else if has("first opener opens opened opening start starts started starter starting began begins") {
        Some(Turn::Opener)
    } else {
        has("player mover turn move play side symbol mark next current").then_some(Turn::Mover)
    }
}

/// The series that `name` belongs to and its place there, as for `c4`, `Move 2-O`, `NW` or `top-left`.
fn place_in_series(name: &str) -> Option<(&str, usize)> {
    if let Some(digits) = name.find(|c: char| c.is_ascii_digit()) {
        let (stem, rest) = name.split_at(digits);
        return Some((stem, rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?));
    }
    let key = name.rsplit('.').next()?;
    let parent = &name[..name.len() - key.len()];
    let mut words = words(key);
    words.retain(|word| !matches!(&word[..], "square" | "cell" | "pos"));
    let mut point = words.concat();
    for word in ["north", "south", "east", "west"] {
        point = point.replace(word, &word[..1]);
    }
    if let Some(point) = COMPASS.iter().position(|known| *known == point) {
        return Some((parent, point));
    }
    let (row, column) = match &words[..] {
        [word] if matches!(&word[..], "center" | "centre" | "middle") => ("m", "m"),
        [initials] if initials.len() == 2 => initials.split_at_checked(1)?,
        [row, column] => (&row[..], &column[..]),
        _ => return None,
    };
    let index = |word: &str, [first, last]: [&str; 2]| match word {
        "middle" | "center" | "centre" | "m" | "c" => Some(1),
        _ if word == first || word == &first[..1] => Some(0),
        _ if word == last || word == &last[..1] => Some(2),
        _ => None,
    };
    Some((parent, 3 * index(row, ["top", "bottom"])? + index(column, ["left", "right"])?))
}

/// The name after `name`, as `m6` is after `m5` and `ply_06` after `ply_05`.
pub fn next_in_series(name: &str) -> Option<String> {
    let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (digits, end) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some(format!("{stem}{:01$}{end}", digits.parse::<u32>().ok()?.checked_add(1)?, digits.len()))
}

/// The indices of the `names` that are numbered without a gap, in the order of their numbers.
pub fn series(names: &[impl AsRef<str>]) -> Vec<Vec<usize>> {
    let letter = |letter: &str| names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(letter));
    let alphabet: Option<Vec<_>> = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].into_iter().map(letter).collect();
    let mut numbered: Vec<_> =
        names.iter().zip(0..).filter_map(|(name, index)| Some((place_in_series(name.as_ref())?, index))).collect();
    numbered.sort_unstable();
    let runs = numbered.chunk_by(|((stem, i), _), ((next, j), _)| stem == next && j.checked_sub(*i) == Some(1));
    let runs = runs.filter(|run| run.len() > 2).map(|run| run.iter().map(|&(_, index)| index).collect());
    runs.chain(alphabet).collect()
}

/// Whether `text` is a word that labels a result.
pub fn is_result(text: &[u8]) -> bool {
    let results = [
        "draw", "drawn", "tie", "pending", "invalid", "ongoing", "win", "loss", "lose", "positive", "negative", "true",
        "false",
    ];
    is_one_of(text, &results)
}
