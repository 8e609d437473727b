//! Trying a sample as grids, whose rules, padding and blank lines can look like rows.

use tictally_rules::notation::drawing::{is_column_labels, is_rule};
use tictally_rules::syntax::text::{self, is_blank, lines};

use super::lines::read_whole;
use crate::read::detect::candidate::Candidate;
use crate::read::detect::preamble::Preamble;
use crate::read::detect::sample::Sample;
use crate::read::options::Notation;
use crate::read::records::grid::{MARKDOWN, OUTLINES};
use crate::read::records::grid_lines::{is_caption, is_spacer, is_underlined};
use crate::read::records::{Framing, Grid};

/// The lines that show which ways of drawing are worth trying.
const LINES_SEARCHED: usize = 1000;
/// Captions, labels and padding come with every grid, so fewer lines show those.
const LINES_OF_DECORATION: usize = 120;
/// A way of drawing that explains none of the first so many grids is tried no further.
const SCREENED_GRIDS: usize = 24;

/// The way of drawing that explains most of the sample.
pub fn read_as_grid(sample: Sample, preamble: &Preamble) -> Candidate {
    let start: Vec<_> = lines(&sample.text[preamble.length..]).take(LINES_SEARCHED).collect();
    let read = |grid| {
        let read = |most| read_whole(Sample { most, ..sample }, Framing::Grid(grid), preamble, Some(Notation::Boards));
        let screened = read(SCREENED_GRIDS);
        if screened.guess.spelled() == 0 { screened } else { read(sample.most) }
    };
    let has_marks = |line: &[u8]| line.iter().any(u8::is_ascii_alphanumeric);
    let dash_rows = start.iter().any(|line| {
        line.contains(&b'-') && has_marks(line) && !line.iter().any(u8::is_ascii_digit) && !is_caption(line)
    });
    let count = |is_wanted: &dyn Fn(&[u8]) -> bool| {
        start.iter().take(LINES_OF_DECORATION).filter(|line| is_wanted(line)).count()
    };
    let captions = count(&is_caption);
    let rows = count(&|line| !is_blank(line));
    let captions = captions > 0 && captions < rows && 20 * captions >= rows && !sample.grades_each_line();
    let mut grid = Grid { dash_rows, captions, ..Grid::default() };
    let mut best = read(grid);
    // Each change is kept if it explains more. Some explain lines that would vanish otherwise, and win ties too.
    let mut try_change = |is_possible: bool, wins_ties: bool, change: &dyn Fn(Grid) -> Grid| {
        let Some(other) = is_possible.then(|| read(change(grid))) else { return };
        let share = best.guess.share();
        let other_share = other.guess.share();
        let is_bare_blank = change(grid).space_rows && !grid.space_rows && !other.guess.has_space_cells();
        let is_tie = other_share > 0.0 && other_share + 0.1 >= share;
        if other_share > share || (wins_ties && is_tie && !is_bare_blank) {
            grid = change(grid);
            best = other;
        }
    };

    let has_columns = count(&is_column_labels) > 0;
    let has_rows = count(&|line| {
        matches!(line.trim_ascii_start(), [b'|', b' ', b'2' | b'b' | b'B', ..] | [b'2' | b'b' | b'B', ..])
    }) > 0;
    for (column_labels, row_labels) in [(true, false), (false, true), (true, true)] {
        let is_possible = (has_columns || !column_labels) && (has_rows || !row_labels);
        try_change(is_possible, false, &|grid| Grid { column_labels, row_labels, ..grid });
    }
    let is_padded = count(&is_spacer) > 0 || count(&is_underlined) > 0;
    for outline in OUTLINES.into_iter().rev() {
        try_change(is_padded, true, &|grid| Grid { outline: Some(outline), ..grid });
    }
    let is_markdown = count(&|line| line.starts_with(b"|") && is_rule(line, false)) > 0;
    for outline in MARKDOWN {
        try_change(is_markdown, false, &|grid| Grid { outline: Some(outline), ..grid });
    }
    let has_dashes = start.iter().any(|line| !has_marks(line) && text::count(line, b'-') == 3);
    try_change(has_dashes, false, &|grid| Grid { dash_rows: !dash_rows, ..grid });
    let has_bare_rows = start.iter().any(|line| line.len() <= 3 && has_marks(line));
    try_change(has_bare_rows && start.contains(&&b"   "[..]), true, &|grid| Grid { space_rows: true, ..grid });
    let is_double_spaced = start.len() > 4 && start.windows(2).all(|pair| is_blank(pair[0]) || is_blank(pair[1]));
    try_change(is_double_spaced, false, &|grid| Grid { double_spaced: true, ..grid });

    let is_bare = start.iter().all(|line| line.len() <= 3) && !start.contains(&&b"   "[..]);
    best.framing =
        Framing::Grid(Grid { space_rows: grid.space_rows || (is_bare && best.guess.has_space_cells()), ..grid });
    best
}
