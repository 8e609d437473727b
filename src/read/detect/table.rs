//! Trying a sample as a table: its delimiter, its header and the width of its rows.

use super::columns;
use super::fits::Fit;
use super::headings::{Preamble, is_header, is_title};
use super::names::{self, Hint};
use super::sheet::Sheet;
use super::{Candidate, Sample};
use crate::read::framing::{Framing, Table};
use crate::read::input::Format;
use crate::read::layout::is_remark;
use crate::read::notation::cell_spelling::is_rule;
use crate::read::text::{self, bare, is_blank, strip_prefix_ignoring_case};

/// The rarer first, since the commoner also turn up inside fields.
const DELIMITERS: &[u8] = b"\t;|, ";
/// The rows that decide the width and the header.
const FIRST_ROWS: usize = 50;

pub struct TableReading {
    /// An error if the table is ambiguous.
    pub reading: Result<Candidate, String>,
    /// It is a table even if its lines could also be read whole.
    pub is_evident: bool,
    /// Its header names a board or a move list.
    has_known_names: bool,
}

impl TableReading {
    pub fn fits_few(&self) -> bool {
        self.reading.as_ref().is_ok_and(|it| it.guess.records > 0 && !it.guess.fits_most())
    }
}

pub fn read_as_table(sample: Sample) -> Option<TableReading> {
    let options = sample.options;
    let is_demanded = options.columns.is_some() || options.label.is_some() || options.format == Some(Format::Table);
    let start = &sample.text[..sample.text.len().min(1 << 16)];
    let present = DELIMITERS.iter().filter(|delimiter| start.contains(delimiter));
    let mut readings = present.filter_map(|&delimiter| read_with(sample, delimiter, 2));
    if !is_demanded {
        // A delimiter inside a field must not beat the one that splits a header.
        let first = readings.next()?;
        return if first.has_known_names {
            Some(first)
        } else {
            readings.find(|it| it.has_known_names).or(Some(first))
        };
    }
    let readings: Vec<_> = readings.chain(read_with(sample, b',', 1)).collect();
    let best = readings
        .into_iter()
        .min_by_key(|it| it.reading.as_ref().map_or(1, |it| 2 * usize::from(!it.guess.fits_most())));
    best.map(|best| TableReading {
        is_evident: !sample.text.trim_ascii_start().starts_with(b"[") || best.reading.is_ok(),
        ..best
    })
}

fn read_with(sample: Sample, delimiter: u8, least_width: usize) -> Option<TableReading> {
    let options = sample.options;
    let mut table = Table { delimiter, has_multiline_fields: true, has_blank_records: true, ..Table::default() };
    let (preamble, mut names) = arff_header(sample.text).unwrap_or_else(|| header(sample, &table));
    let frames: Vec<_> = sample.after(preamble.length).frames(&Framing::Table(table.clone())).collect();
    let is_heading = |row: &[u8]| preamble.header.as_deref() == Some(row.trim_ascii());
    let split = |row: &Option<_>| row.map_or_else(Vec::new, |row| table.fields(row).collect());
    let mut rows: Vec<Vec<_>> = frames.iter().filter(|row| !row.is_some_and(is_heading)).map(split).collect();
    rows.retain(|row| row.is_empty() || !row.iter().all(|field| is_blank(field)));

    let usual = usual_width(&rows);
    let irregular = rows.iter().filter(|row| row.len() != usual).count();
    let is_ragged = 5 * irregular > rows.len() && irregular > 1;
    let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
    if names.len() + 1 == usual && !is_ragged && !names.is_empty() && delimiter != b' ' {
        // R names no column for the row names, and a trailing delimiter adds a blank one.
        let is_trailing = rows.iter().all(|row| row.last().is_none_or(|field| is_blank(field)));
        names.insert(if is_trailing { names.len() } else { 0 }, String::new());
    }
    let has_header = !names.is_empty();
    names.resize(
        if has_header {
            names.len()
        } else if is_ragged {
            widest
        } else {
            usual
        },
        String::new(),
    );
    if names.len() < least_width {
        return None;
    }
    let is_uneven = irregular > 0 && 2 * rows.iter().filter(|row| ends_in_move_and_label(row)).count() > rows.len();
    table.ends_in_label = is_uneven && (is_ragged || rows.len() < 5) && names.len() >= widest;
    for row in rows.iter_mut().filter(|row| table.ends_in_label && !row.is_empty()) {
        let last = row.len() - 1;
        row.splice(last..last, std::iter::repeat_n(&[][..], names.len() - row.len()));
    }
    let sheet = Sheet { names, rows };
    let is_wide = !is_ragged && sheet.width() > 8;
    if sheet.rows.is_empty() && !(sheet.width() > 8 || sheet.names.iter().any(|name| names::hint(name) <= Hint::Board))
    {
        return None;
    }
    let has_evident_header = has_header && (delimiter != b' ' || !is_ragged);
    let has_known_names =
        delimiter != b' ' && sheet.names.iter().any(|name| names::hint(name) <= Hint::Board && !name.contains(' '));
    let Fit { columns, guess, .. } = match columns::choose(&sheet, options) {
        Ok(fit) => fit?,
        Err(problem) => {
            let is_evident = has_evident_header || (is_wide && (sheet.rows.len() > 4 || problem.contains("--cells")));
            return Some(TableReading { reading: Err(problem), is_evident, has_known_names });
        }
    };

    let runs_to_end = columns.len() > 1 && columns.last() == Some(&(sheet.width() - 1));
    let has_blanks = || sheet.records(&columns, usize::MAX).iter().flatten().any(|field| is_blank(field));
    let is_list_to_end = runs_to_end && !guess.is_boards() && is_ragged;
    let is_before_prose = delimiter == b' ' && is_ragged && columns == [0];
    // An editor that strips trailing white space takes a row's last blank fields with it.
    let ends_in_blank = sheet.rows.iter().any(|row| row.last().is_some_and(|field| is_blank(field)));
    let is_stripped = delimiter == b'\t' && irregular > 0 && !ends_in_blank && has_inner_blank(&sheet.rows);
    table.ends_in_label &=
        !guess.is_boards() && columns.len() > 1 && (columns[0]..sheet.width() - 1).eq(columns.iter().copied());
    table.width = sheet.width();
    table.may_end_early = is_list_to_end || table.ends_in_label || is_before_prose || is_stripped;
    table.may_run_on = is_list_to_end || is_before_prose;
    table.has_blank_records =
        columns.len() == sheet.width() && columns.len() > 1 && (sheet.rows.is_empty() || has_blanks());
    table.has_multiline_fields = frames.iter().flatten().any(|row| row.contains(&b'\n'));
    table.label = sheet.label(options).ok()?;
    table.column_names = format!("column{} {}", if columns.len() > 1 { "s" } else { "" }, sheet.spec(&columns));
    let is_evident =
        has_evident_header || (is_wide && (guess.is_boards() || (sheet.width() > 9 && sheet.rows.len() > 4)));
    table.columns = columns;
    Some(TableReading {
        reading: Ok(Candidate { framing: Framing::Table(table), guess, preamble }),
        is_evident,
        has_known_names,
    })
}

fn ends_in_move_and_label(row: &[&[u8]]) -> bool {
    let [_, .., last_move, label] = row else { return false };
    Table::is_label(label) && !Table::is_label(last_move) && last_move.len() < 9
}

fn has_inner_blank(rows: &[Vec<&[u8]>]) -> bool {
    rows.iter().flatten().any(|field| field.is_empty())
}

/// The commonest number of fields; of two as common, the larger.
fn usual_width(rows: &[Vec<&[u8]>]) -> usize {
    let mut widths: Vec<_> = rows.iter().map(Vec::len).collect();
    widths.sort_unstable();
    widths.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

/// The lines above the rows, and the names of the columns if one of those lines gives them.
fn header(sample: Sample, table: &Table) -> (Preamble, Vec<String>) {
    let lines: Vec<_> = text::lines(sample.text).filter(|line| !is_blank(line)).take(FIRST_ROWS).collect();
    let is_data = |line: &&[u8]| !is_remark(line.trim_ascii()) && !is_title(line.trim_ascii());
    let first_data = lines.iter().position(is_data).unwrap_or(lines.len().saturating_sub(1));
    let rows: Vec<Vec<_>> = lines.iter().map(|line| table.fields(line).collect()).collect();
    let (usual, widest) =
        (usual_width(&rows[first_data..]), rows[first_data..].iter().map(Vec::len).max().unwrap_or(0));

    let wanted = sample.options.header;
    let (mut index, mut header) = (0, None::<(usize, Vec<String>)>);
    let mut preamble = Preamble::while_lines(sample.text, |line| {
        let untrimmed = lines.get(index).copied().unwrap_or(line);
        index += 1;
        // NumPy writes the header as a comment.
        let row: Vec<_> = table.fields(line.strip_prefix(b"# ").unwrap_or(untrimmed)).collect();
        let named: Vec<_> = row.iter().map(|field| String::from_utf8_lossy(bare(field)).into_owned()).collect();
        let filled = named.iter().filter(|name| !name.is_empty()).count();
        // Numbered columns of moves may outrun every game in the sample.
        let is_series = || names::series(&named).iter().any(|it| it.len() > 4);
        let is_as_wide =
            [usual, widest].contains(&row.len()) || (row.len() > 2 && row.len() + 1 == usual) || is_series();
        let is_full = is_as_wide && 2 * filled > row.len() - usize::from(filled > 1 || named[0].is_empty());
        let is_named = wanted != Some(false) && is_full && is_header(&row, rows.get(index..).unwrap_or_default());
        let is_forced = wanted == Some(true) && header.is_none() && !is_remark(line) && (is_full || !is_title(line));
        // Below a header, only a better one is passed over: anything else may be a damaged record.
        let is_better = header.is_none() || named.iter().any(|name| names::hint(name) != Hint::Nothing);
        if (is_named && is_better) || is_forced {
            header = Some((index - 1, named));
            return true;
        }
        let is_spacer =
            filled == 0 && (header.is_none() && index < rows.len() && is_header(&rows[index], &rows[index + 1..]));
        let is_underline = is_rule(line, true) && text::count(line, b'-') > row.len();
        let is_above = header.is_none() && wanted != Some(false) && !is_full && (is_title(line) || is_spacer);
        is_remark(line) || is_above || (header.is_some() && is_underline)
    });
    let Some((index, names)) = header else { return (preamble, Vec::new()) };
    preamble.header = Some(preamble.titles.remove(index));
    (preamble, names)
}

/// The same for an ARFF file, which declares its columns above `@data`.
fn arff_header(text: &[u8]) -> Option<(Preamble, Vec<String>)> {
    let mut is_above_data = true;
    let mut preamble = Preamble::while_lines(text, |line| {
        std::mem::replace(&mut is_above_data, !line.eq_ignore_ascii_case(b"@data")) && matches!(line, [b'@' | b'%', ..])
    });
    let name = |line: &Vec<u8>| {
        let declaration = strip_prefix_ignoring_case(line, b"@attribute")?.trim_ascii();
        let name = text::quoted(declaration).map(|(inside, _)| inside).or(text::words(declaration).next())?;
        Some(String::from_utf8_lossy(name).into_owned())
    };
    let names: Vec<_> = preamble.titles.iter().filter_map(name).collect();
    preamble.header = Some(preamble.titles.pop().filter(|last| last.eq_ignore_ascii_case(b"@data"))?);
    Some((preamble, names))
}
