//! Trying a sample as grids, whose rules and blank lines can look like rows.

use super::headings::Preamble;
use super::{Candidate, SAMPLE_RECORDS, Sample};
use crate::read::framing::{Framing, Grid};
use crate::read::input::Notation;
use crate::read::notation::cell_spelling::is_rule;
use crate::read::text::{self, lines};

pub(super) fn read_as_grid(sample: Sample, preamble: &Preamble) -> Candidate {
    let start: Vec<_> = lines(&sample.text[preamble.length..]).take(SAMPLE_RECORDS).collect();
    let has_marks = |line: &[u8]| line.iter().any(u8::is_ascii_alphanumeric);
    let dash_rows =
        start.iter().any(|line| has_marks(line) && line.contains(&b'-') && !line.iter().any(u8::is_ascii_digit));
    let usual = Grid { dash_rows, ..Grid::default() };
    let mut others = vec![];
    if start.iter().any(|line| text::count(line, b'-') == 3 && !has_marks(line)) {
        others.push(Grid { dash_rows: !dash_rows, ..usual });
    }
    if start.contains(&&b"   "[..]) {
        others.push(Grid { space_rows: true, ..usual });
    }
    if start.len() > 4 && start.windows(2).all(|pair| text::is_blank(pair[0]) || text::is_blank(pair[1])) {
        others.push(Grid { double_spaced: true, ..usual });
    }
    let read = |grid| sample.read_as(Framing::Grid(grid), preamble, Some(Notation::Boards));
    let mut best = read(usual);
    for other in others.into_iter().map(read) {
        // Rows of three spaces are rows whenever they fit as well: an empty board would vanish otherwise.
        let wins_ties =
            matches!(other.framing, Framing::Grid(Grid { space_rows: true, .. })) && other.guess.has_space_cells();
        if other.guess.share() > best.guess.share() || (wins_ties && other.guess.share() == best.guess.share()) {
            best = other;
        }
    }
    if let Framing::Grid(grid) = &mut best.framing {
        let is_bare = start.iter().all(|line| line.len() <= 3);
        grid.space_rows |= is_bare && best.guess.has_space_cells() && !start.contains(&&b"   "[..]);
    }
    best
}

/// Refuses the drawings whose padding would read as empty cells, and so make three boards of one.
pub(super) fn refuse_padded_grids(sample: Sample) -> Result<(), String> {
    let drawn = lines(sample.text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let start: Vec<_> = drawn.skip_while(|line| is_rule(line, true) && !line.starts_with(b"_")).take(7).collect();
    let is_spacer = |line: &[u8]| text::words(line).all(|word| word == b"|" || word == "│".as_bytes());
    let is_underlined = |line: &[u8]| matches!(line, [b'_', _, b'_', b'|', b'_', _, b'_', b'|', b'_', _, b'_']);
    let kind = |line: &&[u8]| {
        if is_spacer(line) {
            ' '
        } else if is_rule(line, true) {
            '-'
        } else {
            'X'
        }
    };
    let outline: String = start.iter().map(kind).collect();
    // An empty row looks like a spacer.
    let is_like = |padded: &str| {
        outline.len() == 7 && outline.chars().zip(padded.chars()).all(|(a, b)| a == b || (a, b) == (' ', 'X'))
    };
    match start[..] {
        _ if is_like(" X - X ") || is_like(" X- X- ") => {
            Err("the rows of this grid seem to have spacer lines between them: remove those, \
                 or give --format grid if every three lines are a board"
                .into())
        }
        [top, middle, _, ..] if is_underlined(top) && is_underlined(middle) => {
            Err("the cells of this grid seem to be underlined: replace each `_` with a space, \
                 or give --format line if every line is a board"
                .into())
        }
        _ => Ok(()),
    }
}
