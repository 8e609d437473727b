//! Reading a sheet as a move to each row.

use super::candidate::{Candidate, Depth};
use super::moves::guess_move_rows;
use super::names::{self, Hint};
use super::profile::Profile;
use super::sample::Row;
use super::sheet::{Origin, Sheet};
use super::spec::{find_columns, spell_columns};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::framing::json::Shape;
use crate::read::framing::move_rows::GameEnd;
use crate::read::framing::{Columns, Frame, Next};
use crate::read::notation::move_object::Part;
use crate::read::notation::move_spelling::{RowParts, Style};
use crate::read::notation::{Coding, MoveCoding, Record};
use crate::read::text::{line_start, number};
use crate::read::text_layout::TextLayout;

/// The readings of `sheet` in which a game ends where the column `game` changes, or else at a blank line.
pub fn candidates(sheet: &Sheet, game: Option<usize>) -> Result<Vec<Candidate>, Diagnosis> {
    let options = sheet.sample.options;
    if let Some(option) = options.label_option() {
        return Err(Diagnosis::new(Problem::BadOptions, "a game of several rows has no one value in a column")
            .offer("drop", Setting::open(option)));
    }
    let profile = |column| Profile::of(&sheet.values(column).collect::<Vec<_>>(), &options.pad);
    let picks = match &options.columns {
        Some(spec) => vec![sheet.indices(&find_columns(&sheet.names, spec, "columns")?)],
        None => likely_columns(sheet, game),
    };
    let read = |columns: Vec<usize>| {
        let has_player = columns.len() == 3 || (columns.len() == 2 && profile(columns[0]).holds_letters);
        let has_row = columns.len() == 2 + usize::from(has_player);
        (columns.len() <= 3).then(|| read(sheet, game, columns, RowParts { has_player, has_row }))
    };
    Ok(picks.into_iter().filter_map(read).collect())
}

/// The columns whose names make them a move's parts, or else any that hold one move and do not count the turns.
fn likely_columns(sheet: &Sheet, game: Option<usize>) -> Vec<Vec<usize>> {
    let columns = || (0..sheet.width().min(64)).filter(|&column| Some(column) != game);
    let profiles: Vec<_> =
        (0..sheet.width().min(64)).map(|column| Profile::of(&sheet.values(column).collect::<Vec<_>>(), &[])).collect();
    let counts_turns = |column: usize| {
        let numbers: Vec<_> = sheet.values(column).map(number).collect();
        let follows = |pair: &&[Option<f64>]| pair[1] == pair[0].map(|number| number + 1.0) || pair[1] == numbers[0];
        numbers.len() > 2
            && numbers[0].is_some()
            && 10 * numbers.windows(2).filter(follows).count() >= 9 * (numbers.len() - 1)
    };
    let named = |part| {
        columns().filter(move |&column| {
            Part::named(sheet.names[column].rsplit('.').next().unwrap_or_default().as_bytes()) == Some(part)
        })
    };
    let moves: Vec<_> =
        columns().filter(|&column| profiles[column].holds_moves && !profiles[column].is_blank).collect();
    let alternates = |column: &usize| {
        profiles[*column].holds_letters
            && 2 * sheet.values(*column).zip(sheet.values(*column).skip(1)).filter(|(a, b)| a != b).count()
                >= sheet.rows.len() - 1
    };
    let player = named(Part::Player)
        .find(|&column| profiles[column].holds_letters)
        .or_else(|| columns().filter(|&column| sheet.names[column].is_empty()).find(alternates));
    let mut picks: Vec<_> =
        named(Part::Row).zip(named(Part::Column)).map(|(row, column)| vec![row, column]).take(1).collect();
    picks.extend(
        named(Part::Cell).filter(|&column| moves.contains(&column) && !counts_turns(column)).map(|column| vec![column]),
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

fn read(sheet: &Sheet, game: Option<usize>, columns: Vec<usize>, parts: RowParts) -> Candidate {
    let sample = sheet.sample;
    let game_end = match (game, &sheet.origin) {
        (Some(_), _) => GameEnd::Column,
        (None, Origin::Json(json, _)) if json.shape != Shape::Lines => GameEnd::Input,
        (None, _) => GameEnd::BlankLine,
    };
    let framing = sheet.framing(&Columns::Fixed(game.into_iter().chain(columns.clone()).collect()), &[]);
    let coding = Coding::Moves(MoveCoding::new(Style::Numbers, 0));
    let layout = TextLayout {
        framing,
        coding,
        headings: sheet.preamble.recurring(),
        passes_remarks: true,
        game_end: Some(game_end),
    };
    let end = if sample.next == Next::Unread { line_start(sample.text, sample.text.len()) } else { sample.text.len() };
    let (mut rest, mut games) = (sample.text.get(sheet.preamble.length..end).unwrap_or_default(), Vec::new());
    while let Some((frame, length)) =
        rest.first().filter(|_| games.len() < sample.most).and_then(|_| layout.frame(rest, sample.next))
    {
        if let Frame::Record(text) = frame {
            let mut record = Record::default();
            games.push(Row {
                text,
                fields: layout.split_game(text, &mut record).map(|()| record.fields).unwrap_or_default(),
            });
        }
        rest = if frame.is_fatal() { &[] } else { &rest[length..] };
    }
    let guess =
        guess_move_rows(&games.iter().map(|game| game.fields.clone()).collect::<Vec<_>>(), sample.options, parts);
    let role = |column| {
        if Some(column) == game {
            "game"
        } else if columns.contains(&column) {
            "moves"
        } else {
            "not read"
        }
    };
    let mut candidate = Candidate::new(sample, layout.framing, &sheet.preamble, &games, guess);
    candidate.columns = sheet.names.iter().cloned().zip((0..).map(role)).collect();
    (candidate.game_end, candidate.depth) = (Some(game_end), Depth::Columns);
    candidate.spec = Some(spell_columns(&sheet.names, &Columns::Fixed(columns)));
    candidate
}
