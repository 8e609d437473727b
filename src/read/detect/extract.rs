//! Setting up the reading of free text, which is asked for and never searched for.

use super::candidate::Candidate;
use super::guess::{Fate, Guess, Records};
use super::headings::Preamble;
use super::moves::guess_moves;
use super::sample::Sample;
use super::sheet::{Origin, Sheet};
use super::spec::find_columns;
use crate::diagnosis::Diagnosis;
use crate::read::framing::{Columns, Framing, Json};
use crate::read::notation::extract::{Finder, Kind};
use crate::read::notation::move_spelling::Style;
use crate::read::notation::{Coding, Mixed, Record};
use crate::read::options::{Notation, ReadOptions};

fn finder(options: &ReadOptions, bare_lists: bool) -> Finder {
    let (boards, moves) = (options.notation != Some(Notation::Moves), options.notation != Some(Notation::Boards));
    Finder { boards, moves, bare_lists, cells: options.cells }
}

/// Every record on a page.
pub fn read_as_prose(sample: Sample) -> Candidate {
    let framing = Framing::Prose(finder(sample.options, false));
    let rows = sample.rows(0, &framing, |text| vec![text]);
    let guess = guess_mixed(&rows.iter().map(|row| row.fields.clone()).collect::<Vec<_>>(), sample.options, false);
    Candidate::new(sample, framing, &Preamble::default(), &rows, guess)
}

/// The last record in each row of `sheet`, or in the columns that the options name.
pub fn read_in_rows(sheet: &Sheet) -> Result<Candidate, Diagnosis> {
    let options = sheet.sample.options;
    let labels = sheet.find_labels()?;
    let all = || Ok(Columns::Fixed((0..sheet.width()).filter(|column| !labels.contains(column)).collect()));
    let columns = options.columns.as_ref().map_or_else(all, |spec| find_columns(&sheet.names, spec, "columns"))?;
    let mut candidate = sheet.candidate(&columns, &labels, |records| guess_mixed(records, options, true));
    if let (Origin::Json(whole, _), Framing::Json(json)) = (&sheet.origin, &mut candidate.framing) {
        // A reply that is graded is no place to look for its own board.
        if options.columns.is_none() && options.grade.is_none() {
            *json = Json { labels: std::mem::take(&mut json.labels), ..whole.clone() };
            let records: Vec<_> = sheet.rows.iter().map(|row| vec![row.text]).collect();
            (candidate.guess, candidate.spec) = (guess_mixed(&records, options, true), None);
        }
        json.takes_objects = true;
    }
    Ok(candidate)
}

/// The coding of `records` that each have a notation of their own. If it `extracts`, they lie amid other text.
pub fn guess_mixed(records: &Records, options: &ReadOptions, extracts: bool) -> Guess {
    let finder = finder(options, true);
    let texts: Vec<_> = records
        .iter()
        .filter_map(|fields| if extracts { finder.last(fields) } else { Some(fields.concat()) })
        .collect();
    // The lists of one style share a base, which counts only if they show it.
    let coding_of = |style| {
        let lists: Vec<_> = texts
            .iter()
            .filter(|text| finder.kind(text) == Some(Kind::Moves(style)))
            .map(|text| vec![&text[..]])
            .collect();
        match guess_moves(&lists, options, style == Style::Numbers) {
            Guess { coding: Coding::Moves(coding), needs: None, .. } if !lists.is_empty() => Some(coding),
            _ => None,
        }
    };
    let (pairs, cells) = (coding_of(Style::Pairs), coding_of(Style::Numbers));
    let pair_base = options.base.or(pairs.as_ref().map(|coding| coding.base)).unwrap_or(0);
    let (cell_base, a_and_b) =
        (options.base.or(cells.map(|coding| coding.base)), !extracts && pairs.is_some_and(|coding| coding.a_and_b));
    let coding = Coding::Mixed(Mixed { finder, extracts, pair_base, cell_base, pads: options.pad.clone(), a_and_b });
    let fate = |fields: &Vec<&[u8]>| {
        let mut record = Record::of(fields);
        coding.read(&mut record).map_or(Fate::Unread, |()| Fate::Read(record.board))
    };
    let fates = records.iter().map(fate).collect();
    Guess::new(coding, fates)
}
