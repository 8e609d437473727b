//! Telling a table's header and titles from its rows, by the kinds of value in each column.

use tictally_rules::notation::drawing::is_rule;
use tictally_rules::notation::move_spelling::without_lead_in;
use tictally_rules::notation::{Mark, Padding};
use tictally_rules::syntax::names::{self, Hint};
use tictally_rules::syntax::remark::is_remark;
use tictally_rules::syntax::text::{
    self, bare, first_line, has_word, is_blank, number, strip_prefix_ignoring_case, unquote,
};

use crate::read::detect::preamble::{MAX_TITLES, Preamble, is_far, is_mostly_marks};
use crate::read::detect::sample::{Sample, SampledRow};
use crate::read::records::Dialect;

/// How many rows below a line it is compared with.
const ROWS_COMPARED: usize = 50;
const MOST_PADDED_TITLES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum FieldKind {
    Blank,
    /// A mark or a number.
    Value,
    /// A move with a letter, such as `b2` or `x4`. Columns are called so too.
    Move,
    /// A board or a list, though it may be damaged.
    Record,
    Word,
}

impl FieldKind {
    /// In a row that is too narrow to hold nine cells, a lone letter is a word.
    fn of(written: &[u8], width: usize) -> Self {
        let field = bare(written);
        let digits = field.iter().filter(|byte| byte.is_ascii_digit()).count();
        // As in `V12`, `obs_12` or `r1c2`, but not in `x4 o0` or `b2,a1`.
        let (stem, number) = field.split_at(field.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let is_number = number.iter().all(|byte| byte.is_ascii_digit() || b"_.[]".contains(byte));
        let is_numbered_name =
            !stem.is_empty() && (is_number || matches!(number, [b'0'..=b'9', b'c' | b'C', b'0'..=b'9']));
        match field {
            _ if unquote(written).len() >= 9 && digits == 0 && !has_word(field) && !field.is_empty() => Self::Record,
            [] | [b'-' | b'?'] => Self::Blank,
            [b'a'..=b'z' | b'A'..=b'Z'] if width < 9 => Self::Word,
            _ if Mark::of(field).is_some() => Self::Value,
            [b'0'..=b'9', b',' | b';'] => Self::Value,
            [b'a'..=b'c' | b'A'..=b'C', b'1'..=b'3'] | [b'x' | b'o' | b'X' | b'O', b'0'..=b'9'] => Self::Move,
            [b'[' | b'{', ..] if digits > 0 || !has_word(field) => Self::Record,
            _ if is_mostly_marks(field) || without_lead_in(field).len() < field.len() => Self::Record,
            _ if digits + text::count(field, b'(') > 1 && !has_word(field) && !is_numbered_name => Self::Record,
            _ => Self::Word,
        }
    }
}

/// Whether the fields of `row` are unlike the values `below` them.
fn is_unlike_rows(row: &[&[u8]], below: &[SampledRow], pads: &Padding) -> bool {
    if is_from_pandas(row, below, pads) {
        return true;
    }
    // The row itself recurs where logs were appended.
    let below: Vec<_> =
        below.iter().filter(|lower| lower.fields != row && !is_remark(lower.text)).take(ROWS_COMPARED).collect();
    // R names no column for the row names.
    let shift = usize::from(
        below.iter().all(|lower| lower.fields.len() == row.len() + 1 && !lower.fields[row.len()].is_empty()),
    );
    let column = |index: usize| below.iter().filter_map(move |lower| lower.fields.get(index + shift).copied());
    let mut same = 0;
    let mut differ = 0;
    let is_known = |field: &[u8], least| names::hint(&String::from_utf8_lossy(field)) <= least;
    for (index, written) in row.iter().enumerate() {
        let field = bare(written);
        let kind = FieldKind::of(written, row.len());
        let count = |wanted| column(index).filter(|value| FieldKind::of(value, row.len()) == wanted).count();
        match kind {
            FieldKind::Record if below.is_empty() || count(FieldKind::Record) > 0 => return false,
            FieldKind::Blank => {}
            FieldKind::Value | FieldKind::Record => {
                same += usize::from(below.is_empty() || count(FieldKind::Word) < below.len())
            }
            _ if is_known(field, Hint::Board) && 2 * count(FieldKind::Record) > below.len() => differ += 2,
            _ if column(index).any(|value| bare(value) == field) || names::is_result(field) => same += 1,
            FieldKind::Move if below.is_empty() || count(FieldKind::Move) + count(FieldKind::Record) > 0 => same += 1,
            _ if is_known(field, Hint::Board) => differ += 2,
            _ => {
                differ += usize::from(
                    below.is_empty() || 4 * count(kind) < below.len() - count(FieldKind::Blank).min(below.len() - 1),
                )
            }
        }
    }
    let numbers_columns = |start: usize| {
        let counts = |first| {
            (first..).zip(&row[start..start + 9]).all(|(place, field)| number(bare(field)) == Some(f64::from(place)))
        };
        let mut values: Vec<_> = (start..start + 9).flat_map(column).map(bare).collect();
        values.sort_unstable();
        values.dedup();
        let has_letters = values.iter().any(|value| matches!(Mark::of(value), Some(Mark::Letter(_))));
        let is_above_cells = (1..=4).contains(&values.len()) || (has_letters && values.len() < 8);
        let is_above_floats = !row[start].contains(&b'.') && values.iter().any(|value| value.ends_with(b".0"));
        (counts(0) || counts(1))
            && (is_above_cells
                || is_above_floats
                || differ > 0
                || row[0].is_empty()
                || row.iter().any(|field| names::hint(&String::from_utf8_lossy(field)) == Hint::Label))
    };
    (differ > 0 && 2 * same <= differ) || (0..row.len().saturating_sub(8).min(8)).any(numbers_columns)
}

/// Whether `row` numbers its columns from 0, after an index or above padded moves, as pandas does.
fn is_from_pandas(row: &[&[u8]], below: &[SampledRow], pads: &Padding) -> bool {
    let has_index = row.len() > 1 && row[0].is_empty();
    let names = &row[usize::from(has_index)..];
    let are_numbered = (0..).zip(names).all(|(place, name): (u32, _)| bare(name) == place.to_string().as_bytes());
    let is_padded =
        |lower: &SampledRow| lower.fields.len() == row.len() && pads.pads(bare(lower.fields[row.len() - 1]));
    let has_ids = || below.first().is_some_and(|next| next.fields.first().is_some_and(|id| number(id).is_some()));
    are_numbered && ((has_index && has_ids()) || (names.len() > 2 && below.iter().any(is_padded)))
}

/// What stands above a table's rows.
#[derive(Default)]
pub struct Headings<'a> {
    pub preamble: Preamble,
    pub names: Vec<String>,
    /// The titles below any header. Only the columns can tell whether these are records after all.
    pub last_titles: Vec<SampledRow<'a>>,
}

/// Takes the titles and the header off the top of `rows`, whose usual and largest `widths` are given.
pub fn take_headings<'a>(
    sample: Sample,
    dialect: Dialect,
    rows: &mut Vec<SampledRow<'a>>,
    widths: [usize; 2],
) -> Headings<'a> {
    let wanted = sample.options.header;
    let [usual, widest] = widths;
    let mut preamble = Preamble::default();
    let mut names = Vec::new();
    let mut taken = 0;
    let mut last_titles = Vec::new();
    let pads = &sample.options.padding;
    for (index, row) in rows.iter().enumerate().take(MAX_TITLES) {
        let line = row.text.trim_ascii();
        let below = &rows[index + 1..];
        let fields = possible_names(row, dialect, usual);
        let named: Vec<_> = fields.iter().map(|field| String::from_utf8_lossy(bare(field)).into_owned()).collect();
        let filled = named.iter().filter(|name| !name.is_empty()).count();
        let has_name =
            |hints: &[Hint]| named.iter().any(|name| hints.contains(&names::hint(name)) && !name.contains(' '));
        // Numbered columns of moves may outrun every game in the sample, and `moves` may stand above several.
        let is_as_wide = [usual, widest].contains(&fields.len())
            || (fields.len() + 1 == usual
                && dialect.delimiter != b' '
                && (fields.len() > 2 || has_name(&[Hint::Board])))
            || (fields.len() > 1 && fields.len() < widest && dialect.delimiter != b' ' && has_name(&[Hint::Moves]))
            || names::series(&named).iter().any(|series| series.len() > 4);
        let is_full =
            is_as_wide && filled > 0 && 2 * filled > fields.len() - usize::from(filled > 1 || named[0].is_empty());
        let is_unlike = || wanted != Some(false) && is_unlike_rows(&fields, below, pads);
        let values =
            fields.iter().filter(|field| matches!(FieldKind::of(field, 9), FieldKind::Value | FieldKind::Move)).count();
        let is_comment =
            is_remark(line) && (values < 3 || dialect.delimiter == b' ') && (!is_full || line.get(1) == Some(&b' '));
        let is_better = || {
            let is_sentence =
                |names: &[String]| dialect.delimiter == b' ' || names.iter().any(|name| name.contains(' '));
            let is_wanted =
                |name: &String| names::listed(name).is_some() || sample.options.named_columns().any(|own| own == name);
            let replaces_title = !names.iter().any(is_wanted)
                && is_sentence(&names)
                && (dialect.delimiter == b' ' || !is_sentence(&named));
            replaces_title || has_name(&[Hint::Moves, Hint::Board, Hint::Label]) || !names::series(&named).is_empty()
        };
        let is_header = match preamble.header {
            None if wanted == Some(true) && !is_comment && (is_full || !is_far(line)) => true,
            None => is_full && is_unlike(),
            // Below a header, only a better one is passed over: anything else may be a damaged record.
            Some(_) => is_full && is_better() && is_unlike(),
        };
        let is_above_header = || {
            let is_filled =
                |row: &SampledRow| 2 * row.fields.iter().filter(|field| !is_blank(field)).count() > row.fields.len();
            // A spreadsheet fills up titles and blank lines with empty fields.
            let next = below.iter().take(MOST_PADDED_TITLES).position(is_filled).unwrap_or(0);
            below.get(next).is_some_and(|header| is_unlike_rows(&header.fields, &below[next + 1..], pads))
        };
        let is_title = || match preamble.header {
            None if filled == 0 => is_above_header(),
            None if is_full => wanted.is_none() && is_far(line) && below.len() > 1 && is_above_header(),
            None => wanted != Some(false) && is_far(line) && (!is_as_wide || is_unlike() || is_above_header()),
            Some(_) => is_rule(line, true) && text::count(line, b'-') > fields.len(),
        };
        if is_header {
            preamble.titles.extend(preamble.header.replace(line.to_vec()));
            names = named;
            last_titles.clear();
        } else if is_comment || is_title() {
            preamble.titles.push(line.to_vec());
            last_titles.push(row.clone());
        } else {
            break;
        }
        let end = sample.offset(row.text) + row.text.len() - usize::from(row.text.ends_with(b"\n"));
        preamble.length = end + first_line(&sample.text[end..]).1;
        taken = index + 1;
    }
    rows.drain(..taken);
    Headings { preamble, names, last_titles }
}

/// The fields of `row`, were it the header of a table of this `width`.
fn possible_names<'a>(row: &SampledRow<'a>, dialect: Dialect, width: usize) -> Vec<&'a [u8]> {
    match (row.text.trim_ascii(), &row.fields[..]) {
        // NumPy writes the header as a comment.
        ([b'#', b' ', names @ ..], _) => dialect.fields(names).collect(),
        // A spreadsheet that took it for one cell quotes all of it.
        ([b'"', names @ .., b'"'], [_]) if width > 1 && text::count(names, dialect.delimiter) + 1 == width => {
            let name = |field: &'a [u8]| field.split(|&byte| byte == b'"').find(|part| !part.is_empty());
            names.split(|&byte| byte == dialect.delimiter).map(|field| name(field).unwrap_or_default()).collect()
        }
        (_, fields) => fields.to_vec(),
    }
}

/// The same as [`take_headings`] for an ARFF file, which declares its columns above `@data`.
pub fn arff_header(text: &[u8]) -> Option<Headings<'static>> {
    let mut is_above_data = true;
    let mut preamble = Preamble::default().and_lines(text, |line| {
        std::mem::replace(&mut is_above_data, !line.eq_ignore_ascii_case(b"@data"))
            && matches!(line, [b'@' | b'%' | b'#', ..])
    });
    let name = |line: &Vec<u8>| {
        let declaration = strip_prefix_ignoring_case(line, b"@attribute")?.trim_ascii();
        let name = text::quoted(declaration).map(|(inside, _)| inside).or(text::words(declaration).next())?;
        Some(String::from_utf8_lossy(name).into_owned())
    };
    let names: Vec<_> = preamble.titles.iter().filter_map(name).collect();
    preamble.header = Some(preamble.titles.pop().filter(|last| last.eq_ignore_ascii_case(b"@data"))?);
    Some(Headings { preamble, names, last_titles: Vec::new() })
}
