//! Which columns of a table, or keys of an object, could hold the records.

mod cell_columns;
mod fields;
mod move_columns;
mod move_rows;
mod profile;
pub mod sheet;
pub mod spec;
mod turns;

use tictally_rules::errors::Diagnosis;
use tictally_rules::syntax::names;

use self::profile::Profile;
use self::sheet::Sheet;
use super::candidate::{Candidate, Found};
use super::framings::extract::read_in_rows;
use super::speech::{Name, Voice};
use crate::read::options::Notation;
use crate::read::records::Columns;

/// More readings of one kind than this could not be offered, so no more are parsed.
const MOST_READINGS: usize = 24;

/// The columns of `sheet` that the options name, or else all that could hold the records.
pub fn find(mut sheet: Sheet) -> Found {
    let columns = sheet.shown_columns();
    match candidates(&mut sheet) {
        Ok(mut candidates) => {
            turns::watch_all(&sheet, &mut candidates);
            Found { candidates, refusal: None, columns }
        }
        Err(refusal) => Found { candidates: Vec::new(), refusal: Some(refusal), columns },
    }
}

fn candidates(sheet: &mut Sheet) -> Result<Vec<Candidate>, Diagnosis> {
    let options = sheet.sample.options;
    sheet.find_side_columns()?;
    if options.has_move_rows() {
        return move_rows::candidates(sheet);
    } else if options.extract {
        return Ok(vec![read_in_rows(sheet)?]);
    } else if let Some(spec) = &options.columns {
        return Ok(vec![given(sheet, spec)?]);
    }
    let profiles = Profile::of_columns(sheet);
    let mut found = fields::candidates(sheet, &profiles);
    let mut series = series(sheet, &profiles);
    let has_halves = turns::drop_halves(sheet, &mut found);
    // In `O1,X1,O2`, each player's columns make a series of their own.
    series.retain(|series| series.guess.is_boards() || !turns::are_one_players(sheet, &series.columns));
    let is_claimed = |column: usize| {
        let is_in = |series: &Candidate| series.voice > Voice::Unfit && series.columns.contains(&column);
        sheet.is_side_column(column) || series.iter().any(is_in)
    };
    let is_free = |column: usize| {
        !is_claimed(column) && !profiles[column].is_counter() && !names::is_result_name(&sheet.names[column])
    };
    let free: Vec<_> = (0..sheet.width()).map(is_free).collect();
    found.extend(series);
    if options.wanted_notation() != Some(Notation::Moves) {
        found.extend(cell_columns::runs(sheet, &profiles, &free));
    }
    if options.wanted_notation() != Some(Notation::Boards) {
        found.extend(move_columns::runs(sheet, &profiles, &free));
    }
    // Beside other games, `opening.moves` is no more than `opening_moves` is.
    if found.iter().any(|other| other.is_offered() && other.guess.most_moves > 2 && !other.guess.are_numbers) {
        let is_nested =
            |candidate: &Candidate| candidate.name == Name::Listed && sheet.names[candidate.columns[0]].contains('.');
        for candidate in found.iter_mut().filter(|candidate| is_nested(candidate)) {
            candidate.rename(Name::Unlisted, options);
        }
    }
    if has_halves && found.iter().all(|candidate| candidate.voice <= Voice::Silent) {
        return Err(turns::halves());
    }
    Ok(found)
}

/// The columns that `spec` names. They need not speak for themselves.
fn given(sheet: &Sheet, spec: &str) -> Result<Candidate, Diagnosis> {
    let mut columns = sheet.find(spec, "columns")?;
    let is_range = !spec.contains(',');
    if let Some(ordered) = sheet.in_order_of_names(&columns).filter(|_| is_range) {
        columns = Columns::Fixed(ordered);
    }
    let span = move_columns::as_span(sheet, &columns).map(|span| sheet.read(&span, Name::Given));
    let mut candidate =
        span.filter(|span| !span.guess.is_boards()).unwrap_or_else(|| sheet.read(&columns, Name::Given));
    turns::read_names(sheet, &mut candidate)?;
    Ok(candidate)
}

/// The columns whose names put them in order, as cells or as moves.
fn series(sheet: &Sheet, profiles: &[Profile]) -> Vec<Candidate> {
    let mut found = Vec::new();
    for columns in names::series(&sheet.names) {
        let holds_cells =
            columns.len() == 9 && columns.iter().filter(|&&column| profiles[column].holds_cells).count() > 5;
        let holds_moves = columns.iter().all(|&column| profiles[column].holds_moves || profiles[column].is_blank);
        let is_of_moves = columns.len() <= 9 && names::is_first_move(&sheet.names[columns[0]]);
        let has_side_column = columns.iter().any(|&column| sheet.is_side_column(column));
        let may_be_record = holds_cells || is_of_moves || (holds_moves && columns.len() <= 9);
        if has_side_column || !may_be_record || found.len() == MOST_READINGS {
            continue;
        }
        let columns = Columns::Fixed(columns);
        let mut candidate = sheet.read(&columns, Name::Series);
        if !candidate.guess.is_boards() {
            if let Some(span) = move_columns::as_span(sheet, &columns) {
                candidate = sheet.read(&span, Name::Series);
            }
            let are_names_understood = turns::read_names(sheet, &mut candidate).is_ok();
            if !is_of_moves || !are_names_understood {
                // They may be ranks or votes, or R's `V1`, `V2` and so on over all columns.
                candidate.rename(Name::Unlisted, sheet.sample.options);
                candidate.hush();
            }
        }
        found.push(candidate);
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{asks, offers, read, read_with};
    use crate::read::options::ReadOptions;

    const CELLS: &str = "\nx,o,b,b,x,b,b,b,o\n";

    #[test]
    fn cells_are_read_in_the_order_of_their_names() {
        let reversed = "table (commas, columns 9,8,7,6,5,4,3,2,1)";
        for header in
            ["c9,c8,c7,c6,c5,c4,c3,c2,c1", "i,h,g,f,e,d,c,b,a", "SE,S,SW,E,C,W,NE,N,NW", "BR,BC,BL,MR,MC,ML,TR,TC,TL"]
        {
            assert_eq!(read(&format!("{header}{CELLS}")), reversed);
            assert_eq!(read_with(&format!("{header}{CELLS}"), ReadOptions::new().columns("1-9")), reversed);
        }
    }

    #[test]
    fn numbered_columns_are_moves_only_after_a_word_for_a_move() {
        assert_eq!(read("m1,m2,m3\n0,4,8\n"), "table (commas, columns 1-3)");
        assert_eq!(
            read("Move 1-X (Row-Col),Move 2-O (Row-Col),Move 3-X (Row-Col)\n0-0,1-1,2-2\n"),
            "table (commas, columns 1-3)"
        );
        assert_eq!(offers("top1,top2,top3\n0,4,8\n"), ["--columns 1-3"]);
        assert!(asks("m2,m3,m4\n0,4,8\n"));
    }
}
