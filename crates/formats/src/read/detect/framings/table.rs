//! Splitting a sample as a table, once for each dialect.

use tictally_rules::syntax::remark::is_remark;
use tictally_rules::syntax::text::{is_blank, words};

use super::header::{Headings, arff_header, take_headings};
use crate::read::detect::columns::sheet::{Sheet, SheetKind};
use crate::read::detect::sample::{Sample, SampledRow};
use crate::read::options::Quoting;
use crate::read::records::{Columns, Dialect, Framing, TableFraming};

/// The rarer first, since the commoner also turn up inside fields.
const DELIMITERS: &[u8] = b"\t;|, :";
/// A table of several columns shows its delimiter in this many bytes.
const BYTES_SEARCHED: usize = 1 << 16;

/// The sample under each dialect that splits it: the standard one, and a looser one if it splits otherwise.
/// One that gives the rows one width comes first. Once one is surely a table, no other delimiter is tried.
pub fn sheets(sample: Sample) -> impl Iterator<Item = Sheet> {
    let options = sample.options;
    let start = &sample.text[..sample.text.len().min(BYTES_SEARCHED)];
    let has = |bytes: &[u8]| bytes.iter().any(|&byte| memchr::memchr(byte, start).is_some());
    let given = options.delimiter_byte();
    let quoting = options.quoting.unwrap_or(Quoting::Standard);
    let may_be_loose = options.quoting.map_or(has(b"'\\[({"), |quoting| quoting == Quoting::Loose);
    let least_width = if given.is_some() { 1 } else { 2 };
    let with_delimiter = move |delimiter| {
        let strict = split(
            sample,
            Dialect::new(delimiter, if quoting == Quoting::Loose { Quoting::Standard } else { quoting }),
            least_width,
        );
        let spans_lines = strict.as_ref().is_some_and(Sheet::spans_lines);
        let loose = may_be_loose
            .then(|| split(sample, Dialect { delimiter, quoting: Quoting::Loose, spans_lines }, least_width));
        let strict = strict.filter(|_| quoting != Quoting::Loose);
        let is_same =
            |a: &Sheet, b: &Sheet| a.rows.iter().map(|row| &row.fields).eq(b.rows.iter().map(|row| &row.fields));
        let loose = loose.flatten().filter(|loose| strict.as_ref().is_none_or(|strict| !is_same(strict, loose)));
        let mut sheets: Vec<_> = strict.into_iter().chain(loose).collect();
        sheets.sort_by_key(|sheet| sheet.is_ragged);
        sheets
    };
    let is_demanded = options.wants_columns() || options.wants_table();
    let one_column = std::iter::once_with(move || {
        // A move such as `(0,2)` is one field.
        let quoting = if options.has_move_rows() && may_be_loose { Quoting::Loose } else { quoting };
        let sheet = (given.is_none() && (is_demanded || has(b"\"")))
            .then(|| split(sample, Dialect::new(b',', quoting), 1))??;
        (sheet.width() == 1 && (is_demanded || sheet.spans_lines())).then_some(sheet)
    });
    let found = DELIMITERS.iter().copied().filter(move |&delimiter| given.is_none() && has(&[delimiter]));
    let mut is_settled = false;
    let until_settled = move |delimiter| {
        let sheets = (!is_settled).then(|| with_delimiter(delimiter))?;
        is_settled = sheets.iter().any(Sheet::is_surely_table);
        Some(sheets)
    };
    given.into_iter().chain(found).map_while(until_settled).flatten().chain(one_column.flatten())
}

fn split(sample: Sample, dialect: Dialect, least_width: usize) -> Option<Sheet> {
    let mut table = TableFraming::new(dialect, 0, Columns::Fixed(Vec::new()));
    let arff = arff_header(sample.text);
    let start = arff.as_ref().map_or(0, |arff| arff.preamble.length);
    let mut rows = sample.rows(start, &Framing::Table(table.clone()), |row| dialect.fields(row).collect());
    // Titles may outnumber the rows of a short file, but they are never its last line.
    let uncommented: Vec<_> = rows.iter().filter(|row| !is_remark(row.text.trim_ascii())).collect();
    let first_widths = widths(uncommented[uncommented.len() / 2..].iter().copied());
    let Headings { preamble, mut names, last_titles } =
        arff.unwrap_or_else(|| take_headings(sample, dialect, &mut rows, first_widths));
    let headings = preamble.recurring();
    let width = names.len().max(first_widths[0]);
    rows.retain(|row| {
        let line = row.text.trim_ascii();
        let is_comment =
            is_remark(line) && (row.fields.len() != width || words(line).next().is_some_and(|word| word.len() < 3));
        let is_spacer = !row.fields.is_empty() && row.fields.iter().all(|field| is_blank(field));
        !is_comment && !is_spacer && !headings.iter().any(|heading| heading == line)
    });

    let [usual, widest] = widths(rows.iter());
    let irregular = rows.iter().filter(|row| row.fields.len() != usual).count();
    let is_ragged = (irregular > 1 && 10 * irregular > rows.len()) || (irregular == 1 && rows.len() < 5);

    if names.len() + 1 == usual && !is_ragged && !names.is_empty() {
        // R names no column for the row names, and a trailing delimiter adds a blank one.
        let is_trailing =
            2 * rows.iter().filter(|row| row.fields.last().is_some_and(|field| is_blank(field))).count() > rows.len();
        names.insert(if is_trailing { names.len() } else { 0 }, String::new());
    } else if names.is_empty() {
        names.resize(if is_ragged { widest } else { usual }, String::new());
    }
    // An editor that strips trailing white space takes a row's last blank fields with it.
    let ends_in_blank = rows.iter().any(|row| row.fields.last().is_some_and(|field| is_blank(field)));
    let has_blank = || rows.iter().flat_map(|row| &row.fields).any(|field| field.is_empty());
    table.is_uneven = dialect.delimiter == b'\t' && irregular > 0 && !ends_in_blank && has_blank();
    table.width = names.len();
    let is_ragged = is_ragged || (usual > 0 && usual != names.len());
    (names.len() >= least_width && widest.max(usize::from(rows.is_empty()) * 2) >= least_width).then(|| Sheet {
        preamble,
        last_titles,
        is_ragged,
        ..Sheet::new(sample, SheetKind::Table(table), names, rows)
    })
}

/// The commonest number of fields (of two as common, the larger), and the largest.
fn widths<'r, 'a: 'r>(rows: impl Iterator<Item = &'r SampledRow<'a>>) -> [usize; 2] {
    let mut widths: Vec<_> = rows.map(|row| row.fields.len()).collect();
    widths.sort_unstable();
    let usual = widths.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0]);
    [usual, widths.last().copied().unwrap_or(0)]
}
