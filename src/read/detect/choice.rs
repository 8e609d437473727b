//! From the candidates to the one that is taken, or to the reason why none is.

use super::candidate::Candidate;
use super::codings::guess::{DECISIVE_RECORDS, Guess};
use super::columns::spec::no_player;
use super::framings::lines::read_as_lines;
use super::framings::nested::is_apart;
use super::gate::{self, FEW_RECORDS};
use super::preamble::{MAX_TITLES, Preamble};
use super::sample::Sample;
use super::search::{Find, Search};
use super::{advice, board_check, larger, score};
use crate::diagnosis::{Diagnosis, Problem, Remedy, Setting};
use crate::game::Rules;
use crate::read::options::Malformed;
use crate::read::records::Framing;
use crate::read::records::grid_lines::is_spacer;
use crate::read::syntax::names::Hint;
use crate::read::syntax::text::{self, has_word, is_blank, plural, shown};
use crate::read::wants::Role;

/// The most readings that a message lists.
const MOST_CHOICES: usize = 8;
const RECIPES: &str = "see the recipes for other spellings in docs/formats.md";

pub fn choose(sample: Sample, find: Find) -> Result<Candidate, Diagnosis> {
    let (options, Search { candidates, refusal }) = (sample.options, find(sample));
    let passed: Vec<_> = candidates.iter().filter(|candidate| gate::passes(candidate, options)).collect();
    let others = || [advice::move_rows(sample, find, false), advice::extraction(sample, find)].into_iter().flatten();

    let mut best = match score::best(&passed, options)[..] {
        [] => {
            larger::side(sample.text).map_or(Ok(()), |side| Err(larger::refusal(side)))?;
            nearest_miss(sample, &candidates, refusal).map_err(|mut refusal| {
                refusal.remedies.splice(..0, others());
                refusal
            })?
        }
        [only] => doubt(sample, find, only, &passed).map_or_else(|| Ok(only.clone()), Err)?,
        ref tied => return Err(ask("more than one reading fits", tied)),
    };
    (best.findings.is_sound, best.findings.has_records) = (best.guess.is_sound(), best.guess.read() > 0);
    if passed.is_empty() && !best.guess.results.is_empty() {
        best.findings.remedies.extend(others());
        let is_long = best.guess.results.len() >= FEW_RECORDS;
        best.findings.remedies.extend(is_long.then(|| Remedy { advice: RECIPES.into(), choices: Vec::new() }));
    }
    if let Some(option) = options.side_option().filter(|_| best.framing.side_fields() == 0) {
        return Err(no_columns(option));
    }
    let checked = board_check::add(&mut best, &candidates, options);
    if let Some(mut needs) = best.guess.needs.take().filter(|_| best.guess.spelled() > 0) {
        needs.remedies.splice(..0, best.findings.remedies);
        needs.remedies.extend(checked.err().into_iter().flat_map(|doubt| doubt.remedies));
        return Err(needs);
    }
    checked?;

    let alternatives = passed.iter().filter(|candidate| candidate.guess.read() > 0 && !candidate.agrees_with(&best));
    best.findings.alternatives =
        alternatives.take(MOST_CHOICES).map(|candidate| candidate.as_alternative(options)).collect();
    best.findings.settings = best.settings(options);
    Ok(best)
}

fn ask(cause: &str, rivals: &[&Candidate]) -> Diagnosis {
    let choices = rivals.iter().take(MOST_CHOICES).map(|candidate| candidate.choice(rivals)).collect();
    Diagnosis::new(Problem::Ambiguous, cause).offer_any("pick one with", choices)
}

/// What speaks against the `best` of the readings that `passed`.
fn doubt(sample: Sample, find: Find, best: &Candidate, passed: &[&Candidate]) -> Option<Diagnosis> {
    let (guess, options) = (&best.guess, sample.options);
    if gate::is_asked_for(best, options) {
        return None;
    }
    let others = || passed.iter().copied().filter(|other| other.hint < Hint::Label && gate::is_proven(other, options));
    if let Some(rival) = others().find(|other| is_apart(best, other)) {
        return Some(ask("more than one collection holds records", &[best, rival]));
    } else if let Some(rival) = others().find(|other| guess.read() > 1 && guess.is_blank() && !other.guess.is_blank()) {
        return Some(ask("its boards are all empty, and another column has marks", &[best, rival]));
    }

    let keep = |doubt: Diagnosis| Some(doubt.offer_any("keep this reading with", vec![best.choice(&[])]));
    let is_short = !guess.is_boards() && guess.most_moves < 5 && best.hint > Hint::Board;
    let is_weak = !gate::is_proven(best, options) && best.evidence.bits < gate::ONE_GAME;
    if let Some(remedy) = is_short.then(|| advice::move_rows(sample, find, true)).flatten() {
        return keep(Diagnosis {
            remedies: vec![remedy],
            ..Diagnosis::new(Problem::Ambiguous, "each row reads as a game of its own")
        });
    } else if !guess.is_boards() && !best.is_whole() && (best.hint == Hint::Label || is_weak) {
        let doubt = Diagnosis::new(Problem::Ambiguous, "some of its numbers read as games, and may be something else");
        return Some(doubt.offer_any("if they are games, give", vec![best.choice(&[])]));
    }
    let is_plain = guess.is_letters() && (best.is_whole() || best.hint <= Hint::Board);
    keep(mostly_invalid(guess).filter(|_| !is_plain)?)
}

pub fn mostly_invalid(guess: &Guess) -> Option<Diagnosis> {
    let (records, invalid) =
        (guess.results.len(), guess.boards().filter(|board| board.why_invalid(Rules::Lines).is_some()).count());
    let cause = format!("this reading makes {invalid} of the first {} invalid", plural(records, "record"));
    let doubt = Diagnosis::new(Problem::MostlyInvalid, cause).advise("check the columns and the coding");
    (records >= DECISIVE_RECORDS && 2 * invalid > records).then_some(doubt)
}

/// When nothing passes, the reading under which the errors will make most sense, if there is one.
fn nearest_miss(sample: Sample, candidates: &[Candidate], refusal: Option<Diagnosis>) -> Result<Candidate, Diagnosis> {
    let options = sample.options;
    let line_from = |start: usize| text::lines(&sample.text[start..]).find(|line| !is_blank(line));
    let first = line_from(Preamble::of_titles(sample).length).or(line_from(0)).unwrap_or_default();
    let bars = text::count(first, b'|') + text::count(first, 0xE2);
    let looks_drawn = (2..=4).contains(&bars)
        || text::chars(first).count() == 3
        || (first.starts_with(b"[ ") && !first.iter().any(u8::is_ascii_digit));
    let is_meant = |candidate: &Candidate| {
        let has_cell_columns = candidate.guess.is_letters() && candidate.findings.columns.len() > 8;
        candidate.hint <= Hint::Board || gate::is_asked_for(candidate, options) || has_cell_columns
    };
    let nearness = |candidate: &&Candidate| {
        let is_grid = matches!(candidate.framing, Framing::Grid(_));
        let is_usual = if looks_drawn { is_grid } else { !is_grid && candidate.is_whole() };
        (is_meant(candidate), is_grid && is_spacer(first), candidate.guess.spelled(), is_usual)
    };
    let is_by_chance = |candidate: &Candidate| {
        (candidate.guess.read() > 0 || candidate.guess.fits_most()) && !gate::has_evidence(candidate, options)
    };
    let is_all_titles = |candidate: &Candidate| {
        candidate.preamble.has_prose()
            && (candidate.guess.results.is_empty() || candidate.preamble.titles.len() == MAX_TITLES)
    };
    // A long input of words, or of numbers that are no games, is no damaged corpus.
    let is_foreign =
        text::lines(sample.text).nth(FEW_RECORDS).is_some() && options.malformed == Malformed::Stop && has_word(first)
            || candidates.iter().any(|candidate| candidate.guess.is_sound() && candidate.is_whole());

    let nearest = candidates.iter().rev().filter(|candidate| !is_by_chance(candidate)).max_by_key(nearness);
    let has_boards = nearest.is_some_and(|nearest| nearest.guess.read() > 0 && nearest.guess.is_distinctive);
    match (nearest, refusal) {
        (Some(nearest), _) if is_meant(nearest) || has_boards => Ok(nearest.clone()),
        (_, Some(refusal)) if refusal.problem == Problem::NoRecords => Err(refusal.advise(RECIPES)),
        (_, Some(refusal)) => Err(refusal),
        (Some(nearest), _) if nearest.guess.results.is_empty() && !is_all_titles(nearest) => Ok(nearest.clone()),
        _ if is_foreign => Err(no_games(line_from(0).unwrap_or_default())),
        // Nothing but words is no empty corpus: have the parser show the first line.
        (Some(nearest), _) if is_all_titles(nearest) && options.header.is_none() => {
            Ok(read_as_lines(sample, &Preamble::default()))
        }
        (Some(nearest), _) => Ok(nearest.clone()),
        (None, _) if is_blank(sample.text) => Ok(read_as_lines(sample, &Preamble::default())),
        (None, _) => Err(options.side_option().map_or_else(|| no_games(first), no_columns)),
    }
}

pub fn no_games(first: &[u8]) -> Diagnosis {
    let settings = ["columns", "notation"].map(|name| vec![Setting::open(name)]);
    Diagnosis::new(
        Problem::NoRecords,
        format!("no games were found in this input, which starts with {}", shown(first.trim_ascii())),
    )
    .advise(RECIPES)
    .offer_any("say what to read with", settings.into())
}

fn no_columns(option: &'static str) -> Diagnosis {
    if option == Role::Policy.name() {
        return no_player();
    }
    Diagnosis::new(Problem::BadOptions, "only a table or JSON objects have columns to name, and this has neither")
        .offer("drop", Setting::open(option))
}
