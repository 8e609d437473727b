//! Setting up the reading of free text, which is never taken unasked.

use tictally_rules::errors::Diagnosis;
use tictally_rules::syntax::text::count;

use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::guess::ParseResult;
use crate::read::detect::codings::mixed::{finder, guess_mixed};
use crate::read::detect::columns::sheet::{Sheet, SheetKind};
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::Sample;
use crate::read::detect::speech::Name;
use crate::read::records::{Columns, Framing, Json, Next};
use crate::read::wants::Role;

/// How much of a page is searched, only to see whether extraction is worth offering.
const ADVICE_BYTES: usize = 1 << 15;
/// So many lines without a record count as one that is not read.
const LINES_APART: usize = 40;

/// Every record on a page.
pub fn read_as_prose(mut sample: Sample) -> Candidate {
    if sample.is_for_advice {
        sample = Sample { text: &sample.text[..sample.text.len().min(ADVICE_BYTES)], next: Next::Nothing, ..sample };
    }
    let framing = Framing::Prose(finder(sample.options, false));
    let rows = sample.rows(0, &framing, |text| vec![text]);
    let mut guess = guess_mixed(&rows.iter().map(|row| row.fields.clone()).collect::<Vec<_>>(), sample.options, false);
    let end = (rows.len() < sample.most).then_some(sample.text.len());
    let starts: Vec<_> = [0].into_iter().chain(rows.iter().map(|row| sample.offset(row.text))).chain(end).collect();
    let gaps = starts.windows(2).map(|pair| count(&sample.text[pair[0]..pair[1]], b'\n') / LINES_APART).sum();
    guess.results.extend(std::iter::repeat_n(ParseResult::Unread, gaps));
    Candidate::new(sample, framing, &Preamble::default(), &rows, guess, Name::Given)
}

/// The last record in each row of `sheet`, or in the columns that the options name.
pub fn read_in_rows(sheet: &Sheet) -> Result<Candidate, Diagnosis> {
    let options = sheet.sample.options;
    let all = || Ok(Columns::Fixed((0..sheet.width()).filter(|&column| !sheet.is_side_column(column)).collect()));
    let columns = options.columns.as_ref().map_or_else(all, |spec| sheet.find(spec, "columns"))?;
    // Objects may differ in their keys. But a reply that is graded is no place to look for its own board.
    let whole = match &sheet.origin {
        SheetKind::Json(whole, _) if options.columns.is_none() && !options.wants.has(Role::Grade) => Some(whole),
        _ => None,
    };
    let values: Vec<_> = sheet.rows.iter().map(|row| vec![row.text]).collect();
    let mut candidate = sheet.candidate(&columns, Name::Given, |picked| {
        guess_mixed(if whole.is_some() { &values } else { picked }, options, true)
    });
    if let Framing::Json(json) = &mut candidate.framing {
        if let Some(whole) = whole {
            *json = Json { side_fields: std::mem::take(&mut json.side_fields), ..whole.clone() };
            candidate.spec = None;
        }
        json.takes_objects = true;
    }
    Ok(candidate)
}
