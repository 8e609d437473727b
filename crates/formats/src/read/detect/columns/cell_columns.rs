//! The runs of columns that could hold a cell or a bit of a plane each, though no series of names says so.

use std::collections::HashSet;
use std::ops::Range;

use tictally_rules::syntax::names;

use super::MOST_READINGS;
use super::profile::{Profile, runs_of};
use super::sheet::Sheet;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::speech::{Name, Voice};
use crate::read::records::Columns;

/// Any nine of so many cells are part of a larger board.
const LARGER_BOARD: usize = 16;

/// Only the columns that are `free` may be part of a run.
pub fn runs(sheet: &Sheet, profiles: &[Profile], free: &[bool]) -> Vec<Candidate> {
    let planes = planes(sheet, profiles);
    if planes.iter().any(|candidate| candidate.voice > Voice::Unfit) {
        return planes;
    }
    let runs = runs_of(sheet.width(), |column| free[column] && profiles[column].holds_cells);
    let runs = runs.into_iter().filter(|run| (9..LARGER_BOARD).contains(&run.len()));
    let mut firsts: Vec<_> =
        runs.map(|run| trimmed(sheet, profiles, run)).flat_map(|run| run.start..=run.end - 9).collect();
    if firsts.is_empty() {
        // With a bad cell among nine that were meant, the parser can say what is wrong.
        let letters =
            |first: usize| profiles[first..first + 9].iter().filter(|own| own.holds_cells && own.holds_letters).count();
        let first = (0..(sheet.width() + 1).saturating_sub(9)).find(|&first| letters(first) >= 8);
        let damaged = first.map(|first| sheet.read(&Columns::Fixed((first..first + 9).collect()), Name::Series));
        return damaged.into_iter().filter(|damaged| damaged.voice == Voice::Unfit).collect();
    }
    firsts.truncate(MOST_READINGS);
    let mut found = Vec::new();
    for first in firsts {
        let mut candidate = window(sheet, first, 9);
        if names::speak_of_places(&sheet.names[first..first + 9]) {
            candidate.hush();
        }
        found.push(candidate);
    }
    found.retain(|candidate| candidate.guess.is_boards());
    found
}

/// A `run` of over nine without the ends that are spelt unlike its letters, as a number or a trailing delimiter is.
fn trimmed(sheet: &Sheet, profiles: &[Profile], mut run: Range<usize>) -> Range<usize> {
    let lettered = run.clone().filter(|&column| profiles[column].holds_letters);
    let marks: HashSet<_> = lettered.flat_map(|column| sheet.values(column)).collect();
    let has_empty_cells = marks.iter().any(|mark| !matches!(mark, [b'x' | b'X' | b'o' | b'O']));
    let is_unlike = |column: usize| has_empty_cells && !sheet.values(column).any(|value| marks.contains(value));
    while run.len() > 9 && is_unlike(run.end - 1) {
        run.end -= 1;
    }
    while run.len() > 9 && is_unlike(run.start) {
        run.start += 1;
    }
    run
}

/// 18 or 27 bits in a row, with at most two more columns of bits beside them unless their number is given.
fn planes(sheet: &Sheet, profiles: &[Profile]) -> Vec<Candidate> {
    let options = sheet.sample.options;
    let given = options.plane_order().map(|planes| 9 * planes.order.len());
    let holds_bits = |column: usize| {
        profiles[column].holds_bits && !sheet.is_side_column(column) && !names::is_result_name(&sheet.names[column])
    };
    let mut found = Vec::new();
    for run in runs_of(sheet.width(), |column| options.cells.is_none() && holds_bits(column)) {
        let length = match (given, run.len()) {
            (Some(given), length) if given <= length => given,
            (None, 18..=20) => 18,
            (None, 27..=29) => 27,
            _ => continue,
        };
        let firsts = (run.start..=run.end - length).take(MOST_READINGS - found.len());
        found.extend(firsts.map(|first| window(sheet, first, length)));
    }
    found.retain(|candidate| candidate.guess.is_boards());
    found
}

fn window(sheet: &Sheet, first: usize, length: usize) -> Candidate {
    let name = if sheet.names[first].is_empty() { Name::None } else { Name::Unlisted };
    sheet.read(&Columns::Fixed((first..first + length).collect()), name)
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{offers, read};

    #[test]
    fn a_run_of_exactly_nine_speaks() {
        assert_eq!(read("ann,x,o,b,b,x,b,b,b,o,won\n"), "table (commas, columns 2-10)");
        assert_eq!(read("x,o,b,b,x,b,b,b,o,1\n"), "table (commas, columns 1-9)");
        assert_eq!(
            offers("ann,x,o,b,b,x,b,b,b,o,x\n"),
            ["--columns 2-10 --delimiter ,", "--columns 3-11 --delimiter ,"]
        );
    }

    #[test]
    fn names_of_places_that_are_not_understood_ask() {
        for header in
            ["a1,a2,a3,b1,b2,b3,c1,c2,c3", "lower_left,lower,lower_right,left,mid,right,upper_left,upper,upper_right"]
        {
            assert_eq!(offers(&format!("{header}\nx,o,b,b,x,b,b,b,o\n")), ["--columns 1-9"]);
        }
    }

    #[test]
    fn eighteen_bits_ask_for_their_planes() {
        assert!(read("ann,1,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0\n").contains("--planes"));
    }
}
