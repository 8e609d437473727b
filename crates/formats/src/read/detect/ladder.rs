//! The order in which the framings are tried: JSON, a table with a header, grids, whole lines, a table without one.

use tictally_rules::syntax::json::Path;

use super::candidate::{Candidate, Found};
use super::columns;
use super::columns::sheet::Sheet;
use super::framings::extract::read_as_prose;
use super::framings::grid::read_as_grid;
use super::framings::lines::{below_count, read_as_lines};
use super::framings::{json, nested, table};
use super::preamble::Preamble;
use super::sample::Sample;
use super::speech::Voice;
use crate::read::options::{Format, Notation};

/// If a `collection` is named, the sample is nothing but its items.
pub fn find_in_text(sample: Sample, collection: Option<&Path>) -> Found {
    if let Some(collection) = collection {
        return nested::find_in_items(sample, collection, &Preamble::default());
    }
    let options = sample.options;
    let titles = Preamble::of_titles(sample);
    match options.format {
        Some(Format::Grid) if !options.extract => grids(sample, &titles).into(),
        Some(Format::Line | Format::Moves) if !options.extract => lines(sample).into(),
        _ if options.wants_table() => find_in_tables(table::sheets(sample).collect()),
        _ if options.format == Some(Format::Json) || json::holds_objects(sample, &titles) => {
            nested::find_in_json(sample, &titles)
        }
        _ if options.wants_columns() => {
            let tables = find_in_tables(tables_of(sample, &titles));
            tables.or_else(|| json_lists(sample, &titles))
        }
        _ if options.extract => {
            let tables: Vec<_> = table::sheets(sample).filter(is_table_amid_prose).collect();
            if tables.is_empty() { read_as_prose(sample).into() } else { find_in_tables(tables) }
        }
        _ => climb(sample, &titles),
    }
}

fn climb(sample: Sample, titles: &Preamble) -> Found {
    let try_grids = || (sample.options.wanted_notation() != Some(Notation::Moves)).then(|| grids(sample, titles));
    // With no words above them, the sample is no table. So most grids are spared the splitting, and most tables the grids.
    let are_sure = |grids: &mut Candidate| grids.guess.is_letters() && grids.guess.share() > 0.99;
    let mut bare_grids = if titles.has_prose() { None } else { try_grids() };
    if let Some(grids) = bare_grids.take_if(are_sure) {
        return grids.into();
    }
    let (headed, headless): (Vec<_>, Vec<_>) = tables_of(sample, titles).into_iter().partition(Sheet::is_headed);
    let is_surely_table = headed.iter().any(Sheet::is_surely_table);
    let has_header = headed.iter().any(|sheet| !sheet.rows.is_empty());
    let tables = find_in_tables(headed);
    if tables.speaks() || is_surely_table {
        return tables;
    }
    let grids = bare_grids.or_else(try_grids).map(Found::from).unwrap_or_default();
    let whole = grids.or_else(|| whole_records(sample, titles, has_header));
    // Where rows have a header, their columns are offered before their lines.
    tables.or_else(|| whole).or_else(|| find_in_tables(headless))
}

fn grids(sample: Sample, titles: &Preamble) -> Candidate {
    below_count(sample, titles, read_as_grid)
}

fn lines(sample: Sample) -> Candidate {
    below_count(sample, &Preamble::above_lines(sample), read_as_lines)
}

/// Lines, or JSON lists that are none.
fn whole_records(sample: Sample, titles: &Preamble, has_header: bool) -> Found {
    let mut lines = lines(sample);
    if has_header {
        lines.hush_bare_digits();
    }
    // A value that fits one record is one record, and not an array of them.
    let is_one_record = lines.guess.unread() == 0 && lines.guess.read() > 0;
    if lines.voice > Voice::Silent && (is_one_record || json::array_start(sample, titles).is_none()) {
        return lines.into();
    }
    let lists = json_lists(sample, titles);
    if lists.speaks() { lists } else { Found::from(lines).or_else(|| lists) }
}

fn json_lists(sample: Sample, titles: &Preamble) -> Found {
    let is_list = json::first_value(sample, titles).starts_with(b"[");
    if is_list { nested::find_in_json(sample, titles) } else { Found::default() }
}

fn tables_of<'a>(sample: Sample<'a>, titles: &Preamble) -> Vec<Sheet<'a>> {
    if json::starts_with_list(sample, titles) { Vec::new() } else { table::sheets(sample).collect() }
}

/// The first of `sheets` in which something speaks. If one is surely a table, only its delimiter counts.
fn find_in_tables(mut sheets: Vec<Sheet>) -> Found {
    if let Some(delimiter) = sheets.iter().find(|sheet| sheet.is_surely_table()).map(Sheet::delimiter) {
        sheets.retain(|sheet| sheet.delimiter() == delimiter && sheet.is_headed());
    }
    sheets.into_iter().fold(Found::default(), |found, sheet| found.or_else(|| columns::find(sheet)))
}

fn is_table_amid_prose(sheet: &Sheet) -> bool {
    sheet.has_plain_header() && !sheet.is_ragged && sheet.rows.len() > sheet.preamble.titles.len()
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{asks, read};

    #[test]
    fn each_rung_is_taken_in_its_turn() {
        assert_eq!(read("{\"board\":\"XO.......\"}\n"), "json (a value a line, key board)");
        assert_eq!(read("id,board\n1,XO.......\n"), "table (commas, column board)");
        assert!(read("X,O,.\n.,X,.\n.,.,O\n").starts_with("grid"));
        assert_eq!(read("0,3,1,4,2\n"), "moves");
        assert_eq!(read("ann,XO.......\n"), "table (commas, column 2)");
    }

    #[test]
    fn a_header_ends_the_climb() {
        assert!(asks("first,second,third\n0,4,8\n2,4,6\n"));
        assert!(asks("id,my moves\n1,0 3 1 4 2\n2,4 0\n"));
    }

    #[test]
    fn the_first_delimiter_at_which_something_speaks_is_taken() {
        assert_eq!(read("a;b,XO.......\nc;d,X........\n"), "table (commas, column 2)");
        assert_eq!(read("a,b;XO.......\nc,d;X........\n"), "table (semicolons, column 2)");
    }
}
