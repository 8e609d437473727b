//! Listing the candidates: each framing, times the fields that may hold the record. Options only filter the list.

use super::candidate::{Candidate, Depth};
use super::extract::{guess_mixed, read_as_prose, read_in_rows};
use super::grid::read_as_grid;
use super::headings::Preamble;
use super::lines::{read_as_lines, read_whole};
use super::names::{self, Hint};
use super::sample::Sample;
use super::sheet::Sheet;
use super::spec::listed;
use super::{json, move_rows, nested, picks, table};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::framing::json::Shape;
use crate::read::framing::{Framing, Json, Next};
use crate::read::json::{Path, value_length};
use crate::read::notation::Coding;
use crate::read::options::{Format, Notation, ReadOptions};
use crate::read::text::is_blank;
use crate::read::unnest::{EVERY_KEY, Unnester};

#[derive(Default)]
pub struct Search {
    /// In the order in which ties are broken.
    pub candidates: Vec<Candidate>,
    /// Why the sheet that is most surely one has no candidate to offer.
    pub refusal: Option<Diagnosis>,
}

impl Search {
    pub fn of(sample: Sample) -> Self {
        let (mut search, options, titles) = (Self::default(), sample.options, Preamble::of_titles(sample));
        let wants_columns = options.columns.is_some() || options.label_option().is_some() || options.has_move_rows();
        let holds_objects = json::holds_objects(sample, &titles);
        match options.format {
            Some(Format::Grid) if !options.extract => search.add_plain(sample, titles, read_as_grid),
            Some(Format::Line | Format::Moves) if !options.extract => {
                search.add_plain(sample, Preamble::above_lines(sample), read_as_lines)
            }
            Some(Format::Table) => _ = search.add_tables(sample),
            Some(Format::Json) => search.add_json(sample, &titles),
            _ if holds_objects => search.add_json(sample, &titles),
            _ if options.extract
                && !wants_columns
                && !table::sheets(sample).any(|sheet| {
                    sheet.has_plain_header() && !sheet.is_ragged && sheet.rows.len() > sheet.preamble.titles.len()
                }) =>
            {
                search.candidates.push(read_as_prose(sample));
            }
            _ => search.add_any(sample, &titles, wants_columns || options.extract),
        }
        search
    }

    fn add_any(&mut self, sample: Sample, titles: &Preamble, wants_columns: bool) {
        if !wants_columns && sample.options.notation != Some(Notation::Moves) {
            self.add_plain(sample, titles.clone(), read_as_grid);
            if self.candidates.iter().any(|candidate| candidate.guess.is_letters() && candidate.guess.share() > 0.99) {
                return;
            }
        }
        let is_listed = json::starts_with_list(sample, titles);
        let (spans_lines, has_header) = if is_listed { (false, false) } else { self.add_tables(sample) };
        if spans_lines {
            return self.candidates.retain(|candidate| candidate.depth != Depth::Plain);
        } else if !wants_columns && !self.has_named_fit() {
            let before = self.candidates.len();
            self.add_plain(sample, Preamble::above_lines(sample), read_as_lines);
            // Under names for its columns, a row of numbers is no list.
            self.candidates[before..]
                .iter_mut()
                .filter(|candidate| has_header && !candidate.guess.is_boards())
                .for_each(|candidate| candidate.hint = Hint::Weak);
            // Of a table and a plain list that agree, the list also takes rows of other lengths.
            let first_list = self.candidates.iter().position(|candidate| {
                candidate.depth != Depth::Plain && !candidate.guess.is_boards() && candidate.preamble.header.is_none()
            });
            let added = self.candidates.len() - before;
            self.candidates[first_list.unwrap_or(before)..].rotate_right(added);
        }
        let is_explained = self.candidates.iter().any(|candidate| {
            candidate.depth == Depth::Plain && candidate.guess.share() == 1.0 && candidate.guess.read() > 0
        });
        if !is_explained && json::first_value(sample, titles).starts_with(b"[") {
            self.add_json(sample, titles);
        }
    }

    fn has_named_fit(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.hint <= Hint::Board && candidate.guess.share() >= 0.9)
    }

    /// Adds the reading of whole lines or grids, below a contest's count if that explains as much.
    fn add_plain(&mut self, sample: Sample, preamble: Preamble, read: fn(Sample, &Preamble) -> Candidate) {
        let whole = read(sample, &preamble);
        let below = Preamble::of_titles(sample).and_count(sample).map(|preamble| read(sample, &preamble));
        // `48` is also a game, `120` may be the top row of a grid, and `1201` above 30 boards is one that was cut.
        let is_cut_board = |below: &Candidate| {
            let Coding::Cells(coding) = below.guess.coding else { return false };
            let (count, records) = (below.preamble.count.unwrap_or(0), below.guess.fates.len());
            let is_all_seen = sample.next == Next::Nothing && records < sample.most;
            is_all_seen
                && count > records as u64
                && count.to_string().bytes().all(|digit| coding.role(&[digit]).is_some())
        };
        let is_better = |below: &Candidate| {
            below.guess.is_boards()
                && !is_cut_board(below)
                && below.is_viable()
                && (!whole.guess.is_boards() || below.guess.share() > whole.guess.share())
        };
        self.candidates.push(below.filter(is_better).unwrap_or(whole));
    }

    /// Gives whether some table has fields that span lines, and whether one has a plain header.
    fn add_tables(&mut self, sample: Sample) -> (bool, bool) {
        let (mut spans_lines, mut has_header) = (false, false);
        for sheet in table::sheets(sample) {
            let is_surely_table = sheet.has_plain_header()
                && (!sheet.is_ragged || sheet.names.iter().any(|name| names::hint(name) != Hint::Nothing));
            let before = self.candidates.len();
            self.add_sheet(&sheet, (is_surely_table && !sheet.rows.is_empty()) || sheet.spans_lines());
            (spans_lines, has_header) = (spans_lines || sheet.spans_lines(), has_header || is_surely_table);
            let is_flawless = |candidate: &Candidate| {
                candidate.guess.share() == 1.0 && (candidate.hint <= Hint::Board || sample.options.columns.is_some())
            };
            if sheet.spans_lines() && (is_surely_table || self.candidates[before..].iter().any(Candidate::is_viable))
                || (is_surely_table && self.candidates[before..].iter().any(is_flawless))
            {
                break;
            }
        }
        (spans_lines, has_header)
    }

    fn add_sheet(&mut self, sheet: &Sheet, is_surely_table: bool) {
        let options = sheet.sample.options;
        let found = match options.has_move_rows() {
            true => sheet.find_one(options.game.as_ref(), "game").and_then(|game| move_rows::candidates(sheet, game)),
            false if options.extract => read_in_rows(sheet).map(|candidate| vec![candidate]),
            false => picks::candidates(sheet),
        };
        match found {
            Ok(found) => {
                self.candidates.extend(found);
                self.refusal = self.refusal.take().or_else(|| is_surely_table.then(|| no_column(sheet)));
            }
            Err(refusal) if is_surely_table || self.refusal.is_none() => self.refusal = Some(refusal),
            Err(_) => {}
        }
    }

    fn add_json(&mut self, sample: Sample, titles: &Preamble) {
        let options = sample.options;
        if let Some((collection, columns)) = options.columns.as_deref().and_then(nested::split_spec) {
            return self.add_collection(sample, titles, collection, columns);
        }
        let holds_objects = json::holds_objects(sample, titles);
        let shapes = json::shapes(sample, titles);
        for (shape, preamble) in &shapes {
            let before = self.candidates.len();
            self.add_values(sample, *shape, preamble);
            // One array is a record of its own only if it reads as one.
            if *shape != Shape::Array && shapes.len() > 1 {
                let as_record = self.candidates.split_off(before).into_iter();
                self.candidates.extend(
                    as_record.filter(|candidate| {
                        candidate.is_viable() && !(holds_objects && candidate.depth != Depth::Plain)
                    }),
                );
                self.refusal = None;
            }
        }
        // Standards first: the lines and the items of an array of records are no records by any other reading.
        let is_array =
            |candidate: &Candidate| matches!(candidate.framing, Framing::Json(Json { shape: Shape::Array, .. }));
        let is_keyed = holds_objects
            && self.candidates.iter().any(|candidate| {
                is_array(candidate)
                    && candidate.is_viable()
                    && candidate.hint < Hint::Label
                    && (candidate.guess.is_boards() || candidate.guess.most_moves > 2)
            });
        if self.candidates.iter().any(|candidate| is_array(candidate) && candidate.is_viable()) {
            self.candidates.retain(|candidate| {
                is_array(candidate) || (candidate.depth == Depth::Plain && candidate.guess.share() == 1.0 && !is_keyed)
            });
        }
        let document = json::first_value(sample, titles);
        let is_alone =
            value_length(document).is_ok_and(|length| length.is_none_or(|length| is_blank(&document[length..])));
        let has_fit = self.candidates.iter().any(|candidate| candidate.is_viable() && candidate.hint < Hint::Label);
        if options.columns.is_some()
            || options.extract
            || options.is_list
            || !holds_objects
            || (has_fit && !(is_alone && document.starts_with(b"{")))
        {
            return;
        }
        let paths = |candidate: &Candidate| {
            if let Framing::Json(json) = &candidate.framing { json.paths.clone() } else { Vec::new() }
        };
        for collection in nested::collections(document, is_alone) {
            let is_within = |candidate: &Candidate, is_deeper: bool| {
                let own = paths(candidate)
                    .into_iter()
                    .map(|path| [candidate.collection.clone().unwrap_or_default(), path].concat());
                own.into_iter()
                    .any(|path| nested::overlap(&collection, &path) && (path.len() >= collection.len()) == is_deeper)
            };
            // The rows of a board and the moves of a game are no records, and one member of a collection is not all.
            if !self.candidates.iter().any(|candidate| candidate.is_viable() && is_within(candidate, false)) {
                let before = self.candidates.len();
                self.add_collection(sample, titles, collection.clone(), None);
                let added = self.candidates.split_off(before);
                let is_found = added.iter().any(Candidate::is_viable);
                self.candidates
                    .retain(|candidate| !(is_found && candidate.collection.is_none() && is_within(candidate, true)));
                self.candidates.extend(added);
            }
        }
    }

    /// Adds the readings of each JSON value as a whole, and by its keys.
    fn add_values(&mut self, sample: Sample, shape: Shape, preamble: &Preamble) {
        let (options, sheet) = (sample.options, json::sheet(sample, shape, preamble));
        let has_keys = sheet.names.iter().any(|name| !name.is_empty());
        let wants_columns =
            options.columns.is_some() || options.label_option().is_some() || options.has_move_rows() || options.extract;
        let before = self.candidates.len();
        if !has_keys && !wants_columns {
            self.candidates.push(read_whole(
                sample,
                Framing::Json(Json::new(shape)),
                preamble,
                options.wanted_notation(),
            ));
        }
        if wants_columns || has_keys || !(options.is_list || self.candidates[before..].iter().any(Candidate::is_viable))
        {
            self.add_sheet(&sheet, has_keys);
        }
        for candidate in &mut self.candidates[before..] {
            // A list among an array's items is more likely a damaged move than a game with labels.
            if !has_keys && !wants_columns && candidate.depth == Depth::Columns && !candidate.guess.is_boards() {
                candidate.hint = Hint::Weak;
            }
            // With no value to learn from, each record has to speak for itself.
            if options.columns.is_some()
                && !options.extract
                && sheet.values(sheet.width().saturating_sub(1)).all(<[u8]>::is_empty)
                && candidate.guess.spelled() == 0
                && sheet.rows.len() > 1
            {
                candidate.guess = guess_mixed(&vec![Vec::new(); candidate.guess.fates.len()], options, false);
            }
        }
    }

    /// Adds the readings of the records in `collection`, by the `columns` within each if those are given.
    fn add_collection(&mut self, sample: Sample, titles: &Preamble, collection: Path, columns: Option<String>) {
        let mut records = vec![b' '; titles.length];
        // A fault in the document is the reader's to report, where it meets it.
        _ = Unnester::new(collection.clone(), None).pass(&sample.text[titles.length..], &mut records);
        let within = |spec: &Option<String>| spec.as_ref().map(|spec| nested::within(&collection, spec));
        let ReadOptions { game, label, grade, side, by, .. } = sample.options;
        let [game, label, grade, side] = [game, label, grade, side].map(within);
        let by = by.iter().map(|spec| nested::within(&collection, spec)).collect();
        let options = ReadOptions { columns, game, label, grade, side, by, ..sample.options.clone() };
        let (before, prefix) = (self.candidates.len(), collection.join("."));
        self.add_values(Sample { text: &records, options: &options, ..sample }, Shape::Values, titles);
        for candidate in &mut self.candidates[before..] {
            let Framing::Json(json) = &mut candidate.framing else { continue };
            let specs: Vec<_> = json.paths.iter().map(|path| [&collection[..], path].concat().join(".")).collect();
            json.path_names = format!("at {}", if specs.len() == 1 { &specs[0] } else { &prefix });
            if candidate.depth == Depth::Plain && sample.options.columns.is_none() {
                let is_short = !candidate.guess.is_boards() && candidate.guess.most_moves < 3;
                candidate.hint = if is_short {
                    Hint::Weak
                } else if prefix.ends_with(EVERY_KEY) {
                    Hint::Board
                } else {
                    names::hint(&prefix)
                };
            }
            candidate.spec = Some(specs[usize::from(options.game.is_some())..].join(","));
            (candidate.collection, candidate.depth) = (Some(collection.clone()), Depth::Nested);
        }
    }
}

fn no_column(sheet: &Sheet) -> Diagnosis {
    let noun = if sheet.delimiter().is_some() { "column" } else { "key" };
    let searched =
        if sheet.delimiter().is_none() && sheet.width() >= json::MAX_KEYS { " of the first 8,192" } else { "" };
    let has = Some(listed(&sheet.names)).filter(|names| !names.is_empty()).map(|names| format!(" (it has {names})"));
    let cause = format!("no {noun}{searched} holds a board or a move list{}", has.unwrap_or_default());
    Diagnosis::new(Problem::NoRecords, cause).offer("pick one with", Setting::open("columns"))
}
