//! Detection for each kind of source.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::Coding;
use tictally_rules::syntax::error_kind::boards_and_lists;
use tictally_rules::syntax::json::Path;

use super::candidate::{Candidate, Find};
use super::choice::{choose, mostly_invalid};
use super::codings::guess::{SampledFields, Spelling};
use super::codings::guess_coding;
use super::findings::Findings;
use super::sample::Sample;
use super::{ladder, proposals, speech};
use crate::read::options::{Notation, ReadOptions};
use crate::read::records::reading::Reading;
use crate::read::records::{Framing, Next};
use crate::read::wants::Role;

/// The records that are looked at first, and those that are if the first leave a doubt, as sorted ones may.
const SAMPLE_RECORDS: [usize; 2] = [1000, 20_000];

pub struct Detected {
    pub reading: Reading,
    pub findings: Findings,
    /// The offset of the first record.
    pub start: usize,
    /// The collection that holds the records, if they lie deep in JSON documents.
    pub collection: Option<Path>,
}

/// How to read the text that starts with `head`. If a `collection` is named, the text is nothing but its items.
pub fn detect_text(
    head: &[u8],
    is_whole: bool,
    collection: Option<&Path>,
    options: &ReadOptions,
) -> Result<Detected, Diagnosis> {
    let mut detected = detect(head, if is_whole { Next::Nothing } else { Next::Unread }, options, &|sample| {
        ladder::find_in_text(sample, collection)
    })?;
    if let Reading { framing: Framing::Json(json), coding: Coding::Moves(moves), .. } = &mut detected.reading
        && options.columns.is_none()
        && moves.row_parts.is_none()
    {
        json.refuse_further_key();
    }
    Ok(detected)
}

/// How to read the typed rows of a table, or the items of a `collection` in them.
#[cfg(feature = "arrow")]
pub fn detect_columns(
    rows: &super::framings::typed::TypedSample,
    collection: &Path,
    options: &ReadOptions,
) -> Result<Detected, Diagnosis> {
    let mut detected = detect(&rows.text, Next::Nothing, options, &|sample| rows.find(sample, collection))?;
    let Findings { settings, alternatives, .. } = &mut detected.findings;
    for settings in alternatives.iter_mut().map(|other| &mut other.settings).chain([settings]) {
        settings.retain(|setting| *setting != Setting::text("format", crate::read::options::Format::Json));
    }
    Ok(detected)
}

/// How the rows of an array are coded. They are `wanted` as boards or moves, if their shape tells.
pub fn detect_rows(
    rows: &SampledFields,
    wanted: Option<Notation>,
    options: &ReadOptions,
) -> Result<(Coding, Findings), Diagnosis> {
    let guess = guess_coding(rows, wanted, options);
    if wanted.is_none() && !guess.is_boards() {
        let is_plain = guess.spelling == Spelling::Plain && guess.fits_most();
        let doubt = speech::doubt_about_digits(&guess, options).filter(|_| is_plain);
        if let Some(doubt) = doubt.map(|cause| Diagnosis::new(Problem::Ambiguous, cause)).or(mostly_invalid(&guess)) {
            return Err(doubt.offer("if each row is a whole game, give", Setting::text("notation", Notation::Moves)));
        }
    }
    if let Some(width) =
        rows.first().map(Vec::len).filter(|&width| width > 9 && guess.is_boards() && guess.spelled() == 0)
    {
        let refusal =
            Diagnosis::new(Problem::NoRecords, format!("its rows have {width} values, and are no planes of 0 and 1"));
        return Err(refusal.advise("save a board or a list of moves to each row"));
    }
    let findings = Findings { is_sound: guess.is_sound(), notes: guess.notes, ..Findings::default() };
    guess.needs.map_or(Ok((guess.coding, findings)), Err)
}

fn detect(text: &[u8], next: Next, options: &ReadOptions, find: Find) -> Result<Detected, Diagnosis> {
    let [first, larger] =
        SAMPLE_RECORDS.map(|most| Sample { text, next, options, most, is_for_advice: false, is_nested: false });
    let decided = decide(first, find);
    let is_in_doubt = match &decided {
        // Without `extract`, a mixed coding means that no record has shown its own.
        Ok(detected) => matches!(detected.reading.coding, Coding::Mixed(_)) && !options.extract,
        Err(refusal) => refusal.problem != Problem::LargerBoard,
    };
    let has_more = || memchr::memchr3_iter(b'\n', b'[', b'{', text).nth(first.most).is_some();
    if is_in_doubt && has_more() { decide(larger, find) } else { decided }
}

fn decide(sample: Sample, find: Find) -> Result<Detected, Diagnosis> {
    let options = sample.options;
    // Where it is the replies that need extracting, the records are most often plain.
    let plain = (options.extract && options.wants.has(Role::Grade))
        .then(|| choose(Sample { options: &options.clone().extract(false), ..sample }, find));
    let mut best = plain
        .filter(|plain| plain.as_ref().is_ok_and(|plain| plain.guess.fits_most()))
        .unwrap_or_else(|| choose(sample, find))?;
    if let Some((role, _)) = options.turn().filter(|_| matches!(best.guess.coding, Coding::Mixed(_)))
        && best.guess.lists.iter().any(|list| !list.is_empty())
    {
        let refusal =
            Diagnosis::new(Problem::BadOptions, "X opens every list without marks that stands amid other text");
        return Err(refusal.offer("take the lists out first, or drop", Setting::open(role.name())));
    }
    if options.wants.has(Role::Grade) {
        let coding = proposals::coding(&best, options)?;
        best.guess.notes.push(coding.describe());
        best.findings.proposals = Some(coding);
    }

    let Candidate { framing, collection, preamble, guess, findings, .. } = best;
    let passes_remarks = !sample.grades_each_line() || !framing.has_a_record_a_line() || options.has_move_rows();
    let headings = if passes_remarks || preamble.header.is_some() { preamble.recurring() } else { Vec::new() };
    let notes = preamble.describe().into_iter().chain(guess.notes).collect();
    let has_only_titles = preamble.header.is_none() && !preamble.titles.is_empty();
    let page_kind = match framing {
        Framing::Prose(_) if options.notation.is_none() => page_kind(&guess.lists, sample.next)?,
        _ => None,
    };
    Ok(Detected {
        reading: Reading { framing, coding: guess.coding, headings, passes_remarks, page_kind },
        findings: Findings { notes, announced: preamble.count, header: preamble.header, has_only_titles, ..findings },
        start: preamble.length,
        collection,
    })
}

/// Whether a page, whose first records have these `lists` of moves, holds boards or games. It must not hold both.
fn page_kind(lists: &[Vec<u8>], next: Next) -> Result<Option<Notation>, Diagnosis> {
    let has_boards = lists.iter().any(Vec::is_empty);
    let has_moves = lists.iter().any(|list| !list.is_empty());
    match (has_boards, has_moves) {
        (true, true) => {
            Err(boards_and_lists("this page holds both boards and move lists, which may show the same games"))
        }
        (true, false) => Ok(Some(Notation::Boards)),
        (false, true) => Ok(Some(Notation::Moves)),
        (false, false) if next == Next::Nothing => Ok(None),
        (false, false) => Err(boards_and_lists("the start of this page shows neither boards nor move lists")),
    }
}
