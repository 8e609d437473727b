//! Descending into JSON until something speaks: each value, the items of one array, and the collections in a document.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Player;
use tictally_rules::notation::move_object;
use tictally_rules::syntax::json::{Path, members, string, value_length};
use tictally_rules::syntax::names::{self, ListedName};
use tictally_rules::syntax::text::{bare, has_word, is_blank, lines, shown};

use super::json;
use super::lines::read_whole;
use crate::read::bytes::unnest::{EVERY, EVERY_KEY, Unnester, is_wildcard};
use crate::read::detect::candidate::{Candidate, Found};
use crate::read::detect::columns;
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::Sample;
use crate::read::detect::speech::{Name, Voice};
use crate::read::options::ReadOptions;
use crate::read::records::json::JsonShape;
use crate::read::records::{Framing, Json};
use crate::read::turns;

/// The most collections that are tried.
const MOST_COLLECTIONS: usize = 16;
/// The lines of JSON Lines that are searched for them.
const DOCUMENTS_SEARCHED: usize = 100;
/// An object with more members of one kind is a collection, whatever their keys.
const MOST_FIELDS: usize = 8;

pub fn find_in_json(sample: Sample, titles: &Preamble) -> Found {
    let options = sample.options;
    let document = json::first_value(sample, titles);
    let holds_objects = json::holds_objects(sample, titles);
    let (shape, preamble) = json::shape(sample, titles);
    let mut found = find_in_values(sample, shape, &preamble);
    if let Some(start) = json::array_start(sample, titles) {
        let items = find_in_values(sample, JsonShape::Array, &start);
        found
            .candidates
            .retain(|whole| whole.is_whole() && whole.voice > Voice::Unfit && is_one_record(whole, document));
        // Objects with a board each are records, though they may hold a move too.
        found = if found.candidates.is_empty() || (holds_objects && items.speaks()) { items } else { found };
    }

    let is_alone = value_length(document).is_ok_and(|length| length.is_none_or(|length| is_blank(&document[length..])));
    let may_descend = holds_objects && options.columns.is_none() && !options.extract && !options.is_list;
    let is_one_object = is_alone && document.starts_with(b"{");
    if may_descend && (is_one_object || !found.has(Voice::Clear)) {
        let mut collections = Vec::new();
        let later = lines(document).skip(1).take(DOCUMENTS_SEARCHED).filter(|line| !is_alone && line.starts_with(b"{"));
        for document in [document].into_iter().chain(later) {
            list_collections(document, Collection::default(), is_alone, &mut collections);
        }
        for collection in collections {
            add_collection(&mut found, sample, titles, &collection);
        }
        if let Some(path) = all_alike(&found) {
            add_collection(&mut found, sample, titles, &Collection { path, is_several: true });
        }
        doubt_opener(&mut found, document, options);
    }
    found
}

/// Has the readings of collections ask, if an O stands beside those in the `document` and could say who opens.
fn doubt_opener(found: &mut Found, document: &[u8], options: &ReadOptions) {
    let is_mark = |(key, value): &(&[u8], &[u8])| {
        turns::letter(bare(value)) == Some(Player::O) && !names::is_result_name(&String::from_utf8_lossy(key))
    };
    let Some((key, _)) = members(document).find(is_mark) else { return };
    let cause = format!("{} beside its games may say that O opens them", shown(bare(key)));
    let question = Diagnosis::new(Problem::Ambiguous, cause)
        .offer("if O opens all, give", Setting::text("opener", "o"))
        .offer("if X does, give", Setting::text("opener", "x"));
    for candidate in found.candidates.iter_mut().filter(|candidate| candidate.collection.is_some()) {
        if turns::could_matter(Some(&candidate.guess.coding), options) {
            candidate.guess.needs.get_or_insert(question.clone());
        }
    }
}

/// Whether an array that reads as a `whole` is one record, and no log of several games.
fn is_one_record(whole: &Candidate, array: &[u8]) -> bool {
    whole.guess.is_boards() || ((1..=9).contains(&whole.guess.most_moves) && move_object::out_of_order(array).is_none())
}

/// The readings of each JSON value as a whole, or by its keys.
fn find_in_values(sample: Sample, shape: JsonShape, preamble: &Preamble) -> Found {
    let options = sample.options;
    let sheet = json::sheet(sample, shape, preamble);
    let has_keys = sheet.names.iter().any(|name| !name.is_empty());
    if has_keys || options.wants_columns() || options.extract {
        return columns::find(sheet);
    }
    let mut whole = read_whole(sample, Framing::Json(Json::new(shape)), preamble, options.wanted_notation());
    if options.notation.is_some() {
        whole.rename(Name::Given, options);
    }
    Found::from(whole).or_else(|| {
        let mut items = if options.is_list { Found::default() } else { columns::find(sheet) };
        // A list among an array's items is more likely a damaged move than a game with labels.
        items.candidates.retain(|item| item.guess.is_boards() || (item.guess.is_marked() && item.guess.most_moves > 1));
        items
    })
}

/// The same in a sample of the items of `collection`.
pub fn find_in_items(sample: Sample, collection: &Path, titles: &Preamble) -> Found {
    within(sample, collection, |sample| find_in_values(sample, JsonShape::Values, titles))
}

/// What `find` finds in a sample of the items of `collection`, as readings of the whole document.
pub fn within(sample: Sample, collection: &Path, find: impl Fn(Sample) -> Found) -> Found {
    let options = sample.options.within(collection);
    let mut found = find(Sample { options: &options, is_nested: true, ..sample });
    let prefix = collection.join(".");
    for (name, _) in &mut found.columns {
        *name = format!("{prefix}.{name}");
    }
    for candidate in &mut found.candidates {
        let was_whole = candidate.is_whole();
        candidate.collection = Some(collection.clone());
        let specs: Vec<_> = paths(candidate).iter().map(|path| path.join(".")).collect();
        if let Framing::Json(json) = &mut candidate.framing {
            json.path_names = format!("at {}", if specs.len() == 1 { &specs[0] } else { &prefix });
        }
        candidate.spec = Some(specs.join(","));
        if sample.options.columns.is_some() {
            candidate.rename(Name::Given, &options);
        } else if was_whole {
            let key = collection.iter().rev().find(|step| !is_wildcard(step));
            candidate.rename(key.map_or(Name::None, |key| Name::of(key)), &options);
            let is_in_board = key.is_some_and(|key| names::listed(key) == Some(ListedName::Board));
            if !candidate.guess.is_boards() && (candidate.guess.most_moves <= 2 || is_in_board) {
                // These are the moves of one game, or the rows of one board.
                candidate.voice = Voice::Unfit;
            }
        }
    }
    found
}

fn add_collection(found: &mut Found, sample: Sample, titles: &Preamble, collection: &Collection) {
    let Collection { path, is_several } = collection;
    let depths = |candidate: &Candidate| -> Vec<usize> {
        let overlaps = |own: &&Path| path.iter().zip(*own).all(|(step, other)| step == other || is_wildcard(step));
        paths(candidate).iter().filter(overlaps).map(Vec::len).collect()
    };
    // The rows of a board and the moves of a game are no records.
    let is_around =
        |other: &Candidate| other.voice == Voice::Clear && depths(other).iter().any(|&depth| depth < path.len());
    let is_within_record = !is_several && found.candidates.iter().any(is_around);
    let mut text = vec![b' '; titles.length];
    // A fault in the document is the reader's to report, where it meets it.
    _ = Unnester::new(path.clone(), None).pass(&sample.text[titles.length..], &mut text);
    let mut items = find_in_items(Sample { text: &text, ..sample }, path, titles);
    // A list of one board reads as that board too.
    let are_boards =
        |item: &Candidate| item.voice == Voice::Clear && item.guess.is_letters() && item.columns.is_empty();
    if is_within_record && !items.candidates.iter().any(are_boards) {
        return;
    }
    if *is_several {
        for candidate in &mut items.candidates {
            candidate.hush();
        }
    }
    // One part of a collection is not all of it.
    if items.candidates.iter().any(|item| item.voice > Voice::Unfit && !item.guess.are_numbers) {
        let is_member =
            |other: &Candidate| other.collection.is_none() && depths(other).iter().any(|&depth| depth >= path.len());
        let is_part = |other: &Candidate| is_member(other) || (*is_several && !depths(other).is_empty());
        found.candidates.retain(|other| !is_part(other));
    }
    found.add(items);
}

/// The path that takes in collections which differ in one key, as `train.*` and `test.*` do, and hold their records alike.
fn all_alike(found: &Found) -> Option<Path> {
    let inner = |candidate: &Candidate| {
        if let Framing::Json(json) = &candidate.framing { json.paths.clone() } else { Vec::new() }
    };
    let both = |own: &Candidate, other: &Candidate| {
        let (mut path, its) = own.collection.clone().zip(other.collection.as_ref())?;
        let differing: Vec<_> = (0..path.len()).filter(|&step| its.get(step) != Some(&path[step])).collect();
        let [step] = differing[..] else { return None };
        let are_keys = !is_wildcard(&path[step]) && !is_wildcard(its.get(step)?);
        path[step] = EVERY.into();
        (are_keys && path.len() == its.len() && inner(own) == inner(other) && other.guess.spelled() > 0).then_some(path)
    };
    let mut readings = found.candidates.iter().filter(|own| own.voice > Voice::Unfit && !own.guess.are_numbers);
    readings.find_map(|own| found.candidates.iter().find_map(|other| both(own, other)))
}

/// The whole path of each value that `candidate` reads.
fn paths(candidate: &Candidate) -> Vec<Path> {
    let Framing::Json(json) = &candidate.framing else { return Vec::new() };
    json.paths.iter().map(|path| [candidate.collection.as_deref().unwrap_or_default(), path].concat()).collect()
}

#[derive(Clone, Default)]
struct Collection {
    /// It ends in a wildcard.
    path: Path,
    /// Whether it is made of collections that have a key each.
    is_several: bool,
}

impl Collection {
    fn and(&self, step: &str) -> Self {
        Self { path: [&self.path[..], &[step.into()]].concat(), ..*self }
    }
}

fn add_new(found: &mut Vec<Collection>, collection: Collection) {
    if found.iter().all(|known| known.path != collection.path) {
        found.push(collection);
    }
}

/// Adds the collections in `value`, which lies `here`. An object can be one only in a document that `is_alone`, since in
/// JSON Lines each is a record already.
fn list_collections(value: &[u8], here: Collection, is_alone: bool, found: &mut Vec<Collection>) {
    let first: Vec<_> = members(value).take(64).collect();
    if first.is_empty() || found.len() >= MOST_COLLECTIONS || here.path.len() >= 6 {
        return;
    }
    let keys: Vec<_> = first.iter().map(|(key, _)| String::from_utf8_lossy(&string(key)).into_owned()).collect();
    let is_array = value.starts_with(b"[");
    let may_be_keyed = !is_array && is_alone && keys.len() > 1;
    if may_be_keyed && !has_word(keys[0].as_bytes()) && keys.iter().any(|key| key.len() > 6) {
        add_new(found, here.and(EVERY_KEY));
    }
    let kind = first[0].1[0];
    let is_uniform = first.iter().all(|(_, value)| value[0] == kind);
    let are_ids = names::differ_in_numbers(&keys) || keys.len() > MOST_FIELDS;
    let are_records = kind == b'{' && (keys.len() > 2 || !here.path.is_empty());
    let has_listed_key = keys.iter().any(|key| names::listed(key).is_some());
    let is_dictionary = may_be_keyed && is_uniform && (are_ids || are_records) && !has_listed_key;

    if (is_array || is_dictionary) && b"[{\"".contains(&kind) {
        let items = here.and(EVERY);
        // The items of a top-level array are a shape of their own.
        if !here.path.is_empty() || !is_array || !is_alone {
            add_new(found, items.clone());
        }
        if let Some(richest) = first.iter().map(|(_, value)| *value).max_by_key(|value| value.len()) {
            let is_several = items.is_several || (is_dictionary && kind == b'[');
            list_collections(richest, Collection { is_several, ..items }, is_alone && !is_array, found);
        }
    }
    let are_only_items = is_array || (is_dictionary && are_ids);
    if !are_only_items {
        for (key, (_, value)) in keys.iter().zip(first) {
            list_collections(value, here.and(key), is_alone, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{asks, offers, read};

    #[test]
    fn it_descends_until_something_speaks() {
        assert_eq!(
            read(r#"{"seed":1234,"data":{"games":[{"id":12,"moves":[4,0]}]}}"#),
            "json (values, at data.games.*.moves)"
        );
        assert_eq!(read(r#"{"g1":"XO.......","g2":"X........"}"#), "json (values, at *)");
    }

    #[test]
    fn two_collections_ask_whatever_their_size() {
        let text = r#"{"games":[{"moves":[0,3,1,4,2]},{"moves":[4,0,8]}],"more":[{"seq":[4,4,0]}]}"#;
        assert_eq!(offers(text), ["--columns games.*.moves", "--columns more.*.seq"]);
    }

    #[test]
    fn collections_that_are_alike_are_offered_together() {
        let text = r#"{"version":2,"train":[{"moves":[0,3,1,4,2]}],"test":[{"moves":[4]}]}"#;
        assert_eq!(offers(text), ["--columns *.*.moves"]);
    }

    #[test]
    fn an_array_of_moves_is_one_game_unless_its_plies_start_again() {
        assert_eq!(read(r#"[{"ply":0,"cell":0},{"ply":1,"cell":4}]"#), "json (a value a line)");
        assert!(asks(r#"[{"ply":0,"cell":0},{"ply":1,"cell":4},{"ply":0,"cell":8}]"#));
    }
}
