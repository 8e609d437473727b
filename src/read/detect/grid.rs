//! Trying a sample as grids, whose rules and blank lines can look like rows.

use super::headings::Preamble;
use super::{Candidate, SAMPLE_RECORDS, Sample};
use crate::read::framing::{Framing, Grid};
use crate::read::input::Notation;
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
