//! The question that stops a run: what the input holds, and each whole reading of it with what that assumes.

use tictally_rules::errors::{Diagnosis, Problem, Remedy, Setting};
use tictally_rules::syntax::text::{has_word, lines, shown};

use super::candidate::{Candidate, Find, Found};
use super::codings::guess::Guess;
use super::sample::Sample;
use super::speech::{self, Name, Voice};
use crate::read::options::{Format, Notation, ReadOptions};
use crate::read::records::Framing;
use crate::read::wants::Role;

pub const MOST_OFFERS: usize = 8;
const MOST_COLUMNS_SHOWN: usize = 16;
/// No game ends sooner. Lists that are all shorter are hardly games.
const SHORTEST_GAME: usize = 5;

/// Which of several readings is meant.
pub fn among(found: &Found, cause: &str) -> Diagnosis {
    let remedies = readings(found).into_iter().take(MOST_OFFERS).map(offer).collect();
    Diagnosis::new(Problem::Ambiguous, format!("{cause}{}", columns(found))).with_remedies(remedies)
}

/// The other readings, for when the one that was `chosen` fails.
pub fn instead_of(chosen: &Candidate, sample: Sample, find: Find, found: &Found) -> Vec<Remedy> {
    let others = readings(found).into_iter().filter(|other| other.spec != chosen.spec);
    // The grids may only illustrate the games in a text.
    let games = matches!(chosen.framing, Framing::Grid(_)).then(|| extraction(sample, find, Notation::Moves));
    others.map(offer).chain(games.flatten()).take(MOST_OFFERS).collect()
}

pub fn has_readings(found: &Found) -> bool {
    !readings(found).is_empty()
}

/// How to read an input in which nothing speaks for itself.
pub fn about(sample: Sample, find: Find, found: &Found) -> Diagnosis {
    let readings = readings(found);
    let is_move = |candidate: &Candidate| {
        candidate.voice == Voice::Silent && speech::is_one_move(&candidate.guess, candidate.name)
    };
    let has_only_moves = found.candidates.iter().any(is_move) && readings.iter().all(|reading| is_move(reading));
    let mut logs = logs(sample, find);
    // Some column of small numbers nearly always reads as a log's moves.
    let has_whole_games = readings.iter().any(|reading| reading.guess.most_moves >= SHORTEST_GAME);
    let is_plausible = |log: &Candidate| has_only_moves || (log.guess.most_moves >= SHORTEST_GAME && !has_whole_games);
    logs.retain(|log| (log.voice > Voice::Silent && !log.row_settings.is_empty()) || is_plausible(log));
    let mut remedies: Vec<_> = logs.iter().map(offer_log).chain(readings.iter().copied().map(offer)).collect();
    remedies.dedup();
    let may_be_log = has_only_moves && !remedies.is_empty();
    if remedies.is_empty() {
        remedies
            .extend([Notation::Boards, Notation::Moves].into_iter().filter_map(|kind| extraction(sample, find, kind)));
    }
    remedies.truncate(MOST_OFFERS);

    let whole = readings.iter().find(|reading| reading.name == Name::Whole && !reading.preamble.has_prose());
    let doubt = whole.and_then(|whole| speech::doubt_about_digits(&whole.guess, sample.options));
    let cause = match doubt {
        Some(doubt) => doubt.into(),
        None if may_be_log => format!("no record holds two moves, so each may be one move{}", columns(found)),
        None if found.columns.is_empty() => {
            format!("no games were found in this input, which starts with {}", shown(sample.first_line().trim_ascii()))
        }
        None => format!("no games were found that speak for themselves{}", columns(found)),
    };
    let is_settled_by_flags = !remedies.is_empty();
    let question = Diagnosis::new(Problem::NoRecords, cause).with_remedies(remedies);
    if is_settled_by_flags {
        question
    } else {
        question.advise("see the recipes for other spellings in docs/formats.md")
    }
}

/// Each column with one of its values.
fn columns(found: &Found) -> String {
    let first = found.columns.iter().take(MOST_COLUMNS_SHOWN);
    let mut shown: Vec<_> = first.map(|(name, value)| format!("{name} = {value}")).collect();
    if found.columns.len() > shown.len() {
        shown.push(format!("and {} more", found.columns.len() - shown.len()));
    }
    if shown.is_empty() { String::new() } else { format!(" (it has {})", shown.join(", ")) }
}

/// Each different reading that parses, those that speak first.
fn readings(found: &Found) -> Vec<&Candidate> {
    let mut offered: Vec<&Candidate> = Vec::new();
    let speaking = found.candidates.iter().filter(|candidate| candidate.voice > Voice::Silent);
    let mut silent: Vec<_> = found.candidates.iter().filter(|candidate| candidate.is_offered()).collect();
    // Whole lines that are silent have something against them, and a number is most often an id.
    silent.sort_by_key(|candidate| candidate.is_whole() || candidate.guess.are_numbers);
    for candidate in speaking.chain(silent) {
        let is_split_otherwise =
            |other: &Candidate| other.dialect() != candidate.dialect() || other.spec == candidate.spec;
        if !offered.iter().any(|other| is_split_otherwise(other) && other.guess.results == candidate.guess.results) {
            offered.push(candidate);
        }
    }
    offered
}

fn offer(candidate: &Candidate) -> Remedy {
    let mut choice = candidate.choice();
    let record = if candidate.guess.coding.row_parts().is_some() {
        "one move"
    } else if candidate.guess.is_boards() {
        "a board"
    } else if speech::is_one_move(&candidate.guess, Name::Given) {
        if !candidate.is_whole() {
            choice.push(Setting::text("notation", Notation::Moves));
        }
        "a whole game of one move"
    } else {
        "a whole game"
    };
    let mut assumption = match &candidate.spec {
        None => format!("each record, such as {}, is {record}", candidate.example),
        Some(spec) if candidate.columns.len() > 1 || spec.parse::<usize>().is_ok() => {
            format!("{} is {record}", candidate.example)
        }
        Some(spec) => format!("{} is {record}", shown(spec.as_bytes())),
    };
    if candidate.collection.is_some() {
        // The sample may not reach them.
        assumption += " and no other collection has any";
    }
    Remedy::assuming(&assumption, choice)
}

/// The readings under other `options`, which are never taken unasked.
fn tried(sample: Sample, find: Find, options: ReadOptions) -> Vec<Candidate> {
    // A player's table is no log and no prose.
    if options == *sample.options || options.check().is_err() || options.wants.has(Role::Policy) {
        return Vec::new();
    }
    let mut found = find(Sample { options: &options, is_for_advice: true, ..sample }).candidates;
    found.retain(|candidate| candidate.guess.is_sound() && candidate.guess.read() > 0);
    found
}

/// The ways to join the rows into games.
fn logs(sample: Sample, find: Find) -> Vec<Candidate> {
    if sample.options.has_move_rows() {
        return Vec::new();
    }
    let are_games = |guess: &Guess| (2..=9).contains(&guess.most_moves) && 4 * guess.illegal() <= guess.read();
    let mut logs = tried(sample, find, sample.options.clone().format(Format::MoveRows));
    // The items of a list in each record are the moves of its own game.
    logs.retain(|log| are_games(&log.guess) && (log.collection.is_none() || !log.row_settings.is_empty()));
    logs
}

fn offer_log(log: &Candidate) -> Remedy {
    let mut choice = log.row_settings.clone();
    let assumption = match choice.first() {
        Some(Setting { name: "game", .. }) => "this column tells its game",
        Some(_) => "this column counts a game's moves",
        None => "only a blank line ends a game",
    };
    if choice.is_empty() {
        choice.push(Setting::text("format", Format::MoveRows));
    }
    if log.voice == Voice::Silent {
        choice.extend(log.choice());
    }
    Remedy::assuming(&format!("each row is one move and {assumption}"), choice)
}

/// The offer to extract records of one `kind`, with the first that would be taken.
fn extraction(sample: Sample, find: Find, kind: Notation) -> Option<Remedy> {
    // Among damaged records, extraction would take the whole ones and drop the rest.
    lines(sample.text).find(|line| has_word(line))?;
    if sample.options.extract || sample.options.wanted_notation().is_some_and(|wanted| wanted != kind) {
        return None;
    }
    let guess = tried(sample, find, sample.options.clone().extract(true).notation(kind)).into_iter().next()?.guess;
    let first = if kind == Notation::Boards {
        format!("boards, of which the first is `{}`", guess.boards().next()?)
    } else {
        let whole_games = guess.lists.iter().filter(|list| list.len() >= SHORTEST_GAME).count();
        if 2 * whole_games < guess.read() || 10 * guess.illegal() > guess.read() {
            return None;
        }
        let cells: Vec<_> = guess.lists.iter().find(|list| !list.is_empty())?.iter().map(u8::to_string).collect();
        format!("whole games, of which the first plays the cells `{}` of 0 to 8", cells.join(" "))
    };
    let choice = vec![Setting::on("extract"), Setting::text("notation", kind)];
    Some(Remedy::assuming(&format!("the text holds {first}"), choice))
}

#[cfg(test)]
mod tests {
    use crate::read::detect::testing::{offers, read};

    #[test]
    fn it_shows_each_column_and_what_each_offer_assumes() {
        assert_eq!(
            read("id,seq\n7,0 3 1 4 2\n"),
            "asks: no games were found that speak for themselves (it has id = `7`, seq = `0 3 1 4 2`): \
             if `seq` is a whole game, give --columns seq"
        );
    }

    #[test]
    fn it_makes_at_most_eight_offers() {
        let names: Vec<_> = ('a'..='l').map(|letter| format!("run_{letter}")).collect();
        assert_eq!(offers(&format!("{}\n{}\n", names.join(","), ["0 3 1"; 12].join(","))).len(), 8);
    }

    #[test]
    fn no_range_is_counted_from_the_end() {
        assert_eq!(offers("0,3,1,4,2,won\n4,0,open\n8,0,7,1,6,won\n4,2,0,open\n"), ["--columns 1-5 --delimiter ,"]);
    }

    #[test]
    fn a_log_is_offered_with_its_ids() {
        assert_eq!(offers("g,cell\n1,0\n1,3\n1,1\n1,4\n1,2\n2,4\n2,0\n")[0], "--game g");
    }

    #[test]
    fn extraction_is_offered_with_a_notation_and_its_first_find() {
        let question = read("We played judge([0,0],[1,0],[0,1],[1,1],[0,2]) today.\n");
        assert!(question.ends_with("`0 3 1 4 2` of 0 to 8, give --extract --notation moves"), "{question}");
    }
}
