//! Reading a sheet as a move to each row.

use std::collections::{HashMap, HashSet};

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Player;
use tictally_rules::notation::move_object::Part;
use tictally_rules::notation::move_spelling::RowParts;
use tictally_rules::notation::{Mark, Padding};
use tictally_rules::syntax::names::{self, Turn};
use tictally_rules::syntax::text::{bare, is_blank, is_one_of, lines, number, shown};

use super::profile::Profile;
use super::sheet::Sheet;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::moves::guess_move_rows;
use crate::read::detect::findings::Seat;
use crate::read::detect::speech::{Name, Voice};
use crate::read::records::Columns;
use crate::read::turns;
use crate::read::wants::Role;

/// How many columns are tried as the games' ids, for advice.
const IDS_TRIED: usize = 8;
/// How many columns are searched for a move's parts.
const COLUMNS_TRIED: usize = 64;

pub fn candidates(sheet: &mut Sheet) -> Result<Vec<Candidate>, Diagnosis> {
    let is_of_one_row = |(role, _): &&(Role, usize)| matches!(role, Role::Label | Role::Grade | Role::Mover);
    if let Some(&(role, _)) = sheet.side_columns.iter().find(is_of_one_row) {
        let refusal = Diagnosis::new(
            Problem::BadOptions,
            "a game of several rows has no one label, proposed move or mover: each row's player is read with its move",
        );
        return Err(refusal.offer("drop", Setting::open(role.name())));
    }
    sheet.last_titles.clear();
    if !sheet.sample.is_for_advice {
        return with_side_columns(sheet);
    }
    let repeats = |&column: &usize| 2 * sheet.values(column).collect::<HashSet<_>>().len() <= sheet.rows.len();
    let ids: Vec<_> = (0..sheet.width().min(IDS_TRIED)).filter(repeats).map(Some).collect();
    let given = sheet.side_columns.clone();
    let mut found = Vec::new();
    for id in ids.into_iter().chain([None]) {
        sheet.side_columns = given.iter().copied().chain(id.map(|id| (Role::Game, id))).collect();
        sheet.games = Some(games(sheet));
        if id.is_none_or(|id| is_id(sheet, id)) {
            found.extend(with_side_columns(sheet).unwrap_or_default());
        }
    }
    Ok(found)
}

/// Whether `column` could tell the games apart: it is no part of a move, and most rows follow one of their own game.
fn is_id(sheet: &Sheet, column: usize) -> bool {
    let ids: Vec<_> = sheet.values(column).collect();
    let is_grouped = 2 * ids.windows(2).filter(|pair| pair[0] == pair[1]).count() >= ids.len();
    Part::named(last_key(sheet, column)).is_none() && (is_grouped || names::is_game_id(&sheet.names[column]))
}

fn with_side_columns(sheet: &mut Sheet) -> Result<Vec<Candidate>, Diagnosis> {
    if sheet.side_column(Role::Ply).is_none() {
        let ply = (0..sheet.width()).find(|&column| is_ply(sheet, column));
        sheet.side_columns.extend(ply.map(|ply| (Role::Ply, ply)));
    }
    sheet.games = Some(games(sheet));
    let given = sheet.sample.options.columns.as_ref().map(|spec| sheet.find(spec, "columns")).transpose()?;
    let given = given.map(|columns| sheet.indices(&columns));
    if sheet.side_column(Role::Ply).is_none() {
        follow_counter(sheet, given.as_deref().unwrap_or_default())?;
    }
    let picks = match given {
        Some(columns) => vec![(with_player(sheet, columns), Name::Given)],
        None => moves(sheet),
    };
    Ok(picks
        .into_iter()
        .filter(|(columns, _)| columns.len() <= 3)
        .map(|(columns, name)| read(sheet, columns, name))
        .collect())
}

/// Whether `column` is called so and counts the moves. A `turn` may also name a player, or count rounds of two moves.
fn is_ply(sheet: &Sheet, column: usize) -> bool {
    if !is_one_of(last_key(sheet, column), &["ply", "turn", "step"]) || sheet.is_side_column(column) {
        return false;
    }
    let ids =
        sheet.side_column(Role::Game).into_iter().flat_map(|id| sheet.values(id)).chain(std::iter::repeat(&[][..]));
    let rows: Vec<_> = ids.zip(sheet.values(column)).collect();
    let odd = rows.iter().filter(|(_, value)| small_number(value).is_none()).count();
    // Some rows may have been written twice, and that must come to light.
    let repeats = rows.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let may_count_rounds = !is_one_of(last_key(sheet, column), &["ply"]) && 3 * repeats >= rows.len();
    10 * odd <= rows.len() && !may_count_rounds && sheet.values(column).collect::<HashSet<_>>().len() > 2
}

fn small_number(value: &[u8]) -> Option<u8> {
    number(value).filter(|ply| ply.fract() == 0.0 && (0.0..=10.0).contains(ply)).map(|ply| ply as u8)
}

/// Takes a column of another name for the plies if it counts each game's moves, and asks if the rows are not in its order.
fn follow_counter(sheet: &mut Sheet, given: &[usize]) -> Result<(), Diagnosis> {
    let may_count = |&column: &usize| {
        let is_move = given.contains(&column) || is_named_move(sheet, column) || axis(sheet, column).is_some();
        !is_move && !sheet.is_side_column(column)
    };
    let columns: Vec<_> = (0..sheet.width().min(COLUMNS_TRIED)).filter(may_count).collect();
    let Some((column, games)) = columns.into_iter().find_map(|column| Some((column, counts(sheet, column)?))) else {
        return Ok(());
    };
    if games.iter().all(|plies| plies.is_sorted()) {
        sheet.side_columns.push((Role::Ply, column));
        return Ok(());
    }
    let spec = sheet.spec_of(column);
    let cause = format!(
        "the rows are in another order than column {}, which seems to count each game's moves",
        shown(spec.as_bytes())
    );
    Err(Diagnosis::new(Problem::Ambiguous, cause)
        .offer("if it does, give", Setting::text("ply", spec))
        .advise("remove it"))
}

/// The numbers that `column` has in each game, if they count the rows of most.
fn counts(sheet: &Sheet, column: usize) -> Option<Vec<Vec<u8>>> {
    let ply = |&row: &usize| small_number(bare(sheet.rows[row].fields.get(column)?));
    let games: Vec<Vec<_>> = sheet.games.iter().flatten().map(|rows| rows.iter().filter_map(ply).collect()).collect();
    let is_named = names::is_move_count(&sheet.names[column]);
    let is_counted = |(plies, rows): &(&Vec<u8>, &Vec<usize>)| {
        let distinct: HashSet<_> = plies.iter().map(|&ply| usize::from(ply)).collect();
        let counts_from = |first: usize| (first..first + rows.len()).all(|ply| distinct.contains(&ply));
        distinct.len() == rows.len() && (is_named || counts_from(0) || counts_from(1))
    };
    let counted: Vec<_> = games.iter().zip(sheet.games.iter().flatten()).filter(is_counted).collect();
    // A row or a column of the board may count to three by chance.
    let is_telling = counted.iter().any(|(plies, _)| plies.len() > 3 || (is_named && plies.len() > 1));
    (is_telling && 10 * counted.len() >= 9 * games.len()).then_some(games)
}

fn last_key<'s>(sheet: &'s Sheet, column: usize) -> &'s [u8] {
    sheet.names[column].rsplit('.').next().unwrap_or_default().as_bytes()
}

/// The rows of each game in the order played, near enough to judge a reading by.
fn games(sheet: &Sheet) -> Vec<Vec<usize>> {
    let value = |row: usize, role| sheet.rows[row].fields.get(sheet.side_column(role)?).map(|field| bare(field));
    let ply = |row: usize| number(value(row, Role::Ply)?).map(|ply| ply as i64);
    let follows_blank_line = |row: usize| {
        let [above, own] = [row - 1, row].map(|row| sheet.sample.offset(sheet.rows[row].text));
        lines(&sheet.sample.text[above + sheet.rows[row - 1].text.len()..own]).skip(1).any(is_blank)
    };
    let mut games: Vec<Vec<usize>> = Vec::new();
    let mut latest = HashMap::new();
    for row in 0..sheet.rows.len() {
        let id = value(row, Role::Game);
        let game = latest.entry(id).or_insert(games.len());
        let starts_again = |rows: &Vec<usize>| ply(row).is_some() && ply(row) == ply(rows[0]);
        if games.get(*game).is_none_or(|rows| starts_again(rows) || (id.is_none() && follows_blank_line(row))) {
            *game = games.len();
            games.push(Vec::new());
        }
        games[*game].push(row);
    }
    for rows in &mut games {
        rows.sort_by_key(|&row| ply(row));
    }
    games
}

fn is_named_move(sheet: &Sheet, column: usize) -> bool {
    is_one_of(last_key(sheet, column), &["cell", "move", "action", "square", "position"])
}

/// Whether the name of `column` ends in a word for a row, or for a column.
fn axis(sheet: &Sheet, column: usize) -> Option<Part> {
    let name = sheet.names[column].to_lowercase();
    if name.ends_with("row") {
        Some(Part::Row)
    } else {
        (name.ends_with("col") || name.ends_with("column")).then_some(Part::Column)
    }
}

/// The columns of each reading of the move. Those that the names do not speak for are only offered.
fn moves(sheet: &Sheet) -> Vec<(Vec<usize>, Name)> {
    let profile = |column: usize| Profile::of(&sheet.values(column).collect::<Vec<_>>(), Padding::NONE);
    let columns = || (0..sheet.width().min(COLUMNS_TRIED)).filter(|&column| !sheet.is_side_column(column));
    let is_unnamed_player =
        |&column: &usize| sheet.names[column].is_empty() && profile(column).holds_letters && alternates(sheet, column);
    let player = player_column(sheet).or_else(|| columns().find(is_unnamed_player));
    let holds_moves =
        |&column: &usize| sheet.rows.is_empty() || (profile(column).holds_moves && !profile(column).is_blank);
    let parts: Vec<_> = columns().filter(|&column| Some(column) != player).filter(holds_moves).collect();

    let along = |part| parts.iter().copied().filter(move |&column| axis(sheet, column) == Some(part));
    let mut picks: Vec<_> = along(Part::Row).zip(along(Part::Column)).map(|(row, column)| vec![row, column]).collect();
    // A `move` beside the cell may be its number.
    let is_number = |&column: &usize| {
        parts.len() > 1 && counts(sheet, column).is_some_and(|games| games.iter().all(|plies| plies.is_sorted()))
    };
    picks.extend(
        parts.iter().filter(|&&column| is_named_move(sheet, column) && !is_number(&column)).map(|&column| vec![column]),
    );
    let mut name = Name::Series;
    if picks.is_empty() {
        let is_all_there_is = sheet.names.iter().all(String::is_empty) && parts.len() <= 2;
        if parts.len() == 2 || is_all_there_is {
            let is_flipped = parts.len() == 2 && Part::named(last_key(sheet, parts[0])) == Some(Part::Column);
            picks.push(if is_flipped { vec![parts[1], parts[0]] } else { parts.clone() });
        }
        if !is_all_there_is {
            name = Name::Unlisted;
            picks.extend(parts.iter().map(|&column| vec![column]));
        }
    }
    picks.retain(|pick| !pick.is_empty());
    picks.into_iter().map(|pick| (player.into_iter().chain(pick).collect(), name)).collect()
}

/// The column whose name and values say who makes each move.
fn player_column(sheet: &Sheet) -> Option<usize> {
    let is_named = |column: usize| Part::named(last_key(sheet, column)) == Some(Part::Player);
    let has_letters =
        |column: usize| sheet.values(column).any(|value| matches!(Mark::of(value), Some(Mark::Letter(_))));
    let says_turn = |column: usize| {
        let name = &sheet.names[column];
        matches!(names::turn(name), Some(Turn::Mover))
            && !name.to_lowercase().contains("next")
            && alternates(sheet, column)
    };
    let columns = (0..sheet.width()).filter(|&column| !sheet.is_side_column(column) && has_letters(column));
    let players = columns.filter(|&column| is_named(column) || says_turn(column));
    players.min_by_key(|&column| (!alternates(sheet, column), !is_named(column)))
}

/// Whether `column` changes with most moves of a game, as the side that a model plays does not.
fn alternates(sheet: &Sheet, column: usize) -> bool {
    let value = |row: usize| sheet.rows[row].fields.get(column);
    let pairs = sheet.games.iter().flatten().flat_map(|rows| rows.windows(2));
    2 * pairs.clone().filter(|pair| value(pair[0]) != value(pair[1])).count() >= pairs.count()
}

/// The `columns` of a move, after that of its player unless they have it or an option names the opener.
fn with_player(sheet: &Sheet, columns: Vec<usize>) -> Vec<usize> {
    let has_letters = |&column: &usize| {
        sheet.values(column).any(|value| matches!(value, [b'x' | b'X' | b'o' | b'O', ..] | [b'a' | b'A' | b'b' | b'B']))
    };
    let is_needed = columns.len() < 3 && !columns.iter().any(has_letters) && sheet.sample.options.opener.is_none();
    player_column(sheet).filter(|&player| is_needed && alternates(sheet, player)).into_iter().chain(columns).collect()
}

fn read(sheet: &mut Sheet, columns: Vec<usize>, name: Name) -> Candidate {
    let options = sheet.sample.options;
    let holds_letters = Profile::of(&sheet.values(columns[0]).collect::<Vec<_>>(), Padding::NONE).holds_letters;
    let has_player = columns.len() == 3 || (columns.len() == 2 && holds_letters);
    let parts = RowParts { has_player, has_row: columns.len() == 2 + usize::from(has_player), is_marked: false };
    let read = |sheet: &Sheet| {
        sheet.candidate(&Columns::Fixed(columns.clone()), name, |games| guess_move_rows(games, options, parts))
    };
    let mut candidate = read(sheet);

    let has_marks = candidate.guess.coding.row_parts().is_some_and(|parts| parts.is_marked);
    if let Some((column, seat)) = seat(sheet, &columns).filter(|_| !has_marks && options.opener.is_none()) {
        sheet.side_columns.push((Role::Seat, column));
        candidate = read(sheet);
        candidate.findings.seat = Some(seat);
        sheet.side_columns.pop();
    }
    if name == Name::Unlisted && candidate.voice > Voice::Unfit {
        candidate.voice = Voice::Silent;
    }
    let setting = |role: Role| Some(Setting::text(role.name(), sheet.spec_of(sheet.side_column(role)?)));
    candidate.row_settings = [Role::Game, Role::Ply].into_iter().filter_map(setting).collect();
    candidate
}

/// A column of two values that alternates within the games, and is not among those that are `read`. One of marks goes first.
fn seat(sheet: &Sheet, read: &[usize]) -> Option<(usize, Seat)> {
    let first_game = sheet.games.iter().flatten().find(|rows| rows.len() > 1)?;
    let is_seat = |&column: &usize| {
        let values: HashSet<_> = sheet.values(column).filter(|value| !value.is_empty()).collect();
        values.len() == 2 && !read.contains(&column) && !sheet.is_side_column(column) && alternates(sheet, column)
    };
    let x_in = |column: usize| sheet.values(column).find(|value| turns::letter(value) == Some(Player::X));
    let column = (0..sheet.width()).filter(is_seat).min_by_key(|&column| x_in(column).is_none())?;

    let cause = format!(
        "column {} alternates within the games, and may say that X does not open this one",
        shown(sheet.spec_of(column).as_bytes())
    );
    let mut question = Diagnosis::new(Problem::Ambiguous, cause);
    if x_in(column).is_some() {
        let marked: Vec<_> = [column].iter().chain(read).map(|&column| sheet.spec_of(column)).collect();
        question = question.offer("if it says who makes each move, give", Setting::text("columns", marked.join(",")));
    } else {
        question = question.advise("if it says who makes each move, write X and O in it");
    }
    question = question.offer("if whoever moves first is X, give", Setting::text("opener", "x"));
    let opener = x_in(column).or_else(|| Some(bare(sheet.rows[first_game[0]].fields.get(column)?)))?;
    Some((column, Seat { opener: opener.to_vec(), question }))
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::read_with;
    use crate::read::options::ReadOptions;

    fn read(text: &str) -> String {
        read_with(text, ReadOptions::new().game("1"))
    }

    #[test]
    fn the_move_is_found_by_its_name_or_as_all_that_is_left() {
        assert_eq!(read("g,reward,action\n1,0,4\n1,1,0\n"), "table (commas, column action)");
        assert_eq!(read("g,to_col,to_row\n1,0,1\n1,2,2\n"), "table (commas, columns 3,2)");
        assert_eq!(read("7,X,0,1\n7,O,2,2\n"), "table (commas, columns 2-4)");
        assert!(read("g,pick\n1,4\n1,0\n").ends_with("if `pick` is one move, give --columns pick"));
    }

    #[test]
    fn rows_in_another_order_than_a_counter_ask() {
        assert!(read("g,k,cell\n1,4,5\n1,3,8\n1,2,4\n1,1,0\n").contains("give --ply k"));
        assert_eq!(read("g,k,cell\n1,1,5\n1,2,8\n1,3,4\n1,4,0\n"), "table (commas, column cell)");
    }
}
