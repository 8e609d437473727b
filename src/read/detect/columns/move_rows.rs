//! Reading a sheet as a move to each row.

use std::collections::{HashMap, HashSet};

use super::profile::Profile;
use super::sheet::Sheet;
use super::spec::format_columns;
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::boards::move_object::Part;
use crate::read::boards::move_spelling::RowParts;
use crate::read::boards::{Mark, Padding};
use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::moves::guess_move_rows;
use crate::read::records::Columns;
use crate::read::syntax::names::{self, Hint, Turn};
use crate::read::syntax::text::{bare, is_blank, is_one_of, lines, number};
use crate::read::wants::Role;

/// How many columns are tried as the games' ids, for advice.
const IDS_TRIED: usize = 8;

pub fn candidates(sheet: &mut Sheet) -> Result<Vec<Candidate>, Diagnosis> {
    if let Some(&(role, _)) =
        sheet.side_columns.iter().find(|(role, _)| matches!(role, Role::Label | Role::Grade | Role::Mover))
    {
        let refusal = Diagnosis::new(
            Problem::BadOptions,
            "a game of several rows has no one label, proposed move or mover: each row's player is read with its move",
        );
        return Err(refusal.offer("drop", Setting::open(role.name())));
    }
    sheet.last_titles.clear();
    let repeats = |&column: &usize| 2 * sheet.values(column).collect::<HashSet<_>>().len() <= sheet.rows.len();
    let ids: Vec<_> =
        (0..sheet.width().min(IDS_TRIED)).filter(|_| sheet.sample.is_for_advice).filter(repeats).map(Some).collect();
    let (given, mut found) = (sheet.side_columns.clone(), Vec::new());
    for id in ids.into_iter().chain([None]) {
        sheet.side_columns = given.iter().copied().chain(id.map(|id| (Role::Game, id))).collect();
        let ply = (0..sheet.width()).find(|&column| sheet.side_column(Role::Ply).is_none() && is_ply(sheet, column));
        sheet.side_columns.extend(ply.map(|ply| (Role::Ply, ply)));
        sheet.games = Some(games(sheet));
        let picks = match &sheet.sample.options.columns {
            Some(spec) => vec![with_player(sheet, sheet.indices(&sheet.find(spec, "columns")?))],
            None => likely_columns(sheet),
        };
        found.extend(picks.into_iter().filter(|columns| columns.len() <= 3).map(|columns| read(sheet, columns)));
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
    let is_small = |value: &[u8]| number(value).is_some_and(|ply| ply.fract() == 0.0 && (0.0..=10.0).contains(&ply));
    let odd = rows.iter().filter(|(_, value)| !is_small(value)).count();
    // Some rows may have been written twice, and that must come to light.
    let repeats = rows.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let may_count_rounds = !is_one_of(last_key(sheet, column), &["ply"]) && 3 * repeats >= rows.len();
    10 * odd <= rows.len() && !may_count_rounds && sheet.values(column).collect::<HashSet<_>>().len() > 2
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
    let (mut games, mut latest) = (Vec::<Vec<usize>>::new(), HashMap::new());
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
    games.iter_mut().for_each(|rows| rows.sort_by_key(|&row| ply(row)));
    games
}

/// The columns whose names make them a move's parts, or else any that hold one move and do not count the turns.
fn likely_columns(sheet: &Sheet) -> Vec<Vec<usize>> {
    let columns = || (0..sheet.width().min(64)).filter(|&column| !sheet.is_side_column(column));
    let profiles: Vec<_> = (0..sheet.width().min(64))
        .map(|column| Profile::of(&sheet.values(column).collect::<Vec<_>>(), Padding::NONE))
        .collect();
    let counts_turns = |column: usize| {
        let numbers: Vec<_> = sheet.values(column).map(number).collect();
        let follows = |pair: &&[Option<f64>]| pair[1] == pair[0].map(|number| number + 1.0) || pair[1] == numbers[0];
        numbers.len() > 2
            && numbers[0].is_some()
            && 10 * numbers.windows(2).filter(follows).count() >= 9 * (numbers.len() - 1)
    };
    let named = |part| columns().filter(move |&column| Part::named(last_key(sheet, column)) == Some(part));
    let moves: Vec<_> =
        columns().filter(|&column| profiles[column].holds_moves && !profiles[column].is_blank).collect();
    let is_unnamed_player =
        |&column: &usize| sheet.names[column].is_empty() && profiles[column].holds_letters && alternates(sheet, column);
    let player = player_column(sheet).or_else(|| columns().find(is_unnamed_player));
    let mut picks: Vec<_> =
        named(Part::Row).zip(named(Part::Column)).map(|(row, column)| vec![row, column]).take(1).collect();
    picks.extend(
        named(Part::Cell)
            .filter(|&column| (moves.contains(&column) || sheet.rows.is_empty()) && !counts_turns(column))
            .map(|column| vec![column]),
    );
    let unnamed: Vec<_> =
        moves.into_iter().filter(|&column| names::hint(&sheet.names[column]) != Hint::Label).collect();
    if picks.is_empty() {
        let is_coordinate = |&column: &usize| sheet.values(column).all(|value| matches!(value, [b'0'..=b'3']));
        let coordinates: Vec<_> = unnamed.iter().copied().filter(is_coordinate).collect();
        let others = unnamed.into_iter().filter(|&column| !counts_turns(column));
        // A few rows of one game may go 0, 1, 0, 1 by chance, so a pair is taken even if it seems to count turns.
        picks = match others.clone().all(|column| coordinates.contains(&column)) && coordinates.len() == 2 {
            true => vec![coordinates],
            false => others.map(|column| vec![column]).collect(),
        };
    }
    picks.into_iter().map(|pick| player.into_iter().chain(pick).collect()).collect()
}

/// The column whose name and values say who makes each move.
fn player_column(sheet: &Sheet) -> Option<usize> {
    let is_named = |column: usize| Part::named(last_key(sheet, column)) == Some(Part::Player);
    let letters = |column: usize| sheet.values(column).filter(|value| matches!(Mark::of(value), Some(Mark::Letter(_))));
    let says_turn =
        |column: usize| matches!(names::turn(&sheet.names[column]), Some(Turn::Mover)) && alternates(sheet, column);
    let columns =
        (0..sheet.width()).filter(|&column| !sheet.is_side_column(column) && letters(column).next().is_some());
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

fn read(sheet: &Sheet, columns: Vec<usize>) -> Candidate {
    let holds_letters = Profile::of(&sheet.values(columns[0]).collect::<Vec<_>>(), Padding::NONE).holds_letters;
    let has_player = columns.len() == 3 || (columns.len() == 2 && holds_letters);
    let parts = RowParts { has_player, has_row: columns.len() == 2 + usize::from(has_player), is_marked: false };
    let mut candidate =
        sheet.candidate(&Columns::Fixed(columns), |games| guess_move_rows(games, sheet.sample.options, parts));
    let setting = |role: Role| {
        Some(Setting::text(role.name(), format_columns(&sheet.names, &Columns::Fixed(vec![sheet.side_column(role)?]))))
    };
    candidate.row_settings = [Role::Game, Role::Ply].into_iter().filter_map(setting).collect();
    candidate
}
