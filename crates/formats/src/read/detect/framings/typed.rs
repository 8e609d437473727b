//! The first rows of a table of typed columns.

use std::ops::Range;

use tictally_rules::syntax::json::Path;

use super::nested::within;
use crate::read::detect::candidate::{Candidate, Found};
use crate::read::detect::columns;
use crate::read::detect::columns::sheet::{Sheet, SheetKind};
use crate::read::detect::sample::{Sample, SampledRow};
use crate::read::detect::speech::Name;
use crate::read::records::{Columns, Framing};

#[derive(Default)]
pub struct TypedSample {
    /// The path of each column. That of a lone column is empty.
    pub paths: Vec<Path>,
    pub holds_lists: Vec<bool>,
    /// The values, as the plain parser would get them.
    pub text: Vec<u8>,
    /// Where each value of each row lies in `text`.
    pub rows: Vec<Vec<Range<usize>>>,
}

impl TypedSample {
    /// The candidates among its columns, which are those of the items of `collection` if that is a path.
    pub(in crate::read::detect) fn find(&self, sample: Sample, collection: &Path) -> Found {
        let find = |sample: Sample| {
            let sheet = self.sheet(sample);
            match read_whole(&sheet) {
                Some(whole) if self.paths == [Path::new()] => whole.into(),
                Some(whole) => columns::find(sheet).or_else(|| whole.into()),
                None => columns::find(sheet),
            }
        };
        if collection.is_empty() { find(sample) } else { within(sample, collection, find) }
    }

    fn sheet<'a>(&self, sample: Sample<'a>) -> Sheet<'a> {
        let row = |places: &Vec<Range<usize>>| SampledRow {
            text: places.first().map_or(&[], |first| &sample.text[first.clone()]),
            fields: places.iter().map(|place| &sample.text[place.clone()]).collect(),
        };
        let origin = SheetKind::Typed(self.paths.clone(), self.holds_lists.clone());
        let names = self.paths.iter().map(|path| path.join(".")).collect();
        Sheet::new(sample, origin, names, self.rows.iter().take(sample.most).map(row).collect())
    }
}

/// The reading that needs no choice of columns: that of a lone column, or of a table with no rows.
fn read_whole(sheet: &Sheet) -> Option<Candidate> {
    let options = sheet.sample.options;
    let needs_no_choice = sheet.names == [""] || (sheet.rows.is_empty() && sheet.width() > 0);
    if !needs_no_choice || options.wants_columns() || options.extract {
        return None;
    }
    let name = if sheet.rows.is_empty() || options.notation.is_some() { Name::Given } else { Name::Whole };
    let mut candidate = sheet.read(&Columns::Fixed(vec![0]), name);
    if let Framing::Json(json) = &mut candidate.framing {
        json.path_names.clear();
    }
    candidate.spec = None;
    candidate.findings.columns = Vec::new();
    Some(candidate)
}
