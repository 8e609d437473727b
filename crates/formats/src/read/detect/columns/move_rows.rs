//! Reading a sheet as a move to each row.

use std::collections::{HashMap, HashSet};

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::move_object::MovePart;
use tictally_rules::notation::move_spelling::RowParts;
use tictally_rules::notation::{Mark, Padding};
use tictally_rules::syntax::names::{self, Turn};
use tictally_rules::syntax::text::{bare, is_blank, is_filled, is_one_of, lines, number, shown};

use super::MOST_READINGS;
use super::profile::Profile;
use super::sheet::Sheet;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::moves::guess_move_rows;
use crate::read::detect::findings::Seat;
use crate::read::detect::sample::SampledRow;
use crate::read::detect::speech::{Name, Voice};
use crate::read::records::Columns;
use crate::read::turns;
use crate::read::wants::Role;

/// How many columns are tried as the games' ids, for advice.
const IDS_TRIED: usize = 8;
/// How many columns are searched for a move's parts.
const COLUMNS_TRIED: usize = 64;
/// If so many rows follow another of their game and no number repeats, that is no chance.
const TELLING_STEPS: usize = 40;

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
    if sheet.rows.is_empty() {
        return Ok(Vec::new());
    }
    let repeats = |&column: &usize| 2 * sheet.values(column).collect::<HashSet<_>>().len() <= sheet.rows.len();
    let ids: Vec<_> = (0..sheet.width().min(IDS_TRIED)).filter(repeats).map(Some).collect();
    let given = sheet.side_columns.clone();
    let mut found = Vec::new();
    for id in ids.into_iter().chain([None]) {
        sheet.side_columns = given.iter().copied().chain(id.map(|id| (Role::Game, id))).collect();
        sheet.games = Some(games(sheet));
        if id.is_none_or(|id| is_id(sheet, id)) {
            let logs = with_side_columns(sheet).unwrap_or_default();
            found.extend(logs.into_iter().filter(|log| log.guess.is_sound()));
        }
    }
    Ok(found)
}

/// Whether `column` could tell the games apart: it is no part of a move, and most rows follow one of their own game.
fn is_id(sheet: &Sheet, column: usize) -> bool {
    let ids: Vec<_> = sheet.values(column).collect();
    let is_grouped = 2 * ids.windows(2).filter(|pair| pair[0] == pair[1]).count() >= ids.len();
    MovePart::named(last_key(sheet, column)).is_none() && (is_grouped || names::is_game_id(&sheet.names[column]))
}

fn with_side_columns(sheet: &mut Sheet) -> Result<Vec<Candidate>, Diagnosis> {
    if sheet.side_column(Role::Ply).is_none() {
        let ply = (0..sheet.width()).find(|&column| is_ply(sheet, column));
        sheet.side_columns.extend(ply.map(|ply| (Role::Ply, ply)));
    }
    sheet.games = Some(games(sheet));
    let given = sheet.sample.options.columns.as_ref().map(|spec| sheet.find(spec, "columns")).transpose()?;
    let given = given.map(|columns| sheet.indices(&columns));
    let picks = match given {
        Some(columns) => vec![(with_player(sheet, columns), Name::Given)],
        None => moves(sheet),
    };
    let mut found = Vec::new();
    for (columns, name) in picks.into_iter().filter(|(columns, _)| columns.len() <= 3).take(MOST_READINGS) {
        let side_columns = sheet.side_columns.clone();
        let doubt = follow_counter(sheet, &columns).err();
        let mut candidate = read(sheet, columns, name);
        candidate.guess.needs = doubt.or(candidate.guess.needs);
        found.push(candidate);
        sheet.side_columns = side_columns;
    }
    Ok(found)
}

/// Whether `column` is called so and counts the moves. A `turn` may also name a player, or count rounds of two moves.
fn is_ply(sheet: &Sheet, column: usize) -> bool {
    if !is_one_of(last_key(sheet, column), &["ply", "turn", "step"]) || sheet.is_side_column(column) {
        return false;
    }
    let ids =
        sheet.side_column(Role::Game).into_iter().flat_map(|id| sheet.values(id)).chain(std::iter::repeat(&[][..]));
    let rows: Vec<_> = ids.zip(sheet.values(column)).collect();
    let plies: Vec<_> = rows.iter().filter_map(|&(id, value)| Some((id, whole_number(value)?))).collect();
    if plies.is_empty() || 10 * plies.len() < 9 * rows.len() {
        return false;
    } else if is_one_of(last_key(sheet, column), &["ply"]) {
        return true;
    }
    let steps: Vec<_> =
        plies.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1 - pair[0].1).collect();
    let share = |wanted: i64| steps.iter().filter(|&&step| step == wanted).count() as f64 / steps.len().max(1) as f64;
    let counts_rounds = share(0) >= 1.0 / 3.0;
    let names_players = steps.len() > 1 && plies.iter().map(|(_, ply)| ply).collect::<HashSet<_>>().len() <= 2;
    let are_small = 10 * plies.iter().filter(|(_, ply)| (0..=10).contains(ply)).count() >= 9 * plies.len();
    !counts_rounds && !names_players && (are_small || share(1) > 0.5)
}

fn whole_number(value: &[u8]) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0 && number.abs() < 1e15).map(|number| number as i64)
}

/// Takes a column of another name for the plies if it counts each game's moves, and asks if the rows are not in its order.
/// The move is in the columns that are `read`.
fn follow_counter(sheet: &mut Sheet, read: &[usize]) -> Result<(), Diagnosis> {
    if sheet.side_column(Role::Ply).is_some() {
        return Ok(());
    }
    let others =
        (0..sheet.width().min(COLUMNS_TRIED)).filter(|column| !read.contains(column) && !sheet.is_side_column(*column));
    let mut counters = others.filter_map(|column| Some((column, distinct_numbers(sheet, column)?)));
    let Some((column, games)) = counters.find(|(column, games)| is_counter(sheet, *column, games, read)) else {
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

/// The numbers that `column` has in each game, if nearly all games have a different small one in each row.
fn distinct_numbers(sheet: &Sheet, column: usize) -> Option<Vec<Vec<i64>>> {
    let number =
        |&row: &usize| whole_number(bare(sheet.rows[row].fields.get(column)?)).filter(|ply| (0..=10).contains(ply));
    let rows = sheet.games.as_ref()?;
    let games: Vec<Vec<_>> = rows.iter().map(|rows| rows.iter().filter_map(number).collect()).collect();
    let is_distinct =
        |(numbers, rows): &(&Vec<i64>, &Vec<usize>)| numbers.iter().collect::<HashSet<_>>().len() == rows.len();
    (10 * games.iter().zip(rows).filter(is_distinct).count() >= 9 * games.len()).then_some(games)
}

/// Whether `column`, with these numbers in the `games`, counts their moves.
fn is_counter(sheet: &Sheet, column: usize, games: &[Vec<i64>], read: &[usize]) -> bool {
    if names::is_move_count(&sheet.names[column]) {
        return true;
    } else if games.iter().map(|plies| plies.len().saturating_sub(1)).sum::<usize>() < TELLING_STEPS {
        // In so few rows any numbers may differ, and a row or a column of the board may count to three.
        return games.iter().all(|plies| counts_up(plies)) && games.iter().any(|plies| plies.len() > 3);
    }
    // The move itself never repeats either, however it is written.
    let mut moves = HashMap::new();
    let differs_for_one_move = |row: &SampledRow| {
        let played: Vec<_> = read.iter().map(|&own| row.fields.get(own).map(|field| field.to_vec())).collect();
        let number = row.fields.get(column).map(|field| field.to_vec());
        *moves.entry(played).or_insert(number.clone()) != number
    };
    sheet.rows.iter().any(differs_for_one_move)
}

/// Whether `plies`, in any order, go up by one from 0 or 1.
fn counts_up(plies: &[i64]) -> bool {
    [0, 1].into_iter().any(|first| (first..first + plies.len() as i64).all(|ply| plies.contains(&ply)))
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
fn axis(sheet: &Sheet, column: usize) -> Option<MovePart> {
    let name = sheet.names[column].to_lowercase();
    if name.ends_with("row") {
        Some(MovePart::Row)
    } else {
        (name.ends_with("col") || name.ends_with("column")).then_some(MovePart::Column)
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
    let mut parts: Vec<_> = columns().filter(|&column| Some(column) != player).filter(holds_moves).collect();
    // A `move` beside the cell may be its number.
    let is_in_order = |plies: &Vec<i64>| plies.is_sorted() || plies.iter().rev().is_sorted();
    let is_number = |games: Vec<Vec<i64>>| games.iter().all(is_in_order) && games.iter().any(|plies| plies.len() > 3);
    if let Some(number) = parts.iter().position(|&column| distinct_numbers(sheet, column).is_some_and(is_number))
        && parts.len() > 1
    {
        parts.remove(number);
    }

    let along = |part| parts.iter().copied().filter(move |&column| axis(sheet, column) == Some(part));
    let mut picks: Vec<_> =
        along(MovePart::Row).zip(along(MovePart::Column)).map(|(row, column)| vec![row, column]).collect();
    picks.extend(parts.iter().filter(|&&column| is_named_move(sheet, column)).map(|&column| vec![column]));
    let mut name = Name::Series;
    if picks.is_empty() {
        let is_all_there_is = sheet.names.iter().all(String::is_empty) && parts.len() <= 2;
        if parts.len() == 2 || is_all_there_is {
            let is_flipped = parts.len() == 2 && MovePart::named(last_key(sheet, parts[0])) == Some(MovePart::Column);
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
    let is_named = |column: usize| MovePart::named(last_key(sheet, column)) == Some(MovePart::Player);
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
    player_column(sheet)
        .filter(|&player| is_needed && !sheet.is_constant_in_games(player))
        .into_iter()
        .chain(columns)
        .collect()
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

/// A column that may say who makes each move, and is not among those that are `read`.
fn seat(sheet: &Sheet, read: &[usize]) -> Option<(usize, Seat)> {
    let columns = || (0..sheet.width()).filter(|column| !read.contains(column) && !sheet.is_side_column(*column));
    let filled = |column: usize| sheet.values(column).filter(|value| is_filled(value));
    let long_game = sheet.games.iter().flatten().find(|rows| rows.len() > 1);
    let holds_marks = |&column: &usize| {
        let name = &sheet.names[column];
        let is_for_moves = match filled(column).next() {
            None => MovePart::named(last_key(sheet, column)) == Some(MovePart::Player),
            Some(_) if long_game.is_none() => !matches!(names::turn(name), Some(Turn::Opener)),
            Some(_) => !sheet.is_constant_in_games(column),
        };
        is_for_moves && filled(column).all(|value| turns::letter(value).is_some()) && !names::is_result_name(name)
    };
    let holds_ids = |&column: &usize| filled(column).collect::<HashSet<_>>().len() == 2 && alternates(sheet, column);
    let (column, opener) = match columns().find(holds_marks) {
        Some(column) => (column, None),
        None => {
            let column = columns().find(holds_ids)?;
            (column, Some(bare(sheet.rows[long_game?[0]].fields.get(column)?).to_vec()))
        }
    };

    let name = shown(sheet.spec_of(column).as_bytes());
    let cause = format!("column {name} may say who moves, and by it the players of this game do not take turns from X");
    let mut question = Diagnosis::new(Problem::Ambiguous, cause);
    if opener.is_none() {
        let marked: Vec<_> = [column].iter().chain(read).map(|&column| sheet.spec_of(column)).collect();
        question = question.offer("if it says who makes each move, give", Setting::text("columns", marked.join(",")));
    } else {
        question = question.advise("if it says who makes each move, write X and O in it");
    }
    question = question.offer("if whoever moves first is X, give", Setting::text("opener", "x"));
    Some((column, Seat { opener, question }))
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
