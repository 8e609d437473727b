//! From the candidates to a layout, with its warnings and remedies, or to the reason why there is none.

use super::candidate::{Candidate, Depth};
use super::guess::DECISIVE_RECORDS;
use super::headings::{MAX_TITLES, Preamble};
use super::lines::read_as_lines;
use super::names::Hint;
use super::rank::{MOST_CHOICES, rank};
use super::sample::Sample;
use super::search::Search;
use super::{advice, larger};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::game::Board;
use crate::read::findings::Findings;
use crate::read::framing::grid_lines::is_spacer;
use crate::read::framing::{Framing, Next};
use crate::read::json::Path;
use crate::read::notation::Coding;
use crate::read::options::ReadOptions;
use crate::read::text::{self, is_blank, plural};
use crate::read::text_layout::TextLayout;

/// The records that are looked at first, and those that are if the first leave a doubt, as sorted ones may.
const SAMPLE_RECORDS: [usize; 2] = [1000, 20_000];

pub struct Detected {
    pub layout: TextLayout,
    pub findings: Findings,
    /// The offset of the first record.
    pub start: usize,
    /// The collection that holds the records, if they lie deep in JSON documents.
    pub collection: Option<Path>,
}

/// How to read the records of the text that starts with `head`.
pub fn detect_records(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Detected, Diagnosis> {
    let next = if is_whole { Next::Nothing } else { Next::Unread };
    let [first, larger] = SAMPLE_RECORDS.map(|most| Sample { text: head, next, options, most });
    let decided = decide(first);
    let is_in_doubt = match &decided {
        // Without `extract`, a mixed coding means that no record has shown its own.
        Ok(it) => {
            !it.findings.warnings.is_empty() || (matches!(it.layout.coding, Coding::Mixed(_)) && !options.extract)
        }
        Err(refusal) => refusal.problem != Problem::LargerBoard,
    };
    if is_in_doubt && text::count(head, b'\n') + text::count(head, b'[') > first.most {
        decide(larger)
    } else {
        decided
    }
}

fn decide(sample: Sample) -> Result<Detected, Diagnosis> {
    let (options, Search { candidates, refusal }) = (sample.options, Search::of(sample));
    let viable: Vec<_> = candidates.iter().filter(|candidate| candidate.is_viable()).collect();
    let refuse_larger = || larger::side(sample.text).map_or(Ok(()), |side| Err(larger::refusal(side)));
    let mut findings = Findings::default();
    let mut best = if viable.is_empty() {
        refuse_larger()?;
        findings.remedies = advice::remedies(sample, &candidates);
        nearest_miss(sample, &candidates, refusal).map_err(|mut refusal| {
            refusal.remedies.splice(..0, findings.remedies.clone());
            refusal
        })?
    } else {
        let (best, mut rivals) =
            rank(viable.clone(), options.columns.is_some()).or_else(|refusal| refuse_larger().and(Err(refusal)))?;
        // Boards that are all empty may be where each game started.
        let is_unplayed = |candidate: &Candidate| candidate.guess.boards().all(|board| board == Board::default());
        if best.guess.read() > 1 && is_unplayed(best) {
            rivals.extend(viable.iter().filter(|candidate| {
                candidate.guess.is_boards()
                    && candidate.depth > Depth::Plain
                    && candidate.hint < Hint::Label
                    && !is_unplayed(candidate)
            }));
        }
        // Nine cells of a larger board are a fit too, and so are its rows as moves.
        let is_window =
            best.hint > Hint::Board && best.columns.iter().filter(|(_, role)| *role != "not read").count() > 1;
        if options.columns.is_none()
            && options.format.is_none()
            && (is_window || (!best.guess.is_boards() && 2 * best.guess.illegal() >= best.guess.read()))
        {
            refuse_larger()?;
        }
        findings.remedies.extend((best.guess.share() < 0.9).then(|| advice::extraction(sample)).flatten());
        findings.warnings.extend(doubt(sample, best, &rivals));
        best.clone()
    };
    if let Some(option) = options.label_option().filter(|_| best.framing.labels() == 0) {
        return Err(no_columns(option));
    } else if let Some(mut needs) = best.guess.needs.take().filter(|_| best.guess.spelled() > 0) {
        let move_rows = findings.warnings.iter().flat_map(|warning| warning.remedies.clone());
        needs.remedies.splice(..0, findings.remedies.into_iter().chain(move_rows));
        return Err(needs);
    }
    let others = candidates.iter().filter(|candidate| {
        candidate.guess.fits_most()
            && candidate.guess.read() > 0
            && !(candidate.framing == best.framing && candidate.spec == best.spec)
    });
    findings.alternatives = others
        .filter(|candidate| !candidate.agrees_with(&best))
        .take(MOST_CHOICES)
        .map(|candidate| candidate.as_alternative(options))
        .collect();
    findings.settings = best.settings(options);
    let Candidate { framing, game_end, collection, preamble, guess, columns, .. } = best;
    findings.header = preamble.header.clone();
    findings.notes = preamble.describe().into_iter().chain(guess.notes).collect();
    (findings.announced, findings.columns) = (preamble.count, columns);
    let passes_remarks = !sample.grades_each_line() || !framing.has_a_record_a_line() || game_end.is_some();
    let headings = if passes_remarks || preamble.header.is_some() { preamble.recurring() } else { Vec::new() };
    let layout = TextLayout { framing, coding: guess.coding, headings, passes_remarks, game_end };
    Ok(Detected { layout, findings, start: preamble.length, collection })
}

fn no_columns(option: &'static str) -> Diagnosis {
    Diagnosis::new(Problem::BadOptions, "only a table or JSON objects have columns to name, and this has neither")
        .offer("drop", Setting::open(option))
}

/// What speaks against a reading that was taken.
fn doubt(sample: Sample, best: &Candidate, rivals: &[&Candidate]) -> Option<Diagnosis> {
    let (guess, options) = (&best.guess, sample.options);
    if options.format.is_some() || options.columns.is_some() || options.has_move_rows() || options.extract {
        return None;
    }
    let keep = |diagnosis: Diagnosis| diagnosis.offer_any("keep this reading with", vec![best.choice()]);
    let may_be_rows = !guess.is_boards() && guess.most_moves <= 4 && best.hint > Hint::Board;
    if let Some(remedy) = may_be_rows.then(|| advice::move_rows(sample, true)).flatten() {
        let diagnosis = Diagnosis::new(Problem::Ambiguous, "each row was read as a game of its own");
        return Some(keep(Diagnosis { remedies: vec![remedy], ..diagnosis }));
    } else if !rivals.is_empty() {
        let choices = rivals.iter().take(MOST_CHOICES).map(|rival| rival.choice()).collect();
        return Some(keep(
            Diagnosis::new(Problem::Ambiguous, "another reading fits as well").offer_any("take that with", choices),
        ));
    }
    let (records, invalid) =
        (guess.fates.len(), guess.boards().filter(|board| board.why_invalid(Default::default()).is_some()).count());
    let is_guessed = !(guess.is_letters() && (best.depth == Depth::Plain || best.hint <= Hint::Board));
    let cause = format!("this reading makes {invalid} of the first {} invalid", plural(records, "record"));
    (is_guessed && records >= DECISIVE_RECORDS && 2 * invalid > records)
        .then(|| keep(Diagnosis::new(Problem::MostlyInvalid, cause).advise("check the columns and the coding")))
}

/// When most records fit nothing, the reading under which the errors will make most sense.
fn nearest_miss(sample: Sample, candidates: &[Candidate], refusal: Option<Diagnosis>) -> Result<Candidate, Diagnosis> {
    let options = sample.options;
    let first = text::lines(&sample.text[Preamble::of_titles(sample).length..]).find(|line| !is_blank(line));
    let looks_drawn = first.is_some_and(|line| {
        let bars = text::count(line, b'|') + text::count(line, 0xE2);
        (2..=4).contains(&bars)
            || text::chars(line).count() == 3
            || (line.starts_with(b"[ ") && !line.iter().any(u8::is_ascii_digit))
    });
    let is_meant = |candidate: &Candidate| {
        candidate.hint <= Hint::Series
            || options.columns.is_some()
            || options.extract
            || (candidate.depth == Depth::Columns && candidate.guess.is_letters() && candidate.columns.len() > 8)
    };
    let nearness = |candidate: &&Candidate| {
        let is_grid = matches!(candidate.framing, Framing::Grid(_));
        let is_usual = if looks_drawn { is_grid } else { !is_grid && candidate.depth == Depth::Plain };
        (is_meant(candidate), is_grid && first.is_some_and(is_spacer), candidate.guess.spelled(), is_usual)
    };
    let is_all_titles = |candidate: &Candidate| {
        candidate.preamble.has_prose()
            && (candidate.guess.fates.is_empty() || candidate.preamble.titles.len() == MAX_TITLES)
    };
    let nearest = candidates.iter().rev().filter(|candidate| candidate.hint != Hint::Weak).max_by_key(nearness);
    match (nearest, refusal) {
        (Some(nearest), _) if is_meant(nearest) => Ok(nearest.clone()),
        (nearest, Some(refusal))
            if nearest.is_none_or(|candidate| candidate.guess.read() == 0 || !candidate.guess.is_boards()) =>
        {
            Err(refusal)
        }
        // Nothing but words is no empty corpus: have the parser show the first line.
        (Some(it), _) if is_all_titles(it) && options.header.is_none() => {
            Ok(read_as_lines(sample, &Preamble::default()))
        }
        (Some(nearest), _) => Ok(nearest.clone()),
        (None, _) if is_blank(sample.text) => Ok(read_as_lines(sample, &Preamble::default())),
        (None, _) if options.label_option().is_some() => Err(no_columns(options.label_option().unwrap_or_default())),
        (None, _) => Err(Diagnosis::new(Problem::NoRecords, "no column holds boards or moves")
            .offer("pick them with", Setting::open("columns"))),
    }
}
