//! The single fields that could hold a whole record each.

use tictally_rules::syntax::text::is_filled;

use super::MOST_READINGS;
use super::profile::Profile;
use super::sheet::Sheet;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::speech::Name;
use crate::read::records::Columns;

/// The rows on which a column is tried before the whole sample is.
const SCREENED_ROWS: usize = 12;

pub fn candidates(sheet: &Sheet, profiles: &[Profile]) -> Vec<Candidate> {
    let is_record = |&column: &usize| {
        let is_listed = Name::of(&sheet.names[column]) == Name::Listed;
        !sheet.is_side_column(column)
            && (is_listed || (profiles[column].may_hold_records() && passes_screen(sheet, column)))
    };
    let mut columns: Vec<_> = (0..sheet.width()).filter(is_record).collect();
    columns.sort_by_key(|&column| Name::of(&sheet.names[column]) != Name::Listed);

    let mut found = Vec::new();
    for column in columns.into_iter().take(MOST_READINGS) {
        let name = if column == 0 && sheet.has_our_verdicts() { Name::Whole } else { Name::of(&sheet.names[column]) };
        let candidate = sheet.read(&Columns::Fixed(vec![column]), name);
        // Only the end of a line loses its spaces, and one cell of a drawn grid is no board that has lost eight.
        let may_be_stripped = column + 1 == sheet.width() && sheet.values(column).any(|value| value.len() > 3);
        if name == Name::Listed || may_be_stripped || !candidate.guess.has_stripped_cells() {
            found.push(candidate);
        }
    }
    found
}

fn passes_screen(sheet: &Sheet, column: usize) -> bool {
    let values = sheet.rows.iter().filter_map(|row| row.fields.get(column)).filter(|field| is_filled(field));
    let step = values.clone().count() / SCREENED_ROWS + 1;
    let records: Vec<_> = values.step_by(step).map(|field| vec![*field]).collect();
    4 * sheet.guess(&records, &Columns::Fixed(vec![column])).spelled() >= records.len()
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{asks, read};

    #[test]
    fn a_listed_name_is_matched_whole_and_by_its_letters() {
        for name in ["moves", "Move History", "moveList", "ACTIONS"] {
            assert!(!asks(&format!("id,{name}\n7,0 3 1 4 2\n")), "{name}");
        }
        assert!(asks("id,opening_moves\n7,0 3 1\n"));
    }

    #[test]
    fn digits_speak_before_our_verdict_and_a_tab() {
        assert_eq!(read("03142\tX\n408\tPending\n"), "table (tabs, column 1)");
        assert!(asks("03142\tann\n408\tbob\n"));
    }
}
