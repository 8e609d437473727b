//! Second looks at where the records start: lower for a count, higher for a record that passed for a heading.

use super::headings::Preamble;
use super::names::{self, Hint};
use super::{Candidate, SAMPLE_RECORDS, Sample, choose};
use crate::game::Board;
use crate::read::framing::Framing;
use crate::read::layout::is_remark;
use crate::read::notation::Record;
use crate::read::text::{self, bare, first_line, lines, shown};

/// The boards below a contest file's leading count, and that count.
pub(super) fn below_a_count(sample: Sample) -> Option<(Candidate, u64)> {
    let above = Preamble::of_titles(sample);
    let line = lines(&sample.text[above.length..]).map(<[u8]>::trim_ascii).find(|line| !line.is_empty())?;
    let is_count = matches!(line, [b'1'..=b'9', ..]) && line.len() < 9 && sample.options.header.is_none();
    let count = str::from_utf8(line).ok().filter(|_| is_count)?.parse().ok()?;
    let start = text::offset_in(sample.text, line);
    let start = start + first_line(&sample.text[start..]).1;
    let mut below = choose(sample.after(start)).ok()?;
    // `48` is also a game, and `120` may be the top row of a grid.
    let is_row = || {
        line.len() == 3
            && choose(sample).is_ok_and(|it| it.guess.is_boards() && it.guess.share() >= below.guess.share())
    };
    if !below.guess.is_boards() || !below.guess.fits_most() || is_row() {
        return None;
    }
    below.preamble.length += start;
    below.preamble.titles.extend(above.titles);
    Some((below, count))
}

/// The best reading, taken again from further up if it passed over a line that turns out to be a record.
pub(super) fn choose_without_loss(sample: Sample) -> Result<Candidate, String> {
    let candidate = choose(sample)?;
    let (above, below) = sample.text.split_at(candidate.preamble.length);
    let is_whole_record = |line: &[u8]| {
        let mut record = Record::default();
        let is_read =
            candidate.framing.split(line, &mut record).and_then(|()| candidate.guess.coding.read(&mut record)).is_ok();
        // Names such as `0,1,2` or `a1,a2,a3` read as a move to each column.
        let is_labelled_game = candidate.preamble.header.is_none()
            && (record.moves.len() > 1 || record.others.iter().any(|field| names::is_result(bare(field))));
        is_read
            && record.board != Board::default()
            && (record.moves.is_empty() || record.fields.len() == 1 || is_labelled_game)
    };
    let is_end_of_record = |line: &[u8]| {
        let ends_in_it = |other: &[u8]| other.trim_ascii().strip_suffix(line).is_some_and(|rest| rest.len() > 3);
        candidate.preamble.header.is_none() && lines(below).take(SAMPLE_RECORDS).any(ends_in_it)
    };
    let is_record = |line: &&[u8]| {
        let trimmed = line.trim_ascii();
        trimmed.len() > 1 && !is_remark(trimmed) && (is_whole_record(line) || is_end_of_record(trimmed))
    };
    let Some(lost) = lines(above).find(is_record).filter(|_| sample.options.header.is_none()) else {
        return refuse_unused_header(sample, &candidate).map(|()| candidate);
    };
    let (start, options) = (text::offset_in(sample.text, lost), sample.options.clone().header(false));
    let mut again = choose(Sample { options: &options, ..sample.after(start) })?;
    again.preamble.length += start;
    again.preamble.titles.splice(..0, Preamble::while_lines(&above[..start], |_| true).titles);
    Ok(again)
}

/// Fails if moves stand below a title such as `id,moves` that names more columns than were found beside them,
/// since an id or a label has then been taken for a move.
fn refuse_unused_header(sample: Sample, candidate: &Candidate) -> Result<(), String> {
    let Candidate { framing, guess, preamble } = candidate;
    let beside = match framing {
        _ if preamble.header.is_some() || guess.is_boards() || sample.options.columns.is_some() => return Ok(()),
        Framing::Table(table) => table.width - table.columns.len(),
        Framing::MoveList if sample.options.format.is_none() => 0,
        _ => return Ok(()),
    };
    let Some(title) = preamble.titles.last().filter(|title| !is_remark(title)) else { return Ok(()) };
    let first = lines(&sample.text[preamble.length..]).find(|line| !text::is_blank(line)).unwrap_or_default();
    let names_more = |delimiter: &u8| {
        let names: Vec<_> = title.split(|byte| byte == delimiter).map(|it| String::from_utf8_lossy(bare(it))).collect();
        let is_header =
            names.iter().all(|name| !name.contains(' ')) && names.iter().any(|it| names::hint(it) != Hint::Nothing);
        is_header && first.contains(delimiter) && names.len() > beside + 1
    };
    if !b",;|\t".iter().any(names_more) {
        return Ok(());
    }
    Err(format!("no column under {} holds boards or moves: quote each list, or pick one with --columns", shown(title)))
}
