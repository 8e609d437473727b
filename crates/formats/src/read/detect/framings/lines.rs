//! Trying a sample as a board or a move list to each line.

use std::borrow::Cow;

use tictally_rules::errors::{Diagnosis, Problem, Setting, SettingValue};
use tictally_rules::notation::{Coding, RawRecord};
use tictally_rules::syntax::text::bare;

use crate::read::detect::candidate::Candidate;
use crate::read::detect::codings::guess::Spelling;
use crate::read::detect::codings::guess_coding;
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::Sample;
use crate::read::detect::speech::Name;
use crate::read::options::Notation;
use crate::read::records::{Framing, Next};

/// The sample below `preamble` with each frame of `framing` as a whole record.
pub fn read_whole(sample: Sample, framing: Framing, preamble: &Preamble, wanted: Option<Notation>) -> Candidate {
    let split = |text| {
        let mut record = RawRecord::default();
        framing.split(text, &mut record).map(|()| record.fields).unwrap_or_default()
    };
    let rows = sample.rows(preamble.length, &framing, split);
    let mut guess =
        guess_coding(&rows.iter().map(|row| row.fields.clone()).collect::<Vec<_>>(), wanted, sample.options);
    let options = sample.options;
    let may_be_series =
        options.header.is_none() && !options.is_typed && !options.names_moves() && preamble.header.is_none();
    if let [first, second, ..] = &rows[..]
        && may_be_series
        && first.text == b"0"
        && second.text.contains(&b' ')
    {
        let header = |answer| Setting::new("header", SettingValue::Answer(answer));
        let question = Diagnosis::new(Problem::Ambiguous, "its first line is `0`, as the header of a pandas series is");
        guess.needs =
            Some(question.offer("if it is one, give", header(true)).offer("if it is a game, give", header(false)));
    }
    let title = preamble.header.as_ref().or(preamble.titles.last()).map(|title| String::from_utf8_lossy(bare(title)));
    let is_one_word = |title: &Cow<str>| {
        title.starts_with(char::is_alphabetic) && title.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let name = match (Name::of_whole(sample.options), title.filter(is_one_word)) {
        // A word above bare digits is the header of their column.
        (Name::Whole, Some(title)) if guess.spelling == Spelling::Plain && !guess.is_boards() => Name::of(&title),
        (name, _) => name,
    };
    Candidate::new(sample, framing, preamble, &rows, guess, name)
}

/// What `read` makes of the sample: below a contest's count if that stands above boards, and else below `preamble`.
pub fn below_count(sample: Sample, preamble: &Preamble, read: fn(Sample, &Preamble) -> Candidate) -> Candidate {
    let whole = read(sample, preamble);
    let Some(preamble) = Preamble::of_titles(sample).and_count(sample) else { return whole };
    let below = read(sample, &preamble);
    let Coding::Cells(coding) = below.guess.coding else { return whole };

    // `120` may be the top row of a grid, and `1201` above 30 boards is one that was cut.
    let is_first_row = whole.guess.is_boards() && whole.guess.share() >= below.guess.share();
    let count = preamble.count.unwrap_or(0);
    let records = below.guess.results.len();
    let is_too_high = sample.next == Next::Nothing && records < sample.most && count > records as u64;
    let is_cut_board = is_too_high && count.to_string().bytes().all(|digit| coding.role(&[digit]).is_some());
    if below.guess.fits_most() && !is_first_row && !is_cut_board { below } else { whole }
}

pub fn read_as_lines(sample: Sample, preamble: &Preamble) -> Candidate {
    let wanted = sample.options.wanted_notation();
    // A board never wraps, so the framing of move lists serves to try both.
    let lists = read_whole(sample, Framing::MoveList, preamble, wanted);
    let first = sample.frames(preamble.length, &Framing::MoveList).next();
    let is_endless = first.is_some_and(|(frame, _)| frame.is_fatal());
    let may_be_boards = lists.guess.is_boards() || (wanted.is_none() && !lists.guess.fits_most());
    if is_endless || !may_be_boards {
        return lists;
    }
    let framing = |candidate: &Candidate| Framing::Line { spaces_are_cells: candidate.guess.has_space_cells() };
    let may_wrap = sample.text[preamble.length..].iter().take(1 << 12).any(|byte| b"[({,".contains(byte));
    let may_differ = lists.guess.share() < 1.0 || may_wrap || !lists.guess.is_boards();
    let mut boards =
        if may_differ { read_whole(sample, framing(&lists), preamble, Some(Notation::Boards)) } else { lists.clone() };
    boards.framing = framing(&boards);
    if lists.guess.is_boards() || boards.guess.read() > lists.guess.spelled() { boards } else { lists }
}
