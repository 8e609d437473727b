//! The runs of columns that could hold a move each. Any part of a game is a game too, so without names they are only offered.

use std::ops::Range;

use tictally_rules::syntax::names;
use tictally_rules::syntax::text::{self, bare, number, tokens};

use super::MOST_READINGS;
use super::profile::{Profile, runs_of};
use super::sheet::Sheet;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::speech::{Name, Voice};
use crate::read::records::Columns;
use crate::read::records::table::is_word_label;

/// Only the columns that are `free` may be part of a run.
pub fn runs(sheet: &Sheet, profiles: &[Profile], free: &[bool]) -> Vec<Candidate> {
    let is_table = sheet.delimiter().is_some();
    let may_be_move = |column: usize| free[column] && (profiles[column].holds_moves || profiles[column].is_blank);
    let mut picks = Vec::new();
    if is_table && sheet.is_ragged {
        // In `id,moves,winner` above longer rows, the moves are all that stands between the other two.
        let is_listed =
            |&column: &usize| Name::of(&sheet.names[column]) == Name::Listed && profiles[column].holds_moves;
        if let Some(first) = (0..sheet.width()).find(is_listed) {
            return vec![sheet.read(&Columns::Span { first, after: sheet.width() - 1 - first }, Name::Listed)];
        }
        if let Some(first) = (0..sheet.width()).find(|&column| may_be_move(column) && !profiles[column].is_blank) {
            // An id such as `g1` is spelt like a square.
            let is_id =
                profiles[first].may_label() || sheet.values(first).any(|value| matches!(value, [b'd'..=b'i', ..]));
            let after = usize::from(ends_in_words(sheet));
            let firsts = [first].into_iter().chain(is_id.then_some(first + 1));
            picks.extend(
                firsts.filter(|first| first + after + 1 < sheet.width()).map(|first| Columns::Span { first, after }),
            );
        }
    } else if is_table
        || sheet.names.iter().all(String::is_empty)
        || sheet.names.iter().any(|name| names::player(name).is_some())
    {
        let runs = runs_of(sheet.width(), may_be_move).into_iter().filter(|run| (3..18).contains(&run.len()));
        picks.extend(runs.flat_map(|run| parts_of(run, profiles)).map(|part| Columns::Fixed(part.collect())));
    }

    let mut found = Vec::new();
    for columns in picks.into_iter().take(MOST_READINGS).filter(|columns| !cuts_a_list(sheet, columns)) {
        let mut candidate = sheet.read(&columns, Name::Unlisted);
        candidate.hush();
        if let Columns::Span { first, after: 1 } = columns {
            // This range stands for the span only for as long as a word ends the rows.
            candidate.spec = Some(format!("{}-{}", first + 1, sheet.width() - 1));
        }
        // A run that is one column off makes most games illegal.
        let is_plausible = 2 * candidate.guess.illegal() <= candidate.guess.read();
        // In a lone line, a word after a few moves is a mistake sooner than a label.
        let is_typo = sheet.rows.len() == 1 && !sheet.is_headed() && candidate.guess.most_moves < 5;
        if !candidate.guess.is_boards() && candidate.voice == Voice::Silent && is_plausible && !is_typo {
            found.push(candidate);
        }
    }
    found
}

/// Each nine of a longer run, or a shorter one with and without an end that may be an id or a label.
fn parts_of(run: Range<usize>, profiles: &[Profile]) -> Vec<Range<usize>> {
    if run.len() > 9 {
        return (run.start..=run.end - 9).map(|first| first..first + 9).collect();
    }
    let mut parts = vec![run.clone()];
    if (3..9).contains(&run.len()) {
        parts.extend(profiles[run.start].may_label().then_some(run.start + 1..run.end));
        parts.extend(profiles[run.end - 1].may_label().then_some(run.start..run.end - 1));
    }
    parts
}

/// Whether in many rows a field beside `columns` is the end of the list that they are in, as `moves=[4` and `8]` are.
fn cuts_a_list(sheet: &Sheet, columns: &Columns) -> bool {
    let indices = sheet.indices(columns);
    let is_cut = |fields: &[&[u8]]| {
        let before = indices[0].checked_sub(1).and_then(|column| fields.get(column));
        let after = if let Columns::Fixed(_) = columns { fields.get(indices[indices.len() - 1] + 1) } else { None };
        before.is_some_and(|field| is_end_of_list(field, tokens(field).last()))
            || after.is_some_and(|field| is_end_of_list(field, tokens(field).next()))
    };
    5 * sheet.rows.iter().filter(|row| is_cut(&row.fields)).count() > sheet.rows.len()
}

/// Whether `field`, of which `nearest` is the token next to a run, has a move stuck to something else.
fn is_end_of_list(field: &[u8], nearest: Option<&[u8]>) -> bool {
    let value = bare(field);
    let is_id = value.strip_suffix(b":").is_some_and(|id| number(id).is_some());
    let has_move = matches!(nearest, Some([b'0'..=b'9'] | [b'a'..=b'c' | b'x' | b'X' | b'o' | b'O', b'0'..=b'9']));
    let is_stuck = nearest.is_some_and(|nearest| nearest.len() < value.len()) && number(value).is_none() && !is_id;
    has_move && (is_stuck || text::count(field, b'"') == 1)
}

/// A range of columns in rows of varying length, if it runs to their end or to a word there.
pub fn as_span(sheet: &Sheet, columns: &Columns) -> Option<Columns> {
    let Columns::Fixed(columns) = columns else { return None };
    let first = *columns.first()?;
    let after = sheet.width() - 1 - columns.last()?;
    let is_range = columns.len() > 1 && columns.iter().copied().eq(first..first + columns.len());

    let runs_to_end = after == 0 || (after == 1 && ends_in_words(sheet));
    // If every game so far has filled its row, nothing shows that a shorter one would be padded.
    let is_move = |value: &[u8]| matches!(value, [b'0'..=b'9' | b'a'..=b'c' | b'(' | b'[', ..]);
    let are_all_full = sheet.delimiter().is_some() && columns.len() == 9 && sheet.values(columns[8]).all(is_move);
    (is_range && runs_to_end && (sheet.is_ragged || are_all_full)).then_some(Columns::Span { first, after })
}

fn ends_in_words(sheet: &Sheet) -> bool {
    let rows = sheet.rows.iter().filter(|row| row.fields.last().is_some_and(|field| is_word_label(field)));
    2 * rows.count() > sheet.rows.len()
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{offers, read};

    #[test]
    fn a_run_without_names_is_offered() {
        assert_eq!(offers("ann,0,3,1,4,2\nbob,4,0\n")[0], "--columns 2.. --delimiter ,");
    }

    #[test]
    fn the_middle_of_a_list_is_not() {
        let offered = offers("(\"X1 O4 X2 O5 X3\", \"won\"),\n(\"X5 O1 X9 O2 X8\", \"lost\"),\n");
        assert!(offered.iter().all(|offer| !offer.contains("--columns")), "{offered:?}");
    }

    #[test]
    fn a_listed_name_may_stand_above_many_fields() {
        assert_eq!(read("moves,winner\n0,3,1,4,2,1\n0,3,1,4,8,5,2\n"), "table (commas, column 1..-2)");
    }
}
