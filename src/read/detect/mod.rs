//! Choosing a framing and a notation from the start of a text.
//!
//! Each framing is tried on the sample with the real parser, in a fixed order, and the first that
//! fits most records is taken. A fit is never demanded of all of them: a damaged record must come
//! out as an error with its place, and must not tip the choice to another reading.

mod cells;
mod coding;
mod columns;
mod first_record;
mod fits;
mod grid;
mod headings;
mod json;
mod moves;
mod names;
mod sheet;
mod table;

pub use coding::guess_coding;

use self::coding::Guess;
use self::first_record::{below_a_count, choose_without_loss};
use self::grid::{read_as_grid, refuse_padded_grids};
use self::headings::Preamble;
use super::framing::{Frame, Framing, Next};
use super::input::{Format, Malformed, Notation, ReadOptions};
use super::layout::{Body, Layout, TextLayout, is_remark};
use super::notation::Record;
use super::text::{self, first_line, lines};

/// The most records that detection looks at.
const SAMPLE_RECORDS: usize = 1000;

/// The start of a text, or all of it.
#[derive(Clone, Copy)]
struct Sample<'a> {
    text: &'a [u8],
    next: Next,
    options: &'a ReadOptions,
}

impl<'a> Sample<'a> {
    fn after(self, start: usize) -> Self {
        Self { text: &self.text[start..], ..self }
    }

    /// The text of the first records, with nothing for one that is broken.
    fn frames(self, framing: &Framing) -> impl Iterator<Item = Option<&'a [u8]>> {
        let is_cut_anywhere = self.next == Next::Unread && framing.is_made_of_lines();
        let mut rest =
            if is_cut_anywhere { &self.text[..text::line_start(self.text, self.text.len())] } else { self.text };
        let next_frame = move || {
            rest.first()?;
            let (frame, length) = match framing.is_made_of_lines().then(|| first_line(rest)) {
                Some((line, length)) if is_remark(line.trim_ascii()) => (Frame::PassedOver, length),
                _ => framing.frame(rest, self.next)?,
            };
            rest = &rest[length..];
            Some(frame)
        };
        let records = std::iter::from_fn(next_frame).filter_map(|frame| match frame {
            Frame::Record(text) => Some(Some(text)),
            Frame::Broken(_) => Some(None),
            Frame::Blank | Frame::PassedOver => None,
        });
        records.take(SAMPLE_RECORDS)
    }

    /// The sample under `framing`, in the notation that fits it best.
    fn read_as(self, framing: Framing, preamble: &Preamble, wanted: Option<Notation>) -> Candidate {
        let fields = |text: Option<&'a [u8]>| {
            let mut record = Record::default();
            text.and_then(|text| framing.split(text, &mut record).ok()).map(|()| record.fields).unwrap_or_default()
        };
        let records: Vec<_> = self.after(preamble.length).frames(&framing).map(fields).collect();
        Candidate { guess: guess_coding(&records, wanted, self.options), framing, preamble: preamble.clone() }
    }
}

/// One way to read the sample.
struct Candidate {
    framing: Framing,
    guess: Guess,
    preamble: Preamble,
}

/// The layout of the text that starts with `head`, and the offset of its first record.
pub fn text_layout(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<(Layout, usize), String> {
    refuse_binary(head)?;
    let sample = Sample { text: head, next: if is_whole { Next::Nothing } else { Next::Unread }, options };
    let (Candidate { framing, guess, preamble }, announced) = match below_a_count(sample) {
        Some((candidate, count)) => (candidate, Some(count)),
        None => (choose_without_loss(sample)?, None),
    };
    if options.label.is_some() && !framing.has_label() {
        return Err("--label needs a table or JSON objects, and this has neither: drop it".into());
    }
    let coding = guess.settled()?;
    let notes = preamble.describe(announced).into_iter().chain(guess.notes).collect();
    let passes_remarks = options.malformed != Malformed::Invalid || !framing.has_a_record_a_line();
    let headings = if passes_remarks || preamble.header.is_some() { preamble.recurring() } else { Vec::new() };
    let body = Body::Text(TextLayout { framing, coding, headings, passes_remarks });
    Ok((Layout { body, malformed: options.malformed, layers: Vec::new(), notes, announced }, preamble.length))
}

fn refuse_binary(head: &[u8]) -> Result<(), String> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !b"\t\n\r\x1b".contains(byte)).count();
    match start {
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]
            if controls >= start.len() / 3 && start.is_ascii() =>
        {
            Err("this looks like UTF-16 with no byte-order mark: convert it with iconv -f UTF-16LE -t UTF-8".into())
        }
        _ if controls > 2 + start.len() / 50 => {
            Err("this is binary data of no known kind: give text, or a .npy file, plain or under gzip or zstd".into())
        }
        _ => Ok(()),
    }
}

fn choose(sample: Sample) -> Result<Candidate, String> {
    let options = sample.options;
    let titles = Preamble::of_titles(sample);
    // Where each line must get a verdict, a title cannot be told from a bad answer.
    let above_lines =
        if options.malformed == Malformed::Invalid { Preamble::of_forced_header(sample) } else { titles.clone() };
    let as_lines = |wanted| read_as_lines(sample, &above_lines, wanted);
    let first = sample.text[titles.length..].trim_ascii_start();
    let first = first.strip_prefix(text::BYTE_ORDER_MARK).unwrap_or(first);
    let no_table = || "no column of this table holds boards or moves: pick them with --columns".to_string();
    match options.format {
        Some(Format::Grid) => return Ok(read_as_grid(sample, &titles)),
        Some(Format::Line | Format::Moves) => return Ok(as_lines(options.wanted_notation())),
        Some(Format::Table) => return table::read_as_table(sample).ok_or_else(no_table)?.reading,
        Some(_) => return json::read_as_json(sample, &above_lines),
        None if first.starts_with(b"{") || is_mostly_objects(sample) => {
            return json::read_as_json(sample, &above_lines);
        }
        None => refuse_padded_grids(sample.after(titles.length))?,
    }
    if first.starts_with(b"[")
        && let Some(array) = json::read_as_array(sample, &titles)?
    {
        return Ok(array);
    }
    let names_columns = options.columns.is_some() || options.label.is_some();
    let grid = (!names_columns && options.notation != Some(Notation::Moves)).then(|| read_as_grid(sample, &titles));
    let grid = match grid {
        Some(grid) if grid.guess.fits_most() => return Ok(grid),
        other => other,
    };
    let table = match table::read_as_table(sample) {
        Some(table) if table.is_evident && (names_columns || !table.fits_few()) => return table.reading,
        other => other,
    };
    let lines = as_lines(options.wanted_notation());
    if lines.guess.fits_most() && !names_columns {
        return Ok(lines);
    }
    let json =
        (first.starts_with(b"[") || lines_start_objects(sample)).then(|| json::read_as_json(sample, &above_lines));
    match (table, json) {
        (_, Some(Ok(json))) if json.guess.fits_most() => Ok(json),
        (Some(table), _)
            if table
                .reading
                .as_ref()
                .map_or(table.is_evident || lines.guess.fit == 0, |it| it.guess.fit >= lines.guess.fit) =>
        {
            table.reading
        }
        _ if names_columns && options.label.is_none() => Err(no_table()),
        (_, json) => nearest_miss(sample, lines, grid, json.and_then(Result::ok)),
    }
}

fn is_mostly_objects(sample: Sample) -> bool {
    let start: Vec<_> = lines(sample.text).filter(|line| !text::is_blank(line)).take(SAMPLE_RECORDS).collect();
    let objects = start.iter().filter(|line| line.starts_with(b"{\"") && line.trim_ascii_end().ends_with(b"}")).count();
    objects > 0 && 2 * objects >= start.len() && !sample.text.trim_ascii_start().starts_with(b"[")
}

fn lines_start_objects(sample: Sample) -> bool {
    lines(sample.text).take(SAMPLE_RECORDS).any(|line| line.starts_with(b"{"))
}

/// When most records fit nothing, the reading under which the errors will make most sense.
fn nearest_miss(
    sample: Sample,
    lines: Candidate,
    grid: Option<Candidate>,
    json: Option<Candidate>,
) -> Result<Candidate, String> {
    if lines.guess.records == 0 && lines.preamble.has_prose() && sample.options.header.is_none() {
        // Nothing but words is no empty corpus: have the parser show the first line.
        return Ok(read_as_lines(sample, &Preamble::default(), sample.options.wanted_notation()));
    }
    let looks_drawn = |line: &[u8]| {
        let bars = text::count(line, b'|') + text::count(line, 0xE2);
        (2..=4).contains(&bars)
            || text::chars(line).count() == 3
            || (line.starts_with(b"[ ") && !line.iter().any(u8::is_ascii_digit))
    };
    let first = text::lines(&sample.text[lines.preamble.length..]).find(|line| !text::is_blank(line));
    let is_drawn = first.is_some_and(looks_drawn) && lines.guess.fit == 0;
    let others =
        grid.into_iter().chain(json).filter(|it| it.guess.fit > lines.guess.fit || (is_drawn && it.guess.is_boards()));
    Ok(others.max_by_key(|it| it.guess.fit).unwrap_or(lines))
}

/// The sample as a board or a move list to each line.
fn read_as_lines(sample: Sample, preamble: &Preamble, wanted: Option<Notation>) -> Candidate {
    // A board never wraps, so the framing of move lists serves to try both.
    let mut candidate = sample.read_as(Framing::MoveList, preamble, wanted);
    let starts_with_endless_list = sample.after(preamble.length).frames(&Framing::MoveList).next() == Some(None);
    if !starts_with_endless_list && (candidate.guess.is_boards() || (wanted.is_none() && !candidate.guess.fits_most()))
    {
        let mut boards = sample.read_as(Framing::Line { spaces_are_cells: false }, preamble, Some(Notation::Boards));
        boards.framing = Framing::Line { spaces_are_cells: boards.guess.has_space_cells() };
        if candidate.guess.is_boards() || boards.guess.fit > candidate.guess.fit {
            candidate = boards;
        }
    }
    candidate
}
