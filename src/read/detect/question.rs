//! The question that stops a run: what the input holds, and each whole reading of it with what that assumes.

use super::candidate::{Candidate, Find, Found};
use super::codings::guess::Guess;
use super::sample::Sample;
use super::speech::{self, Name, Voice};
use crate::diagnosis::{Diagnosis, Problem, Remedy, Setting};
use crate::read::options::{Format, Notation, ReadOptions};
use crate::read::syntax::text::{has_word, lines, shown};

pub const MOST_OFFERS: usize = 8;
const MOST_COLUMNS_SHOWN: usize = 16;
/// No game ends sooner. A log or a page with no list so long is hardly one of games.
const SHORTEST_GAME: usize = 5;

/// Which of several readings is meant.
pub fn among(found: &Found, cause: &str) -> Diagnosis {
    let mut remedies = readings(found);
    remedies.truncate(MOST_OFFERS);
    Diagnosis { remedies, ..Diagnosis::new(Problem::Ambiguous, format!("{cause}{}", columns(found))) }
}

/// How to read an input in which nothing speaks for itself.
pub fn about(sample: Sample, find: Find, found: &Found) -> Diagnosis {
    let is_move = |candidate: &Candidate| {
        candidate.voice == Voice::Silent && speech::is_one_move(&candidate.guess, candidate.name)
    };
    let has_single_moves = found.candidates.iter().any(is_move);
    let mut remedies = logs(sample, find, if has_single_moves { 2 } else { SHORTEST_GAME });
    remedies.splice(..0, readings(found));
    if remedies.is_empty() {
        remedies
            .extend([Notation::Boards, Notation::Moves].into_iter().filter_map(|kind| extraction(sample, find, kind)));
    }
    remedies.truncate(MOST_OFFERS);

    let whole =
        found.candidates.iter().find(|candidate| candidate.name == Name::Whole && candidate.voice == Voice::Silent);
    let doubt = whole.and_then(|whole| speech::doubt_about_digits(&whole.guess, sample.options));
    let cause = match doubt {
        Some(doubt) => doubt.into(),
        None if has_single_moves => format!("no record holds two moves, so each may be one move{}", columns(found)),
        None if found.columns.is_empty() => {
            format!("no games were found in this input, which starts with {}", shown(sample.first_line().trim_ascii()))
        }
        None => format!("no games were found that speak for themselves{}", columns(found)),
    };
    let is_settled_by_flags = !remedies.is_empty();
    let question = Diagnosis { remedies, ..Diagnosis::new(Problem::NoRecords, cause) };
    if is_settled_by_flags {
        question
    } else {
        question.advise("see the recipes and flags for other spellings in docs/formats.md")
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

/// An offer for each different reading that parses, those that speak first.
fn readings(found: &Found) -> Vec<Remedy> {
    let mut offered: Vec<&Candidate> = Vec::new();
    let speaking = found.candidates.iter().filter(|candidate| candidate.voice > Voice::Silent);
    let silent =
        found.candidates.iter().filter(|candidate| candidate.voice == Voice::Silent && is_worth_offering(candidate));
    for candidate in speaking.chain(silent) {
        let is_split_otherwise = |other: &&Candidate| {
            other.dialect() != candidate.dialect() && other.guess.results == candidate.guess.results
        };
        if !offered.iter().any(is_split_otherwise) {
            offered.push(candidate);
        }
    }
    offered.into_iter().map(offer).collect()
}

/// Nearly every column of small numbers parses, as games of a move or two.
fn is_worth_offering(candidate: &Candidate) -> bool {
    let Candidate { guess, name, .. } = candidate;
    let is_alone = matches!(name, Name::Whole | Name::Listed | Name::Given);
    let is_numbers = guess.are_numbers && guess.most_moves <= 2;
    let is_telling = guess.is_boards() || (guess.most_moves > 1 && !is_numbers);
    guess.is_sound() && (is_alone || is_telling)
}

fn offer(candidate: &Candidate) -> Remedy {
    let mut choice = candidate.choice();
    let record = if candidate.guess.coding.row_parts().is_some() {
        "one move"
    } else if candidate.guess.is_boards() {
        "a board"
    } else if speech::is_one_move(&candidate.guess, Name::Given) {
        choice.extend(Some(Setting::text("notation", Notation::Moves)).filter(|notation| !choice.contains(notation)));
        "a whole game of one move"
    } else {
        "a whole game"
    };
    let assumption = match &candidate.spec {
        None => format!("each record, such as {}, is {record}", candidate.example),
        Some(spec) if candidate.columns.len() > 1 || spec.parse::<usize>().is_ok() => {
            format!("{} is {record}", candidate.example)
        }
        Some(spec) => format!("{} is {record}", shown(spec.as_bytes())),
    };
    Remedy { advice: format!("if {assumption}, give"), choices: vec![choice] }
}

/// The readings under other `options`, which are never taken unasked.
fn tried(sample: Sample, find: Find, options: ReadOptions) -> Vec<Candidate> {
    if options == *sample.options || options.check().is_err() {
        return Vec::new();
    }
    let mut found = find(Sample { options: &options, is_for_advice: true, ..sample }).candidates;
    found.retain(|candidate| candidate.guess.is_sound() && candidate.guess.read() > 0);
    found
}

/// An offer for each way to join the rows into games, of which one has the `fewest` moves or more.
fn logs(sample: Sample, find: Find, fewest: usize) -> Vec<Remedy> {
    if sample.options.has_move_rows() {
        return Vec::new();
    }
    let are_games = |guess: &Guess| (fewest..=9).contains(&guess.most_moves) && 2 * guess.illegal() <= guess.read();
    let mut logs = tried(sample, find, sample.options.clone().format(Format::MoveRows));
    logs.retain(|log| are_games(&log.guess));
    let offer = |log: Candidate| {
        let mut choice = log.row_settings.clone();
        let assumption = match choice.first() {
            Some(Setting { name: "game", .. }) => "each row is one move, and this column tells its game",
            Some(_) => "each row is one move, and this column counts a game's moves",
            None => "each row is one move, and only a blank line ends a game",
        };
        if choice.is_empty() {
            choice.push(Setting::text("format", Format::MoveRows));
        }
        if log.voice == Voice::Silent {
            choice.extend(log.choice());
        }
        Remedy { advice: format!("if {assumption}, give"), choices: vec![choice] }
    };
    logs.into_iter().map(offer).collect()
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
        guess.lists.iter().find(|list| list.len() >= SHORTEST_GAME)?;
        let cells: Vec<_> = guess.lists.iter().find(|list| !list.is_empty())?.iter().map(u8::to_string).collect();
        format!("whole games, of which the first plays the cells `{}` of 0 to 8", cells.join(" "))
    };
    let choice = vec![Setting::on("extract"), Setting::text("notation", kind)];
    Some(Remedy { advice: format!("if the text holds {first}, give"), choices: vec![choice] })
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
        assert_eq!(offers("0,3,1,4,2,won\n4,0,open\n8,0,7,1,6,won\n4,2,0,open\n"), [""; 0]);
    }

    #[test]
    fn a_log_is_offered_with_its_ids() {
        assert_eq!(offers("g,cell\n1,0\n1,3\n1,1\n1,4\n1,2\n2,4\n2,0\n")[0], "--game g");
    }

    #[test]
    fn extraction_is_offered_with_a_notation_and_its_first_find() {
        let question = read("We played [0,0],[1,0],[0,1],[1,1],[0,2] today.\n");
        assert!(question.ends_with("`0 3 1 4 2` of 0 to 8, give --extract --notation moves"), "{question}");
    }
}
