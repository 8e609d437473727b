//! From what was found to the reading that is taken, or to the reason why none is.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::Rules;
use tictally_rules::syntax::text::{self, has_word, is_blank, plural};

use super::candidate::{Candidate, Find, Found};
use super::codings::guess::{Guess, Spelling};
use super::columns::spec::no_player;
use super::framings::lines::read_as_lines;
use super::preamble::{MAX_TITLES, Preamble};
use super::sample::Sample;
use super::speech::{Name, Voice};
use super::{board_check, larger, question};
use crate::read::options::Malformed;
use crate::read::records::Framing;
use crate::read::records::grid_lines::is_spacer;
use crate::read::wants::Role;

/// Fewer records than this may be invalid on purpose.
const TELLING_RECORDS: usize = 20;
/// Fewer lines than this were most likely typed, so a word among them is a mistake to point at.
const TYPED_LINES: usize = 10;

pub fn choose(sample: Sample, find: Find) -> Result<Candidate, Diagnosis> {
    let options = sample.options;
    let found = find(sample);
    let mut chosen = if found.speaks() { only_match(&found)?.clone() } else { unread(sample, find, &found)? };
    chosen.findings.is_sound = chosen.guess.is_sound();
    chosen.findings.has_records = chosen.guess.read() > 0;
    if found.speaks() && !chosen.findings.is_sound {
        chosen.findings.remedies = question::instead_of(&chosen, sample, find, &found);
    }
    if let Some(option) = options.side_option().filter(|_| chosen.framing.side_fields() == 0) {
        return Err(no_columns(option));
    }
    let checked = board_check::add(&mut chosen, &found.candidates, options);
    if let Some(mut needs) = chosen.guess.needs.take().filter(|_| chosen.guess.spelled() > 0) {
        needs.remedies.extend(checked.err().into_iter().flat_map(|doubt| doubt.remedies));
        return Err(needs);
    }
    checked?;
    if let Some(doubt) = mostly_invalid(&chosen.guess).filter(|_| !may_be_invalid(&chosen)) {
        return Err(doubt.offer_any("if they are games all the same, give", vec![chosen.choice()]));
    }

    let is_other = |other: &&Candidate| other.voice > Voice::Unfit && other.guess.results != chosen.guess.results;
    let others = found.candidates.iter().filter(is_other).take(question::MOST_OFFERS);
    chosen.findings.alternatives = others.map(|other| other.as_alternative(options)).collect();
    chosen.findings.settings = chosen.settings(options);
    Ok(chosen)
}

/// The only match, or the only one with a listed name, or moves beside a board.
fn only_match(found: &Found) -> Result<&Candidate, Diagnosis> {
    let loudest = if found.has(Voice::Clear) { Voice::Clear } else { Voice::Faint };
    let is_match = |candidate: &&Candidate| candidate.voice == loudest;
    let matches: Vec<_> = found.candidates.iter().filter(is_match).collect();
    let listed: Vec<_> = matches.iter().copied().filter(|candidate| candidate.name == Name::Listed).collect();
    // A sorted file may start with empty boards.
    let is_empty_board =
        |other: &Candidate| other.name == Name::Listed && other.voice == Voice::Faint && other.guess.is_boards();
    let passes_over_board = listed.is_empty() && found.candidates.iter().any(is_empty_board);

    let chosen = match if listed.is_empty() { &matches[..] } else { &listed[..] } {
        &[only] if passes_over_board && only.guess.is_boards() => None,
        &[only] => Some(only),
        &[moves, board] | &[board, moves] if board.guess.is_boards() && !moves.guess.is_boards() => Some(moves),
        _ => None,
    };
    match chosen {
        Some(chosen) if found.candidates.iter().any(|other| other.is_another_collection(chosen)) => {
            Err(question::among(found, "more than one collection holds records"))
        }
        Some(chosen) => Ok(chosen),
        None => Err(question::among(found, "more than one reading fits")),
    }
}

/// Whether it is so surely meant that it is judged however many of its records are invalid.
fn may_be_invalid(candidate: &Candidate) -> bool {
    candidate.name == Name::Given
        || candidate.voice == Voice::Unfit
        || (candidate.guess.is_letters() && candidate.name != Name::None)
}

pub fn mostly_invalid(guess: &Guess) -> Option<Diagnosis> {
    let records = guess.results.len();
    let invalid = guess.boards().filter(|board| board.why_invalid(Rules::Lines).is_some()).count();
    let cause = format!("this reading makes {invalid} of the first {} invalid", plural(records, "record"));
    let doubt = Diagnosis::new(Problem::MostlyInvalid, cause).advise("check the columns and the coding");
    (records >= TELLING_RECORDS && 2 * invalid > records).then_some(doubt)
}

/// When nothing speaks: the question, or a reading under which the parser can point at what is wrong.
fn unread(sample: Sample, find: Find, found: &Found) -> Result<Candidate, Diagnosis> {
    let question = question::about(sample, find, found);
    // Eight pairs are sixteen small numbers too, and so are four rows of a log.
    let are_pairs = |candidate: &Candidate| candidate.is_offered() && candidate.guess.spelling == Spelling::Coordinates;
    let is_log =
        question.remedies.iter().flat_map(|remedy| remedy.choices.concat()).any(|setting| setting.name == "game");
    if let Some(side) = larger::side(sample.text).filter(|_| !is_log && !found.candidates.iter().any(are_pairs)) {
        return Err(larger::refusal(side));
    }
    let offers: Vec<_> = question.remedies.iter().filter(|remedy| !remedy.choices.is_empty()).cloned().collect();
    let unfit = || found.candidates.iter().filter(|candidate| candidate.voice == Voice::Unfit);
    let is_meant = |candidate: &&Candidate| match candidate.name {
        Name::Given | Name::Listed => true,
        Name::Series => candidate.guess.is_letters(),
        _ => false,
    };
    let is_given_a_move =
        found.candidates.iter().any(|other| other.name == Name::Given && other.voice == Voice::Silent);
    if let Some(meant) =
        unfit().rev().filter(is_meant).max_by_key(|meant| meant.guess.spelled()).filter(|_| !is_given_a_move)
    {
        let mut meant = meant.clone();
        meant.findings.remedies = offers;
        return Ok(meant);
    }
    if let Some(refusal) = &found.refusal {
        return Err(refusal.clone());
    }
    if is_blank(sample.text) {
        return Ok(read_as_lines(sample, &Preamble::default()));
    }
    // Lines that are graded may be mostly bad, and hold boards amid words.
    let stops = sample.options.malformed == Malformed::Stop;
    if question::has_readings(found) || (stops && !offers.is_empty()) {
        return Err(question);
    }
    match damaged_records(sample, unfit()) {
        Some(mut damaged) => {
            let is_long = damaged.guess.results.len() >= TYPED_LINES;
            damaged.findings.remedies = if is_long { question.remedies } else { offers };
            Ok(damaged)
        }
        None => Err(sample.options.side_option().filter(|_| found.columns.is_empty()).map_or(question, no_columns)),
    }
}

/// Of the `unfit` readings, the one that the text seems meant for, unless it is a long text of something else.
fn damaged_records<'a>(sample: Sample, unfit: impl DoubleEndedIterator<Item = &'a Candidate>) -> Option<Candidate> {
    let first = sample.first_line();
    let has_games = |candidate: &Candidate| candidate.guess.read() > 0 && candidate.guess.is_marked();
    let progress = |candidate: &&Candidate| {
        let is_grid = matches!(candidate.framing, Framing::Grid(_));
        (is_grid && is_spacer(first), candidate.guess.spelled(), is_grid == looks_drawn(first))
    };
    let nearest = unfit.rev().filter(|candidate| candidate.is_whole() || has_games(candidate)).max_by_key(progress)?;

    let titles = &nearest.preamble;
    let is_all_titles = titles.has_prose() && (nearest.guess.results.is_empty() || titles.titles.len() == MAX_TITLES);
    let typed_lines = if nearest.guess.spelled() == 0 { 1 } else { TYPED_LINES };
    let is_long = text::lines(sample.text).nth(typed_lines).is_some();
    let is_foreign = is_long && has_word(first) && sample.options.malformed == Malformed::Stop && !has_games(nearest);
    if nearest.guess.results.is_empty() && !is_all_titles {
        Some(nearest.clone())
    } else if is_foreign {
        None
    } else if is_all_titles && sample.options.header.is_none() {
        // Nothing but words is no empty corpus.
        Some(read_as_lines(sample, &Preamble::default()))
    } else {
        Some(nearest.clone())
    }
}

fn looks_drawn(line: &[u8]) -> bool {
    // A box-drawing character starts with this byte.
    let bars = text::count(line, b'|') + text::count(line, 0xE2);
    let is_bracketed_row = line.starts_with(b"[ ") && !line.iter().any(u8::is_ascii_digit);
    (2..=4).contains(&bars) || text::chars(line).count() == 3 || is_bracketed_row
}

fn no_columns(option: &'static str) -> Diagnosis {
    if option == Role::Policy.name() {
        return no_player();
    }
    Diagnosis::new(Problem::BadOptions, "only a table or JSON objects have columns to name, and this has neither")
        .offer("drop", Setting::open(option))
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{asks, offers, read};

    #[test]
    fn the_only_match_is_taken_under_any_name() {
        assert_eq!(read("opening,final\n0 3 1,XXXOO....\n"), "table (commas, column final)");
    }

    #[test]
    fn of_several_matches_only_a_listed_name_is_taken() {
        assert_eq!(read("start,board\nX........,XXXOO....\n"), "table (commas, column board)");
        assert_eq!(offers("start_board,end\nX........,XXXOO....\n"), ["--columns start_board", "--columns end"]);
        assert!(asks("moves,history\n0 3 1,0 3 1 4 2\n"));
        assert!(asks("board,next\n.........,X........\n"));
    }

    #[test]
    fn moves_are_taken_beside_the_board_that_they_lead_to() {
        assert_eq!(read("board,moves\nXXXOO....,0 3 1 4 2\n"), "table (commas, column moves)");
        assert!(asks("board,moves\nOOOXX....,0 3 1 4 2\n"));
    }

    #[test]
    fn mostly_invalid_games_stop_the_run() {
        assert!(read(&"0 0 4 5\n".repeat(20)).contains("makes 20 of the first 20 records invalid"));
        assert_eq!(read(&"0 0 4 5\n".repeat(19)), "moves");
    }
}
