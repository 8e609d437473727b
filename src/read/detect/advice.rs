//! The readings that are never taken unprompted, tried so that a message can name them.

use super::candidate::Candidate;
use super::extract::read_as_prose;
use super::headings::Preamble;
use super::names::Hint;
use super::rank::MOST_CHOICES;
use super::sample::Sample;
use super::sheet::Sheet;
use super::spec::spell_columns;
use super::{json, move_rows, table};
use crate::diagnosis::{Remedy, Setting};
use crate::read::framing::{Columns, Next};
use crate::read::notation::extract::Finder;
use crate::read::options::{Format, ReadOptions};
use crate::read::text::has_word;

/// How much of the sample is searched for records amid prose.
const PROSE_BYTES: usize = 1 << 14;

/// The ways to read a sample that none of `candidates` explains.
pub fn remedies(sample: Sample, candidates: &[Candidate]) -> Vec<Remedy> {
    let is_offered = |candidate: &&Candidate| {
        candidate.hint == Hint::Weak
            && candidate.spec.is_some()
            && candidate.guess.share() > 0.9
            && candidate.guess.most_moves > 1
            && 10 * candidate.guess.illegal() <= candidate.guess.read()
    };
    let weak: Vec<_> = candidates.iter().filter(is_offered).take(MOST_CHOICES).map(Candidate::choice).collect();
    let weak = (!weak.is_empty()).then(|| Remedy { advice: "if those numbers are games, give".into(), choices: weak });
    [move_rows(sample, false), extraction(sample), weak].into_iter().flatten().collect()
}

/// The settings that make legal games of the rows, if any do. Most of them may have to be finished.
pub fn move_rows(sample: Sample, must_finish: bool) -> Option<Remedy> {
    let options = ReadOptions { format: Some(Format::MoveRows), ..sample.options.clone() };
    let (is_asked, sample) = (sample.options.has_move_rows(), Sample { options: &options, most: 200, ..sample });
    let makes_games = |candidate: &Candidate| {
        let is_legal = candidate.guess.share() > 0.9 && 10 * candidate.guess.illegal() <= candidate.guess.read();
        is_legal
            && candidate.guess.most_moves > 2
            && (!must_finish || 2 * candidate.guess.finished() > candidate.guess.read())
    };
    let setting = |sheet: Sheet| {
        let repeats = |&column: &usize| {
            2 * sheet.values(column).zip(sheet.values(column).skip(1)).filter(|(a, b)| a == b).count()
                >= sheet.rows.len()
        };
        let mut games = (0..sheet.width().min(8)).filter(repeats).map(Some).chain([None]);
        games.find(|&game| move_rows::candidates(&sheet, game).is_ok_and(|found| found.iter().any(makes_games))).map(
            |game| match game {
                Some(game) => Setting::text("game", spell_columns(&sheet.names, &Columns::Fixed(vec![game]))),
                None => Setting::text("format", Format::MoveRows),
            },
        )
    };
    let titles = Preamble::of_titles(sample);
    let found = match json::holds_objects(sample, &titles) {
        _ if is_asked => None,
        true => json::shapes(sample, &titles)
            .pop()
            .and_then(|(shape, preamble)| setting(json::sheet(sample, shape, &preamble))),
        false => table::sheets(sample).find_map(setting),
    };
    found.map(|setting| Remedy { advice: "if each row is one move, give".into(), choices: vec![vec![setting]] })
}

pub fn extraction(sample: Sample) -> Option<Remedy> {
    let start = Sample { text: &sample.text[..sample.text.len().min(PROSE_BYTES)], next: Next::Nothing, ..sample };
    let finder = Finder { boards: true, moves: true, bare_lists: true, cells: sample.options.cells };
    let is_in_string = || {
        start
            .text
            .split(|&byte| byte == b'"')
            .any(|text| has_word(text) && text.contains(&b' ') && finder.last(&[text]).is_some())
    };
    let is_found = !sample.options.extract
        && has_word(start.text)
        && (read_as_prose(start).guess.read() > 0 || (start.text.contains(&b'"') && is_in_string()));
    is_found.then(|| Remedy {
        advice: "take the games out of the text around them with".into(),
        choices: vec![vec![Setting::on("extract")]],
    })
}
